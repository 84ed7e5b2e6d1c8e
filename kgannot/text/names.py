"""Finding every occurrence of millions of names in a text, with sorted arrays that processes can share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgannot.text.keys import Flags, Integers, Keys, distinct, extend_keys, look_up
from kgannot.text.language import Language
from kgannot.text.tokens import Tokens

MAX_NAME_TOKENS = 15
ALL_CAPITALS = 1 << MAX_NAME_TOKENS  # In a casing, the lower bits say which tokens have a capital.


class NameKeys(NamedTuple):
    keys: Keys
    casings: Integers
    lengths: Integers  # in tokens; 0 for a name that is empty or too long to match
    first_keys: Keys
    prefixes: Keys


class Matches(NamedTuple):
    """Ordered by start, and the longest first."""

    starts: Integers
    ends: Integers
    names: Integers  # places in the index
    casings: Integers
    suffixed: Flags  # the name is the last token's stem


def name_keys(names: Sequence[str], language: Language) -> NameKeys:
    tokens = Tokens.of_lines((name.rstrip(".") for name in names), language)
    starts = tokens.line_starts
    lengths = tokens.line_ends - starts
    lengths[lengths > MAX_NAME_TOKENS] = 0
    keys, prefixes = np.zeros(len(names), np.uint64), [np.zeros(0, np.uint64)]
    for length in range(int(lengths.max(initial=0))):
        longer = np.flatnonzero(lengths > length)
        if length:
            prefixes.append(keys[longer])
        keys[longer] = extend_keys(keys[longer], tokens.keys[starts[longer] + length])
    casing = casings(tokens, starts, starts + lengths)
    return NameKeys(keys, casing, lengths, tokens.keys[starts], distinct(np.concatenate(prefixes)))


def casings(tokens: Tokens, starts: Integers, ends: Integers) -> Integers:
    bits = np.zeros(len(starts), np.int32)
    has_small_letter = np.zeros(len(starts), bool)
    for place in range(int((ends - starts).max(initial=0))):
        longer = np.flatnonzero(ends - starts > place)
        bits[longer] |= tokens.capitalized[starts[longer] + place].astype(np.int32) << place
        has_small_letter[longer] |= tokens.has_small_letter[starts[longer] + place]
    return np.where((bits > 0) & ~has_small_letter, bits | ALL_CAPITALS, bits)


class NameIndex(NamedTuple):
    """The sorted keys of all names and of their beginnings."""

    keys: Keys
    is_name: Flags
    continues: Flags
    sieve: Flags  # by the key's low bits: false rules a key out without a search

    @classmethod
    def build(cls, names: Keys, prefixes: Keys) -> "NameIndex":
        keys = distinct(np.concatenate((names, prefixes)))
        is_name, continues = np.zeros((2, len(keys)), bool)
        is_name[look_up(keys, names)[0]] = True
        continues[look_up(keys, prefixes)[0]] = True
        sieve = np.zeros(4 << len(keys).bit_length(), bool)
        sieve[keys.view(np.int64) & len(sieve) - 1] = True
        return cls(keys, is_name, continues, sieve)

    def _look_up(self, keys: Keys) -> tuple[Integers, Flags]:
        known = self.sieve[keys.view(np.int64) & len(self.sieve) - 1]
        places, likely = np.zeros(len(keys), np.int64), np.flatnonzero(known)
        places[likely], known[likely] = look_up(self.keys, keys[likely])
        return places, known

    def find(self, tokens: Tokens) -> Matches:
        """All matches of whole tokens, overlapping ones too. Only the last token may have a suffix."""
        starts = np.arange(len(tokens) if len(self.keys) else 0)
        keys = np.zeros(len(starts), np.uint64)
        found = [np.zeros((4, 0), np.int64)]

        def note(starts: Integers, places: Integers, known: Flags, length: int, suffixed: bool) -> None:
            hits = known & self.is_name[places]
            starts = starts[hits]
            found.append(np.stack((starts, starts + length, places[hits], np.full(len(starts), suffixed))))

        for length in range(1, MAX_NAME_TOKENS + 1):
            if not len(starts):
                break
            lasts = starts + length - 1
            cut = tokens.suffixed[lasts]
            stems = extend_keys(keys[cut], tokens.stem_keys[lasts[cut]])
            note(starts[cut], *self._look_up(stems), length, suffixed=True)
            keys = extend_keys(keys, tokens.keys[lasts])
            places, known = self._look_up(keys)
            note(starts, places, known, length, suffixed=False)
            going = known & self.continues[places] & (lasts + 1 < len(tokens))
            starts, keys = starts[going], keys[going]
        table = np.concatenate(found, axis=1)
        starts, ends, names, suffixed = table[:, np.lexsort((table[3], -table[1], table[0]))]
        return Matches(starts, ends, names, casings(tokens, starts, ends), suffixed > 0)
