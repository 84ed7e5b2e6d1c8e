"""Loading: this process unpacks, workers parse blocks into shards, and one SQL step merges them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType

from kgannot.dumps import wikidata, wikipedia
from kgannot.dumps.archive import Tally, fingerprint, open_archive
from kgannot.errors import FileError, KgannotError
from kgannot.files import PathArg, Paths, listed
from kgannot.options import DEFAULT_STORE
from kgannot.parallel import Pool, open_pool, progress
from kgannot.store.connection import Store, write_store
from kgannot.store.shards import shard_files, write_shard
from kgannot.store.stages import LoadRecord, add_record, read_records, store_language
from kgannot.store.steps import sql_steps
from kgannot.text.language import Language

_READERS: dict[str, ModuleType] = {"wikipedia": wikipedia, "wikidata": wikidata}
_HEAD_BYTES = 1 << 16
_TEMPLATES_RECORDED = 200


@dataclass(frozen=True)
class Dump:
    path: Path
    kind: str
    head: bytes


@dataclass(frozen=True)
class LoadReport:
    language: str
    loaded: list[LoadRecord]
    skipped: dict[str, str]  # file to reason


def load(
    files: Paths, *, lang: str | None = None, db: PathArg = DEFAULT_STORE, workers: int | None = None
) -> LoadReport:
    """Load Wikidata JSON and Wikipedia XML into the store: all of the files, or none if one fails."""
    dumps, skipped = identify(files)
    if not dumps:
        raise KgannotError("no dump to load: name Wikidata JSON or Wikipedia XML files")
    with open_pool(workers) as pool, write_store(db, workers) as store:
        return load_into(store, dumps, skipped, lang, pool)


def identify(files: Paths) -> tuple[list[Dump], dict[str, str]]:
    """Tell each file's kind from its content, before any long work starts."""
    dumps, skipped = [], {}
    for path in map(Path, listed(files)):
        with open_archive(path) as archive:
            head = archive.read(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")
        if kind := next((kind for kind, reader in _READERS.items() if reader.recognizes(head)), None):
            dumps.append(Dump(path, kind, head))
        elif wikipedia.is_multistream_index(head):
            skipped[str(path)] = "a multistream index, which loading does not need"
        elif not head.strip():
            raise FileError(path, "is empty")
        elif b"<html" in head[:1000].lower() or b"<!doctype html" in head[:1000].lower():
            raise FileError(path, "is an HTML page, not a dump; the download probably failed")
        else:
            raise FileError(path, "is neither Wikidata JSON nor Wikipedia XML in UTF-8 (plain, gz, bz2, xz or zst)")
    return dumps, skipped


def load_into(
    store: Store, dumps: Sequence[Dump], skipped: dict[str, str], lang: str | None, pool: Pool, *, is_demo: bool = False
) -> LoadReport:
    if dumps:
        _keep_demo_apart(store, is_demo)
    language = store_language(store, lang)
    for dump in dumps:
        if dump.kind == "wikipedia":
            wikipedia.check_language(dump.path, dump.head, language)
    known = {record.fingerprint for record in read_records(store, "load", LoadRecord)}
    report = LoadReport(language.code, [], dict(skipped))
    numbers = itertools.count()
    for dump in dumps:
        if (mark := fingerprint(dump.path)) in known:
            report.skipped[str(dump.path)] = "already loaded"
            continue
        known.add(mark)
        tally = _parse(dump, language, store.scratch, numbers, pool)
        templates = sorted(tally.unrendered_templates.items(), key=lambda item: (-item[1], item[0]))
        if templates:
            tally.counts["unrendered templates"] = tally.unrendered_templates.total()
        counts, commonest = dict(sorted(tally.counts.items())), dict(templates[:_TEMPLATES_RECORDED])
        report.loaded.append(LoadRecord(dump.path.name, dump.kind, dump.path.stat().st_size, mark, counts, commonest))
        add_record(store, "load", report.loaded[-1])
    for kind in _READERS:
        if files := shard_files(store.scratch, kind):
            store.run(sql_steps(__file__)[f"merge_{kind}"], files=files)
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


def _parse(dump: Dump, language: Language, folder: Path, numbers: Iterator[int], pool: Pool) -> Tally:
    total = Tally()
    with open_archive(dump.path, pool.size) as archive, progress(dump.path.name, dump.path.stat().st_size, "B") as show:

        def staged_blocks() -> Iterator[tuple[int, Path, int]]:
            # A few files, written over and over, carry blocks to the workers several times as fast as a pipe.
            for pieces, number in zip(_READERS[dump.kind].blocks(archive, dump.head), numbers, strict=False):
                slot = folder / f"block-{number % pool.window}"
                with slot.open("r+b" if slot.exists() else "wb") as file:
                    size = sum(map(file.write, pieces))
                show(archive.bytes_read())
                yield number, slot, size

        for tally in pool.map(partial(_parse_block, dump.kind, language, folder), staged_blocks()):
            total.add(tally)
    if set(total.counts) == {"malformed records"}:
        raise FileError(dump.path, f"none of its {total.counts.total()} records can be read as {dump.kind.title()}'s")
    return total


def _parse_block(kind: str, language: Language, folder: Path, block: tuple[int, Path, int]) -> Tally:
    number, slot, size = block
    with slot.open("rb", buffering=0) as file:
        rows, tally = _READERS[kind].parse_block(file.read(size), language)
    if rows:
        write_shard(folder, kind, number, rows)
    assert isinstance(tally, Tally)
    return tally
