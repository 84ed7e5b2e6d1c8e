"""Sentences are the same if their letters and digits are, however they were cut into tokens."""

import re
import unicodedata
from collections.abc import Iterable

# The step `match_sentences` in store/versions.sql says the same in SQL.
_NOT_LETTERS = re.compile(r"[\W_]+")


def letters(tokens: Iterable[str]) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", "".join(tokens)))
