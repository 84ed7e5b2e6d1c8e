"""The review page's judgments: a file that only grows. A correction is a later line, so nothing is ever lost."""

import logging
import os
from pathlib import Path

import msgspec

from kgannot.errors import FileError
from kgannot.judging.tasks import FORMAT_VERSION, Judgment

MARK = "kgannot_judgment_format"


def append_judgment(path: Path, judgment: Judgment) -> None:
    """Returns once the line is on disk."""
    line = msgspec.json.encode({MARK: FORMAT_VERSION} | msgspec.to_builtins(judgment)) + b"\n"
    with path.open("a+b") as file:
        file.seek(max(0, file.tell() - 1))
        # A crash may have left half a line, which must not swallow this one.
        file.write(line if file.read(1) in (b"", b"\n") else b"\n" + line)
        file.flush()
        os.fsync(file.fileno())


def read_log(path: Path) -> list[Judgment]:
    judgments = []
    for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n"), 1):
        try:
            fields = msgspec.json.decode(line, type=dict)
        except (msgspec.DecodeError, UnicodeError):
            if line.strip():
                logging.getLogger("kgannot").warning("%s, line %d: is cut off or damaged; left out", path, number)
            continue
        if (version := fields.get(MARK)) != FORMAT_VERSION:
            raise FileError(path, f"has judgment format {version}, and this kgannot reads {FORMAT_VERSION}", number)
        try:
            judgments.append(msgspec.convert(fields, Judgment))
        except msgspec.ValidationError as error:
            raise FileError(path, str(error), number) from None
    return judgments
