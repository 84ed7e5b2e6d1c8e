"""How the corpus itself cases each word, which tells "Ordu" the city from "ordu" the army."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from kgannot.crawl.passage import Article, Passage
from kgannot.text.keys import Flags, Integers, Keys, distinct, look_up
from kgannot.text.language import Language
from kgannot.text.tokens import Tokens, word_keys

# Words that matter are common ones, so a sample of this many characters says as much as the whole.
SAMPLE_CHARACTERS = 20_000_000
# Suffixes make many forms that no corpus holds, so an unseen word is judged by its beginning.
_BEGINNING = 5
_ENOUGH_WORDS = 200_000
_RARE_SHARE = 0.15
_TENS, _UNITS = ("", "X", "XX"), ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


@dataclass(frozen=True)
class CasingCounts:
    keys: Keys
    small: Integers
    capital: Integers  # inside a sentence
    small_beginnings: Keys


def count_casings(language: Language, articles: list[Article]) -> CasingCounts:
    tokens = Passage(articles, language).tokens
    small = tokens.has_small_letter & ~tokens.capitalized
    capital = tokens.has_small_letter & tokens.capitalized & ~tokens.initial
    counted = small | capital
    counts = CasingCounts(tokens.stem_keys[counted], small[counted], capital[counted], _beginnings(tokens)[small])  # type: ignore[arg-type]
    return merge_casings([counts])


def merge_casings(parts: Iterable[CasingCounts]) -> CasingCounts:
    columns = zip(*((part.keys, part.small, part.capital, part.small_beginnings) for part in parts), strict=True)
    keys, small, capital, beginnings = map(np.concatenate, columns)
    keys, places = np.unique(keys, return_inverse=True)
    small, capital = (np.bincount(places, counts, len(keys)).astype(np.int32) for counts in (small, capital))
    return CasingCounts(keys, small, capital, distinct(beginnings))


def _beginnings(tokens: Tokens) -> Keys:
    return tokens.keys_up_to(np.minimum(tokens.stem_ends, tokens.starts + _BEGINNING))


class Capitals:
    """What each capitalized token's capital says. The flags are bytes, which Python indexes fastest."""

    def __init__(self, passage: Passage, counts: CasingCounts, given_names: Keys) -> None:
        tokens = passage.tokens
        positions = np.flatnonzero(tokens.capitalized)
        keys, initial, suffixed = tokens.stem_keys[positions], tokens.initial[positions], tokens.suffixed[positions]
        places, seen = look_up(counts.keys, keys)
        small, capital = np.zeros((2, len(keys)), np.int32)
        small[seen], capital[seen] = counts.small[places[seen]], counts.capital[places[seen]]
        listed, conventional, function = (look_up(words, keys)[1] for words in _word_lists(tokens.language))
        rare = _RARE_SHARE * (small + capital)

        is_given_name = look_up(given_names, keys)[1]
        unheard_of = is_given_name.copy()
        # An article opens with its subject, and a subject is often set off by a comma.
        subjects = tokens.stem_keys[passage.article_bounds[passage.article_of(positions)]]
        if counts.small.sum() >= _ENOUGH_WORDS:
            unheard_of |= ~look_up(counts.small_beginnings, _beginnings(tokens)[positions])[1]
            unheard_of |= (keys == subjects) | tokens.is_mark(",")[positions + 1]
        acronym = ~tokens.has_small_letter[positions] & (tokens.stem_ends[positions] - tokens.starts[positions] > 1)
        name = suffixed | acronym | (capital > small) | ((small == 0) & unheard_of & ~function)

        def spread(flags: Flags) -> Flags:
            everywhere = np.zeros(len(tokens), bool)
            everywhere[positions] = flags
            return everywhere

        self.needs_explaining = spread(~conventional & (name | ~initial))
        self.is_seen_in_names = spread(capital > 0).tobytes()
        self.is_given_name = spread(is_given_name).tobytes()
        self.is_conventional = spread(conventional).tobytes()
        self.is_also_word = spread(listed | function | (small > rare)).tobytes()
        # First in its sentence, where a word takes a capital too: either may be meant, or nearly always the word.
        self.may_be_word = spread(initial & ~suffixed & (listed | function | (small > rare))).tobytes()
        self.is_word = spread(initial & ~suffixed & (function | (capital < rare))).tobytes()


@cache
def _word_lists(language: Language) -> list[Keys]:
    numerals = (ten + unit for ten in _TENS for unit in _UNITS if ten + unit) if language.dotted_ordinals else ()
    conventional = [*language.capitalized_words, *language.honorifics, *language.months, *numerals]
    return [
        distinct(word_keys(words, language))
        for words in (language.name_like_words, conventional, language.function_words)
    ]
