"""Match keys: 64-bit hashes of tokens without their case, computed for a whole text at once."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgannot.text.language import Language
from kgannot.text.tokens import APOSTROPHES, split_suffix, tokenize

Keys = NDArray[np.uint64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

_BASE = 0x9E3779B97F4A7C15
_PLACES = 64
_PLANE = 0x10000


class Tokens:
    """Tokens with their keys and casing as arrays, which is what makes matching fast."""

    def __init__(self, words: list[str], language: Language) -> None:
        self.words = words
        self.language = language
        self.lengths = np.fromiter(map(len, words), np.int64, len(words))
        self._ends = np.cumsum(self.lengths)
        self._starts = self._ends - self.lengths
        self._characters = code_points("".join(words))
        self._folded, self._is_capital, self._is_small = (
            table.take(self._characters, mode="wrap") for table in _character_tables(language)
        )

    @classmethod
    def of_lines(cls, lines: Iterable[str], language: Language) -> "Tokens":
        """Each line's tokens, and a line break after them."""
        return cls(tokenize("".join(f"{line}\n" for line in lines), language), language)

    @cached_property
    def stem_lengths(self) -> Integers:
        lengths = self.lengths.copy()
        if self.language.attached_suffixes:
            marks = np.flatnonzero(self._folded == ord("'"))
            marked = np.searchsorted(self._ends, marks, "right")
            lengths[marked] = [len(split_suffix(self.words[position])[0]) for position in marked.tolist()]
        return lengths

    @cached_property
    def suffixed(self) -> Flags:
        return self.stem_lengths < self.lengths

    @cached_property
    def keys(self) -> Keys:
        return self.prefix_keys(self.lengths)

    @cached_property
    def stem_keys(self) -> Keys:
        return self.prefix_keys(self.stem_lengths)

    def prefix_keys(self, lengths: Integers) -> Keys:
        """The key of each token's first characters, as many as `lengths` says, less a final dot."""
        ends = self._starts + lengths
        ends -= (lengths > 1) & (self._characters[ends - 1] == ord("."))
        keys = self._hash_sums[ends] - self._hash_sums[self._starts]
        keys ^= keys >> np.uint64(29)
        return keys * np.uint64(_BASE)

    @cached_property
    def _hash_sums(self) -> Keys:
        places = np.arange(len(self._characters)) - np.repeat(self._starts, self.lengths)
        sums = np.zeros(len(places) + 1, np.uint64)
        np.cumsum(_place_weights().take(places, mode="wrap") * self._folded, out=sums[1:])
        return sums

    @cached_property
    def capitalized(self) -> Flags:
        """Whether the token has a capital anywhere, as "iPhone" does."""
        return self._any_in_stem(self._is_capital)

    @cached_property
    def has_small_letter(self) -> Flags:
        return self._any_in_stem(self._is_small)

    def _any_in_stem(self, flags: Flags) -> Flags:
        counts = np.zeros(len(flags) + 1, np.int32)
        np.cumsum(flags, out=counts[1:])
        return counts[self._starts + self.stem_lengths] > counts[self._starts]

    @cached_property
    def line_ends(self) -> Integers:
        return np.flatnonzero(self._characters[self._starts] == ord("\n"))

    @cached_property
    def line_starts(self) -> Integers:
        return np.concatenate(([0], self.line_ends + 1))[:-1]

    @cached_property
    def initial(self) -> Flags:
        """Whether no word comes before the token on its line, so that its capital proves nothing."""
        words = np.flatnonzero(self.capitalized | self.has_small_letter | _is_digit(self._characters[self._starts]))
        first = np.searchsorted(words, self.line_starts)
        initial = np.zeros(len(self.words), bool)
        initial[words[first[first < len(words)]]] = True
        return initial

    def offsets_in(self, text: str) -> Integers:
        """Where each token starts in the text that it was cut from, whose only white space is spaces and breaks."""
        return np.flatnonzero(code_points(text) != ord(" "))[self._starts]


def word_keys(words: Iterable[str], language: Language) -> Keys:
    return Tokens(list(words), language).keys


def extend_keys(keys: Keys, next_keys: Keys) -> Keys:
    """The keys of runs of tokens, each made one token longer."""
    return keys * np.uint64(0xD6E8FEB86659FD93) + next_keys


def look_up(sorted_keys: Keys, keys: Keys) -> tuple[Integers, Flags]:
    """Each key's place in `sorted_keys`, and whether it is there."""
    places = np.zeros(len(keys), np.int64)
    if not len(sorted_keys):
        return places, places > 0
    order = np.argsort(keys)  # Searching in order keeps a large index in the CPU's cache.
    places[order] = np.minimum(np.searchsorted(sorted_keys, keys[order]), len(sorted_keys) - 1)
    return places, sorted_keys[places] == keys


def distinct(keys: Keys) -> Keys:
    keys = np.sort(keys)  # several times as fast as np.unique
    return keys[np.concatenate(([True], keys[1:] != keys[:-1]))[: len(keys)]]


def ranges(starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
    """Every number in every range, and beside it which range it is from."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners], owners


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _is_digit(characters: NDArray[np.uint32]) -> Flags:
    return (characters >= ord("0")) & (characters <= ord("9"))


@cache
def _place_weights() -> Keys:
    return np.random.PCG64(_BASE).random_raw(_PLACES) | np.uint64(1)


@cache
def _character_tables(language: Language) -> tuple[NDArray[np.uint32], Flags, Flags]:
    characters = np.arange(_PLANE, dtype=np.uint32).view("U1")
    is_capital, is_small = np.strings.isupper(characters), np.strings.islower(characters)
    folded = np.arange(_PLANE, dtype=np.uint32)
    for code in np.flatnonzero(is_capital | is_small).tolist():
        small = language.lower(chr(code))[0]
        folded[code] = ord(language.same_letters.get(small, small))
    folded[code_points(APOSTROPHES)] = ord("'")
    folded[code_points("‐‑–")] = ord("-")
    return folded, is_capital, is_small
