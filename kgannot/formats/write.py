"""Sentences to files. Encoding a batch is apart from writing it, so that workers can do the first."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from kgannot.corpus import Mention, Sentence
from kgannot.tagging import to_iob2

SUFFIXES = {"jsonl": ".jsonl", "conll": ".conll", "twnertc": ".DUMP", "parquet": ".parquet", "nif": ".ttl"}
TWNERTC_LABELS = {"PER": "PERSON", "LOC": "LOCATION", "ORG": "ORGANIZATION"}
NO_DOMAIN = "unknown"


class _Line(msgspec.Struct, gc=False):
    id: str | None
    title: str | None
    pivot: str | None
    domain: str | None
    text: str | None
    tokens: list[str]
    tags: list[str]
    mentions: list[Mention]


def format_of(path: Path, default: str = "jsonl") -> str:
    return next((name for name, suffix in SUFFIXES.items() if path.suffix.lower() == suffix.lower()), default)


def encode(format: str, sentences: Sequence[Sentence]) -> Any:
    """A batch, ready for the function that `open_writer` yields."""
    return _ENCODERS[format](sentences)


@contextmanager
def open_writer(format: str, path: Path) -> Iterator[Callable[[Any], object]]:
    with path.open("wb") as file:
        if format == "parquet":
            from pyarrow import parquet

            with parquet.ParquetWriter(file, _arrow_schema(), compression="zstd") as writer:
                yield writer.write_table
        else:
            yield file.write


def _jsonl(sentences: Sequence[Sentence]) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        _Line(s.id, s.title, s.pivot, s.domain, s.text, s.tokens, to_iob2(s.mentions, len(s.tokens)), s.mentions)
        for s in sentences
    )


def _conll(sentences: Sequence[Sentence]) -> bytes:
    parts: list[str] = []
    for sentence in sentences:
        parts += map("\t".join, zip(sentence.tokens, to_iob2(sentence.mentions, len(sentence.tokens)), strict=True))
        parts.append("")
    return "\n".join([*parts, ""]).encode()


def _twnertc(sentences: Sequence[Sentence]) -> bytes:
    lines = []
    for sentence in sentences:
        mentions = [Mention(m.start, m.end, TWNERTC_LABELS.get(m.label, m.label)) for m in sentence.mentions]
        tags = " ".join(to_iob2(mentions, len(sentence.tokens)))
        lines.append(f"{sentence.domain or NO_DOMAIN}\t{tags}\t{' '.join(sentence.tokens)}\n")
    return "".join(lines).encode()


def _nif(sentences: Sequence[Sentence]) -> bytes:
    from kgannot.formats.nif import nif_triples

    return nif_triples(sentences)


def _arrow(sentences: Sequence[Sentence]) -> Any:
    from pyarrow import json

    lines = _jsonl(sentences)
    options = json.ReadOptions(use_threads=False, block_size=len(lines))
    return json.read_json(io.BytesIO(lines), options, json.ParseOptions(explicit_schema=_arrow_schema()))


def _arrow_schema() -> Any:
    import pyarrow as pa

    text, number = pa.string(), pa.int32()
    mention = pa.struct({"start": number, "end": number, "label": text, "entity": text, "source": text})
    columns = dict.fromkeys(("id", "title", "pivot", "domain", "text"), text)
    return pa.schema(columns | {"tokens": pa.list_(text), "tags": pa.list_(text), "mentions": pa.list_(mention)})


_ENCODERS: dict[str, Callable[[Sequence[Sentence]], Any]] = {
    "jsonl": _jsonl,
    "conll": _conll,
    "twnertc": _twnertc,
    "parquet": _arrow,
    "nif": _nif,
}
