"""What each stage read and made, so that a finished stage is not run again and a stale one is noticed."""

import logging
from typing import TypeVar

import msgspec

from kgannot.errors import FileError
from kgannot.store.connection import Store
from kgannot.text.language import Language, get_language

DEFAULT_LANGUAGE = "tr"
_KEPT = ("entities", "triples", "article pages", "redirect pages", "page properties")
Record = TypeVar("Record")


class LoadRecord(msgspec.Struct, frozen=True):
    """One loaded file."""

    file: str
    kind: str
    size: int
    fingerprint: str
    counts: dict[str, int]
    unrendered_templates: dict[str, int]

    @property
    def kept(self) -> dict[str, int]:
        return {what: count for what, count in self.counts.items() if what in _KEPT}


class CrawlRecord(msgspec.Struct, frozen=True):
    method: str
    version: str
    ontology: str  # "default", or a digest of the tables
    coarse_domains: tuple[str, ...]
    sources: list[LoadRecord]
    counts: dict[str, int]
    refined: bool = False


def add_record(store: Store, stage: str, record: msgspec.Struct, *, replace: bool = False) -> None:
    if replace:
        store.run("DELETE FROM stages WHERE stage = getvariable('stage')", stage=stage)
    store.run(
        "INSERT INTO stages SELECT getvariable('stage'), coalesce(max(number), 0) + 1, getvariable('record')"
        " FROM stages",
        stage=stage,
        record=msgspec.json.encode(record).decode(),
    )


def read_records(store: Store, stage: str, kind: type[Record]) -> list[Record]:
    rows = store.rows("SELECT record FROM stages WHERE stage = getvariable('stage') ORDER BY number", stage=stage)
    return [msgspec.json.decode(record, type=kind) for (record,) in rows]


def finished_crawl(store: Store) -> CrawlRecord:
    crawls = read_records(store, "crawl", CrawlRecord)
    if not crawls:
        raise FileError(store.path, "holds no corpus yet; run `kgannot crawl`")
    if crawls[-1].sources != read_records(store, "load", LoadRecord):
        logging.getLogger("kgannot").warning(
            "%s: files were loaded after the last crawl; run `kgannot crawl` to bring the corpus up to date", store.path
        )
    return crawls[-1]


def store_language(store: Store, asked: str | None = None) -> Language:
    """The store's language. The first load sets it."""
    stored = store.setting("language")
    language = get_language((asked or stored or DEFAULT_LANGUAGE).lower())
    if stored is None:
        store.set_setting("language", language.code)
    elif stored != language.code:
        raise FileError(store.path, f"holds language {stored!r}, not {language.code!r}; give another --db")
    return language
