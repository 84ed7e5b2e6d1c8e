"""Users' files: outputs that appear whole or not at all, and text and tables as people save them."""

import csv
import io
import os
import tempfile
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kgannot.errors import FileError

PathArg = str | os.PathLike[str]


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


def read_text(path: PathArg) -> str:
    try:
        return unicodedata.normalize("NFC", Path(path).read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise FileError(path, "is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from None


def read_table(path: PathArg, required: Collection[str]) -> list[tuple[int, dict[str, str]]]:
    """The line number and cells of each row under the header, which is the first row with the required columns."""
    text = read_text(path)
    for delimiter in "\t;,":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter)
        rows = ([cell.strip() for cell in row] for row in reader)
        headers = ([cell.replace("İ", "i").lower() for cell in row] for row in rows)
        if header := next((row for row in headers if set(required) <= set(row)), None):
            return [
                (reader.line_num, dict.fromkeys(header, "") | dict(zip(header, row, strict=False)))
                for row in rows
                if any(row) and not row[0].startswith("#")
            ]
    raise FileError(path, f"has no header row with the columns {', '.join(required)}")
