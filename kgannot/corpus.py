"""Sentences and their mentions, as every stage and file format sees them."""

from collections.abc import Iterable

from msgspec import Struct

COARSE_LABELS = ("PER", "LOC", "ORG", "MISC")


class Mention(Struct, frozen=True, gc=False):
    """A labelled span of tokens; `end` is exclusive."""

    start: int
    end: int
    label: str
    entity: str | None = None
    source: str | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise ValueError(f"a mention cannot run from token {self.start} to token {self.end}")


class Sentence(Struct, frozen=True, gc=False):
    tokens: list[str]
    mentions: list[Mention]
    text: str | None = None
    id: str | None = None
    title: str | None = None
    pivot: str | None = None
    domain: str | None = None
    line: int = 0  # in the file that it was read from
    has_token_lines: bool = False

    def line_of(self, token: int) -> int:
        return self.line + token * self.has_token_lines


def token_offsets(text: str, tokens: Iterable[str]) -> list[tuple[int, int]]:
    """Where each token starts and ends in the text. A ValueError if the text lacks one."""
    bounds = [(0, 0)]
    for token in tokens:
        start = text.index(token, bounds[-1][1])
        bounds.append((start, start + len(token)))
    return bounds[1:]
