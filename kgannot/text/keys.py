"""Arrays of match keys, which are 64-bit hashes of tokens and of runs of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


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
