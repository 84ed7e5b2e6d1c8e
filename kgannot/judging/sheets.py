"""Tasks as sheets for a spreadsheet, and the filled sheets as judgments.

A spreadsheet turns tokens such as 1-2 into dates, so a row is known by its item and number, and never by its token.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from kgannot.errors import FileError
from kgannot.files import PathArg, as_cell, at_line, caseless, from_cell, read_table
from kgannot.judging.tasks import DOMAINS, RANKS, Judgment, Spellings, Task, parse_item
from kgannot.tagging import from_tags, split_tag, to_iob2

_SPAN_COLUMNS = ["item", "n", "token", "automatic", "correction", "checked", "sentence"]
_OPTIONS, _RANKS = ([f"{name} {number}" for number in range(1, RANKS + 1)] for name in ("option", "rank"))
_RANKING_COLUMNS = ["item", "mention", "sentence", *_OPTIONS, *_RANKS]
_NO = ("", "0", "no", "n", "false", "hayir", "h", "yanliş")  # as `caseless` spells them
Rows = list[tuple[int, dict[str, str]]]


def write_sheet(tasks: Sequence[Task], path: Path) -> None:
    # Excel needs the byte order mark to see UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_RANKING_COLUMNS if tasks[0].mentions is None else _SPAN_COLUMNS)
        writer.writerows(map(as_cell, row) for task in tasks for row in _rows(task))


def _rows(task: Task) -> Iterator[list[object]]:
    sentence = " ".join(task.tokens)
    if task.mentions is None:
        mention = " ".join(task.tokens[slice(*task.span)]) if task.span else ""
        yield [task.item, mention, sentence, *[*(task.options or ()), *[""] * 2 * RANKS][: 2 * RANKS]]
        return
    for number, pair in enumerate(zip(task.tokens, to_iob2(task.mentions, len(task.tokens)), strict=True), 1):
        yield [task.item, number, *pair, "", "", sentence * (number == 1)]


def read_sheet(path: PathArg, annotator: str, spellings: Spellings) -> list[Judgment]:
    """Only what was checked, corrected or ranked counts. An `annotator` column names who did it."""
    rows = read_table(path, ["item"])
    is_ranking = bool(rows) and _RANKS[0] in rows[0][1]
    needed = ["sentence", *_OPTIONS, _RANKS[0]] if is_ranking else [n for n in _SPAN_COLUMNS if n != "token"]
    if missing := [name for name in needed if rows and name not in rows[0][1]]:
        raise FileError(path, f"lacks the column {missing[0]!r}")
    items: dict[tuple[str, str], Rows] = {}
    for line, cells in rows:
        annotator = cells.get("annotator") or annotator  # People write a name once, and not on each row.
        items.setdefault((annotator, caseless(cells["item"])), []).append((line, cells))
    read = _rankings if is_ranking else _spans
    return [judgment for (name, _), own in items.items() for judgment in read(path, name, own, spellings)]


def _rankings(path: PathArg, annotator: str, rows: Rows, spellings: Spellings) -> Iterator[Judgment]:
    for line, cells in rows:
        with at_line(path, line):
            name, sentence, span = parse_item(cells["item"])
            options = [from_cell(cells[column]) for column in _OPTIONS if cells[column]]
            choices = (cells.get(column, "") for column in _RANKS)
            if ranking := spellings.ranking(choices, options, of_domains=name == DOMAINS):
                tokens = from_cell(cells["sentence"]).split()
                yield Judgment(annotator=annotator, set=name, id=sentence, tokens=tokens, span=span, ranking=ranking)


def _spans(path: PathArg, annotator: str, rows: Rows, spellings: Spellings) -> Iterator[Judgment]:
    if not any(cells["correction"] or caseless(cells["checked"]) not in _NO for _, cells in rows):
        return
    with at_line(path, rows[0][0]):
        name, sentence, _ = parse_item(rows[0][1]["item"])
        tokens = from_cell(max((cells["sentence"] for _, cells in rows), key=len)).split()
        numbered = {re.sub(r"[.,]0+$", "", cells["n"]): (line, cells) for line, cells in rows}
        numbers = [str(number) for number in range(1, len(tokens) + 1)]
        if len(rows) != len(tokens) or numbered.keys() != set(numbers):
            raise ValueError(
                f"this item's sentence has {len(tokens)} tokens, and its rows are not one for each; check n"
            )
    tags = []
    for line, cells in map(numbered.__getitem__, numbers):
        with at_line(path, line):
            tags.append(_tag(cells["correction"] or cells["automatic"], spellings))
    yield Judgment(annotator=annotator, set=name, id=sentence, tokens=tokens, mentions=from_tags(tags))


def _tag(typed: str, spellings: Spellings) -> str:
    """A bare label continues a mention of that label, or else begins one."""
    prefix, label = split_tag(caseless(typed)) or ("I", typed)
    return "O" if prefix == "O" or typed == "0" else f"{prefix}-{spellings.label(label)}"
