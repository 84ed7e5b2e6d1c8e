"""Downloading a dump, whole or filtered on the way. A file gets its name only once its checksum is right."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from isal import igzip

from kgannot.dumps import wikidata
from kgannot.dumps.archive import Archive, Tally
from kgannot.fetch.client import Client, FetchError
from kgannot.fetch.listing import DumpFile
from kgannot.files import staged_output
from kgannot.parallel import Pool, progress
from kgannot.text.language import Language


def partial_path(target: Path) -> Path:
    return target.with_name(f".{target.name}.part")  # hidden, so that `load folder/*` does not take it


def download(client: Client, url: str, file: DumpFile, target: Path) -> None:
    part = partial_path(target)
    with part.open("a+b") as stream:
        stream.seek(0)
        digest = hashlib.file_digest(stream, _algorithm(file))
        for chunk in _counted(client.stream(url, file.size, stream.tell()), file, stream.tell(), digest):
            stream.write(chunk)
    if digest.hexdigest() != file.checksum:
        part.unlink()
        raise _wrong_checksum(url)
    part.rename(target)


def download_filtered(client: Client, url: str, file: DumpFile, target: Path, language: Language, pool: Pool) -> None:
    """Only what the language needs of a gzipped Wikidata dump ever reaches the disk."""
    digest = hashlib.new(_algorithm(file))
    source = io.BufferedReader(_Stream(_counted(client.stream(url, file.size), file, 0, digest)), 1 << 20)
    archive = Archive(Path(file.name), igzip.open(source), lambda: 0)  # type: ignore[no-untyped-call]
    with staged_output(target) as draft, draft.open("wb") as stream:
        blocks = map(b"".join, archive.blocks(b"\n", wikidata.BLOCK_BYTES))
        stream.writelines(pool.map(partial(_filtered, language), blocks))
        source.read()
        if digest.hexdigest() != file.checksum:
            raise _wrong_checksum(url)


def _filtered(language: Language, block: bytes) -> bytes:
    lines = b"".join(
        wikidata.slim_line(entity, language) for entity, _ in wikidata.needed_entities(block, language, Tally())
    )
    return lines and igzip.compress(lines)


def _algorithm(file: DumpFile) -> str:
    return "sha1" if len(file.checksum) == 40 else "sha256"


def _wrong_checksum(url: str) -> FetchError:
    return FetchError(url, "the download has a wrong checksum and was deleted; try again, or give another --mirror")


def _counted(chunks: Iterable[bytes], file: DumpFile, done: int, digest: Any) -> Iterator[bytes]:
    with progress(file.name, file.size - done, "B") as show:
        received = 0
        for chunk in chunks:
            digest.update(chunk)
            yield chunk
            show(received := received + len(chunk))


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or next(self._chunks, b"")
        size = min(len(buffer), len(data))
        buffer[:size], self._rest = data[:size], data[size:]
        return size
