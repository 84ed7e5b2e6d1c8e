"""What the RDF readers share. They pick lines with patterns, since a strict parser is slow and refuses real dumps."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np

from kgannot.dumps.archive import Archive, Block, Tally
from kgannot.errors import FileError

BLOCK_BYTES = 4 << 20
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U(000[0-9A-Fa-f]{5}|0010[0-9A-Fa-f]{4})|(.))")
_WHOLE_LINE = re.compile(rb"\s*(?:#.*|.*\.\s*)?")
_BROKEN_LINE = re.compile(rb"(?m)^(?!#|.*\.[ \t\r]*$).*\S")
LITERAL = rb'"([^"\\\n]*+(?:\\.[^"\\\n]*+)*+)"'


def line_blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    block: Block = ()
    for block in archive.blocks(b"\n", BLOCK_BYTES):
        yield block
    # A sound archive was cut on purpose, as a slice is, and its last line only counts as malformed.
    if not archive.is_compressed and not _WHOLE_LINE.fullmatch(b"".join(block)):
        raise FileError(archive.path, "is cut off in the middle of a triple; download it again")


def count_lines(text: bytes, kept: int) -> Tally:
    """`text` is a block's lines, after a line break."""
    data = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(data == ord("\n"))[1:]
    lines = len(ends) + (not text.endswith(b"\n"))
    broken = 0 if lines == np.count_nonzero(data[ends - 1] == ord(".")) else len(_BROKEN_LINE.findall(text))
    tally = Tally()
    tally.counts.update(
        {"triples": kept, "triples not needed": max(0, lines - broken - kept), "malformed records": broken}
    )
    return tally


def literal_text(written: bytes) -> bytes:
    """Unescaped, composed, and with plain single spaces. A bad escape stands for its own character."""
    text = written.decode(errors="replace")
    if "\\" in text:
        text = _ESCAPE.sub(_unescaped, text)
    return clean_text(text).encode()


def clean_text(text: str) -> str:
    # Freebase escapes a character beyond the first plane as two halves.
    text = text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(unicodedata.normalize("NFC", text.replace("\0", "")).split())


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else " " if escape[3] in "tnrfb" else escape[3]


def tab_lines(rows: Iterable[Iterable[bytes]]) -> list[bytes]:
    return list(map(b"\t".join, rows))
