"""Labelled sentences from CoNLL, JSONL, TWNERTC and Parquet files. The content tells which it is."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from kgannot.corpus import Mention, Sentence
from kgannot.errors import FileError
from kgannot.files import PathArg, read_text, with_encoding
from kgannot.formats.conll import read_blocks
from kgannot.formats.write import NO_DOMAIN, TWNERTC_LABELS
from kgannot.tagging import from_tags, split_tag

HEAD_LINES = 50
_FROM_TWNERTC = {spelling: label for label, spelling in TWNERTC_LABELS.items()}
Tagged = tuple[Sentence, list[str] | None]  # with no tags, the sentence has its mentions already


class _Record(msgspec.Struct, gc=False):
    tokens: list[str]
    tags: list[str] | None = None
    ner_tags: list[str] | None = None
    mentions: list[Mention] | None = None
    text: str | None = None
    id: str | int | None = None
    title: str | None = None
    pivot: str | None = None
    domain: str | None = None


def corpus_format(head: list[str]) -> str:
    """The format of a text file that starts with these lines."""
    lines = [line.strip() for line in head if line.strip()]
    if lines and lines[0].startswith(('{"', '{ "')):
        return "jsonl"
    rows = [line.split("\t") for line in lines]
    is_twnertc = rows and all(len(row) == 3 and split_tag(row[1].partition(" ")[0]) for row in rows[:3])
    return "twnertc" if is_twnertc and any(" " in row[1] for row in rows[:3]) else "conll"


def is_parquet(path: PathArg) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(5) == b"PAR1\x15"


def read_corpus(
    path: PathArg, *, strict: bool = False, column: int | None = None, encoding: str | None = None
) -> list[Sentence]:
    """With `strict`, spans that break the file's own tagging scheme are dropped and not repaired.

    `column`, from 1, is the CoNLL column of the tags, if that is not the last.
    """
    format, tagged = _read_tagged(with_encoding(path, encoding), column)
    if not tagged:
        raise FileError(path, "holds no sentence")
    rules = _strict_rules(tags for _, tags in tagged if tags) if strict else (False, False)
    sentences = []
    for sentence, tags in tagged:
        if tags is not None:
            if len(tags) != len(sentence.tokens):
                raise FileError(path, f"has {len(sentence.tokens)} tokens but {len(tags)} tags", sentence.line)
            try:
                sentence.mentions.extend(from_tags(tags, *rules))
            except ValueError as error:
                place = error.args[0]
                cause = f"{tags[place]!r} is no tag such as O, B-PER or I-PER"
                raise FileError(path, cause, sentence.line_of(place)) from None
        if format == "twnertc":
            sentence.mentions[:] = [replace(m, label=_FROM_TWNERTC.get(m.label, m.label)) for m in sentence.mentions]
        sentences.append(sentence)
    return sentences


def _read_tagged(path: PathArg, column: int | None) -> tuple[str, list[Tagged]]:
    if is_parquet(path):
        from pyarrow import parquet

        return "parquet", list(_records(path, enumerate(parquet.read_table(path).to_pylist(), 1)))
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    format = corpus_format(text.split("\n", HEAD_LINES)[:HEAD_LINES])
    if format == "jsonl":
        return format, list(_records(path, json_lines(path, text.split("\n"))))
    return format, list(_twnertc(path, text.split("\n")) if format == "twnertc" else _conll(path, text, column))


def json_lines(path: PathArg, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise FileError(path, f"is not a JSON object: {error}", number) from None


def _records(path: PathArg, objects: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[Tagged]:
    for number, fields in objects:
        try:
            record = msgspec.convert(fields, _Record)
        except msgspec.ValidationError as error:
            raise FileError(path, f"needs `tokens`, and `tags` (as text) or `mentions`: {error}", number) from None
        tags = record.tags if record.tags is not None else record.ner_tags
        if tags is None and record.mentions is None:
            raise FileError(path, "has neither `tags` nor `mentions`", number)
        mentions = sorted(record.mentions or (), key=lambda mention: mention.start)
        if any(a.end > b.start for a, b in pairwise(mentions)) or any(m.end > len(record.tokens) for m in mentions):
            raise FileError(path, "has mentions that overlap or run past its tokens", number)
        if tags is not None and record.mentions is not None:
            try:  # Someone may have edited one of the two.
                agree = from_tags(tags) == [Mention(m.start, m.end, m.label) for m in mentions]
            except ValueError:
                agree = False
            if not agree:
                raise FileError(path, "its `tags` and `mentions` disagree; correct or remove one", number)
            tags = None
        if record.tokens:
            sentence_id = None if record.id is None else str(record.id)
            details = record.text, sentence_id, record.title, record.pivot, record.domain
            yield Sentence(record.tokens, mentions, *details, line=number), tags


def _twnertc(path: PathArg, lines: Iterable[str]) -> Iterator[Tagged]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            if len(cells := line.strip().split("\t")) != 3:
                raise FileError(path, "needs a domain, tags and tokens, with tabs between them", number)
            domain = None if cells[0] == NO_DOMAIN else cells[0]
            yield Sentence(list(filter(None, cells[2].split(" "))), [], domain=domain, line=number), cells[1].split()


def _conll(path: PathArg, text: str, column: int | None) -> Iterator[Tagged]:
    needed, at, line = column or 2, (column or 0) - 1, 1
    separator, other = "\t " if "\t" in text[:10_000] else " \t"
    for part in text.split("\n\n"):
        rows = part.count("\n") + 1
        cells = part.replace("\n", separator).split(separator)
        width = len(cells) // rows
        # Even columns of plain cells, the usual case, need no look at each line.
        is_even = len(cells) == width * rows and width >= needed and (width == 2 or cells[0] != "1")
        is_plain = is_even and "#" not in part and "-DOCSTART-" not in part and other not in part and "" not in cells
        if is_plain and (width == 2 or part.partition("\n")[0].count(separator) == width - 1):
            yield Sentence(cells[::width], [], None, None, None, None, None, line, True), cells[at % width :: width]
        else:
            for block in (block for block in read_blocks(part.split("\n"), line) if block.rows):
                if min(map(len, block.rows)) < needed:
                    place = [len(row) < needed for row in block.rows].index(True)
                    cause = f"has no column {column}" if column else "needs a token and a tag on each line"
                    raise FileError(path, cause, block.line + place)
                yield Sentence(block.tokens, [], line=block.line, has_token_lines=True), [row[at] for row in block.rows]
        line += rows + 1


def _strict_rules(sequences: Iterable[list[str]]) -> tuple[bool, bool]:
    """Whether the file's scheme marks the beginning of every span, and its end."""
    steps = {step for tags in sequences for step in pairwise(["O", *tags])}
    parsed = [(before, tag) for step in steps for before, tag in [map(split_tag, step)] if before and tag]
    marks_ends = any(tag[0] in "LU" for _, tag in parsed)
    # IOB1 has a B only between two spans of one label.
    return marks_ends or any(tag[0] == "B" and before[1] != tag[1] for before, tag in parsed), marks_ends
