"""Tokens. Together they cover every character but white space, which is how their offsets are recovered."""

import re
from functools import cache

from kgannot.text.language import Language

APOSTROPHES = "'’‘ʼ`´"


@cache
def _token_pattern(attached_suffixes: bool) -> re.Pattern[str]:
    letters = r"[\w\u0300-\u036f]++"
    clitic = rf"[{APOSTROPHES}](?:s|S)\b"
    # Turkish puts a suffix after an abbreviation's dot too: "A.Ş.'nin".
    apostrophe = rf"\.?[{APOSTROPHES}]" if attached_suffixes else rf"(?!{clitic})[{APOSTROPHES}]"
    joiner = rf"{apostrophe}|[.&]|(?<=\d)[,:](?=\d)"
    # A dot stays on its word unless it ends the sentence: "Dr.", "19.", "A.Ş.".
    word = rf"{letters}(?:(?! )(?:(?:{joiner}){letters})*+(?:\.(?=[ ,;:]))?)?"
    suffix = rf"(?<=[^\s(\[:,])[{APOSTROPHES}](?![A-ZÇĞİÖŞÜ]){letters}" if attached_suffixes else clitic
    return re.compile(rf"[^\S\n]*+({word}|{suffix}|\.{{2,}}+|\S|\n)")


def tokenize(text: str, language: Language) -> list[str]:
    """The tokens of text that has one sentence on each line. A line break is a token too."""
    return _token_pattern(language.attached_suffixes).findall(text.rstrip(" \t"))


def split_suffix(token: str) -> tuple[str, str]:
    """A token's stem, and its suffix with the apostrophe. "O'Brien" has none; "O'Brien'a" and "IĞDIR'DA" do."""
    found = _SUFFIX.search(token)
    return (token[: found.start()], found[0]) if found else (token, "")


_SUFFIX = re.compile(rf"(?<=.)[{APOSTROPHES}][^\W\dA-ZÇĞİÖŞÜ]+$|(?<=..)[{APOSTROPHES}][A-ZÇĞİÖŞÜ]+$")
