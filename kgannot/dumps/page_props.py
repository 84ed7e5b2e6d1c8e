"""A wiki's page_props table, which ties pages to items where the graph has no sitelinks."""

import re
from collections.abc import Iterator

from msgspec import Struct

from kgannot.dumps.archive import Archive, Block, Parsed, Tally
from kgannot.text.language import Language

BLOCK_BYTES = 4 << 20
_ROW = re.compile(rb"[(](\d{1,18}),'(?:wikibase_item','(Q\d+)'|disambiguation',)")


class PageItemRow(Struct, gc=False):
    page_id: int
    entity: str | None  # None marks a disambiguation page


def table_name(head: bytes) -> str | None:
    found = re.search(rb"(?m)^(?:CREATE TABLE|INSERT INTO) `(\w+)`", head)
    return found[1].decode() if found else None


def blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    return archive.blocks(b"\n", BLOCK_BYTES)


def parse_block(block: bytes, language: Language) -> Parsed:
    rows, tally = [PageItemRow(int(page), item.decode() or None) for page, item in _ROW.findall(block)], Tally()
    tally.counts["page properties"] = len(rows)
    return Parsed({"page_items": rows}, tally)
