"""Sentence boundaries, by rules over a language's lists of abbreviations."""

import re
from collections.abc import Iterator

import numpy as np

from kgannot.text.characters import CAPITAL, SMALL, as_text, classes_of, code_points
from kgannot.text.language import Language

# A stop, the quotes and brackets that it closes, and a space; what follows is captured but not consumed.
_STOP = re.compile(r"""([.!?…])(["”’'»)\]]{0,3}) (?=["“‘'«(\[]{0,3}(?:[-–—] ?)?(\w+))""")
_LAST_WORD = re.compile(r"[\w.'’]*")
_ROMAN = re.compile(r"(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")
_LOOK_AROUND = 120
_LONG_WORD = 5  # small letters, more than an abbreviation before a capital has


def mark_sentences(text: str, language: Language) -> str:
    """The text with a line break in place of each space between two sentences, so offsets stay as they are."""
    characters = code_points(text).copy()
    if not language.abbreviations:
        characters[list(_library_breaks(text, language))] = ord("\n")
        return as_text(characters)
    stops = np.flatnonzero(np.logical_or.reduce([characters == ord(stop) for stop in ".!?…"]))
    # The usual case needs no closer look: a long word, a dot, a capital, and no bracket waiting to close.
    around = characters.take(stops + np.arange(-_LONG_WORD, 3)[:, None], mode="clip")
    brackets = np.append(np.flatnonzero((characters == ord("(")) | (characters == ord(")"))), -1)
    is_plain = (classes_of(around[:_LONG_WORD]) & SMALL > 0).all(axis=0) & (classes_of(around[-1]) & CAPITAL > 0)
    is_plain &= (around[-3] == ord(".")) & (around[-2] == ord(" ")) & (stops >= _LONG_WORD)
    if len(stops):
        is_plain &= characters[brackets[np.searchsorted(brackets[:-1], stops)]] != ord(")")
    characters[stops[is_plain] + 1] = ord("\n")
    others = filter(None, (_STOP.match(text, at) for at in stops[~is_plain & (around[-2] != ord("\n"))].tolist()))
    characters[[stop.end() - 1 for stop in others if _ends_sentence(text, stop, language)]] = ord("\n")
    return as_text(characters)


def _library_breaks(text: str, language: Language) -> Iterator[int]:
    import sentencex

    offset = 0
    for line in text.split("\n"):
        ends = (sentence["end_index"] for sentence in sentencex.get_sentence_boundaries(language.code, line))
        yield from (offset + end - 1 for end in ends if 1 < end < len(line) and line[end - 1] == " ")
        offset += len(line) + 1


def _ends_sentence(text: str, stop: re.Match[str], language: Language) -> bool:
    mark, closers, following = stop.groups()
    at = stop.start()
    if following[0].islower():
        return False
    before = text[max(0, at - _LOOK_AROUND) : at]
    if _inside_brackets(before, closers, text, stop.end()):
        return False
    if mark != "." or closers:
        return True
    word = before[before.rfind(" ") + 1 :]
    word = _LAST_WORD.match(word[::-1])[0][::-1]  # type: ignore[index]
    if word in language.abbreviations:
        return False
    if word in language.final_abbreviations:
        return not following[0].isdigit()
    if word.isdigit():
        return not (language.dotted_ordinals and _is_ordinal(word, following, before, language))
    if _ROMAN.fullmatch(word) and language.dotted_ordinals:
        return False
    if _INITIALS.fullmatch(word):
        # "John F. Kennedy", but "vitamin C. The rest" and "in the U.S. It was".
        return len(following) > 1 and following.istitle() and language.lower(following) in language.function_words
    return True


def _is_ordinal(number: str, following: str, before: str, language: Language) -> bool:
    """Whether a number with a dot counts the capitalized word after it, as in "3. Ordu"."""
    if len(number) > 3:
        return False
    # A score, a range or a decimal is no ordinal, unless a typical noun follows: "14-15. Yüzyıl".
    compound = before[: -len(number)].endswith(("-", "–", ",", ":", "/", "%"))
    return not compound or following.startswith(tuple(language.ordinal_heads))


def _inside_brackets(before: str, closers: str, text: str, end: int) -> bool:
    opened = before.rfind("(")
    if opened < 0 or ")" in closers or ")" in before[opened:] or "\n" in before[opened:]:
        return False
    inside, closed, _ = text[end : end + _LOOK_AROUND].partition(")")
    return bool(closed) and "(" not in inside and "\n" not in inside


def ends_as_sentence(text: str) -> bool:
    """False for a list item, a caption or a line that leads into one."""
    return text.rstrip("\"”’'»“)] ").endswith((".", "!", "?", "…", "।", "؟", "۔", "։", "።"))
