"""Wikipedia XML, as one row for each page of the main namespace."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from msgspec import Struct

from kgannot.dumps.archive import Archive, Block, Parsed, Tally
from kgannot.dumps.wikitext import clean_wikitext
from kgannot.errors import FileError
from kgannot.text.language import Language

BLOCK_BYTES = 1 << 20
MAX_PAGE_CHARACTERS = 4 << 20  # twice what MediaWiki allows
_PAGE_START = re.compile(rb"<page[ >]")
_LANGUAGE_SIGNS = (
    rb"<dbname>([a-z]{2,3}(?:_[a-z_]+)?|simple)wiki<",
    rb"""<mediawiki[^>]*xml:lang=["']([a-z]+)""",
    rb"Database: ([a-z_]+)wiki\b",
    rb"""\A[^\n]{0,100}\burl"?[=:] ?"https?://([a-z-]+)\.wikipedia""",
)
_REDIRECT = re.compile(r"\s*#\w+\s*:?\s*\[\[([^\]|]+)")


class PageRow(Struct, gc=False):
    title: str
    page_id: int | None
    revision: int
    edited: str
    kind: str
    redirect: str | None = None
    text: str | None = None
    holes: list[int] = []
    link_starts: list[int] = []
    link_ends: list[int] = []
    link_targets: list[str] = []


def recognizes(head: bytes) -> bool:
    return re.match(rb"(?s)\s*(?:<[?!].*?>\s*)?<mediawiki", head[:4096]) is not None


def check_language(path: Path, head: bytes, language: Language) -> None:
    header = _PAGE_START.split(head, maxsplit=1)[0] if recognizes(head) else head[:3000]
    if declared := next(filter(None, (re.search(pattern, header) for pattern in _LANGUAGE_SIGNS)), None):
        code = declared[1].decode().replace("_", "-")
        if code != language.code and (code, language.code) != ("simple", "en"):
            raise FileError(path, f"is a Wikipedia dump in language {code!r}, but --lang is {language.code!r}")


def blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    block: Block = ()
    for block in archive.blocks(b"</page>", BLOCK_BYTES):
        yield block
    if b"</mediawiki>" not in b"".join(block):
        raise FileError(archive.path, "is cut off: it does not end with </mediawiki>; download it again")


def parse_block(block: bytes, language: Language) -> Parsed:
    rows, tally = [], Tally()
    for record in _PAGE_START.split(block)[1:]:
        try:
            page = ElementTree.fromstring(b"<page>" + record[: record.rindex(b"</page>") + len(b"</page>")])
            if int(page.findtext("ns", "")) != 0:
                tally.counts["pages of other namespaces"] += 1
                continue
            row = _page_row(page, language, tally)
        except (ElementTree.ParseError, ValueError):
            tally.counts["malformed records"] += 1
        else:
            tally.counts[f"{row.kind} pages"] += 1
            rows.append(row)
    return Parsed({"pages": rows}, tally)


def _page_row(page: ElementTree.Element, language: Language, tally: Tally) -> PageRow:
    title = page_title(page.findtext("title", ""), language)
    if not title:
        raise ValueError("a page has no title")
    number, edited, source = max(
        (int(revision.findtext("id") or 0), revision.findtext("timestamp", ""), revision.findtext("text", ""))
        for revision in page.iterfind("revision")
    )
    page_id = page.findtext("id")
    row = PageRow(title, int(page_id) if page_id else None, number, edited, "article")
    if not all(0 <= identifier < 1 << 63 for identifier in (number, row.page_id or 0)):
        raise ValueError("an id is out of range")
    if (redirect := page.find("redirect")) is not None:
        written = _REDIRECT.match(source)
        target = written[1] if written else ""
        # A redirect to a section is about a part of the target, such as a song on an album, and is no name of it.
        row.kind = "section redirect" if "#" in target else "redirect"
        row.redirect = page_title(redirect.get("title") or target, language)
        return row
    return article_row(row, source, language, tally)


def article_row(row: PageRow, source: str, language: Language, tally: Tally) -> PageRow:
    """Fills in the row's text, or else says what kind of page it is."""
    if len(source) > MAX_PAGE_CHARACTERS:
        row.kind = "oversized"
        return row
    article = clean_wikitext(source, language, tally)
    is_marked = "(" in row.title and re.fullmatch(language.wiki.disambiguation_templates, language.lower(row.title))
    if article is None or is_marked:
        row.kind = "disambiguation"
    elif not article.text:
        row.kind = "empty"
    else:
        row.text, row.holes, row.link_starts, row.link_ends, row.link_targets = article
    return row


def page_title(text: str, language: Language) -> str:
    return language.title_key(unicodedata.normalize("NFC", text))
