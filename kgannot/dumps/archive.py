"""A dump's bytes, whatever compressed them, cut into blocks of whole records."""

import hashlib
import lzma
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple, cast

import indexed_bzip2
from isal import igzip, isal_zlib

from kgannot.errors import FileError
from kgannot.store.shards import Rows, zstd

MAX_RECORD_BYTES = 256 << 20
Block = tuple[bytes | memoryview, ...]
_HASHED_BYTES = 16 << 20
_READ_ERRORS: tuple[Any, ...] = (
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    isal_zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
)


@dataclass
class Tally:
    """What a block or a file gave, and what it dropped."""

    counts: Any = field(default_factory=Counter)  # both are counters, or plain maps when read from a journal
    unrendered_templates: Any = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.unrendered_templates.update(other.unrendered_templates)


class Parsed(NamedTuple):
    tables: dict[str, Rows]
    tally: Tally


@dataclass(frozen=True)
class Archive:
    path: Path
    stream: BufferedIOBase
    bytes_read: Callable[[], int]  # of the file itself
    is_compressed: bool = True

    def read(self, size: int) -> bytes:
        try:
            return self.stream.read(size)
        except _READ_ERRORS as error:
            raise FileError(self.path, "the archive is cut off or damaged; download it again") from error

    def blocks(self, record_end: bytes, size: int) -> Iterator[Block]:
        """Blocks in pieces, which saves copying. Each ends with `record_end`, but for the last: what is left."""
        pending: list[bytes] = []
        while chunk := self.read(size):
            cut = chunk.rfind(record_end)
            if cut < 0:
                pending.append(chunk)
                if len(pending) * size > MAX_RECORD_BYTES:
                    raise FileError(self.path, f"has a record of over {MAX_RECORD_BYTES >> 20} MiB, which is the limit")
                continue
            cut += len(record_end)
            yield *pending, memoryview(chunk)[:cut]
            pending = [chunk[cut:]]
        yield tuple(pending)


@contextmanager
def open_archive(path: Path, threads: int = 1) -> Iterator[Archive]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from None
    with file:
        if not path.is_file():
            raise FileError(path, "is not a regular file; save the dump first")
        magic = file.peek(6)
        if magic.startswith(b"BZh"):
            with indexed_bzip2.open(str(path), parallelization=threads) as stream:
                yield Archive(path, stream, lambda: stream.tell_compressed() // 8)
            return
        openers: dict[bytes, Callable[..., object]] = {
            b"\x1f\x8b": igzip.open,
            b"\xfd7zXZ": lzma.open,
            b"\x28\xb5\x2f\xfd": zstd.open,
        }
        opener = next((opener for start, opener in openers.items() if magic.startswith(start)), lambda plain: plain)
        unpacked = cast(BufferedIOBase, opener(file))
        yield Archive(path, unpacked, file.tell, unpacked is not file)


def fingerprint(path: Path) -> str:
    """Tells whether this very file was loaded before. Hashing all of a full dump would take many minutes."""
    status = path.stat()
    with path.open("rb") as file:
        start = file.read(_HASHED_BYTES)
    modified = status.st_mtime_ns * (status.st_size > _HASHED_BYTES)
    return hashlib.sha256(b"%d %d %b" % (status.st_size, modified, start)).hexdigest()
