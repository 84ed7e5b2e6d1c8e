"""What the graph's names say about names that it lacks: their heads, given names and the words made from them."""

from dataclasses import dataclass

from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps
from kgannot.text.language import Language


@dataclass(frozen=True)
class Lexicon:
    type_nodes: dict[str, int]  # a nameless node for each type, to stand for any unknown thing of that type
    heads: dict[str, str]  # last word to type
    given_names: frozenset[str]
    family_names: frozenset[str]
    professions: frozenset[str]
    peoples: dict[str, int]  # word to node; also languages and religions
    places: dict[str, int]


def build_lexicon(store: Store, language: Language) -> Lexicon:
    steps = sql_steps(__file__)
    store.run(steps["labels"])
    given_names, family_names, professions = (
        frozenset(word for (word,) in store.rows(steps[name]))
        for name in ("given_names", "family_names", "professions")
    )
    type_nodes = dict(store.rows(steps["type_nodes"]))
    heads = dict(store.rows(steps["heads"])) | language.names.heads
    return Lexicon(
        type_nodes=type_nodes,
        heads={word: kind for word, kind in heads.items() if kind in type_nodes},
        given_names=given_names,
        family_names=family_names,
        professions=professions,
        peoples=dict.fromkeys(language.names.peoples, type_nodes["demonym"]) | dict(store.rows(steps["peoples"])),
        places=dict(store.rows(steps["places"])),
    )
