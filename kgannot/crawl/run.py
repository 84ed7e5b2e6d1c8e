"""The crawl stage: type the entities, index the graph, and annotate every text, shard by shard."""

import logging
from collections import Counter
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from uuid import uuid4

import duckdb

from kgannot import __version__
from kgannot.crawl.annotate import Job, annotate_shard
from kgannot.crawl.casing import SAMPLE_CHARACTERS, count_casings, merge_casings
from kgannot.crawl.index import build_index, open_arrays, save_arrays
from kgannot.crawl.passage import Article
from kgannot.errors import KgannotError
from kgannot.ontology.entity_types import type_entities
from kgannot.ontology.tables import Ontology, load_ontology
from kgannot.parallel import Pool, progress
from kgannot.store.connection import Store
from kgannot.store.shards import Journal, shard_files
from kgannot.store.stages import CrawlRecord, LoadRecord, add_record, read_records
from kgannot.store.steps import sql_steps
from kgannot.store.versions import create_denoised_views
from kgannot.text.language import Language

_SHARD_CHARACTERS = 1_000_000


class NothingToAnnotate(KgannotError):
    """Holds the cause; the caller knows which files to name."""


def crawl_store(
    store: Store, language: Language, method: str, ontology: Ontology, pool: Pool, *, to_refine: bool
) -> CrawlRecord | None:
    """Replace the corpus. None if it is up to date already."""
    sources = read_records(store, "load", LoadRecord)
    tables = "default" if ontology == load_ontology() else sha256(repr(ontology).encode()).hexdigest()[:12]
    for last in read_records(store, "crawl", CrawlRecord)[-1:]:
        if (last.method, last.version, last.ontology, last.sources) == (method, __version__, tables, sources) and (
            to_refine or not last.refined
        ):
            return None
    if not store.value("SELECT count(*) FROM (FROM aliases LIMIT 1)"):
        raise NothingToAnnotate(f"no entity has a name in {language.name}; add a Wikidata dump")

    steps, extended = sql_steps(__file__), method == "extended"
    arrays = store.scratch / uuid4().hex  # A cluster's workers outlive a run, and remember arrays by their path.
    arrays.mkdir()
    type_entities(store, ontology)
    save_arrays(build_index(store, ontology, language, pool, extended=extended), arrays / "index")
    store.run(steps["texts"])
    texts, with_pivot, characters = store.rows("SELECT count(*), count_if(node >= 0), sum(strlen(text)) FROM texts")[0]
    if not texts:
        raise NothingToAnnotate("there is no article with text; add a Wikipedia dump")
    if not (extended or with_pivot):
        raise NothingToAnnotate("no article has an entity in the graph, which the paper method needs")

    sample = _shards(store.run(steps["sample"], step=1 + characters // SAMPLE_CHARACTERS))
    counts = [count_casings(language, []), *pool.map(partial(count_casings, language), sample)]
    save_arrays(merge_casings(counts), arrays / "casing")

    folder = store.work.job("crawl", method, tables, sources, _SHARD_CHARACTERS, only=True)
    job = Job(language, method, ontology.coarse_by_fine, arrays, folder)
    annotated = texts if extended else int(with_pivot)
    dropped = Counter({"articles with no entity": texts - annotated})
    journal = Journal(folder, dict[str, int])
    if finished := len(journal.results):
        logging.getLogger("kgannot").info("Resuming the crawl after %d shards.", finished)
    with progress("crawl", annotated, " articles") as show:

        def numbered() -> Iterator[tuple[int, list[Article]]]:
            done = 0
            for number, shard in enumerate(_shards(store.run(steps["articles"], extended=int(extended)))):
                if number >= finished:
                    yield number, shard
                show(done := done + len(shard))

        try:
            for tally, files in pool.map(partial(annotate_shard, job), numbered()):
                journal.add(tally, files)
        finally:
            open_arrays.cache_clear()
    for tally in journal.results:
        dropped.update(tally)
    store.run(steps["merge"], **{table: shard_files(folder, table) for table in ("sentences", "mentions")})
    if not store.value("SELECT count(*) FROM mentions"):
        raise NothingToAnnotate("no name of the graph occurs in the articles")
    create_denoised_views(store)
    record = CrawlRecord(
        method, __version__, tables, ontology.coarse_domains, sources, dict(sorted((+dropped).items()))
    )
    add_record(store, "crawl", record, replace=True)
    return record


def _shards(result: duckdb.DuckDBPyConnection) -> Iterator[list[Article]]:
    shard, size = [], 0
    while rows := result.fetchmany(256):
        for article in map(Article._make, rows):
            shard.append(article)
            if (size := size + len(article.text)) >= _SHARD_CHARACTERS:
                yield shard
                shard, size = [], 0
    if shard:
        yield shard
