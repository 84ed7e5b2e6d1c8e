"""The selected sentences, from the store's rows."""

from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter

import msgspec

from kgannot.corpus import Mention, Sentence
from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps
from kgannot.text.boundaries import split_suffix

BUCKETS = 10_000
_BATCH_SENTENCES = 10_000

Batch = list[tuple[int, str]]  # each sentence's bucket, by which it is split, and its row as JSON


class _Span(msgspec.Struct, gc=False):
    start: int
    end: int
    label: str
    entity: str | None
    source: str
    name: str


_decode_row = msgspec.json.Decoder(tuple[str, str, str | None, str | None, str, str, list[_Span]]).decode
_start = attrgetter("start")


def selected_batches(store: Store) -> Iterator[Batch]:
    result = store.run(sql_steps(__file__)["sentences"])
    return iter(lambda: result.fetchmany(_BATCH_SENTENCES), [])


def selected_sentences(store: Store, split_suffixes: bool = False) -> Iterator[Sentence]:
    return (to_sentence(row, split_suffixes) for batch in selected_batches(store) for _, row in batch)


def to_sentence(row: str, split_suffixes: bool) -> Sentence:
    sentence_id, title, pivot, domain, text, tokenized, spans = _decode_row(row)
    tokens = tokenized.split(" ")
    spans.sort(key=_start)
    if split_suffixes:
        tokens = _split_suffixes(tokens, spans)
    mentions = [Mention(span.start, span.end, span.label, span.entity, span.source) for span in spans]
    return Sentence(tokens, mentions, text, sentence_id, title, pivot, domain)


def _split_suffixes(tokens: list[str], spans: list[_Span]) -> list[str]:
    """Make each suffix a token, outside the name that it follows. Moves the spans to match."""
    pieces = [[token] if token.isalnum() else [piece for piece in split_suffix(token) if piece] for token in tokens]
    for span in spans:
        if span.name.endswith(last := tokens[span.end - 1]):
            pieces[span.end - 1] = [last]  # The apostrophe is the name's own, as in "Kur'an".
    starts = list(accumulate(map(len, pieces), initial=0))
    for span in spans:
        span.start, span.end = starts[span.start], starts[span.end - 1] + 1
    return [piece for token in pieces for piece in token]
