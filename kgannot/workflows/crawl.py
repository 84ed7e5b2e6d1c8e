"""The main job: load, then crawl, in one transaction."""

from dataclasses import dataclass
from pathlib import Path

from kgannot.crawl.run import NothingToAnnotate, crawl_store
from kgannot.dumps.kinds import identify
from kgannot.dumps.load import LoadReport, load_into
from kgannot.errors import FileError, KgannotError, check_choice
from kgannot.files import PathArg, Paths
from kgannot.ontology.tables import load_ontology
from kgannot.options import DEFAULT_STORE, METHODS
from kgannot.parallel import open_pool
from kgannot.store.connection import read_store, write_store
from kgannot.store.stages import finished_crawl, store_language

DEMO_FILES = [Path(__file__).parent.parent / "demo" / name for name in ("demo-wikidata.json", "demo-trwiki.xml")]

_HOW_TO_START = """no store here yet, and no files to load.
Try the demo:  kgannot crawl --demo
Or fetch some articles:  kgannot fetch --lang tr --random 200 --contact YOUR_EMAIL
Or name dumps that you have:  kgannot crawl --lang tr FILE..."""


@dataclass(frozen=True)
class CrawlReport:
    load: LoadReport
    method: str
    refined: bool
    was_up_to_date: bool
    articles: int
    sentences: int
    complete_sentences: int
    mentions: int


def crawl(
    files: Paths = (),
    *,
    lang: str | None = None,
    demo: bool = False,
    method: str = "extended",
    refine: bool = False,
    ontology: PathArg | None = None,
    db: PathArg = DEFAULT_STORE,
    workers: int | None = None,
    scheduler: str | None = None,
) -> CrawlReport:
    """Load the files, if any, then annotate and categorize every article in the store."""
    check_choice("method", method, METHODS)
    if refine:
        if method != "extended":
            raise KgannotError("--refine mends the extended method's sentences; leave out --method")
        from kgannot.workflows import refine as refining  # Without torch this fails now, and not after the crawl.
    dumps, skipped = identify(files)
    if demo:
        if dumps or lang not in (None, "tr"):
            raise KgannotError(
                "the demo is Turkish and brings its own files; leave out --demo, or the files and --lang"
            )
        dumps, lang = identify(DEMO_FILES)[0], "tr"
    if not Path(db).exists():
        if not dumps:
            raise FileError(db, _HOW_TO_START)
        if {dump.reader.kind for dump in dumps} == {"wikidata"}:  # Say so now, and not after hours of loading.
            raise FileError(dumps[0].path, "nothing to annotate: this is a graph; add a Wikipedia dump")
    tables = load_ontology(ontology)
    with open_pool(workers, scheduler) as pool, write_store(db, workers) as store:
        loaded = load_into(store, dumps, skipped, lang, pool, is_demo=demo)
        try:
            record = crawl_store(store, store_language(store), method, tables, pool, to_refine=refine)
        except NothingToAnnotate as cause:
            raise FileError(
                ", ".join(str(dump.path) for dump in dumps) or db, f"nothing to annotate: {cause}"
            ) from None
        is_due = refine and not finished_crawl(store).refined
    if is_due:
        refining.refine(db, workers)
    with read_store(db) as store:
        counts = store.rows(
            "SELECT count(DISTINCT title), count(*), count(*) - count(incomplete), (SELECT count(*) FROM mentions)"
            " FROM sentences"
        )
    return CrawlReport(loaded, method, refine, record is None and not is_due, *counts[0])
