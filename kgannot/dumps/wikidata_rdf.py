"""Wikidata as N-Triples or Turtle, truthy or full. wikidata_rdf.sql turns the kept triples into entities."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from kgannot.dumps import triples
from kgannot.dumps.archive import Archive, Block, Parsed
from kgannot.dumps.triples import LITERAL, clean_text, count_lines, literal_text, tab_lines
from kgannot.errors import FileError
from kgannot.text.language import Language

_PREFIX = re.compile(rb"(?im)^@?prefix\s.*\n")
_SHORT_FORMS = {
    b"<http://www.wikidata.org/entity/": b"<",
    b"<http://www.wikidata.org/prop/": b"<",
    b"<http://www.wikidata.org/value/": b"<value/",
    b"<http://wikiba.se/ontology#": b"<",
    b">\t": b"> ",
}
_ITEM_OR_DATE = rb'(?:<(?=Q\d+>)|"(?=-?\d+-\d\d-\d\dT[^"]+"\^))([Q\d-]++)'
_AS_THEY_ARE = [
    re.compile(rb"\n<([QP]\d++)> <direct/(P\d++)> " + _ITEM_OR_DATE),
    re.compile(rb"\n<statement/([^>\s]++)> <statement/(P\d++)> " + _ITEM_OR_DATE),
    re.compile(rb"\n<statement/([^>\s]++)> <(rank)> <(Deprecated)"),
    re.compile(rb"\n<statement/([^>\s]++)> <statement/(value)/P\d++> <value/(\w++)"),
    re.compile(rb'\n<value/(\w++)> <time(Precision|CalendarModel)> [<"](\w++)'),
    re.compile(
        rb'\n<https?://www\.wikidata\.org/wiki/Special:EntityData/([QP]\d++)> <http://schema\.org/(version)> "(\d++)'
    ),
    re.compile(rb"\n<(Q\d++)> <http://www\.w3\.org/2002/07/owl#(sameAs)> <(Q\d++)"),
]
_SITELINK = re.compile(
    rb"\n<https?://(?!www\.wikidata\.org/wiki/Special:)([^>\s]++)> <http://schema\.org/about> <(Q\d++)>"
)


def is_ntriples(head: bytes) -> bool:
    return re.search(rb"(?m)^<[^>\s]+>\s+<[^>\s]+>\s", head) is not None and b"<http://www.wikidata.org/entity/" in head


def is_turtle(head: bytes) -> bool:
    return b"<http://www.wikidata.org/entity/>" in b"".join(_PREFIX.findall(head))


def turtle_blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    """Whole statements, each block with the file's prefixes."""
    prefixes = b"".join(_PREFIX.findall(head)) + b"\0"
    block: Block = ()
    for block in archive.blocks(b" .\r\n" if b" .\r\n" in head else b" .\n", triples.BLOCK_BYTES):
        yield prefixes, *block
    if re.sub(rb"(?m)^\s*#.*", b"", b"".join(block)).strip()[-1:] not in b".":
        raise FileError(archive.path, "is cut off in the middle of a statement; download it again")


def parse_turtle(block: bytes, language: Language) -> Parsed:
    from pyoxigraph import RdfFormat, parse, serialize

    prefixes, _, text = block.partition(b"\0")

    def as_ntriples(statements: bytes) -> bytes:
        quads = parse(prefixes + statements.removeprefix(b"\xef\xbb\xbf"), RdfFormat.TURTLE, lenient=True)
        return serialize(quads, format=RdfFormat.N_TRIPLES) or b""

    try:
        return parse_ntriples(as_ntriples(text), language)
    except SyntaxError:  # One bad statement must not take its block along.
        parts = []
        for statement in re.split(rb"(?<= \.)\r?\n", text):
            try:
                parts.append(as_ntriples(statement))
            except SyntaxError:
                parts.append(b"malformed\n")
        return parse_ntriples(b"".join(parts), language)


def parse_ntriples(block: bytes, language: Language) -> Parsed:
    text = b"\n" + block.removeprefix(b"\xef\xbb\xbf")
    for long, short in _SHORT_FORMS.items():
        text = text.replace(long, short)
    lines = [line for pattern in _AS_THEY_ARE for line in tab_lines(pattern.findall(text))]
    lines += tab_lines(_texts_and_sitelinks(text, language))
    return Parsed({"wikidata_rdf": b"".join(line + b"\n" for line in lines)}, count_lines(text, len(lines)))


def _texts_and_sitelinks(text: bytes, language: Language) -> Iterator[tuple[bytes, bytes, bytes]]:
    code = language.code.encode()
    for entity, kind, written, tongue in _text_pattern(code).findall(text):
        if tongue == code or kind == b"label" or (tongue, kind) == (b"mul", b"altLabel"):
            yield entity, kind + b"@" + tongue, literal_text(written)
    sitelinks, own = _SITELINK.findall(text), code + b".wikipedia.org/wiki/"
    for address, entity in sitelinks:
        if address.startswith(own):
            yield entity, b"title", clean_text(unquote(address[len(own) :]).replace("_", " ")).encode()
    yield from ((entity, b"sitelinks", b"%d" % count) for entity, count in Counter(e for _, e in sitelinks).items())


@cache
def _text_pattern(code: bytes) -> re.Pattern[bytes]:
    kinds = rb"<http://[^>\s]*[#/](label|altLabel|description)>"
    return re.compile(rb"\n<([QP]\d++)> %b %b@(%b|mul|en)[\s.]" % (kinds, LITERAL, code))
