"""Renaming labels (`--map`) and keeping only some (`--types`)."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from kgannot.corpus import Sentence
from kgannot.errors import KgannotError
from kgannot.files import read_table

PRESETS = {
    "ontonotes": {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}
    | dict.fromkeys(("NORP", "LANGUAGE", "EVENT", "WORK_OF_ART", "LAW", "PRODUCT"), "MISC")
    | dict.fromkeys(("DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL", "TITLE"), "O")
}
MapArg = str | Path | Mapping[str, str] | Iterable[str] | None
TypesArg = str | Collection[str] | None


@dataclass(frozen=True)
class LabelMap:
    renamed: dict[str, str]  # keys in upper case; a label renamed to O is dropped
    kept: frozenset[str] | None

    @classmethod
    def parse(cls, map: MapArg = None, types: TypesArg = None) -> "LabelMap":
        """Each map is a preset's name, pairs such as `GPE=LOC,DATE=O`, or a table with the columns from and to."""
        renamed = dict(map) if isinstance(map, Mapping) else {}
        for part in () if map is None or isinstance(map, Mapping) else [map] if isinstance(map, str | Path) else map:
            renamed |= _read_map(str(part))
        names = types.split(",") if isinstance(types, str) else types
        kept = frozenset(name.strip().upper() for name in names) if names else None
        return cls({label.upper(): new for label, new in renamed.items()}, kept)

    def __call__(self, label: str) -> str | None:
        label = self.renamed.get(label.upper(), label)
        return None if label == "O" or (self.kept is not None and label.upper() not in self.kept) else label

    def apply(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        if not self.renamed and self.kept is None:
            return list(sentences)
        return [
            replace(sentence, mentions=[replace(m, label=new) for m in sentence.mentions if (new := self(m.label))])
            for sentence in sentences
        ]

    def check_found(self, *corpora: Iterable[Sentence]) -> None:
        """Types that match nothing are a slip, and would give a score of nothing."""
        if self.kept and not any(sentence.mentions for corpus in corpora for sentence in corpus):
            raise KgannotError(f"no mention has one of the types {', '.join(sorted(self.kept))}; is a --map needed?")


def _read_map(source: str) -> dict[str, str]:
    if source.lower() in PRESETS:
        return PRESETS[source.lower()]
    if Path(source).is_file():
        pairs = [[cells["from"], cells["to"]] for _, cells in read_table(source, ("from", "to"))]
    else:
        pairs = [[side.strip() for side in pair.split("=")] for pair in source.split(",")]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise KgannotError(
            f"cannot read the map {source!r}: give {', '.join(PRESETS)}, OLD=NEW pairs, or a from/to table"
        )
    return {old: new for old, new in pairs}  # noqa: C416
