"""Gazetteer entries, and the files that hold them: ours, users' name lists and spaCy's patterns."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from kgannot.errors import FileError
from kgannot.files import PathArg, as_cell, caseless, from_cell, read_table, read_text, with_encoding


class Entry(NamedTuple):
    alias: str
    type: str
    entity: str | None = None
    popularity: int = 0


def read_entries(source: PathArg, encoding: str | None = None) -> list[Entry]:
    """A table with the columns alias (or name) and type. Or one name a line, given as `TYPE=FILE`."""
    typed = None if Path(source).exists() else re.fullmatch(r"(\w+)=(.+)", str(source))
    if typed:
        names = (" ".join(line.split()) for line in read_text(with_encoding(typed[2], encoding)).splitlines())
        entries = [Entry(name, typed[1]) for name in names if name and not name.startswith("#")]
    else:
        hint = "; for a plain list of names, give TYPE=FILE"
        rows = read_table(
            with_encoding(source, encoding), ("alias", "type"), synonyms={"name": "alias", "label": "type"}, hint=hint
        )
        spellings: dict[str, str] = {}
        for _, cells in rows:
            cells["type"] = spellings.setdefault(caseless(cells["type"]), cells["type"])
        entries = [_entry(source, line, cells) for line, cells in rows]
    if not entries:
        raise FileError(source, "holds no name")
    return entries


def _entry(path: PathArg, line: int, cells: dict[str, str]) -> Entry:
    popularity = cells.get("popularity") or "0"
    if not cells["alias"] or not re.fullmatch(r"\S+", cells["type"]) or not re.fullmatch(r"\d{1,9}", popularity):
        raise FileError(path, "needs a name, a type without spaces and, if any, a whole popularity", line)
    return Entry(
        " ".join(from_cell(cells["alias"]).split()), cells["type"], cells.get("entity") or None, int(popularity)
    )


def write_tsv(entries: Iterable[Entry], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(Entry._fields)
        writer.writerows(map(as_cell, entry) for entry in entries)


def write_spacy_patterns(entries: Sequence[Entry], path: Path) -> None:
    """For spaCy's EntityRuler, which can give a name one label only: its first, the most popular."""
    firsts = {entry.alias: entry for entry in reversed(entries)}
    patterns = (
        {"label": entry.type, "pattern": entry.alias} | ({"id": entry.entity} if entry.entity else {})
        for entry in reversed(firsts.values())
    )
    path.write_bytes(msgspec.json.Encoder().encode_lines(patterns))
