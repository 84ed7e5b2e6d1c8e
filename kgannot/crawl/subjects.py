"""The type of an article that has no item, from its title and the sentence that defines its subject."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import accumulate, chain

from kgannot.ontology.tables import Ontology
from kgannot.parallel import Pool
from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps
from kgannot.text.language import Language
from kgannot.text.sentences import mark_sentences

_PURITY = 0.7
_ARTICLES_A_SHARD = 2000
_LONGEST_LEAD = 700
_WORD = re.compile(r"[^\W\d]+")


def type_subjects(store: Store, ontology: Ontology, language: Language, pool: Pool) -> None:
    """Fill `article_types`. Needs `class_types`, `entity_types` and `pivots`."""
    steps = sql_steps(__file__)
    nouns = _class_nouns(store.rows(steps["class_names"]), ontology, language)
    names = {name: kind.coarse != "O" for name, kind in ontology.types.items()}
    result = store.run(steps["leads"])
    typed = pool.map(partial(_typed, language, nouns, names), iter(lambda: result.fetchmany(_ARTICLES_A_SHARD), []))
    store.temporary_table("typed_articles", "title VARCHAR, type VARCHAR", chain.from_iterable(typed))
    store.run("INSERT INTO article_types FROM typed_articles")


def _typed(
    language: Language, nouns: Mapping[str, str], is_name: Mapping[str, bool], articles: list[tuple[str, str]]
) -> list[tuple[str, str]]:
    paragraphs = [opening.partition("\n")[0][:_LONGEST_LEAD] + "\n" for _, opening in articles]
    marked, starts = mark_sentences("".join(paragraphs), language), accumulate(map(len, paragraphs), initial=0)
    return [
        (title, kind)
        for (title, opening), start in zip(articles, starts, strict=False)
        if (kind := _type_of(title, marked[start : marked.index("\n", start)], nouns, language) or "") in is_name
        and (not is_name[kind] or _is_name(title.partition(" (")[0], opening, language))
    ]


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


def _type_of(title: str, lead: str, nouns: Mapping[str, str], language: Language) -> str | None:
    name, _, qualifier = title.partition(" (")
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
