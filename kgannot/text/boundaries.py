"""Token boundaries. The rules run on arrays, and only at punctuation, which is several times as fast as a regex."""

import re

import numpy as np
from numpy.typing import NDArray

from kgannot.text.characters import APOSTROPHE, APOSTROPHES, CAPITAL, DIGIT, SPACE, WORD, CodePoints, code_points
from kgannot.text.language import Language

_SUFFIX = re.compile(rf"[{APOSTROPHES}](?:(?<=..)[^\W\dA-ZÇĞİÖŞÜ]+|(?<=...)[A-ZÇĞİÖŞÜ]+)$")


def token_bounds(
    characters: CodePoints, classes: NDArray[np.uint8], language: Language
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where tokens start and end, in text with one sentence a line. Letters join, and most marks stand alone."""
    is_word = classes & WORD > 0
    joins = np.zeros(len(characters) + 1, bool)  # whether a character continues the token before it
    joins[1:-1] = is_word[1:] & is_word[:-1]
    marks = np.flatnonzero(classes & (WORD | SPACE) == 0)
    around = marks + np.arange(-1, 3)[:, None]
    inside = (around >= 0) & (around < len(characters))
    before, mark, after, _ = np.where(inside, characters.take(around, mode="clip"), ord("\n"))
    left, own, right, far_right = classes.take(around, mode="clip") * inside

    is_dot, is_apostrophe = mark == ord("."), own == APOSTROPHE
    after_word, before_word = left & WORD > 0, right & WORD > 0
    if language.attached_suffixes:
        dot_before_suffix = is_dot & after_word & (right == APOSTROPHE) & (far_right & WORD > 0)  # A.Ş.'nin
        after_word |= np.roll(dot_before_suffix, 1)
        # A suffix after a quote or a bracket is a token with its apostrophe: "Titanik"'in
        opens = is_apostrophe & before_word & (right & CAPITAL == 0) & (left != SPACE) & ~_among(before, "\n([:,")
        is_inner = is_apostrophe & after_word & before_word | dot_before_suffix
    else:
        opens = is_apostrophe & _among(after, "sS") & (far_right & WORD == 0)  # the 's of Rand's
        is_inner = is_apostrophe & after_word & before_word & ~opens
    is_inner |= after_word & before_word & _among(mark, ".&")
    is_inner |= (left & right & DIGIT > 0) & _among(mark, ",:")
    # A dot stays on its word unless it ends the sentence: Dr., 19.
    closes = is_dot & (after_word & _among(after, " ,;:") | (before == ord(".")))
    joins[marks[is_inner | closes]] = joins[marks[is_inner | opens] + 1] = True

    is_token = classes != SPACE
    return np.flatnonzero(is_token & ~joins[:-1]), np.flatnonzero(is_token & ~joins[1:]) + 1


def _among(characters: CodePoints, choices: str) -> NDArray[np.bool_]:
    return np.equal.outer(code_points(choices), characters).any(axis=0)  # type: ignore[return-value]


def split_suffix(token: str) -> tuple[str, str]:
    """A token's stem, and its suffix with the apostrophe. "O'Brien" has none; "O'Brien'a" and "IĞDIR'DA" do."""
    found = _SUFFIX.search(token)
    return (token[: found.start()], found[0]) if found else (token, "")
