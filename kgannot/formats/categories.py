"""Texts with one category each, from CSV, TSV, JSONL, Parquet and TWNERTC files."""

import unicodedata
from collections.abc import Collection
from itertools import islice
from typing import Any

from kgannot.corpus import Sentence
from kgannot.errors import FileError
from kgannot.files import PathArg, read_lines, read_table
from kgannot.formats.read import HEAD_LINES, corpus_format, is_parquet, json_lines, read_corpus

_LABEL_NAMES = ("label", "domain", "category", "class", "topic", "etiket", "kategori")
_TEXT_NAMES = ("text", "sentence", "metin", "cümle")
_SYNONYMS = dict.fromkeys(_LABEL_NAMES[1:], "label") | dict.fromkeys(_TEXT_NAMES[1:], "text")


def read_text_rows(path: PathArg, required: Collection[str]) -> list[tuple[int, dict[str, str]]]:
    synonyms = {name: meaning for name, meaning in _SYNONYMS.items() if meaning in required}
    return read_table(path, required, synonyms=synonyms)


def read_categorized(path: PathArg) -> list[Sentence]:
    """The category is each sentence's `domain`."""
    if is_parquet(path):
        from pyarrow import parquet

        rows: Any = enumerate(parquet.read_table(path).to_pylist(), 1)
    elif (format := corpus_format(list(islice(read_lines(path), HEAD_LINES)))) == "twnertc":
        rows = ((s.line, {"text": " ".join(s.tokens), "domain": s.domain}) for s in read_corpus(path))
    else:
        rows = json_lines(path, read_lines(path)) if format == "jsonl" else read_text_rows(path, ("text", "label"))
    sentences = []
    for line, fields in rows:
        text, label = (
            next((fields[name] for name in names if name in fields), "") for names in (_TEXT_NAMES, _LABEL_NAMES)
        )
        if label is None:
            continue  # An exported sentence may have no domain.
        if not isinstance(text, str) or not text.strip() or not isinstance(label, str | int) or not str(label).strip():
            raise FileError(path, "needs a text and one label", line)
        text, label = unicodedata.normalize("NFC", text), unicodedata.normalize("NFC", str(label).strip())
        title = fields.get("title") if "pivot" in fields else None
        sentences.append(Sentence(text.split(), [], text, title=title, domain=label, line=line))
    if not sentences:
        raise FileError(path, "holds no labelled text")
    return sentences
