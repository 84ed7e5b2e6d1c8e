"""Articles that are text already: WikiExtractor's output, and JSONL or Parquet with a title and a text."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from urllib.parse import unquote

import msgspec

from kgannot.dumps.archive import Archive, Block, Parsed, Tally
from kgannot.dumps.wikipedia import BLOCK_BYTES, PageRow, article_row, page_title
from kgannot.errors import FileError
from kgannot.text.language import Language

_DOC = re.compile(r'<doc id="([^"]*)"([^\n]*?) title="([^\n]*)">\r?\n')
_LINK = re.compile(r'(?:<|&lt;)a href="([^"\n]{1,2000})"(?:>|&gt;)(.{0,500}?)(?:<|&lt;)/a(?:>|&gt;)')
_CONTROL = re.compile("[\0-\4]")  # The cleaner marks links with these, which XML cannot hold but other files can.
_ROWS_A_BLOCK = 200
_COLUMNS = ("id", "revid", "title", "text", "wikitext")


class _Record(msgspec.Struct):
    title: str | None = None
    file: str | None = None  # names an article that has no title
    text: str | None = None
    wikitext: str | None = None
    id: str | int | None = None
    revid: str | int | None = None


def is_extractor_output(head: bytes) -> bool:
    return head.lstrip().startswith(b"<doc id=")


def is_json_lines(head: bytes) -> bool:
    first = head.lstrip().partition(b"\n")[0]
    return first.startswith(b"{") and b'"claims"' not in first and re.search(rb'"(?:wiki)?text": ?"', first) is not None


def is_parquet(head: bytes) -> bool:
    return head.startswith(b"PAR1")


def extractor_blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    block: Block = ()
    for block in archive.blocks(b"</doc>", BLOCK_BYTES):
        yield block
    if b"".join(block).strip():
        raise FileError(archive.path, "is cut off: it does not end with </doc>")


def json_blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    block: Block = ()
    for block in archive.blocks(b"\n", BLOCK_BYTES):
        yield block
    if b"".join(block).strip()[-1:] not in b"}":
        raise FileError(archive.path, "is cut off in the middle of a record")


def parquet_blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    from pyarrow import ArrowException, parquet

    try:
        file = parquet.ParquetFile(archive.stream)
        columns = [name for name in _COLUMNS if name in file.schema_arrow.names]
        if "title" not in columns or {"text", "wikitext"}.isdisjoint(columns):
            raise FileError(archive.path, "needs the columns title and text")
        for batch in file.iter_batches(_ROWS_A_BLOCK, columns=columns):
            yield (msgspec.json.Encoder().encode_lines(batch.to_pylist()),)
    except (ArrowException, OSError) as error:
        raise FileError(archive.path, f"is cut off or damaged: {error}") from None


def parse_extractor_block(block: bytes, language: Language) -> Parsed:
    def records() -> Iterator[_Record | None]:
        for document in block.split(b"</doc>")[:-1]:
            try:
                text = document.decode()
            except UnicodeError:
                text = ""
            start = _DOC.search(text)
            yield start and _Record(html.unescape(start[3]), text=text[start.end() :], id=start[1])

    return _rows(records(), language)


def parse_json_block(block: bytes, language: Language) -> Parsed:
    def records() -> Iterator[_Record | None]:
        for line in filter(bytes.strip, block.removeprefix(b"\xef\xbb\xbf").split(b"\n")):
            try:
                yield msgspec.json.decode(line, type=_Record)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                yield None

    return _rows(records(), language)


def _rows(records: Iterable[_Record | None], language: Language) -> Parsed:
    rows, tally = [], Tally()
    for record in records:
        title = record and page_title(record.title or PurePath(record.file or "").stem, language)
        if not (record and title) or (record.text is None and record.wikitext is None):
            tally.counts["malformed records"] += 1
            continue
        page_id, revision = (
            int(n) if re.fullmatch(r"[0-9]{1,18}", str(n)) else None for n in (record.id or "", record.revid or "")
        )
        source = record.wikitext or _as_wikitext(record.text or "", record.title or "", language)
        source = _CONTROL.sub("", source)
        rows.append(article_row(PageRow(title, page_id, revision or 0, "", "article"), source, language, tally))
        tally.counts[f"{rows[-1].kind} pages"] += 1
    return Parsed({"pages": rows}, tally)


def _as_wikitext(text: str, title: str, language: Language) -> str:
    """So that one cleaner serves all: links as links, a paragraph a line, and a closing section as a heading."""
    if "a href" in text:
        text = _LINK.sub(lambda link: link[2] if "//" in unquote(link[1]) else f"[[{link[1]}|{link[2]}]]", text)
    lines = [line.strip() for line in text.strip().split("\n")]

    def marked(line: str) -> str:
        is_closing = len(line) < 40 and language.lower(line.rstrip(".")) in language.wiki.closing_sections
        return f"== {line.rstrip('.')} ==" if is_closing else line

    return "\n\n".join(map(marked, lines[lines[0] == title :]))
