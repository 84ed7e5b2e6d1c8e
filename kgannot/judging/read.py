"""Judgments from any file that holds them. The content tells which kind it is."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from kgannot.errors import FileError
from kgannot.files import PathArg, at_line, caseless, read_lines
from kgannot.formats.read import HEAD_LINES, is_parquet, json_lines, read_corpus
from kgannot.judging.log import MARK, read_log
from kgannot.judging.sheets import read_sheet
from kgannot.judging.tasks import Judgment, Spellings
from kgannot.judging.tools import from_doccano, from_label_studio
from kgannot.tagging import from_tags

EXPERT = ""  # the annotator of the reference labels that come with a crowd's


class _Crowd(msgspec.Struct):
    tokens: list[str]
    annotators: dict[str, list[str]]
    gold: list[str] | None = None


class _Categorized(msgspec.Struct):
    text: str
    id: str | None = None
    domain: str | None = None
    domains: list[str] | None = None


def annotator_names(paths: Sequence[PathArg]) -> list[str]:
    """A file that names no annotator is one annotator's work, and gives them its name."""
    stems = [Path(path).stem for path in paths]
    return [stem if stems.count(stem) == 1 else str(path) for stem, path in zip(stems, paths, strict=True)]


def read_judgments(path: PathArg, annotator: str, spellings: Spellings) -> list[Judgment]:
    if is_parquet(path):
        return _from_corpus(path, annotator)
    if _is_log(Path(path)):
        judgments = read_log(Path(path))
    else:
        judgments = _read_text(path, annotator, spellings, [*islice(filter(str.strip, read_lines(path)), HEAD_LINES)])
    if not judgments:
        raise FileError(path, "holds no judgment: nothing in it is checked, corrected or ranked")
    return judgments


def _is_log(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK.encode() in file.read(1 << 16)


def _read_text(path: PathArg, annotator: str, spellings: Spellings, head: list[str]) -> list[Judgment]:
    first = head[0].strip() if head else ""
    if first.startswith("[") and first[1:].lstrip()[:1] in ("", "{", "]"):
        return list(_from_label_studio(path, spellings))
    if first.startswith(('{"', '{ "')):
        fields = next(json_lines(path, read_lines(path)))[1]
        if "annotators" in fields or "tokens" not in fields:
            return list(_from_records(path, json_lines(path, read_lines(path)), annotator, spellings))
    elif any("item" in line and ("correction" in line or "rank 1" in line) for line in map(caseless, head)):
        return read_sheet(path, annotator, spellings)
    return _from_corpus(path, annotator)


@contextmanager
def _record(path: PathArg, tool: str, line: int | None, name: str = "") -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError) as error:
        raise FileError(path, f"{name}is not in the shape of {tool} ({error!r})", line) from None
    except ValueError as error:
        raise FileError(path, f"{name}{error}", line) from None


def _from_label_studio(path: PathArg, spellings: Spellings) -> Iterator[Judgment]:
    with at_line(path, None):
        tasks = msgspec.json.decode("".join(read_lines(path)), type=list[dict[str, Any]])
    for number, task in enumerate(tasks, 1):
        with _record(path, "Label Studio's full JSON export", None, f"task {number}: "):
            yield from from_label_studio(task, spellings)


def _from_records(
    path: PathArg, records: Iterable[tuple[int, dict[str, Any]]], annotator: str, spellings: Spellings
) -> Iterator[Judgment]:
    for line, fields in records:
        with _record(path, "doccano's export", line):
            if "annotators" in fields:
                yield from _from_crowd(msgspec.convert(fields, _Crowd))
            elif "label" in fields:
                yield from from_doccano(fields, annotator, spellings)
            else:
                record = msgspec.convert(fields, _Categorized)
                if ranking := record.domains or ([record.domain] if record.domain else []):
                    yield Judgment(annotator=annotator, id=record.id, tokens=record.text.split(), ranking=ranking)


def _from_crowd(record: _Crowd) -> Iterator[Judgment]:
    tokens = [unicodedata.normalize("NFC", token) for token in record.tokens]
    for annotator, tags in (record.annotators | ({EXPERT: record.gold} if record.gold else {})).items():
        try:
            if len(tags) != len(tokens):
                raise ValueError
            mentions = from_tags(tags)
        except ValueError:
            raise ValueError(f"{annotator or 'gold'} needs one tag such as O or B-PER for each token") from None
        yield Judgment(annotator=annotator, tokens=tokens, mentions=mentions)


def _from_corpus(path: PathArg, annotator: str) -> list[Judgment]:
    judgments = []
    for sentence in read_corpus(path):
        judgments.append(
            Judgment(annotator=annotator, id=sentence.id, tokens=sentence.tokens, mentions=sentence.mentions)
        )
        if sentence.domain:
            judgments.append(
                Judgment(annotator=annotator, id=sentence.id, tokens=sentence.tokens, ranking=[sentence.domain])
            )
    return judgments
