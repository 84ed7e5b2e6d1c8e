"""The paper's English filter. langdetect is slow, so it is asked only where counting function words leaves doubt."""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from kgannot.text.keys import Flags, Integers, Tokens, word_keys
from kgannot.text.language import Language, get_language

_DOUBTFUL_SHARE = 0.12
_CERTAIN_SHARE = 0.25


def english_sentences(tokens: Tokens, sentences: list[str], paragraph_starts: Integers) -> Flags:
    """Which sentences are English, or stand in an English paragraph. `paragraph_starts` counts in sentences."""
    english = get_language("en")
    if tokens.language is english or not sentences:
        return np.zeros(len(sentences), bool)
    # A capitalized function word is likely to be part of a title.
    foreign, native = (
        np.isin(tokens.keys, word_keys(words, tokens.language), kind="sort") & ~tokens.capitalized
        for words in (english.function_words, tokens.language.function_words)
    )
    counts = np.add.reduceat(np.stack((foreign, native, tokens.has_small_letter), 1), tokens.line_starts, dtype=int)
    verdicts = np.zeros(len(sentences), bool)
    for starts in (paragraph_starts, np.arange(len(sentences))):
        ends = np.append(starts[1:], len(sentences))
        foreign_words, native_words, words = np.add.reduceat(counts, starts).T
        doubtful = (foreign_words >= np.maximum(2, _DOUBTFUL_SHARE * words)) & (foreign_words > 2 * native_words)
        certain = (foreign_words >= np.maximum(5, _CERTAIN_SHARE * words)) & (native_words == 0)
        for unit in np.flatnonzero(doubtful).tolist():
            span = slice(starts[unit], ends[unit])
            if not verdicts[span].all() and (certain[unit] or _is_english(" ".join(sentences[span]), tokens.language)):
                verdicts[span] = True
    return verdicts


def _is_english(text: str, language: Language) -> bool:
    detector = _detectors(language.code).create()
    detector.append(text)
    return bool(detector.detect() == "en")


@cache
def _detectors(code: str) -> Any:
    from langdetect import DetectorFactory

    factory = DetectorFactory()
    # The question has two answers, and two profiles load and run far faster than all 55.
    factory.load_json_profile([(files("langdetect") / "profiles" / name).read_text("utf-8") for name in ("en", code)])
    factory.set_seed(0)
    return factory
