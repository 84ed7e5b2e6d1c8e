"""One article with its labels, the reason for each, and its pivot's two-hop graph."""

import unicodedata
from dataclasses import dataclass

from kgannot.errors import FileError
from kgannot.files import PathArg
from kgannot.options import DEFAULT_STORE
from kgannot.store.connection import Store, read_store
from kgannot.store.stages import finished_crawl, store_language
from kgannot.store.steps import sql_steps


@dataclass(frozen=True)
class Pivot:
    id: str
    name: str
    type: str
    domain: str | None


@dataclass(frozen=True)
class ShownMention:
    start: int
    end: int
    name: str
    fine: str
    coarse: str | None
    entity: str | None
    source: str


@dataclass(frozen=True)
class ShownSentence:
    id: str
    text: str
    tokens: list[str]
    domain: str | None
    incomplete: str | None
    mentions: list[ShownMention]


@dataclass(frozen=True)
class Edge:
    hop: int
    source: str
    property: str
    target: str
    target_name: str
    incoming: bool  # the graph has it from target to source


@dataclass(frozen=True)
class ShownArticle:
    title: str
    pivot: Pivot | None
    sentences: list[ShownSentence]
    edges: list[Edge]


def show(title: str, *, db: PathArg = DEFAULT_STORE) -> ShownArticle:
    """Find an article by its title, a redirect or its entity's id."""
    steps = sql_steps(__file__)
    with read_store(db) as store:
        finished_crawl(store)
        title = _find(store, title)
        pivot = next((Pivot(**row) for row in store.records(steps["central_node"], title=title)), None)
        sentences = {row["id"]: ShownSentence(**row, mentions=[]) for row in store.records(steps["sentences"])}
        for row in store.records(steps["mentions"]):
            sentences[row.pop("sentence")].mentions.append(ShownMention(**row))
        edges = [Edge(**row) for row in store.records(steps["edges"], entity=pivot.id)] if pivot else []
        return ShownArticle(title, pivot, list(sentences.values()), edges)


def _find(store: Store, asked: str) -> str:
    steps = sql_steps(__file__)
    title: str | None = store.value(
        steps["find"], key=store_language(store).title_key(unicodedata.normalize("NFC", asked))
    )
    if title is None:
        similar = " or ".join(repr(title) for (title,) in store.rows(steps["similar"]))
        raise FileError(store.path, f"has no article {asked!r}" + (f"; did you mean {similar}?" if similar else ""))
    return title
