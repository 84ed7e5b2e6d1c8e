"""Character n-grams of words, hashed and counted for many texts at once."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kgannot.text.characters import WORD, classes_of, code_points, folded
from kgannot.text.keys import Flags, Integers
from kgannot.text.language import Language

BUCKET_BITS = 22
_TEXTS_AT_ONCE = 1 << (32 - BUCKET_BITS - 1)  # so that a text's number and a bucket fit in 31 bits, which sort fast
_MIX = np.uint32(0x9E3779B1)


class Shape(NamedTuple):
    shortest: int
    longest: int
    reach: int  # an n-gram starts at the space before a word, or at one of this many letters after it


class Counts(NamedTuple):
    """One row for each n-gram of each text, ordered by text."""

    texts: Integers
    buckets: Integers
    uses: Integers


def count_ngrams(texts: Sequence[str], language: Language, shape: Shape) -> Counts:
    starts = range(0, len(texts), _TEXTS_AT_ONCE)
    parts = [_count(texts[start : start + _TEXTS_AT_ONCE], start, language, shape) for start in starts]
    return Counts(*map(np.concatenate, zip(*parts, strict=True)))


def _count(texts: Sequence[str], first: int, language: Language, shape: Shape) -> Counts:
    padded = [f" {unicodedata.normalize('NFC', text)} " for text in texts]
    characters = code_points("".join(padded))
    is_word = classes_of(characters) & WORD > 0
    letters = np.where(is_word, folded(characters, language), np.uint32(ord(" ")))
    owners = np.repeat(np.arange(len(texts), dtype=np.uint32) << BUCKET_BITS, list(map(len, padded)))
    keys = np.sort(np.concatenate([owners[at] | buckets for at, buckets in _ngrams(letters, is_word, shape)]))
    starts = np.flatnonzero(np.diff(keys, prepend=np.uint32(2**32 - 1)))
    found, uses = keys[starts].astype(np.int32), np.diff(starts, append=len(keys)).astype(np.int32)
    return Counts((found >> BUCKET_BITS) + first, found & (1 << BUCKET_BITS) - 1, uses)


def _ngrams(letters: Integers, is_word: Flags, shape: Shape) -> Iterator[tuple[Integers, Integers]]:
    """Where each n-gram starts, and its bucket. It may start or end with a space, but has none inside.

    The buckets of those that open a word are odd.
    """
    starts = [np.flatnonzero(~is_word[:-1] & is_word[1:])]
    for _ in range(shape.reach):
        starts.append(starts[-1][is_word[starts[-1] + 1]] + 1)
    at = np.concatenate(starts)
    hashes: Integers = letters[at].astype(np.uint32) * _MIX
    for length in range(2, shape.longest + 1):
        hashes = ((hashes ^ hashes >> 15) + letters[at + length - 1]) * _MIX
        if length >= shape.shortest:
            yield at, hashes >> (32 - BUCKET_BITS) & ~np.uint32(1) | ~is_word[at]
        going = is_word[at + length - 1]
        at, hashes = at[going], hashes[going]
