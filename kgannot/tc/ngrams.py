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


class Counts(NamedTuple):
    """One row for each n-gram of each text, ordered by text."""

    texts: Integers
    buckets: Integers
    uses: Integers


def count_ngrams(texts: Sequence[str], language: Language, shortest: int, longest: int) -> Counts:
    parts = [
        _count(texts[start : start + _TEXTS_AT_ONCE], start, language, range(shortest, longest + 1))
        for start in range(0, len(texts), _TEXTS_AT_ONCE)
    ]
    return Counts(*map(np.concatenate, zip(*parts, strict=True)))


def _count(texts: Sequence[str], first: int, language: Language, lengths: range) -> Counts:
    padded = [f" {unicodedata.normalize('NFC', text)} " for text in texts]
    characters = code_points("".join(padded))
    is_word = classes_of(characters) & WORD > 0
    letters = np.where(is_word, folded(characters, language), np.uint32(ord(" ")))
    owners = np.repeat(np.arange(len(texts), dtype=np.uint32) << BUCKET_BITS, list(map(len, padded)))
    keys = np.sort(np.concatenate([owners[at] | buckets for at, buckets in _ngrams(letters, is_word, lengths)]))
    starts = np.flatnonzero(np.diff(keys, prepend=np.uint32(2**32 - 1)))
    found, uses = keys[starts].astype(np.int32), np.diff(starts, append=len(keys)).astype(np.int32)
    return Counts((found >> BUCKET_BITS) + first, found & (1 << BUCKET_BITS) - 1, uses)


def _ngrams(letters: Integers, is_word: Flags, lengths: range) -> Iterator[tuple[Integers, Integers]]:
    """Where each n-gram starts, and its bucket. It may start or end with a space, but has none inside."""
    hashes: Integers = letters.astype(np.uint32) * _MIX
    valid = np.ones(len(letters), bool)
    for length in range(2, lengths.stop):
        hashes = ((hashes[:-1] ^ hashes[:-1] >> 15) + letters[length - 1 :]) * _MIX
        valid = valid[:-1] & is_word[length - 2 : -1] if length > 2 else valid[:-1]
        if length in lengths:
            at = np.flatnonzero(valid if length > 2 else is_word[:-1] | is_word[1:])
            yield at, hashes[at] >> (32 - BUCKET_BITS)
