"""The ontology's tables: the shipped ones, under the rows of a user's folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from kgannot.corpus import COARSE_LABELS
from kgannot.errors import FileError
from kgannot.files import PathArg, read_table

_SHIPPED = Path(__file__).parent
_YES_NO = ("yes", "no")
_WORD = r"\w+"
# Each table's columns, the key first, with the pattern or the choices that their cells must match.
_COLUMNS: dict[str, dict[str, str | tuple[str, ...]]] = {
    "types": {
        "type": _WORD,
        "domain": r"\w*",
        "coarse": (*COARSE_LABELS, "O", "unknown", "skip"),
        "alone": _YES_NO,
        "ontonotes": "[A-Z_]*",
    },
    "classes": {"class": r"Q\d+|(?:/[a-z0-9_]+){2}", "type": _WORD},
    "domains": {"domain": _WORD, "merge_into": r"\w*", "coarse": _YES_NO},
    "properties": {"property": r"P\d+", "name": _WORD, "follow": _YES_NO},
    "labels": {"fine": _WORD, "coarse": (*COARSE_LABELS, "O")},
}


@dataclass(frozen=True, slots=True)
class EntityType:
    name: str
    domain: str | None
    coarse: str  # a coarse label, or O, unknown or skip
    alone: bool
    ontonotes: str = "O"


@dataclass(frozen=True)
class Ontology:
    types: dict[str, EntityType]
    classes: dict[str, str]  # class to type, in order of precedence
    merged_domains: dict[str, str]
    coarse_domains: tuple[str, ...]
    property_names: dict[str, str]
    skipped_properties: tuple[str, ...]
    coarse_by_fine: dict[str, str]


def load_ontology(folder: PathArg | None = None) -> Ontology:
    overrides = _override_files(Path(folder)) if folder is not None else {}
    tables: dict[str, dict[str, list[str]]] = {}
    for name, columns in _COLUMNS.items():
        if name == "classes":
            columns = columns | {"type": tuple(tables["types"])}
        own = _read(overrides[name], columns) if name in overrides else {}
        shipped = _read(_SHIPPED / f"{name}.tsv", columns)
        tables[name] = own | {key: row for key, row in shipped.items() if key not in own}
    merged = {domain: into for domain, (into, _) in tables["domains"].items() if into}
    return Ontology(
        types={
            name: EntityType(name, merged.get(domain, domain) or None, coarse, alone == "yes", ontonotes or "O")
            for name, (domain, coarse, alone, ontonotes) in tables["types"].items()
        },
        classes={item: type_name for item, (type_name,) in tables["classes"].items()},
        merged_domains=merged,
        coarse_domains=tuple(
            domain for domain, (into, kept) in tables["domains"].items() if kept == "yes" and not into
        ),
        property_names={item: name for item, (name, _) in tables["properties"].items()},
        skipped_properties=tuple(item for item, (_, follow) in tables["properties"].items() if follow == "no"),
        coarse_by_fine={fine: coarse for fine, (coarse,) in tables["labels"].items()},
    )


def _override_files(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise FileError(folder, "is not a folder of ontology tables")
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in (".tsv", ".csv") and not path.name.startswith("."):
            if path.stem.lower() not in _COLUMNS:
                raise FileError(path, f"is not an ontology table; their names are {', '.join(_COLUMNS)}")
            if found.setdefault(path.stem.lower(), path) != path:
                raise FileError(path, f"is the same table as {found[path.stem.lower()].name}; keep one")
    if not found:
        raise FileError(folder, f"holds none of the tables {', '.join(f'{name}.tsv' for name in _COLUMNS)}")
    return found


def _read(path: Path, columns: dict[str, str | tuple[str, ...]]) -> dict[str, list[str]]:
    rows: dict[str, list[str]] = {}
    for line, cells in read_table(path, columns):
        if cells[next(iter(columns))].startswith("#"):
            continue
        values = []
        for column, allowed in columns.items():
            if (value := _spelling(cells[column], allowed)) is None:
                hint = f": choose from {', '.join(allowed)}" if isinstance(allowed, tuple) and len(allowed) < 9 else ""
                raise FileError(path, f"{cells[column]!r} is not a valid {column}{hint}", line)
            values.append(value)
        if rows.setdefault(values[0], values[1:]) != values[1:]:
            raise FileError(path, f"{values[0]} already has another row", line)
    return rows


def _spelling(cell: str, allowed: str | tuple[str, ...]) -> str | None:
    """The cell in the letter case that the tables use, if it is allowed at all."""
    cell = cell.replace("İ", "I")
    for spelling in (cell.lower(), cell.upper()):
        if spelling in allowed if isinstance(allowed, tuple) else re.fullmatch(allowed, spelling):
            return spelling
    return None
