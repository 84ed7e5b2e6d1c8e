"""The errors that users can act on. Each message names the file or value, and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class KgannotError(Exception):
    """Something that the user can mend; the command line prints it without a traceback."""


class FileError(KgannotError):
    """A file that cannot be read or written as asked."""

    def __init__(self, path: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{place}: {self.cause}"


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise KgannotError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around imports that only an optional part of kgannot needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise KgannotError(f'this needs {error.name}; in kgannot\'s folder, run: pip install ".[{extra}]"') from None
