"""What the graph's names say about names that it lacks: their heads, given names and the words made from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps
from kgannot.text.language import Language, NameRules

_SHORTEST_STEM = 3
_WORDS_REMEMBERED = 300_000


class Word(NamedTuple):
    """What one word says about a name that it is in, or that it follows."""

    head: str | None  # the type of a name that ends with it
    people: int | None  # the node of the people or the place that it is made from, as "Kürtlerin" and "Haitili" are
    classifier: str | None  # the type of the name before it
    noun: str | None  # likewise, after a word such as "adlı"


NOTHING = Word(None, None, None, None)


@dataclass(frozen=True)
class Lexicon:
    rules: NameRules
    type_nodes: dict[str, int]  # a nameless node for each type, to stand for any unknown thing of that type
    heads: dict[str, str]  # last word to type
    given_names: frozenset[str]
    family_names: frozenset[str]
    professions: frozenset[str]
    peoples: dict[str, int]  # word to node; also languages and religions
    places: dict[str, int]

    @cached_property
    def look_up(self) -> Callable[[str], Word]:
        rules = self.rules
        is_inflection, is_derivation = re.compile(rules.inflection).fullmatch, re.compile(rules.derivation).fullmatch
        tables: list[Any] = [self.heads, self.peoples, rules.classifiers, rules.type_by_noun]
        known = {stem for table in (*tables, self.places) for stem in table}
        beginnings = {stem[:_SHORTEST_STEM] for stem in known}

        @lru_cache(_WORDS_REMEMBERED)
        def look_up(word: str) -> Word:
            # A suffix may have no apostrophe before it, so any beginning of the word may be its stem.
            if word[:_SHORTEST_STEM] not in beginnings:
                return NOTHING
            stems = [word[:cut] for cut in range(min(len(word), 30), _SHORTEST_STEM - 1, -1) if word[:cut] in known]
            if not stems:
                return NOTHING
            inflected = [stem for stem in stems if stem == word or is_inflection(word, len(stem))]
            found = Word(*(next((table[stem] for stem in inflected if stem in table), None) for table in tables))
            places = (self.places[stem] for stem in stems if stem in self.places and is_derivation(word, len(stem)))
            found = found if found.people is not None else found._replace(people=next(places, None))
            return NOTHING if found == NOTHING else found

        return look_up


def build_lexicon(store: Store, language: Language) -> Lexicon:
    steps = sql_steps(__file__)
    store.run(steps["labels"])
    given_names, family_names, professions = (
        frozenset(word for (word,) in store.rows(steps[name]))
        for name in ("given_names", "family_names", "professions")
    )
    type_nodes: dict[str, int] = dict(store.rows(steps["type_nodes"]))
    heads = dict(store.rows(steps["heads"])) | language.names.heads
    return Lexicon(
        rules=language.names,
        type_nodes=type_nodes,
        heads={word: kind for word, kind in heads.items() if kind in type_nodes},
        given_names=given_names,
        family_names=family_names,
        professions=professions,
        peoples=dict.fromkeys(language.names.peoples, type_nodes["demonym"]) | dict(store.rows(steps["peoples"])),
        places=dict(store.rows(steps["places"])),
    )
