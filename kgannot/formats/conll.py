"""CoNLL files in their many dialects: the token first, the tag last, and a blank line after each sentence."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct

from kgannot.tagging import split_tag


class Block(Struct, gc=False):
    """A sentence, with the blank lines, comments and document markers that stand before it."""

    line: int  # of the first token
    before: list[str]
    lines: list[str]
    rows: list[list[str]]

    @property
    def tokens(self) -> list[str]:
        is_numbered = len(self.rows[0]) > 2 and all(row[0] == str(n) for n, row in enumerate(self.rows, 1))
        return [row[is_numbered and len(row) > 1] for row in self.rows]


def columns(line: str) -> list[str]:
    cells = line.split("\t" if "\t" in line else " ")
    return (
        [cell.strip(" ") for cell in cells if cell.strip(" ")]
        if "" in cells or " \t" in line or "\t " in line
        else cells
    )


def read_blocks(lines: Iterable[str], first_line: int = 1) -> Iterator[Block]:
    """The last block has no rows if the file ends with something other than a token."""
    block, width = Block(0, [], [], []), 0
    for number, line in enumerate(lines, first_line):
        line = line.rstrip()
        row = columns(line) if line else []
        if row and (line[0] not in "#-" or _is_token(row, width, bool(block.rows))):
            if not block.rows:
                block.line, width = number, len(row)
            block.lines.append(line)
            block.rows.append(row)
        elif not block.rows:
            block.before.append(line)
        elif line[:1] != "#":
            yield block
            block = Block(0, [line], [], [])
    if block.rows or block.before:
        yield block


def _is_token(row: list[str], width: int, is_inside_sentence: bool) -> bool:
    """Tells a hashtag from a comment, and a dash from a document marker."""
    if row[0].startswith("-"):
        return row[0] != "-DOCSTART-"
    if len(row) == 1:
        return width == 1 or is_inside_sentence
    return "=" not in row[1:3] and len(row) <= (width or 5) and (is_inside_sentence or split_tag(row[-1]) is not None)


def looks_like_conll(lines: Iterable[str]) -> bool:
    rows = list(chain.from_iterable(block.rows for block in read_blocks(lines)))
    return bool(rows) and all(len(row) > 1 and split_tag(row[-1]) for row in rows)
