"""The kinds of file that load. The content tells which one a file is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kgannot.dumps import freebase, page_props, plain_text, triples, wikidata, wikidata_rdf, wikipedia
from kgannot.dumps.archive import Archive, Block, Parsed, open_archive
from kgannot.errors import FileError
from kgannot.files import Paths, listed
from kgannot.text.language import Language

_HEAD_BYTES = 1 << 16


@dataclass(frozen=True)
class Reader:
    kind: str  # wikipedia, wikidata, freebase or page_props
    recognizes: Callable[[bytes], bool]
    blocks: Callable[[Archive, bytes], Iterator[Block]]
    parse: Callable[[bytes, Language], Parsed]


def _is_page_props(head: bytes) -> bool:
    return page_props.table_name(head) == "page_props"


_READERS = (
    Reader("wikipedia", wikipedia.recognizes, wikipedia.blocks, wikipedia.parse_block),
    Reader("wikipedia", plain_text.is_parquet, plain_text.parquet_blocks, plain_text.parse_json_block),
    Reader("wikipedia", plain_text.is_extractor_output, plain_text.extractor_blocks, plain_text.parse_extractor_block),
    Reader("wikidata", wikidata.recognizes, wikidata.blocks, wikidata.parse_block),
    Reader("wikipedia", plain_text.is_json_lines, plain_text.json_blocks, plain_text.parse_json_block),
    Reader("wikidata", wikidata_rdf.is_turtle, wikidata_rdf.turtle_blocks, wikidata_rdf.parse_turtle),
    Reader("freebase", freebase.recognizes, triples.line_blocks, freebase.parse_block),
    Reader("wikidata", wikidata_rdf.is_ntriples, triples.line_blocks, wikidata_rdf.parse_ntriples),
    Reader("page_props", _is_page_props, page_props.blocks, page_props.parse_block),
)


@dataclass(frozen=True)
class Dump:
    path: Path
    reader: Reader
    head: bytes


def identify(files: Paths) -> tuple[list[Dump], dict[str, str]]:
    """The dumps, and why any other file is not needed. It runs before any long work starts."""
    dumps, skipped = [], {}
    for path in map(Path, listed(files)):
        with open_archive(path) as archive:
            head = archive.read(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")
        if reader := next((reader for reader in _READERS if reader.recognizes(head)), None):
            dumps.append(Dump(path, reader, head))
        elif companion := _companion(head):
            skipped[str(path)] = f"{companion}, which has nothing to keep"
        elif not head.strip():
            raise FileError(path, "is empty")
        elif b"<html" in head[:1000].lower() or b"<!doctype html" in head[:1000].lower():
            raise FileError(path, "is an HTML page, not a dump; the download probably failed")
        else:
            raise FileError(path, "is neither a Wikidata or Freebase dump nor Wikipedia's articles, in UTF-8")
    return dumps, skipped


def _companion(head: bytes) -> str | None:
    """Files that lie beside dumps, and that a wildcard picks up."""
    if re.match(rb"\d+:\d+:.", head):
        return "a multistream index"
    if table := page_props.table_name(head):
        return f"the SQL table {table}"
    return "a wiki's site settings" if re.match(rb'(?s)\s*\{.{0,100}"query":\s*\{\s*"general"', head) else None
