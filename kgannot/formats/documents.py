"""Text to label, read as a stream, and written back with its labels."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kgannot.corpus import Mention, Sentence, token_offsets
from kgannot.errors import FileError
from kgannot.files import PathArg, read_lines
from kgannot.formats.categories import read_text_rows
from kgannot.formats.conll import Block, looks_like_conll, read_blocks
from kgannot.formats.read import HEAD_LINES, corpus_format, is_parquet, json_lines, read_corpus
from kgannot.formats.write import encode
from kgannot.tagging import from_tags, to_iob2

MAX_TEXT_CHARACTERS = 10_000_000  # in one line or record
_CONLL_SUFFIXES = (".conll", ".conllu", ".bio", ".iob", ".iob2")


class Document(Struct):
    """A line of text, a record or a CoNLL sentence."""

    text: str | None
    sentences: list[list[str]] | None = None  # None until the text is split
    fields: dict[str, Any] = {}
    block: Block | None = None
    given_tags: list[str] | None = None
    token_starts: Any = None  # in the text
    token_ends: Any = None
    mentions: list[list[Mention]] | None = None  # by sentence
    coarse: list[list[Mention]] | None = None  # as they were before a typer named their fine types
    domains: list[tuple[str, float]] | None = None


class Labelled(Struct, omit_defaults=True):
    """A mention in a user's text. `start` and `end` count tokens, and the other two count code points of `text`."""

    start: int
    end: int
    label: str
    text: str
    start_char: int | None = None
    end_char: int | None = None
    entity: str | None = None
    coarse: str | None = None


def read_documents(path: PathArg, format: str | None) -> tuple[str, Iterator[Document]]:
    lines = read_lines(path)
    head = list(islice(lines, HEAD_LINES))
    suffix, every_line = Path(path).suffix.lower(), chain(head, lines)
    if format is None:
        is_conll = suffix in _CONLL_SUFFIXES or looks_like_conll(head)
        format = "jsonl" if corpus_format(head) == "jsonl" else "conll" if is_conll else "text"
        format = "table" if format == "text" and suffix in (".csv", ".tsv") else format
    if format == "table":
        return format, (Document(cells["text"], fields=dict(cells)) for _, cells in read_text_rows(path, ("text",)))
    return format, {"text": _text_lines, "jsonl": _records, "conll": _blocks}[format](path, every_line)


def read_token_lists(path: PathArg) -> Iterator[list[str]]:
    """The sentences of a corpus file, of a table, or of text with one on each line."""
    if is_parquet(path) or corpus_format(list(islice(read_lines(path), HEAD_LINES))) == "twnertc":
        return (sentence.tokens for sentence in read_corpus(path))
    documents = read_documents(path, None)[1]
    return (tokens for document in documents for tokens in document.sentences or [(document.text or "").split()])


def _text_lines(path: PathArg, lines: Iterable[str]) -> Iterator[Document]:
    offset = 0
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield Document(_checked(path, line.rstrip("\r\n"), number), fields={"line": number, "offset": offset})
        offset += len(line)


def _records(path: PathArg, lines: Iterable[str]) -> Iterator[Document]:
    for number, fields in json_lines(path, lines):
        text, tokens, tags = fields.get("text"), fields.get("tokens"), fields.get("tags")
        document = Document(_checked(path, text, number) if isinstance(text, str) else None, fields=fields)
        if isinstance(tokens, list) and all(isinstance(token, str) for token in tokens):
            document.sentences = [[unicodedata.normalize("NFC", token) for token in tokens]]
            document.given_tags = tags if isinstance(tags, list) and len(tags) == len(tokens) else None
            with suppress(ValueError):  # Given tokens get offsets if the text has them all, in order.
                document.token_starts, document.token_ends = zip(
                    *token_offsets(document.text or "", tokens), strict=True
                )
        elif document.text is None:
            raise FileError(path, "needs a `text`, or `tokens` as a list of strings", number)
        yield document


def _blocks(path: PathArg, lines: Iterable[str]) -> Iterator[Document]:
    for block in read_blocks(lines):
        tokens = [[unicodedata.normalize("NFC", token) for token in block.tokens]] if block.rows else []
        yield Document(None, tokens, block=block, given_tags=[row[-1] for row in block.rows])


def _checked(path: PathArg, text: str, line: int) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise FileError(
            path, f"is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters; break it into lines", line
        )
    return text


def given_mentions(document: Document) -> list[list[Mention]] | None:
    try:
        return (
            None if document.given_tags is None else [from_tags(document.given_tags) for _ in document.sentences or ()]
        )
    except (ValueError, TypeError):
        return None


def as_record(document: Document) -> dict[str, Any]:
    record = document.fields | ({} if document.text is None else {"text": document.text})
    if document.mentions is not None:
        sentences = document.sentences or []
        tokens = (
            record.get("tokens") if "tokens" in record and len(sentences) == 1 else list(chain.from_iterable(sentences))
        )
        offsets = list(accumulate(map(len, sentences), initial=0))
        mentions = [
            _labelled(document, sentence, offset, mention, coarse.label if document.coarse else None)
            for sentence, offset, *both in zip(
                sentences, offsets, document.mentions, document.coarse or document.mentions, strict=False
            )
            for mention, coarse in zip(*both, strict=True)
        ]
        tags = to_iob2(mentions, offsets[-1])  # type: ignore[arg-type]
        record |= {"tokens": tokens, "sentence_starts": offsets[:-1], "tags": tags, "mentions": mentions}
    if document.domains:
        ranked = [{"label": label, "score": score} for label, score in document.domains]
        record |= {"domain": document.domains[0][0], "domains": ranked}
    return record


def _labelled(document: Document, sentence: list[str], offset: int, mention: Mention, coarse: str | None) -> Labelled:
    start, end = offset + mention.start, offset + mention.end
    if document.text is None or document.token_starts is None:
        first, last, text = None, None, " ".join(sentence[mention.start : mention.end])
    else:
        first, last = int(document.token_starts[start]), int(document.token_ends[end - 1])
        text = document.text[first:last]
    return Labelled(start, end, mention.label, text, first, last, mention.entity, coarse)


def encode_documents(documents: list[Document], format: str) -> bytes:
    if format == "jsonl":
        return msgspec.json.Encoder().encode_lines(
            as_record(document) for document in documents if document.sentences != [] or not document.block
        )
    if format == "conll" and documents[0].block:
        return "".join(map(_with_column, documents)).encode()
    sentences = [
        Sentence(tokens, mentions, domain=document.domains[0][0] if document.domains else None)
        for document in documents
        for tokens, mentions in zip(document.sentences or (), document.mentions or (), strict=True)
    ]
    return bytes(encode(format, sentences))


def _with_column(document: Document) -> str:
    """The sentence's own lines, each with the prediction as one more column."""
    block = document.block
    assert block and document.mentions is not None
    tags = to_iob2(document.mentions[0], len(block.rows)) if block.rows else []
    separators = (" " if " " in line and "\t" not in line else "\t" for line in block.lines)
    return "".join(
        f"{line}\n" for line in chain(block.before, map(str.join, separators, zip(block.lines, tags, strict=True)))
    )
