"""Mentions of one sentence under different tokenizations, made comparable."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from kgannot.corpus import Mention
from kgannot.text.boundaries import split_suffix
from kgannot.text.letters import letters

Labelling = tuple[Sequence[str], Sequence[Mention]]


def on_common_tokens(labellings: Sequence[Labelling]) -> tuple[Sequence[str], list[Sequence[Mention]]]:
    """Several labellings of one sentence, on the first one's tokens, which are cut further where a mention needs it.

    Tokenizers disagree on whether a suffix or a mark belongs to a name, so a mention runs from its first letter
    to the last letter of its stem.
    """
    tokens = labellings[0][0]
    if all(other == tokens for other, _ in labellings):
        return tokens, [mentions for _, mentions in labellings]
    tokens = [unicodedata.normalize("NFC", token) for token in tokens]
    text = "".join(tokens)
    places = [place for place, character in enumerate(text) if character.isalnum()]
    spans = [
        [(places[start], places[end - 1] + 1, mention) for start, end, mention in _letter_spans(*labelling)]
        for labelling in labellings
    ]
    edges = {edge for own in spans for span in own for edge in span[:2]}
    cuts = sorted({0, *accumulate(map(len, tokens)), *edges})
    return [text[start:end] for start, end in pairwise(cuts)], [
        [replace(mention, start=bisect_left(cuts, start), end=bisect_left(cuts, end)) for start, end, mention in own]
        for own in spans
    ]


def _letter_spans(tokens: Sequence[str], mentions: Sequence[Mention]) -> Iterable[tuple[int, int, Mention]]:
    offsets = list(accumulate((len(letters(token)) for token in tokens), initial=0))
    for mention in mentions:
        name = re.sub(r" (?=['’])|(?<=['’]) ", "", " ".join(tokens[mention.start : mention.end]))
        if size := len(letters(split_suffix(name)[0])):
            yield offsets[mention.start], offsets[mention.start] + size, mention
