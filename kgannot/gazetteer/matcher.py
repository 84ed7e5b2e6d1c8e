"""Gazetteer matching (section 3.3): leftmost-longest names as B, I, L or U, and single words of names as S."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from kgannot.corpus import Mention
from kgannot.gazetteer.entries import Entry
from kgannot.text.keys import Integers, Keys, distinct, look_up, ranges
from kgannot.text.language import Language
from kgannot.text.names import ALL_CAPITALS, NameIndex, name_keys
from kgannot.text.tokens import Tokens, word_keys

SPAN_TAGS = "BILUS"
MAX_TYPES = 12  # for one token; "of" stands in names of every type


class Matches(NamedTuple):
    """For each token of some sentences, in one run."""

    spans: Integers  # its place in SPAN_TAGS, or -1
    types: Integers  # (tokens, most types), padded with -1


class _FullMatches(NamedTuple):
    starts: Integers
    ends: Integers
    entries: Integers  # all that match, each match's most popular first
    owners: Integers  # for each of those, its match


class Matcher:
    def __init__(
        self, entries: Sequence[Entry], language: Language, *, cased: bool = True, cased_singles: bool = False
    ) -> None:
        self.entries, self.language = entries, language
        self.types = sorted({entry.type for entry in entries})
        self._cased, self._cased_singles = cased, cased_singles
        numbers = {name: number for number, name in enumerate(self.types)}
        self._entry_types = np.array([numbers[entry.type] for entry in entries], np.int32)
        keyed = name_keys([entry.alias for entry in entries], language)
        usable = np.flatnonzero(keyed.lengths)
        self._index, self._casings = NameIndex.build(keyed.keys[usable], keyed.prefixes), keyed.casings
        places = look_up(self._index.keys, keyed.keys[usable])[0]
        popularity = np.array([entry.popularity for entry in entries], np.int64)[usable]
        order = np.lexsort((-popularity, places))
        self._by_name, self._offsets = (
            usable[order],
            np.searchsorted(places[order], np.arange(len(self._index.keys) + 1)),
        )

    def features(self, sentences: Sequence[Sequence[str]], *, singles: bool = True) -> Matches:
        tokens, is_token = self._tokens(sentences)
        full = self._full_matches(tokens)
        spans = np.full(len(tokens), -1, np.int8)
        positions, matches = ranges(full.starts, full.ends)
        spans[positions] = SPAN_TAGS.index("I")
        spans[full.starts] = SPAN_TAGS.index("B")
        spans[full.ends - 1] = np.where(full.ends - full.starts == 1, SPAN_TAGS.index("U"), SPAN_TAGS.index("L"))
        types = np.full((len(tokens), min(MAX_TYPES, max(1, len(self.types)))), -1, np.int32)
        types[positions] = self._type_rows(full.owners, self._entry_types[full.entries], len(full.starts))[matches]
        if singles:
            words, word_types = self._words
            for keys in (tokens.keys, tokens.stem_keys):
                places, known = look_up(words, self._word_keys(keys, tokens))
                known &= spans < 0
                spans[known], types[known] = SPAN_TAGS.index("S"), word_types[places[known]]
        return Matches(spans[is_token], types[is_token])

    def label(self, sentences: Sequence[Sequence[str]]) -> list[list[Mention]]:
        """Full matches as mentions of their most popular type, but for words that only look like names."""
        tokens, is_token = self._tokens(sentences)
        full, language = self._full_matches(tokens), self.language
        never, not_first = (
            look_up(distinct(word_keys(words, language)), tokens.keys[full.starts])[1]
            for words in (
                [*language.months, *language.capitalized_words],
                language.function_words | language.name_like_words,
            )
        )
        is_word = (full.ends - full.starts == 1) & (never | (not_first & tokens.initial[full.starts]))
        firsts = full.entries[np.searchsorted(full.owners, np.arange(len(full.starts)))]
        line_starts = np.concatenate(([0], np.flatnonzero(~is_token) + 1))
        lines = np.searchsorted(line_starts, full.starts, "right") - 1
        mentions: list[list[Mention]] = [[] for _ in sentences]
        columns = np.stack((lines, full.starts - line_starts[lines], full.ends - line_starts[lines], firsts), 1)
        for line, start, end, first in columns[~is_word].tolist():
            mentions[line].append(
                Mention(start, end, self.entries[first].type, self.entries[first].entity, "gazetteer")
            )
        return mentions

    def _tokens(self, sentences: Sequence[Sequence[str]]) -> tuple[Tokens, Integers]:
        """The sentences with a line break after each, and which positions are not those breaks."""
        words = [word or " " for sentence in sentences for word in chain(sentence, "\n")]
        is_token = np.ones(len(words), bool)
        is_token[np.cumsum([len(sentence) + 1 for sentence in sentences], dtype=int) - 1] = False
        return Tokens.of_words(words, self.language), is_token

    def _full_matches(self, tokens: Tokens) -> _FullMatches:
        found = self._index.find(tokens)
        places, owners = ranges(self._offsets[found.names], self._offsets[found.names + 1])
        entries = self._by_name[places]
        if self._cased:
            written = found.casings[owners]
            fits = (written == self._casings[entries]) | (written & ALL_CAPITALS > 0)
            entries, owners = entries[fits], owners[fits]
        alive = np.unique(owners)
        chosen = alive[list(_leftmost_longest(found.starts[alive].tolist(), found.ends[alive].tolist()))]
        kept = np.isin(owners, chosen)
        return _FullMatches(
            found.starts[chosen], found.ends[chosen], entries[kept], np.searchsorted(chosen, owners[kept])
        )

    @cached_property
    def _words(self) -> tuple[Keys, Integers]:
        """Every word of every name, with the types that have it."""
        tokens = Tokens.of_lines((entry.alias for entry in self.entries), self.language)
        positions = np.flatnonzero(tokens.is_word)
        keys, owners = np.unique(self._word_keys(tokens.stem_keys, tokens)[positions], return_inverse=True)
        return keys, self._type_rows(owners, self._entry_types[np.searchsorted(tokens.line_ends, positions)], len(keys))

    def _word_keys(self, keys: Keys, tokens: Tokens) -> Keys:
        return keys + tokens.capitalized if self._cased_singles else keys

    def _type_rows(self, owners: Integers, types: Integers, count: int) -> Integers:
        """Each owner's distinct types as a padded row: the commonest ones, in a fixed order."""
        width = max(1, len(self.types))
        pairs, uses = np.unique(owners.astype(np.int64) * width + types, return_counts=True)
        owners, types = np.divmod(pairs[np.lexsort((-uses, pairs // width))], width)
        ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)
        rows = np.full((count, min(MAX_TYPES, width)), -1, np.int32)
        kept = ranks < MAX_TYPES
        rows[owners[kept], ranks[kept]] = types[kept]
        return -np.sort(-rows, axis=1)


def _leftmost_longest(starts: list[int], ends: list[int]) -> Iterator[int]:
    position = 0
    for place, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if start >= position:
            position = end
            yield place
