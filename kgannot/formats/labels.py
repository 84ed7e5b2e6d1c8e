"""Renaming labels (`--map`) and keeping only some (`--types`)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from kgannot.corpus import Sentence
from kgannot.errors import FileError, KgannotError
from kgannot.files import caseless, read_table, with_encoding

PRESETS = {
    "ontonotes": {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}
    | dict.fromkeys(("NORP", "LANGUAGE", "EVENT", "WORK_OF_ART", "LAW", "PRODUCT"), "MISC")
    | dict.fromkeys(("DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL", "TITLE"), "O")
}
MapArg = str | Path | Mapping[str, str] | Iterable[str] | None
TypesArg = str | Collection[str] | None


@dataclass(frozen=True)
class LabelMap:
    renamed: dict[str, str]  # by caseless label; a label renamed to O is dropped
    kept: frozenset[str] | None
    spellings: dict[str, str] = field(default_factory=dict)  # Labels that differ only in case take the first one's.

    @classmethod
    def parse(cls, map: MapArg = None, types: TypesArg = None, encoding: str | None = None) -> "LabelMap":
        """Each map is a preset's name, pairs such as `GPE=LOC,DATE=O`, or a table with the columns from and to."""
        renamed = dict(map) if isinstance(map, Mapping) else {}
        for part in () if map is None or isinstance(map, Mapping) else [map] if isinstance(map, str | Path) else map:
            renamed |= _read_map(str(part), encoding)
        names = types.split(",") if isinstance(types, str) else types
        kept = frozenset(caseless(name.strip()) for name in names) if names else None
        return cls({caseless(label): new for label, new in renamed.items()}, kept)

    def __call__(self, label: str) -> str | None:
        label = self.renamed.get(caseless(label), label)
        key = caseless(label)
        return (
            None
            if key == "o" or (self.kept is not None and key not in self.kept)
            else self.spellings.setdefault(key, label)
        )

    def apply(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        used = dict.fromkeys(mention.label for sentence in sentences for mention in sentence.mentions)
        changes = {label: self(label) for label in used}
        if all(label == new for label, new in changes.items()):
            return list(sentences)
        return [
            replace(sentence, mentions=[replace(m, label=new) for m in sentence.mentions if (new := changes[m.label])])
            for sentence in sentences
        ]

    def check_found(self, *corpora: Iterable[Sentence]) -> None:
        """Types that match nothing are a slip, and would give a score of nothing."""
        if self.kept and not any(sentence.mentions for corpus in corpora for sentence in corpus):
            raise KgannotError(
                f"no mention has one of the types {', '.join(sorted(self.kept)).upper()}; is a --map needed?"
            )


def _read_map(source: str, encoding: str | None) -> dict[str, str]:
    if source.lower() in PRESETS:
        return PRESETS[source.lower()]
    if Path(source).is_file():
        pairs = [
            [cells["from"], cells["to"]] for _, cells in read_table(with_encoding(source, encoding), ("from", "to"))
        ]
    else:
        pairs = [[side.strip() for side in pair.split("=")] for pair in source.split(",")]
    if Path(source).is_file() and not (pairs and all(map(all, pairs))):
        raise FileError(source, "needs at least one row, and on each row both labels; O drops a label")
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise KgannotError(
            f"cannot read the map {source!r}: give {', '.join(PRESETS)}, OLD=NEW pairs, or a from/to table"
        )
    return {old: new for old, new in pairs}  # noqa: C416
