"""Shards: the rows that a worker leaves in a file, for the one process that may write to the store."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

Result = TypeVar("Result")
Rows = Sequence[msgspec.Struct] | bytes  # as bytes, they are tab-separated lines
_encoder = msgspec.json.Encoder()


def write_shard(folder: Path, table: str, number: int, rows: Rows) -> str:
    """Returns the file's name."""
    # JSON Lines: msgspec writes and DuckDB reads them in less time than Arrow arrays take to build from objects.
    name = f"{table}-{number:08}.{'tsv.zst' if isinstance(rows, bytes) else 'jsonl'}"
    (folder / name).write_bytes(zstd.compress(rows, 1) if isinstance(rows, bytes) else _encoder.encode_lines(rows))
    return name


def shard_files(folder: Path, table: str) -> list[str]:
    return sorted(str(path) for path in folder.glob(f"{table}-*"))


class _Entry(msgspec.Struct, Generic[Result]):
    result: Result
    sizes: dict[str, int]


class Journal(Generic[Result]):
    """The results of a job's finished shards, in order, so that a later run can go on after them."""

    def __init__(self, folder: Path, kind: type[Result]) -> None:
        self._folder, self._path, self._end = folder, folder / "journal", folder / "finished"
        self.results: list[Result] = []
        decode, sound = msgspec.json.Decoder(_Entry[kind]).decode, 0  # type: ignore[valid-type]
        with self._path.open("a+b") as file:
            file.seek(0)
            for line in file:
                try:  # A full disk cuts a line short, and a power cut may do that to a shard too.
                    entry = decode(line)
                    if not line.endswith(b"\n") or entry.sizes != self._sizes(list(entry.sizes)):
                        break
                except (msgspec.DecodeError, OSError):
                    break
                self.results.append(entry.result)
                sound += len(line)
            file.truncate(sound)
        self.is_finished = self._end.exists() and self._end.read_text() == str(len(self.results))

    def add(self, result: Result, files: list[str]) -> None:
        with self._path.open("ab") as file:
            file.write(_encoder.encode(_Entry(result, self._sizes(files))) + b"\n")
        self.results.append(result)

    def finish(self) -> None:
        self._end.write_text(str(len(self.results)))

    def _sizes(self, files: list[str]) -> dict[str, int]:
        return {name: (self._folder / name).stat().st_size for name in files}
