"""What kgannot knows about a language. It is all data, in `languages/<code>.toml`."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

from kgannot.errors import KgannotError

_FOLDER = Path(__file__).with_name("languages")
_WITHOUT_SPACES = ("bo", "dz", "gan", "ja", "km", "lo", "my", "th", "wuu", "zh")
_DOTLESS_I: dict[str, Any] = {"case_pairs": {"i": "İ", "ı": "I"}, "attached_suffixes": True}


class Wiki(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The habits of a language's Wikipedia. Names are in lower case; patterns match a whole name."""

    hidden_namespaces: frozenset[str] = frozenset()  # If empty, any word before a colon is taken for one.
    link_trail: str = r"[^\W\d_A-Z]*"
    closing_sections: frozenset[str] = frozenset()
    disambiguation_templates: str = "(?!)"
    silent_templates: str = "(?!)"
    templates: dict[str, str] = {}


class NameRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """How a language shows the type of a name that the graph lacks. The tables list words by their type."""

    last_words: dict[str, str] = {}  # of names, capitalized: Üniversitesi
    first_words: dict[str, str] = {}  # Lake
    next_words: dict[str, str] = {}  # which say what the name before them is: köyü
    nouns: dict[str, str] = {}  # for an article's definition, beside the graph's own class names
    person_heads: frozenset[str] = frozenset()  # Paşa
    peoples: frozenset[str] = frozenset()  # and faiths and movements, which a graph knows only in other forms
    particles: frozenset[str] = frozenset()  # small words inside names: van
    called: frozenset[str] = frozenset()  # between a name and its noun: adlı
    # Patterns; the default matches nothing.
    inflection: str = "(?!)"  # a suffix with no apostrophe
    derivation: str = "(?!)"  # a suffix that makes a place's people
    birth: str = "(?!)"  # in the first sentence of a biography
    definition: str = "(?!)"  # its group ends with the noun that a first sentence gives its subject
    copula: str = ""

    @cached_property
    def heads(self) -> dict[str, str]:
        return _by_word(self.last_words)

    @cached_property
    def first_heads(self) -> dict[str, str]:
        return _by_word(self.first_words)

    @cached_property
    def classifiers(self) -> dict[str, str]:
        return _by_word(self.next_words)

    @cached_property
    def type_by_noun(self) -> dict[str, str]:
        return self.classifiers | _by_word(self.nouns)


def _by_word(words_by_type: dict[str, str]) -> dict[str, str]:
    return {word.replace("_", " "): kind for kind, words in words_by_type.items() for word in words.split()}


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    code: str
    name: str
    case_pairs: dict[str, str] = {}  # small letter to capital, where Unicode's default is wrong
    same_letters: dict[str, str] = {}  # small letters that count as one in a name
    attached_suffixes: bool = False  # what follows an apostrophe stays on its token
    dotted_ordinals: bool = False
    abbreviations: frozenset[str] = frozenset()  # never end a sentence; with none, sentencex finds the sentences
    final_abbreviations: frozenset[str] = frozenset()  # end one if a capital follows
    ordinal_heads: frozenset[str] = frozenset()  # nouns that show the number before them to be an ordinal
    months: tuple[str, ...] = ()
    day_formats: tuple[str, ...] = ("{day} {month} {year}",)
    month_format: str = "{month} {year}"
    decimal_mark: str = "."
    group_mark: str = ""
    range_words: dict[str, str] = {}
    definite_articles: tuple[str, ...] = ()  # no part of a name, unless its label has one
    function_words: frozenset[str] = frozenset()
    capitalized_words: frozenset[str] = frozenset()  # take a capital without being names
    honorifics: frozenset[str] = frozenset()  # likewise, and stand before a name
    name_like_words: frozenset[str] = frozenset()  # ordinary words that are also well-known names
    demonym_ending: str = "(?!)"  # pattern for the end of a word made from a place name
    place_suffix: str = "(?!)"  # pattern for a suffix that places take and people seldom do
    nationalities: dict[str, str] = {}  # word to the country's item
    language_names: dict[str, str] = {}
    names: NameRules = msgspec.field(default_factory=NameRules)
    wiki: Wiki = msgspec.field(default_factory=Wiki)

    @property
    def wiki_name(self) -> str:
        return f"{self.code.replace('-', '_')}wiki"

    def lower(self, text: str) -> str:
        for small, capital in self.case_pairs.items():
            text = text.replace(capital, small)
        return text.lower()

    def title_key(self, title: str) -> str:
        """A page title or link target as MediaWiki stores it."""
        title = " ".join(title.partition("#")[0].replace("_", " ").split())
        first = title[:1]
        capital = self.case_pairs.get(first) or first.upper()
        return capital + title[1:] if len(capital) == 1 else title

    def spell_date(self, year: int, month: int = 0, day: int = 0) -> list[str]:
        """The ways to write a date, the usual one first."""
        if not month:
            return [str(year)]
        if not self.months:
            return []
        formats = self.day_formats if day else (self.month_format,)
        return [form.format(year=year, month=self.months[month - 1], day=day) for form in formats]

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return get_language, (self.code,)


def language_codes() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


@cache
def get_language(code: str) -> Language:
    """A language with no file of its own runs on the defaults."""
    if code in language_codes():
        return msgspec.toml.decode((_FOLDER / f"{code}.toml").read_bytes(), type=Language)
    if not re.fullmatch("[a-z]{2,3}(?:-[a-z]+)*", code) or code == "mul":
        raise KgannotError(f"unknown language {code!r}: give a Wikipedia's code, such as tr, en or az")
    if code.partition("-")[0] in _WITHOUT_SPACES:
        raise KgannotError(f"the language {code!r} has no spaces between its words, which kgannot needs")
    return Language(code, code, **_DOTLESS_I if code in ("az", "crh", "gag") else {})
