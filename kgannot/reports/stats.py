"""The paper's corpus figures (Tables 1 and 2, sections 4.2 and 4.4), and what was dropped on the way."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from kgannot.corpus import COARSE_LABELS
from kgannot.files import PathArg
from kgannot.options import DEFAULT_STORE, DENOISINGS, GRAINS
from kgannot.store.connection import Store, read_store
from kgannot.store.stages import finished_crawl, store_language
from kgannot.store.steps import sql_steps
from kgannot.store.versions import select_labels, select_sentences


@dataclass(frozen=True)
class VersionStats:
    """One version, as `export` writes it by default. The maps by domain have the largest first."""

    grain: str
    denoise: str
    sentences: int
    tokens: int
    tokens_without_punctuation: int
    mentions: int
    tagged_tokens: int
    unique_labels: int
    sentences_by_domain: dict[str, int]
    unique_labels_by_domain: dict[str, int]
    tokens_by_label: dict[str, int]  # for the coarse grain


@dataclass(frozen=True)
class Stats:
    language: str
    method: str
    counts: dict[str, int]
    versions: list[VersionStats]
    mentions_by_source: dict[str, int]  # in the default export
    dropped_in_load: dict[str, int]
    dropped_in_crawl: dict[str, int]
    not_exported: dict[str, int]  # stored sentences that the default export leaves out
    unrendered_templates: dict[str, int]


def stats(*, db: PathArg = DEFAULT_STORE) -> Stats:
    steps = sql_steps(__file__)
    with read_store(db) as store:
        crawl = finished_crawl(store)
        versions: list[VersionStats] = []
        for grain in reversed(GRAINS):
            if not versions or crawl.method == "paper":  # Only there do the grains differ in their sentences.
                select_sentences(store, crawl, grain)
                domains = store.rows(steps["domains"])
            versions += [_version(store, grain, denoise, domains) for denoise in DENOISINGS]
        select_labels(store, "coarse", "none")
        loaded, templates = Counter[str](), Counter[str]()
        for source in crawl.sources:
            loaded.update({reason: count for reason, count in source.counts.items() if reason not in source.kept})
            templates.update(source.unrendered_templates)
        return Stats(
            language=store_language(store).code,
            method=crawl.method,
            counts=store.records(steps["graph"])[0],
            versions=versions,
            mentions_by_source=dict(store.rows(steps["sources"])),
            dropped_in_load=_largest_first(loaded),
            dropped_in_crawl=_largest_first(crawl.counts),
            not_exported=dict(store.rows(steps["not_exported"])),
            unrendered_templates=_largest_first(templates),
        )


def _version(store: Store, grain: str, denoise: str, domains: list[tuple[Any, ...]]) -> VersionStats:
    select_labels(store, grain, denoise)
    rows = store.rows(sql_steps(__file__)["labels"])
    tokens = Counter[str]()
    for _, label, _, length in rows:
        tokens[label] += length
    return VersionStats(
        grain,
        denoise,
        sentences=sum(row[1] for row in domains),
        tokens=sum(row[2] for row in domains),
        tokens_without_punctuation=sum(row[3] for row in domains),
        mentions=sum(row[2] for row in rows),
        tagged_tokens=tokens.total(),
        unique_labels=len(tokens),
        sentences_by_domain={row[0]: row[1] for row in domains if row[0]},
        unique_labels_by_domain=_largest_first(Counter(row[0] for row in rows if row[0])),
        tokens_by_label={label: tokens[label] for label in COARSE_LABELS if grain == "coarse"},
    )


def _largest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
