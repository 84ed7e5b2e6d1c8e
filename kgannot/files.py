"""Users' files: outputs that appear whole or not at all, and text and tables as people save them."""

import codecs
import csv
import io
import os
import re
import sys
import tempfile
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, TextIO

from kgannot.errors import FileError, KgannotError

PathArg = str | os.PathLike[str]
Paths = PathArg | Iterable[PathArg]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ROWS_ABOVE_HEADER = 50
_BARE_QUOTE = re.compile(r'"(?<![^\t\n]")(?![^"]*+(?:""[^"]*+)*+"(?:[\t\r\n]|$))')


@contextmanager
def staged_output(path: PathArg, inputs: Iterable[PathArg] = ()) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise FileError(path, "is a folder; name a file")
    if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise FileError(path, "is an input of this command; choose another output")
    if target.exists() and not target.is_file():
        yield target  # A pipe or a device must not be replaced.
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".kgannot-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        draft.replace(target)


def cache_folder(name: str) -> Path:
    """For what is slow to compute and safe to delete."""
    return Path(os.environ.get("KGANNOT_CACHE") or Path.home() / ".cache" / "kgannot") / name


def listed(paths: Paths) -> list[PathArg]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


class _EncodedPath(str):
    """Carries --encoding through every reader to the one place that opens text."""

    encoding: str


def with_encoding(path: PathArg, encoding: str | None) -> PathArg:
    if encoding is None:
        return path
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise KgannotError(f"unknown encoding {encoding!r}: give one such as cp1254, iso-8859-9 or utf-16") from None
    marked = _EncodedPath(path)
    marked.encoding = encoding
    return marked


@contextmanager
def at_line(path: PathArg, line: int | None) -> Iterator[None]:
    """Blames a bad value on its place in a file."""
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise FileError(path, str(error), line) from None


def read_lines(path: PathArg) -> Iterator[str]:
    """The lines as they stand, with their line ends. The path "-" is standard input."""
    with _open_text(path) as lines:
        yield from lines


def read_text(path: PathArg) -> str:
    with _open_text(path) as text:
        # In parts, since one odd letter sends all that is with it down the slow path.
        return "".join(
            [unicodedata.normalize("NFC", part + text.readline()) for part in iter(lambda: text.read(2000), "")]
        )


@contextmanager
def _open_text(path: PathArg) -> Iterator[TextIO]:
    encoding = path.encoding if isinstance(path, _EncodedPath) else "utf-8"
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    try:
        with io.TextIOWrapper(sys.stdin.buffer if path == "-" else Path(path).open("rb"), codec, newline="") as text:
            yield text
    except UnicodeError:
        cause = f"is not {encoding.upper()} text; save it as UTF-8, or name its encoding, as in --encoding cp1254"
        raise FileError(path, cause) from None
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from None


def read_table(
    path: PathArg, required: Collection[str], *, synonyms: Mapping[str, str] | None = None, hint: str = ""
) -> list[tuple[int, dict[str, str]]]:
    """The line number and cells of each row under the header, which is the first row with the required columns."""
    text = read_text(path)
    for delimiter in "\t;,":
        # Spreadsheets quote a cell whole. Tab-separated text from other programs has bare quotes.
        is_bare = delimiter == "\t" and _BARE_QUOTE.search(text)
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL
        )
        rows = ([cell.strip() for cell in row] for row in reader)
        try:
            for row in islice(rows, _ROWS_ABOVE_HEADER):
                names = list(map(caseless, row))
                header = [
                    other if (other := (synonyms or {}).get(name)) and other not in names else name for name in names
                ]
                if set(required) <= set(header):
                    return [(reader.line_num, _cells(path, header, row, reader.line_num)) for row in rows if any(row)]
        except csv.Error as error:
            raise FileError(path, f"cannot be read as a table: {error}", reader.line_num) from None
    raise FileError(path, f"has no header row with the columns {', '.join(required)}{hint}")


def _cells(path: PathArg, header: list[str], row: list[str], line: int) -> dict[str, str]:
    if any(row[len(header) :]):
        raise FileError(path, "has more cells than the header; quote a cell that holds the separator", line)
    return dict(reversed(list(zip_longest(header, row[: len(header)], fillvalue=""))))


def as_cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{value}" if isinstance(value, str) and value.lstrip("'").startswith(_FORMULA_STARTS) else value


def from_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(_FORMULA_STARTS) else text


def caseless(text: str) -> str:
    """For labels and headers as people type them, on a Turkish keyboard or an English one."""
    return text.replace("İ", "i").lower().replace("ı", "i")
