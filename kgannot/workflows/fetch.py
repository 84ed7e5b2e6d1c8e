"""Fetching from Wikimedia, by the APIs or as dumps. Both routes leave ordinary dump files, and load those."""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import msgspec

from kgannot.dumps.archive import Tally
from kgannot.dumps.load import LoadReport, load
from kgannot.dumps.wikitext import clean_wikitext
from kgannot.errors import FileError, KgannotError
from kgannot.fetch.articles import Wikipedia, write_xml
from kgannot.fetch.cache import Cache
from kgannot.fetch.client import Client, FetchError, NotFound
from kgannot.fetch.download import download, download_filtered, partial_path
from kgannot.fetch.items import Wikidata
from kgannot.fetch.listing import DumpFile, newest_articles, newest_graph
from kgannot.files import PathArg, read_text, staged_output, with_encoding
from kgannot.options import DEFAULT_MIRROR, DEFAULT_STORE, WIKIDATA_API
from kgannot.parallel import open_pool
from kgannot.store.connection import read_store
from kgannot.store.stages import DEFAULT_LANGUAGE, store_language
from kgannot.text.language import Language, get_language

MAX_ARTICLES = 10_000  # Beyond this the dumps are faster, and kinder to Wikimedia.
_log = logging.getLogger("kgannot")


@dataclass(frozen=True)
class FetchReport:
    files: dict[Path, int]  # with the bytes that each takes, or with --dry-run would take, to download
    missing_titles: list[str]
    load: LoadReport | None


def fetch(
    *,
    lang: str | None = None,
    titles: str | Iterable[str] = (),
    category: str | Iterable[str] = (),
    depth: int = 0,
    random: int = 0,
    dumps: bool = False,
    filter: bool = False,
    dry_run: bool = False,
    refresh: bool = False,
    contact: str | None = None,
    output: PathArg = "dumps",
    mirror: str = DEFAULT_MIRROR,
    wikipedia_api: str | None = None,
    wikidata_api: str = WIKIDATA_API,
    encoding: str | None = None,
    db: PathArg = DEFAULT_STORE,
    workers: int | None = None,
) -> FetchReport:
    """Get chosen articles with their graph, or the full dumps, into `output`, and load them."""
    asked, categories = ([names] if isinstance(names, str) else list(names) for names in (titles, category))
    if dumps == bool(asked or categories or random > 0):
        raise KgannotError("choose articles with --titles, --category or --random, or else give --dumps")
    if (filter or dry_run) and not dumps:
        raise KgannotError("--filter and --dry-run go with --dumps")
    language, folder = _language(lang, db), Path(output)
    client, missing = Client(contact or os.environ.get("KGANNOT_CONTACT")), list[str]()
    with client.http:
        if dumps:
            files = _fetch_dumps(client, mirror.rstrip("/"), language, folder, filter, dry_run, refresh, workers)
        else:
            cache = Cache(refresh=refresh)
            with closing(cache.connection):
                wiki = Wikipedia(client, cache, wikipedia_api or f"https://{language.code}.wikipedia.org/w/api.php")
                chosen = _choose(
                    wiki, [t for entry in asked for t in _titles(entry, encoding)], categories, depth, random
                )
                files, missing = _fetch_articles(
                    wiki, Wikidata(client, cache, wikidata_api, language), chosen, language, folder
                )
    return FetchReport(files, missing, None if dry_run else load(files, lang=language.code, db=db, workers=workers))


def _language(lang: str | None, db: PathArg) -> Language:
    """A store in another language should stop us before a download, and not after it."""
    if Path(db).exists():
        with read_store(db) as store:
            if not store.setting("demo"):
                return store_language(store, lang)
    return get_language((lang or DEFAULT_LANGUAGE).lower())


def _titles(entry: str, encoding: str | None) -> list[str]:
    """A file of titles, one on each line, or titles with | between them."""
    parts = read_text(with_encoding(entry, encoding)).splitlines() if os.path.isfile(entry) else entry.split("|")  # noqa: PTH113
    return [part.strip() for part in parts if part.strip()]


def _choose(wiki: Wikipedia, titles: list[str], categories: list[str], depth: int, random: int) -> list[str]:
    too_many = KgannotError(f"that is over {MAX_ARTICLES:,} articles, the limit for the APIs; use --dumps")
    if len(titles) + random > MAX_ARTICLES:
        raise too_many
    for category in categories:
        before = len(titles)
        for title in wiki.category_titles(category, depth):
            titles.append(title)
            if len(titles) + random > MAX_ARTICLES:
                raise too_many
        if len(titles) == before:
            raise FetchError(wiki.url, f"the category {category!r} has no article; check its name, or raise --depth")
    return titles + (wiki.random_titles(random) if random > 0 else [])


def _fetch_articles(
    wiki: Wikipedia, graph: Wikidata, titles: list[str], language: Language, folder: Path
) -> tuple[dict[Path, int], list[str]]:
    found = wiki.pages(titles, with_text=True)
    if not found:
        raise FetchError(wiki.url, f"has no article {', '.join(map(repr, titles[:5]))}")
    articles = {page.title: page for page in sorted(found.values(), key=lambda page: page.title)}
    texts = (clean_wikitext(page.text or "", language, Tally()) for page in articles.values())
    linked = wiki.pages(sorted({target for text in texts if text for target in text.link_targets}), with_text=False)
    graph.add_neighbourhood(*({page.item for page in pages.values() if page.item} for pages in (articles, linked)))
    redirects = sorted({step for pages in (found, linked) for page in pages.values() for step in page.redirects})

    stem = f"{language.wiki_name}-{hashlib.sha256(repr(list(articles)).encode()).hexdigest()[:8]}"
    paths = [folder / f"{stem}-articles.xml", *[folder / f"{stem}-wikidata.jsonl"] * bool(graph.lines)]
    with staged_output(paths[0]) as draft:
        write_xml(articles.values(), redirects, language, draft)
    for path in paths[1:]:
        with staged_output(path) as draft:
            draft.write_bytes(b"".join(line for _, line in sorted(graph.lines.items())))
    return {path: path.stat().st_size for path in paths}, [title for title in titles if title not in found]


def _fetch_dumps(
    client: Client,
    mirror: str,
    language: Language,
    folder: Path,
    filter: bool,
    dry_run: bool,
    refresh: bool,
    workers: int | None,
) -> dict[Path, int]:
    # gzip is half as large again as bzip2, but unpacks as fast as any network delivers it.
    pin = folder / f".{language.wiki_name}{'-filtered' * filter}.json"
    if pin.exists() and not refresh:
        try:
            files = msgspec.json.decode(pin.read_bytes(), type=list[DumpFile])
        except msgspec.DecodeError:
            raise FileError(pin, "is damaged; --refresh chooses the dumps anew") from None
    else:
        files = newest_articles(client, mirror, language.wiki_name) + newest_graph(
            client, mirror, "gz" if filter else "bz2"
        )
    filtered = files[-1] if filter else None
    targets = {folder / (f.name.replace("-all.", f"-{language.code}.") if f is filtered else f.name): f for f in files}
    due = {target: file for target, file in targets.items() if not target.exists()}
    if not dry_run:
        with staged_output(pin) as draft:
            draft.write_bytes(msgspec.json.encode(files))
        parts = {file: partial_path(target) for target, file in due.items() if file is not filtered}
        needed = sum(file.size - (part.stat().st_size if part.exists() else 0) for file, part in parts.items())
        if needed > (free := shutil.disk_usage(folder).free):
            raise FileError(
                folder, f"needs {needed / 1e9:,.1f} GB and has {free / 1e9:,.1f}; give another -o, or --filter"
            )
        for file in due.values():
            _log.info("To download: %s, %.2f GB.", file.name, file.size / 1e9)
        for target, file in due.items():
            try:
                if file is filtered:
                    with open_pool(workers) as pool:
                        download_filtered(client, file.url(mirror), file, target, language, pool)
                else:
                    download(client, file.url(mirror), file, target)
            except NotFound:
                raise FetchError(file.url(mirror), "is no longer there; --refresh chooses the newest dumps") from None
    return {target: file.size for target, file in targets.items()}
