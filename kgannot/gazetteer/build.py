"""Building the gazetteer in the store, exporting it, and measuring it against labelled sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from kgannot.corpus import COARSE_LABELS, Sentence
from kgannot.errors import FileError, check_choice
from kgannot.files import PathArg, Paths, listed, read_table, staged_output
from kgannot.formats.labels import LabelMap, MapArg
from kgannot.formats.read import read_corpus
from kgannot.gazetteer.entries import Entry, read_entries, write_spacy_patterns, write_tsv
from kgannot.gazetteer.matcher import SPAN_TAGS, Matcher
from kgannot.ontology.entity_types import MAX_DISTANCE, type_classes
from kgannot.ontology.tables import load_ontology
from kgannot.options import DEFAULT_STORE, GAZETTEER_FORMATS, GAZETTEER_TYPES
from kgannot.store.connection import Store, read_store, write_store
from kgannot.store.stages import LoadRecord, add_record, read_records, store_language
from kgannot.store.steps import sql_steps
from kgannot.text.language import Language

# A user's few roots lie much farther above most classes than the ontology's hundreds.
_MAX_DISTANCE_TO_OWN_ROOTS = 12


class Targets(msgspec.Struct, frozen=True):
    name: str
    roots: dict[str, str]  # class to type
    labels: dict[str, str]  # type to label, for the types that are kept
    max_distance: int


class GazetteerRecord(msgspec.Struct, frozen=True):
    targets: Targets
    sources: list[str]


@dataclass(frozen=True)
class Coverage:
    """The paper's two rates count any match, S too. Those of full matches alone stand beside them."""

    mentions: int
    coverage: float  # mentions with a match on each token
    wrong_matches: float  # tokens outside mentions that have a match
    full_coverage: float  # mentions that are exactly one full match
    wrong_full_matches: float
    coverage_by_type: dict[str, float]


@dataclass(frozen=True)
class GazetteerReport:
    types: str
    names: int
    entries: int
    entries_by_type: dict[str, int]
    measured: Coverage | None


def gazetteer(
    *,
    lang: str | None = None,
    types: PathArg | None = None,
    names: Paths = (),
    drop_names: bool = False,
    ontology: PathArg | None = None,
    output: PathArg | None = None,
    format: str | None = None,
    measure: PathArg | None = None,
    map: MapArg = None,
    encoding: str | None = None,
    db: PathArg = DEFAULT_STORE,
) -> GazetteerReport:
    """Bring the table `gazetteer` up to date. `types` and the lists in `names` stay until they are given again."""
    names = listed(names)
    lists = {f"list:{Path(source).name}": read_entries(source, encoding) for source in names}
    if len(lists) < len(names):
        raise FileError(names[0], "two of the name lists have the same file name; rename one")
    gold = LabelMap.parse(map).apply(read_corpus(measure, encoding=encoding)) if measure is not None else None
    format = format or ("spacy" if str(output).lower().endswith(".jsonl") else "tsv")
    check_choice("format", format, GAZETTEER_FORMATS)
    steps = sql_steps(__file__)
    with write_store(db) as store:
        language, last = store_language(store, lang), _last_record(store)
        targets = last.targets if last and types is None and ontology is None else _targets(types or "conll", ontology)
        if (record := GazetteerRecord(targets, _sources(store))) != last:
            _from_graph(store, targets)
            store.run(steps["store_graph"])
            add_record(store, "gazetteer", record, replace=True)
        if drop_names:
            store.run("DELETE FROM gazetteer WHERE source <> 'graph'")
        for source, rows in lists.items():
            store.temporary_table("name_list", "alias VARCHAR, type VARCHAR, entity VARCHAR, popularity INTEGER", rows)
            store.run(steps["store_list"], source=source)
        entries = _entries(store, "gazetteer")
        if output is not None:
            inputs = [db, measure or db, types or db, *(str(source).split("=", 1)[-1] for source in names), *names]
            with staged_output(output, inputs) as draft:
                (write_tsv if format == "tsv" else write_spacy_patterns)(entries, draft)
    by_type = dict(sorted(Counter(entry.type for entry in entries).items(), key=lambda item: (-item[1], item[0])))
    measured = _measure(Matcher(entries, language), gold) if gold else None
    return GazetteerReport(targets.name, len({entry.alias for entry in entries}), len(entries), by_type, measured)


def stored_gazetteer(db: PathArg, default_types: str) -> tuple[list[Entry], Language]:
    """The store's gazetteer as `gazetteer` would leave it, without writing to the store."""
    with read_store(db) as store:
        last = _last_record(store)
        if last and last.sources == _sources(store):
            return _entries(store, "gazetteer"), store_language(store)
        _from_graph(store, last.targets if last else _targets(default_types, None))
        store.run("INSERT INTO from_graph FROM gazetteer WHERE source <> 'graph'")
        return _entries(store, "from_graph"), store_language(store)


def _last_record(store: Store) -> GazetteerRecord | None:
    return next(iter(read_records(store, "gazetteer", GazetteerRecord)), None)


def _sources(store: Store) -> list[str]:
    return [record.fingerprint for record in read_records(store, "load", LoadRecord) if record.kind != "wikipedia"]


def _entries(store: Store, table: str) -> list[Entry]:
    entries = list(map(Entry._make, store.rows(sql_steps(__file__)["entries"], table=table)))
    if not entries:
        raise FileError(store.path, "has no name of a wanted type; load a Wikidata dump, or give --names")
    return entries


def _from_graph(store: Store, targets: Targets) -> None:
    type_classes(store, targets.roots, targets.max_distance)
    store.temporary_table("type_labels", "type VARCHAR, label VARCHAR", targets.labels.items())
    store.run(sql_steps(__file__)["from_graph"])


def _targets(types: PathArg, folder: PathArg | None) -> Targets:
    if types not in GAZETTEER_TYPES:
        if not Path(types).exists():
            raise FileError(types, f"is no file of roots, nor one of {', '.join(GAZETTEER_TYPES)}")
        roots = {}
        for line, cells in read_table(types, ("class", "type")):
            if not re.fullmatch(r"[Qq]\d+|(/\w+){2}", cells["class"]) or not re.fullmatch(r"\S+", cells["type"]):
                raise FileError(types, "needs a class such as Q4022, and a type without spaces", line)
            roots[cells["class"].capitalize()] = cells["type"]
        labels = {label: label for label in roots.values() if label != "O"}
        return Targets(Path(types).name, roots, labels, _MAX_DISTANCE_TO_OWN_ROOTS)
    ontology = load_ontology(folder)
    labels = {
        name: kind.ontonotes if types == "ontonotes" else kind.coarse if types == "conll" else name
        for name, kind in ontology.types.items()
        if (kind.ontonotes != "O" if types == "ontonotes" else kind.coarse in COARSE_LABELS)
    }
    return Targets(str(types), ontology.classes, labels, MAX_DISTANCE)


def _measure(matcher: Matcher, gold: Sequence[Sentence]) -> Coverage:
    spans = matcher.features([sentence.tokens for sentence in gold]).spans
    tags = "".join((SPAN_TAGS + "O")[span] for span in spans.tolist())
    outside, offset = np.ones(len(tags), bool), 0
    total, covered, exact = Counter[str](), Counter[str](), 0
    for sentence in gold:
        for mention in sentence.mentions:
            place = slice(offset + mention.start, offset + mention.end)
            outside[place] = False
            total[mention.label] += 1
            covered[mention.label] += "O" not in tags[place]
            exact += re.fullmatch("U|BI*L", tags[place]) is not None
        offset += len(sentence.tokens)
    mentions, others = max(1, total.total()), spans[outside]
    return Coverage(
        mentions=total.total(),
        coverage=covered.total() / mentions,
        wrong_matches=float((others >= 0).sum() / max(1, len(others))),
        full_coverage=exact / mentions,
        wrong_full_matches=float(((others >= 0) & (others != SPAN_TAGS.index("S"))).sum() / max(1, len(others))),
        coverage_by_type={label: covered[label] / total[label] for label in sorted(total)},
    )
