"""A text's tokens as arrays: offsets, casing and match keys, with no Python object for each token."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

import numpy as np

from kgannot.text.boundaries import split_suffix, token_bounds
from kgannot.text.characters import APOSTROPHE, CAPITAL, LETTER, SMALL, WORD, as_text, classes_of, code_points, folded
from kgannot.text.keys import Flags, Integers, Keys
from kgannot.text.language import Language

_SEED = 0x9E3779B97F4A7C15


class Tokens:
    """The tokens of text that has one sentence on each line. Each line break is a token too."""

    def __init__(self, text: str, language: Language, bounds: tuple[Integers, Integers] | None = None) -> None:
        self.text, self.language = text, language
        self._characters = code_points(text)
        self._classes = classes_of(self._characters)
        starts, ends = bounds or token_bounds(self._characters, self._classes, language)
        self.starts: Integers = starts
        self.ends: Integers = ends

    @classmethod
    def of_lines(cls, lines: Iterable[str], language: Language) -> "Tokens":
        return cls("".join(f"{line}\n" for line in lines), language)

    @classmethod
    def of_words(cls, words: Sequence[str], language: Language) -> "Tokens":
        """Tokens that someone else has cut."""
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        ends = np.cumsum(lengths)
        return cls("".join(words), language, (ends - lengths, ends))

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def words(self) -> list[str]:
        """The tokens as strings, given single spaces in the text. One split is far faster than a slice for each."""
        return list(filter(None, self._tokenized.replace("\n", " \n ").split(" ")))

    @cached_property
    def stems(self) -> list[str]:
        stems, suffixed = self.words.copy(), np.flatnonzero(self.suffixed)
        for position, length in zip(suffixed.tolist(), (self.stem_ends - self.starts)[suffixed].tolist(), strict=True):
            stems[position] = stems[position][:length]
        return stems

    def tokenized_lines(self) -> list[str]:
        """Each line with a space between its tokens, given single spaces in the text."""
        return self._tokenized.split("\n")[:-1]

    @cached_property
    def _tokenized(self) -> str:
        is_break = self._first_characters == ord("\n")
        touching = (self.starts[1:] == self.ends[:-1]) & ~is_break[1:] & ~is_break[:-1]
        return as_text(np.insert(self._characters, self.starts[1:][touching], ord(" ")))

    def is_mark(self, mark: str) -> Flags:
        return (self._first_characters == ord(mark)) & (self.ends - self.starts == 1)  # type: ignore[no-any-return]

    @cached_property
    def _first_characters(self) -> Integers:
        return self._characters[self.starts]

    @cached_property
    def stem_ends(self) -> Integers:
        ends = self.ends.copy()
        if self.language.attached_suffixes:
            marked = np.searchsorted(self.ends, np.flatnonzero(self._classes == APOSTROPHE), "right")
            spans = zip(self.starts[marked].tolist(), self.ends[marked].tolist(), strict=True)
            ends[marked] = [start + len(split_suffix(self.text[start:end])[0]) for start, end in spans]
        return ends

    @cached_property
    def suffixed(self) -> Flags:
        return self.stem_ends < self.ends

    @cached_property
    def keys(self) -> Keys:
        """64-bit hashes of the folded tokens."""
        return self.keys_up_to(self.ends)

    @cached_property
    def stem_keys(self) -> Keys:
        keys, suffixed = self.keys.copy(), np.flatnonzero(self.suffixed)
        keys[suffixed] = self.keys_up_to(self.stem_ends[suffixed], suffixed)
        return keys

    def keys_up_to(self, ends: Integers, positions: Integers | slice = slice(None)) -> Keys:
        """The keys of tokens cut at the given offsets. A final dot does not count."""
        starts = self.starts[positions]
        ends = ends - ((ends - starts > 1) & (self._characters[ends - 1] == ord(".")))
        keys: Keys = self._hash_sums[ends] - self._hash_sums[starts]
        keys ^= keys >> np.uint64(29)
        return keys * np.uint64(_SEED)

    @cached_property
    def _hash_sums(self) -> Keys:
        """Running sums of each character times a random weight for its place in its token."""
        steps = np.ones(len(self._characters), np.uint8)
        steps[self.starts] = 1 - np.diff(self.starts, prepend=-1)  # back to 0 at each token, modulo 256
        terms = _place_weights().take(np.cumsum(steps, dtype=np.uint8))
        terms *= folded(self._characters, self.language)
        sums = np.zeros(len(terms) + 1, np.uint64)
        np.cumsum(terms, out=sums[1:])
        return sums

    @cached_property
    def _stem_classes(self) -> Integers:
        bounds = np.stack((self.starts, self.stem_ends), 1).ravel()
        return np.bitwise_or.reduceat(np.append(self._classes, np.uint8(0)), bounds)[::2]

    @cached_property
    def capitalized(self) -> Flags:
        """Whether the stem has a capital anywhere, as "iPhone" does."""
        return self._stem_classes & CAPITAL > 0

    @cached_property
    def has_small_letter(self) -> Flags:
        return self._stem_classes & SMALL > 0

    @cached_property
    def has_letter(self) -> Flags:
        return self._stem_classes & LETTER > 0

    @cached_property
    def is_word(self) -> Flags:
        return self._stem_classes & WORD > 0

    @cached_property
    def line_ends(self) -> Integers:
        return np.flatnonzero(self._first_characters == ord("\n"))

    @cached_property
    def line_starts(self) -> Integers:
        return np.concatenate(([0], self.line_ends + 1))[:-1]

    @cached_property
    def initial(self) -> Flags:
        """Whether no word comes before the token on its line, so that its capital proves nothing."""
        words = np.flatnonzero(self.is_word)
        first = np.searchsorted(words, self.line_starts)
        initial = np.zeros(len(self), bool)
        initial[words[first[first < len(words)]]] = True
        return initial


def word_keys(words: Iterable[str], language: Language) -> Keys:
    return Tokens.of_words(list(words), language).keys


@cache
def _place_weights() -> Keys:
    return np.random.PCG64(_SEED).random_raw(256) | np.uint64(1)
