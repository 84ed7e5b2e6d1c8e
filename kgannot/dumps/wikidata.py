"""Wikidata JSON: the dump, JSON Lines and API replies, as one row for each entity that the language needs."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from kgannot.dumps.archive import MAX_RECORD_BYTES, Archive, Block, Parsed, Tally
from kgannot.errors import FileError
from kgannot.ontology.tables import load_ontology
from kgannot.text.keys import Integers
from kgannot.text.language import Language

BLOCK_BYTES = 4 << 20
_ITEM_START = re.compile(rb'\{"type": ?"item"(?:, ?"id": ?"Q(\d+)")?')
_ONE_ENTITY_A_LINE = re.compile(rb'(?m)^\{ ?"(?:type|id|pageid|labels|claims|sitelinks|aliases|descriptions)"')
_DATE = re.compile(r"([+-])0*(\d{1,4})-(\d\d)-(\d\d)T")
_Nothing = tuple[()]  # PHP writes an empty map as [].


class _Text(Struct, gc=False):
    value: str


class _Sitelink(Struct, gc=False):
    title: str


class _Value(Struct, omit_defaults=True, gc=False):
    id: str | None = None
    number: int | None = msgspec.field(default=None, name="numeric-id")
    entity_type: str = msgspec.field(default="item", name="entity-type")
    time: str | None = None
    precision: float | None = None


class _DataValue(Struct, gc=False):
    value: _Value | str


class _Snak(Struct, gc=False):
    datavalue: _DataValue | None = None


class _Statement(Struct, gc=False):
    mainsnak: _Snak
    rank: str = "normal"


class _Reply(Struct):
    entities: dict[str, msgspec.Raw] | list[msgspec.Raw]


class EntityRow(Struct, gc=False):
    id: str
    revision: int
    name: str | None
    english_name: str | None
    description: str | None
    title: str | None
    sitelink_count: int
    aliases: list[str]
    types: list[str]
    superclasses: list[str]
    # Two lists in step reach the store far faster than a list of pairs. An object is an item or a date.
    properties: list[str]
    objects: list[str]
    is_kept: bool  # If not, it only takes the place of an older version in the store.


def recognizes(head: bytes) -> bool:
    return re.match(rb'(?s)\s*(?:\[|\{|.{0,200}\n\{")', head) is not None and any(
        key in head for key in (b'"labels"', b'"claims"', b'"sitelinks"', b'"entities"')
    )


def blocks(archive: Archive, head: bytes) -> Iterator[Block]:
    if not _ONE_ENTITY_A_LINE.search(head):
        yield (_document_as_lines(archive),)
        return
    block: Block = ()
    for block in archive.blocks(b"\n", BLOCK_BYTES):
        yield block
    last_line = b"".join(block).strip().rstrip(b",")
    try:
        if last_line not in (b"", b"]"):
            msgspec.json.decode(last_line, type=msgspec.Raw)
    except msgspec.DecodeError:
        raise FileError(archive.path, "is cut off in the middle of an entity; download it again") from None


def _document_as_lines(archive: Archive) -> bytes:
    """API replies, one or one a line, or JSON that was printed in another way than the dump's."""
    text = archive.read(MAX_RECORD_BYTES + 1).removeprefix(b"\xef\xbb\xbf")
    if len(text) > MAX_RECORD_BYTES:
        raise FileError(archive.path, f"JSON of over {MAX_RECORD_BYTES >> 20} MiB must have one entity on each line")
    entities: list[msgspec.Raw] = []
    try:
        for document in msgspec.json.Decoder(msgspec.Raw).decode_lines(text):
            parts = msgspec.json.decode(document, type=dict[str, msgspec.Raw] | list[msgspec.Raw])
            if isinstance(parts, dict) and "entities" in parts:
                parts = msgspec.json.decode(document, type=_Reply).entities
                entities += parts.values() if isinstance(parts, dict) else parts
            else:
                entities += parts if isinstance(parts, list) else [document]
    except msgspec.DecodeError as error:
        raise FileError(archive.path, f"is cut off or is not Wikidata JSON: {error}") from None
    return b"\n".join(msgspec.json.format(entity, indent=-1) for entity in entities)


def parse_block(block: bytes, language: Language, stored: Integers | None = None) -> Parsed:
    """`stored` has the sorted numbers of the store's items, whose facts a newer dump may have taken back."""
    tally = Tally()
    rows = [row for _, row in needed_entities(block, language, tally, stored)]
    return Parsed({"entities": rows}, tally)


def needed_entities(
    block: bytes, language: Language, tally: Tally, stored: Integers | None = None
) -> Iterator[tuple[Any, EntityRow]]:
    decode = entity_decoder(language.code).decode
    # The first starts both a language's key and its wiki's.
    signs = (f'"{language.code.partition("-")[0]}'.encode(), b"P279", b'"mul')
    view = memoryview(block)
    start = 3 if block.startswith(b"\xef\xbb\xbf") else 0
    while start < len(block):
        line_end = block.find(b"\n", start) + 1 or len(block)
        end = line_end
        while end > start and block[end - 1] in b"\n\r, ":
            end -= 1
        if end - start < 2:
            pass  # a bracket of the array
        elif (
            (item := _ITEM_START.match(block, start))
            and block[end - 1] == ord("}")
            and not any(block.find(sign, start, end) >= 0 for sign in signs)
            and not (stored is not None and (not item[1] or _is_among(item[1], stored)))
        ):
            tally.counts["entities not needed"] += 1
        else:
            try:
                row = entity_row(entity := decode(view[start:end]), language)
            except (ValueError, msgspec.DecodeError, RecursionError):
                tally.counts["malformed records"] += 1
            else:
                tally.counts["entities" if row and row.is_kept else "entities not needed"] += 1
                if row and (row.is_kept or (stored is not None and _is_among(row.id[1:], stored))):
                    yield entity, row
        start = line_end


def _is_among(number: str | bytes, stored: Integers) -> bool:
    place = stored.searchsorted(int(number)) if number.isdigit() and len(number) < 19 else len(stored)
    return bool(place < len(stored) and stored[place] == int(number))


@cache
def entity_decoder(code: str) -> msgspec.json.Decoder[Any]:
    """Decodes the three languages that matter, and skips the other hundreds without building them."""

    def by_language(kind: Any) -> Any:
        # "own" stands for the language, whose code may be no valid name.
        keys = {"own": code, "mul": "mul"} | ({} if code == "en" else {"en": "en"})
        fields = [(name, kind | None, None) for name in keys]
        return msgspec.defstruct("ByLanguage", fields, rename=keys, omit_defaults=True, gc=False) | _Nothing | None

    fields = [
        ("id", str | None, None),
        ("missing", msgspec.Raw, msgspec.Raw()),
        ("lastrevid", int, 0),
        ("labels", by_language(_Text), None),
        ("descriptions", by_language(_Text), None),
        ("aliases", by_language(list[_Text]), None),
        ("claims", dict[str, list[_Statement]] | _Nothing | None, None),
        ("sitelinks", dict[str, msgspec.Raw] | _Nothing | None, None),
    ]
    return msgspec.json.Decoder(msgspec.defstruct("Entity", fields, omit_defaults=True, gc=False))


_decode_sitelink = msgspec.json.Decoder(_Sitelink).decode


def entity_row(entity: Any, language: Language) -> EntityRow | None:
    if entity.missing:
        return None
    if not entity.id:
        raise ValueError("an entity has no id")
    if entity.id[0] not in "QP":
        return None
    types: list[str] = []
    superclasses: list[str] = []
    relations: dict[tuple[str, str], None] = {}
    for property_id, statements in entity.claims.items() if entity.claims else ():
        for statement in statements:
            data = statement.mainsnak.datavalue
            if data is None or isinstance(value := data.value, str) or statement.rank == "deprecated":
                continue
            if value.time:
                if date := _date(value.time, value.precision or 0):
                    relations[property_id, date] = None
            elif value.entity_type == "item" and (item := value.id or (value.number and f"Q{value.number}")):
                if property_id == "P31":
                    types.append(item)
                elif property_id == "P279":
                    superclasses.append(item)
                elif item[0] == "Q":
                    relations[property_id, item] = None

    sitelinks = entity.sitelinks or {}
    sitelink = sitelinks.get(language.wiki_name)
    title = _clean(_decode_sitelink(sitelink).title) if sitelink else None
    label, english = _text(entity.labels, "own"), _text(entity.labels, "own" if language.code == "en" else "en")
    aliases = [_clean(alias.value) for alias in getattr(entity.aliases, "own", None) or ()]
    if title or label or bulk_classes().isdisjoint(types):
        aliases += [_clean(alias.value) for alias in getattr(entity.aliases, "mul", None) or ()]
        if shared := _text(entity.labels, "mul"):
            label, english = label or shared, english or shared
            aliases.append(shared)
    is_kept = bool(title or label or aliases or superclasses or entity.id[0] == "P")
    description = _text(entity.descriptions, "own")
    aliases = [alias for alias in dict.fromkeys(aliases) if alias and alias != label]
    return EntityRow(
        entity.id,
        entity.lastrevid,
        label,
        english,
        description,
        title,
        len(sitelinks),
        aliases,
        list(dict.fromkeys(types)),
        list(dict.fromkeys(superclasses)),
        [property_id for property_id, _ in relations],
        [value for _, value in relations],
        is_kept,
    )


@cache
def bulk_classes() -> frozenset[str]:
    """Classes with millions of items, whose `mul` names no encyclopedia text uses."""
    bulk = ("scholarly_article", "wikimedia_page", "gene", "chemical", "star", "galaxy", "personal_name")
    return frozenset(item for item, type_name in load_ontology().classes.items() if type_name in bulk)


def _text(by_language: Any, code: str) -> str | None:
    text = getattr(by_language, code, None)
    return text and (_clean(text.value) or None)


def _clean(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _date(time: str, precision: float) -> str | None:
    """A year, a month or a day in ISO form. Decades and centuries are no dates to look for."""
    parts = _DATE.match(time)
    if not parts or precision < 9:
        return None
    sign, year, month, day = parts.groups()
    date = f"{sign.strip('+')}{year:0>4}"
    if precision >= 10 and "01" <= month <= "12":
        date += f"-{month}"
        if precision >= 11 and day != "00":
            date += f"-{day}"
    return date


def slim_line(entity: Any, language: Language) -> bytes:
    """A decoded entity as a line of a much smaller dump, which loads to the same rows."""
    claims = entity.claims.items() if entity.claims else ()
    usable = {name: [s for s in statements if _has_item_or_time(s)] for name, statements in claims}
    entity.claims = {name: statements for name, statements in usable.items() if statements}
    sitelinks = entity.sitelinks.items() if entity.sitelinks else ()
    entity.sitelinks = {wiki: link if wiki == language.wiki_name else {} for wiki, link in sitelinks}
    return msgspec.json.encode(entity) + b"\n"


def _has_item_or_time(statement: _Statement) -> bool:
    value = statement.mainsnak.datavalue and statement.mainsnak.datavalue.value
    return isinstance(value, _Value) and bool(value.time or value.id or value.number)
