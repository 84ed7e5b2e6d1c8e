"""Text as an array of code points, with tables that class and fold them."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kgannot.text.language import Language

APOSTROPHES = "'’‘ʼ`´"
# A character's class is a set of these bits.
WORD, CAPITAL, SMALL, DIGIT, SPACE, APOSTROPHE, LETTER = 1, 2, 4, 8, 16, 32, 64
_MARKED_SCRIPTS = range(0x300, 0x2000)
_TABLE_SIZE = 0x10000  # What lies beyond, mostly emoji, counts as its last entry: a symbol.

CodePoints = NDArray[np.uint32]


def code_points(text: str) -> CodePoints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def as_text(characters: CodePoints) -> str:
    return str(characters.data, "utf-32-le", "surrogatepass")


def classes_of(characters: CodePoints) -> NDArray[np.uint8]:
    return _class_table().take(characters, mode="clip")


def folded(characters: CodePoints, language: Language) -> CodePoints:
    """In lower case, with one letter for those that the language confuses, one apostrophe and one hyphen."""
    return _fold_table(language).take(characters, mode="clip")


@cache
def _class_table() -> NDArray[np.uint8]:
    every = np.arange(_TABLE_SIZE, dtype=np.uint32).view("U1")
    table = np.zeros(_TABLE_SIZE, np.uint8)
    table[np.strings.isalnum(every)] = WORD
    table[np.strings.isspace(every)] = SPACE
    table[np.strings.isupper(every)] |= CAPITAL
    table[np.strings.islower(every)] |= SMALL
    table[np.strings.isdecimal(every)] |= DIGIT
    table[np.strings.isalpha(every)] |= LETTER
    table[[code for code in _MARKED_SCRIPTS if unicodedata.category(chr(code))[0] == "M"]] = WORD
    table[code_points("_\u200c\u200d")] = WORD
    table[code_points(APOSTROPHES)] = APOSTROPHE
    table[ord("\n")] = 0  # A line break ends a sentence, and is a token.
    return table


@cache
def _fold_table(language: Language) -> CodePoints:
    table = np.arange(_TABLE_SIZE, dtype=np.uint32)
    for code in np.flatnonzero(_class_table() & (CAPITAL | SMALL)).tolist():
        small = language.lower(chr(code))[0]
        table[code] = ord(language.same_letters.get(small, small))
    table[code_points(APOSTROPHES)] = ord("'")
    table[code_points("‐‑–")] = ord("-")
    return table
