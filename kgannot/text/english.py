"""The paper's English filter. langdetect is slow, so it is asked only where counting function words leaves doubt."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import numpy as np

from kgannot.text.keys import Flags, Integers
from kgannot.text.language import Language, get_language
from kgannot.text.tokens import Tokens, word_keys

_DOUBTFUL_SHARE = 0.12
_CERTAIN_SHARE = 0.2
_CHARACTERS_ASKED = 200


def english_sentences(tokens: Tokens, sentences: list[str], paragraph_starts: Integers) -> Flags:
    """Which sentences are English, or stand in an English paragraph. `paragraph_starts` counts in sentences."""
    english = get_language("en")
    if tokens.language is english or not sentences or not _profile(tokens.language.code).is_file():
        return np.zeros(len(sentences), bool)
    # A capitalized function word is likely to be part of a title.
    foreign, native = (
        np.isin(tokens.keys, word_keys(words, tokens.language), kind="sort") & ~tokens.capitalized
        for words in (english.function_words, tokens.language.function_words)
    )
    # So is one that no plain word follows, as in "Lord of the Rings".
    in_prose = foreign & np.roll(tokens.has_small_letter & ~tokens.capitalized & ~foreign, -1)
    counts = np.add.reduceat(np.stack((foreign, in_prose, native, tokens.is_word), 1), tokens.line_starts, dtype=int)
    verdicts = np.zeros(len(sentences), bool)
    for starts in (paragraph_starts, np.arange(len(sentences))):  # A single sentence goes only if it is certain.
        ends = np.append(starts[1:], len(sentences))
        foreign_words, prose, native_words, words = np.add.reduceat(counts, starts).T
        doubtful = (foreign_words >= np.maximum(2, _DOUBTFUL_SHARE * words)) & (foreign_words > 2 * native_words)
        doubtful &= prose > 0
        certain = doubtful & (foreign_words >= np.maximum(4, _CERTAIN_SHARE * words)) & (native_words == 0)
        certain &= bool(tokens.language.function_words)
        for unit in np.flatnonzero(doubtful if starts is paragraph_starts else certain).tolist():
            span = slice(starts[unit], ends[unit])
            if certain[unit] or _is_english(" ".join(sentences[span]), tokens.language):
                verdicts[span] = True
    return verdicts


def _is_english(text: str, language: Language) -> bool:
    detector = _detectors(language.code).create()
    detector.append(text[:_CHARACTERS_ASKED])
    return bool(detector.detect() == "en")


@cache
def _profile(code: str) -> Traversable:
    return files("langdetect") / "profiles" / code


@cache
def _detectors(code: str) -> Any:
    from langdetect import DetectorFactory

    factory = DetectorFactory()
    # The question has two answers, and two profiles load and run far faster than all 55.
    factory.load_json_profile([_profile(name).read_text("utf-8") for name in ("en", code)])
    factory.set_seed(0)
    return factory
