"""Freebase's N-Triples, as the triples that the language needs. freebase.sql turns them into entities."""

import re
from collections.abc import Iterator
from functools import cache

from kgannot.dumps.archive import Parsed
from kgannot.dumps.triples import LITERAL, clean_text, count_lines, literal_text, tab_lines
from kgannot.text.language import Language

_NAMESPACE = b"<http://rdf.freebase.com/ns/"
_RDF_TYPE = b"<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
# Users' own schemas, and Freebase's records of itself.
_NOT_BOOKKEEPING = (
    rb"(?!base\.|user\.|common\.|freebase\.|dataworld\.|type\.|kg\.|kp_lw\.|pipeline\.|atom\.|community\.)"
)
_TOPIC = rb"[mg]\.\w++"
_EDGE = re.compile(
    rb"\n<(%b>\t<(?:type\.object\.type>\t<%b[\w.]++|%b[\w.]++>\t<%b))>"
    % (_TOPIC, _NOT_BOOKKEEPING, _NOT_BOOKKEEPING, _TOPIC)
)
_DATE = re.compile(
    rb'\n<(%b)>\t<%b([\w.]++)>\t"(-?\d{4}(?:-\d\d){0,2})[^"\n]*+"\^\^<[^#\n]*#(?:date|gYear)'
    % (_TOPIC, _NOT_BOOKKEEPING)
)
_KEY_ESCAPE = re.compile(r"\$([0-9A-F]{4})")
_IS_TOPIC = re.compile(_TOPIC).fullmatch


def recognizes(head: bytes) -> bool:
    return re.search(rb"(?m)^" + re.escape(_NAMESPACE), head) is not None


def parse_block(block: bytes, language: Language) -> Parsed:
    text = b"\n" + block.removeprefix(b"\xef\xbb\xbf").replace(_NAMESPACE, b"<").replace(
        _RDF_TYPE, b"<type.object.type>"
    )
    if b"\t" not in text[:1000]:  # Tools that filter the dump write spaces.
        text = text.replace(b"> <", b">\t<").replace(b'> "', b'>\t"')
    lines = _EDGE.findall(text)
    edges = b"\n".join(lines).replace(b">\t<", b"\t")
    others = tab_lines(_DATE.findall(text) if b"^^<" in text else ()) + tab_lines(
        dict.fromkeys(_names_and_keys(text, language))
    )
    rows = b"\n".join([edges, *others] if edges else others)
    return Parsed({"freebase": rows and rows + b"\n"}, count_lines(text, len(lines) + len(others)))


def _names_and_keys(text: bytes, language: Language) -> Iterator[tuple[bytes, bytes, bytes]]:
    code = language.code.encode()
    literals, keys = _patterns(code)

    def subject(found: re.Match[bytes]) -> bytes:
        start = text.rfind(b"\n", 0, found.start() + 1) + 2
        topic = text[start : text.find(b">", start)]
        return topic if _IS_TOPIC(topic) else b""

    for kind, pattern in literals.items():
        for found in pattern.finditer(text):
            if not (topic := subject(found)):
                continue
            if found[2] == code:
                yield topic, kind, literal_text(found[1])
            if kind == b"name":  # A topic with a name in any language is no mediator.
                yield topic, b"english", literal_text(found[1]) if found[2] == b"en" else b""
    for found in (found for pattern in keys for found in pattern.finditer(text)):
        wiki, kind, key = found.groups()
        if (kind == b"_title" or wiki == code) and (topic := subject(found)):
            if kind == b"_title":
                yield topic, b"wiki", wiki
            if wiki == code:
                title = _KEY_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), key.decode(errors="replace"))
                yield topic, b"key" + (kind or b""), language.title_key(clean_text(title)).encode()


@cache
def _patterns(code: bytes) -> tuple[dict[bytes, re.Pattern[bytes]], list[re.Pattern[bytes]]]:
    """Each starts with fixed text, which the search skips ahead to."""
    literals = {
        b"name": rb"<type\.object\.name>\t%b@([\w-]+)" % LITERAL,
        b"alias": rb"<common\.topic\.alias>\t%b@(%b)\s" % (LITERAL, code),
        b"description": rb"<common\.topic\.description>\t%b@(%b)\s" % (LITERAL, code),
    }
    wiki = rb"([a-z-]++)(_id|_title)?"
    keys = [rb'\t"/wikipedia/%b/([^"\n]++)"' % wiki, rb'/key/wikipedia\.%b>\t"([^"\n]++)"' % wiki]
    return {kind: re.compile(pattern) for kind, pattern in literals.items()}, list(map(re.compile, keys))
