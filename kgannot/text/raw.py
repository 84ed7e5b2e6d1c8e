"""Users' own text: its sentences and tokens, with offsets into the text exactly as they gave it."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kgannot.text.characters import SPACE, as_text, classes_of, code_points
from kgannot.text.keys import Integers
from kgannot.text.language import Language
from kgannot.text.sentences import mark_sentences
from kgannot.text.tokens import Tokens

_DECOMPOSED = re.compile(r"[^\u0300-\u036f\s][\u0300-\u036f]+")
_INVISIBLE = code_points("\xad\u200b\u200e\u200f\ufeff")


class SplitText(NamedTuple):
    sentences: list[list[str]]
    starts: Integers  # of each token, in code points
    ends: Integers


def split_texts(texts: Sequence[str], language: Language) -> list[SplitText]:
    """A line break always ends a sentence."""
    clean, origins = _normalized("".join(f"{text}\n" for text in texts))
    tokens = Tokens(mark_sentences(clean, language), language)
    text_starts = np.cumsum([0] + [len(text) + 1 for text in texts])
    is_token = ~tokens.is_mark("\n")
    starts, ends = origins[tokens.starts[is_token]], origins[tokens.ends[is_token]]
    first_tokens = np.searchsorted(starts, text_starts).tolist()
    filled = tokens.line_starts < tokens.line_ends
    first_lines = np.searchsorted(origins[tokens.starts[tokens.line_starts[filled]]], text_starts).tolist()
    lines = [line.strip(" ").split(" ") for line in tokens.tokenized_lines() if line.strip(" ")]
    return [
        SplitText(lines[slice(*line_span)], starts[slice(*token_span)] - offset, ends[slice(*token_span)] - offset)
        for line_span, token_span, offset in zip(
            pairwise(first_lines), pairwise(first_tokens), text_starts, strict=False
        )
    ]


def _normalized(text: str) -> tuple[str, Integers]:
    """The text with composed letters and single plain spaces, and where each of its characters came from."""
    characters = code_points(text).copy()
    kept = ~np.isin(characters, _INVISIBLE) if characters.max(initial=0) > 127 else np.ones(len(characters), bool)
    if not unicodedata.is_normalized("NFC", text):
        for letter in _DECOMPOSED.finditer(text):
            composed = code_points(unicodedata.normalize("NFC", letter[0]))[: len(letter[0])]
            characters[letter.start() : letter.start() + len(composed)] = composed
            kept[letter.start() + len(composed) : letter.end()] = False
    origins = np.flatnonzero(kept)
    characters = characters[origins]
    is_space = classes_of(characters) == SPACE
    characters[is_space] = ord(" ")
    single = ~(is_space & np.roll(is_space, 1))
    characters, origins = characters[single], origins[single]
    # A sentence's last dot must end its line, so a space at a line's end becomes a break too.
    characters[(characters == ord(" ")) & (np.roll(characters, -1) == ord("\n"))] = ord("\n")
    return as_text(characters), origins
