"""Loading: this process unpacks, workers parse blocks into shards, and SQL merges them."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from kgannot.dumps import freebase, wikidata, wikidata_rdf, wikipedia
from kgannot.dumps.archive import Tally, fingerprint, open_archive
from kgannot.dumps.kinds import Dump, Reader, identify
from kgannot.errors import FileError, KgannotError
from kgannot.files import PathArg, Paths
from kgannot.options import DEFAULT_STORE
from kgannot.parallel import Pool, open_pool, progress
from kgannot.store.connection import Store, write_store
from kgannot.store.shards import Journal, shard_files, write_shard
from kgannot.store.stages import LoadRecord, add_record, read_records, store_language
from kgannot.store.steps import sql_steps
from kgannot.text.language import Language

_TEMPLATES_RECORDED = 200
_STORED_ITEMS = "stored-items.npy"


@dataclass(frozen=True)
class LoadReport:
    language: str | None
    loaded: list[LoadRecord]
    skipped: dict[str, str]  # file to reason


def load(
    files: Paths,
    *,
    lang: str | None = None,
    db: PathArg = DEFAULT_STORE,
    workers: int | None = None,
    scheduler: str | None = None,
) -> LoadReport:
    """Load graphs and articles into the store: all of the files, or none if one fails. After a kill it resumes."""
    dumps, skipped = identify(files)
    if not dumps:
        if not skipped:
            raise KgannotError("no dump to load: name a graph's or a Wikipedia's files")
        return LoadReport(lang, [], skipped)
    with open_pool(workers, scheduler) as pool, write_store(db, workers) as store:
        return load_into(store, dumps, skipped, lang, pool)


def load_into(
    store: Store, dumps: Sequence[Dump], skipped: dict[str, str], lang: str | None, pool: Pool, *, is_demo: bool = False
) -> LoadReport:
    if dumps:
        _keep_demo_apart(store, is_demo)
    language = store_language(store, lang)
    for dump in dumps:
        wikipedia.check_language(dump.path, dump.head, language)
    known = [record.fingerprint for record in read_records(store, "load", LoadRecord)]
    report, folders = LoadReport(language.code, [], dict(skipped)), dict[str, Path]()
    stored_items = store.run(sql_steps(__file__)["stored_items"]).fetchnumpy()["number"] if known and dumps else []
    pool.check_shared(store.scratch)
    for dump in dumps:
        if (mark := fingerprint(dump.path)) in (*known, *folders):
            report.skipped[str(dump.path)] = "already loaded"
            continue
        folder = folders[mark] = store.work.job("load", mark, language.code, len(stored_items))
        if len(stored_items) and dump.reader.parse is wikidata.parse_block:
            np.save(folder / _STORED_ITEMS, stored_items)
        try:
            report.loaded.append(_record(dump, mark, _parse(dump, language, folder, store.scratch, pool)))
        except FileError:
            shutil.rmtree(folder)  # The mended file will be another one.
            raise
        add_record(store, "load", report.loaded[-1])
    if folders:
        _merge(store, list(folders.values()), language)
    return report


def _keep_demo_apart(store: Store, is_demo: bool) -> None:
    """The demo's made-up text must never reach a real corpus, so real dumps take its place."""
    holds_demo = store.setting("demo") is not None
    if is_demo and not holds_demo:
        if store.setting("language"):
            raise FileError(store.path, "holds your own data, which the demo would mix with; give another --db")
        store.set_setting("demo", "yes")
    elif holds_demo and not is_demo:
        store.clear()


def _parse(dump: Dump, language: Language, folder: Path, scratch: Path, pool: Pool) -> Tally:
    journal = Journal(folder, Tally)
    if done := len(journal.results):
        logging.getLogger("kgannot").info("Resuming %s after %d blocks.", dump.path, done)
    with open_archive(dump.path, pool.size) as archive, progress(dump.path.name, dump.path.stat().st_size, "B") as show:

        def staged_blocks() -> Iterator[tuple[int, Path, int]]:
            for number, pieces in enumerate(dump.reader.blocks(archive, dump.head)):
                show(archive.bytes_read())
                if number >= done:
                    # A few files, written over and over, carry blocks to workers several times as fast as a pipe.
                    slot = scratch / f"block-{number % pool.window}"
                    with slot.open("r+b" if slot.exists() else "wb") as file:
                        size = sum(map(file.write, pieces))
                    yield number, slot, size

        blocks = islice(staged_blocks(), 0 if journal.is_finished else None)
        for tally, files in pool.map(partial(_parse_block, dump.reader, language, folder), blocks):
            journal.add(tally, files)
    journal.finish()
    total = Tally()
    for tally in journal.results:
        total.add(tally)
    if set(+total.counts) == {"malformed records"}:
        raise FileError(dump.path, f"none of its {total.counts.total()} records can be read")
    return total


def _parse_block(
    reader: Reader, language: Language, folder: Path, block: tuple[int, Path, int]
) -> tuple[Tally, list[str]]:
    number, slot, size = block
    with slot.open("rb", buffering=0) as file:
        data = file.read(size)
    if (stored := folder / _STORED_ITEMS).exists():
        tables, tally = wikidata.parse_block(data, language, np.load(stored, mmap_mode="r"))
    else:
        tables, tally = reader.parse(data, language)
    return tally, [write_shard(folder, table, number, rows) for table, rows in tables.items() if rows]


def _record(dump: Dump, mark: str, tally: Tally) -> LoadRecord:
    templates = sorted(tally.unrendered_templates.items(), key=lambda item: (-item[1], item[0]))
    tally.counts["unrendered templates"] = tally.unrendered_templates.total()
    counts, commonest = dict(sorted((+tally.counts).items())), dict(templates[:_TEMPLATES_RECORDED])
    return LoadRecord(dump.path.name, dump.reader.kind, dump.path.stat().st_size, mark, counts, commonest)


def _merge(store: Store, folders: list[Path], language: Language) -> None:
    steps, rdf, freebase_steps = (sql_steps(module) for module in (__file__, wikidata_rdf.__file__, freebase.__file__))
    merges = {
        "pages": [steps["merge_pages"]],
        "page_items": [steps["merge_page_items"]],
        "entities": [steps["read_entities"], steps["merge_entities"]],
        "wikidata_rdf": [rdf["merge"], steps["merge_entities"]],
        "freebase": [freebase_steps["merge"], steps["merge_entities"], freebase_steps["add_edges"]],
    }
    store.run(steps["macros"], lang=language.code, bulk=sorted(wikidata.bulk_classes()))
    for table, statements in merges.items():
        if files := [file for folder in folders for file in shard_files(folder, table)]:
            store.run("".join(statements), files=files, source="freebase" if table == "freebase" else "wikidata")
    store.run(steps["link_pages"])
