"""Sentences as arrays of ids. What depends on a word alone is worked out once for each distinct word."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgannot.corpus import Sentence
from kgannot.gazetteer.matcher import Matcher
from kgannot.text.boundaries import split_suffix
from kgannot.text.keys import Integers
from kgannot.text.language import Language
from kgannot.training.model import Parts

VIEWS = ("words", "prefixes", "suffixes", "shapes")
UNKNOWN = 0  # in every view, and in the pretrained vectors
MAX_CHARACTERS = 20  # of a longer word, both ends
_MAX_VOCABULARY = 30_000  # Each step updates every row, and rarer words learn little from theirs.
_DIGIT = re.compile(r"\d")


@dataclass
class Features:
    sentences: Sequence[Sentence]
    lengths: Integers
    starts: Integers  # of each sentence, among all tokens
    # By token:
    words: Integers
    matches: Integers
    # By distinct word:
    views: Integers  # (words, VIEWS)
    vectors: Integers
    characters: Integers  # (words, MAX_CHARACTERS)
    uses: Integers
    # By distinct set of gazetteer matches:
    match_spans: Integers
    match_types: Integers
    # By sentence, from a frozen encoder:
    encoded: list[NDArray[np.float16]] | None = None
    targets: Any = None


def word_views(word: str, language: Language) -> tuple[str, str, str, str]:
    stem, suffix = split_suffix(word) if language.attached_suffixes and not word.isalpha() else (word, "")
    small = _DIGIT.sub("0", language.lower(stem))
    kinds = [
        "X" if mark.isupper() else "x" if mark.isalpha() else "0" if mark.isdigit() else mark for mark in stem[:12]
    ]
    shape = "".join(kind for place, kind in enumerate(kinds) if kind == "0" or kinds[place - 1 : place] != [kind])
    return small, small[:5], "'" + language.lower(suffix[1:]) if suffix else small[-3:], shape + suffix[:1]


def extend_vocabularies(vocabularies: dict[str, list[str]], sentences: Iterable[Sentence], language: Language) -> None:
    """Add the sentences' words and characters after those already there, whose ids must stay."""
    counts = Counter(chain.from_iterable(sentence.tokens for sentence in sentences))
    words = sorted(counts, key=lambda word: (-counts[word], word))
    columns = dict(zip(VIEWS, zip(*(word_views(word, language) for word in words), strict=True), strict=True))
    for name, values in (columns | {"characters": tuple("".join(words))}).items():
        commonest = list(dict.fromkeys(values))[:_MAX_VOCABULARY]
        vocabularies[name] = list(dict.fromkeys([*vocabularies.get(name, ()), *commonest]))


class Featurizer:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._ids = {
            name: dict(zip(values, range(1, len(values) + 1), strict=True))
            for name, values in parts.vocabularies.items()
        }

    @cached_property
    def _matcher(self) -> Matcher:
        settings = self._parts.settings
        cased, cased_singles = settings.cased_matches, settings.cased_single_matches
        return Matcher(self._parts.gazetteer, self._parts.language, cased=cased, cased_singles=cased_singles)

    def __call__(self, sentences: Sequence[Sentence], *, cache: bool) -> Features:
        parts, ids = self._parts, self._ids
        token_lists = [sentence.tokens for sentence in sentences]
        numbers: dict[str, int] = {}
        words = np.array(
            [numbers.setdefault(token, len(numbers)) for token in chain.from_iterable(token_lists)], np.int64
        )
        seen = [word_views(word, parts.language) for word in numbers]
        views = np.array([[ids[name].get(word[place], UNKNOWN) for word in seen] for place, name in enumerate(VIEWS)]).T
        pretrained = ids.get("vectors", {})
        vectors = [
            pretrained.get(parts.language.lower(word)) or pretrained.get(view[0], UNKNOWN)
            for word, view in zip(numbers, seen, strict=True)
        ]
        match_sets, matches = np.zeros((1, 2), np.int64), np.zeros(len(words), np.int64)
        if parts.gazetteer:
            spans, types = self._matcher.features(token_lists, singles=parts.settings.single_matches)
            rows = np.ascontiguousarray(np.column_stack((spans, types)), np.int32)
            _, firsts, matches = np.unique(
                rows.view(f"V{rows.strides[0]}")[:, 0], return_index=True, return_inverse=True
            )
            match_sets = rows[firsts].astype(np.int64)
        lengths = np.array(list(map(len, token_lists)), np.int64)
        return Features(
            sentences=sentences,
            lengths=lengths,
            starts=np.cumsum(lengths) - lengths,
            words=words,
            matches=matches,
            views=views,
            vectors=np.array(vectors, np.int64),
            characters=self._characters(list(numbers)),
            uses=np.bincount(views[words, 0])[views[:, 0]],
            match_spans=match_sets[:, 0],
            match_types=match_sets[:, 1:],
            encoded=parts.encoder.cached(token_lists)
            if cache and parts.encoder and not parts.encoder.fine_tune
            else None,
        )

    def _characters(self, words: list[str]) -> Integers:
        """0 is padding, and 1 an unknown character."""
        half, ids = MAX_CHARACTERS // 2, self._ids["characters"]
        shortened = [word if len(word) <= MAX_CHARACTERS else word[:half] + word[-half:] for word in words]
        codes = np.array(shortened, f"U{MAX_CHARACTERS}").view(np.uint32).reshape(-1, MAX_CHARACTERS)
        table = np.zeros(codes.max(initial=0) + 1, np.int64)
        used = np.flatnonzero(np.bincount(codes.ravel()))
        table[used] = [code and ids.get(chr(code), 0) + 1 for code in used.tolist()]
        return table[codes]
