"""The type of an article that has no item, from its title and the sentence that defines its subject."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from kgannot.ontology.tables import Ontology
from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps
from kgannot.text.language import Language
from kgannot.text.sentences import mark_sentences

_PURITY = 0.7
_WORD = re.compile(r"[^\W\d]+")


def type_subjects(store: Store, ontology: Ontology, language: Language) -> None:
    """Fill `article_types`. Needs `class_types`, `entity_types` and `pivots`."""
    steps = sql_steps(__file__)
    nouns = _class_nouns(store.rows(steps["class_names"]), ontology, language)
    result = store.run(steps["leads"])

    def typed() -> Iterator[tuple[str, str]]:
        while rows := result.fetchmany(1000):
            for title, opening in rows:
                kind = ontology.types.get(_type_of(title, opening, nouns, language) or "")
                if kind and (kind.coarse == "O" or _is_name(title.partition(" (")[0], opening, language)):
                    yield title, kind.name

    store.temporary_table("typed_articles", "title VARCHAR, type VARCHAR", typed())
    store.run("INSERT INTO article_types FROM typed_articles")


def _class_nouns(names: list[tuple[str, str, int]], ontology: Ontology, language: Language) -> dict[str, str]:
    """The nouns that stand for one type: whole names of classes and professions, and their last words."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, kind, members in names:
        words = _WORD.findall(language.lower(name))
        for noun in {" ".join(words[-2:]), " ".join(words[-1:])} - {""}:
            votes[noun][kind] += members
    nouns = {}
    groups = {name: kind.domain if kind.coarse == "O" else kind.coarse for name, kind in ontology.types.items()}
    for noun, kinds in votes.items():
        best = min(kinds, key=lambda kind: (-kinds[kind], kind))
        if sum(count for kind, count in kinds.items() if groups[kind] == groups[best]) >= _PURITY * kinds.total():
            nouns[noun] = best
    listed = {noun: kind for noun, kind in language.names.type_by_noun.items() if kind in ontology.types}
    return {
        noun: kind
        for noun, kind in (nouns | listed).items()
        if ontology.types[kind].coarse not in ("skip", "unknown") and kind != "concept"
    }


def _type_of(title: str, opening: str, nouns: Mapping[str, str], language: Language) -> str | None:
    name, _, qualifier = title.partition(" (")
    lead = mark_sentences(opening.partition("\n")[0] + "\n", language).partition("\n")[0]
    if re.search(language.names.birth, lead[: len(name) + 150]):
        return "person"
    definition = re.search(language.names.definition, language.lower(lead))
    phrases = [qualifier.partition(",")[0], definition[1] if definition else ""]
    for words in (_WORD.findall(language.lower(phrase)) for phrase in phrases):
        for noun in (" ".join(words[-2:]), " ".join(words[-1:])):
            if kind := nouns.get(noun) or nouns.get(re.sub(f"(?:{language.names.copula})$", "", noun)):
                return kind
    return language.names.heads.get(name.rpartition(" ")[2]) if " " in name else None


def _is_name(title: str, opening: str, language: Language) -> bool:
    """An article on bridges also says that its subject is a structure, but writes it with a small letter."""
    last = title.rpartition(" ")[2]
    if last != title:
        return not last[0].islower()
    return title in opening and f" {language.lower(title)}" not in opening
