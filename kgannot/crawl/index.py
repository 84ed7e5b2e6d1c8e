"""The graph and its names as arrays on disk. All workers map the same files, so memory does not grow with them."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgannot.crawl.lexicon import Lexicon, build_lexicon
from kgannot.crawl.subjects import type_subjects
from kgannot.ontology.tables import EntityType, Ontology
from kgannot.parallel import Pool
from kgannot.store.connection import Store
from kgannot.store.steps import sql_steps
from kgannot.text.keys import Flags, Integers, Keys, distinct, look_up
from kgannot.text.language import Language
from kgannot.text.names import NameIndex, name_keys

_NAMES_A_SHARD = 40_000


class Role(IntEnum):
    """What a name is to an entity. The lower the number, the better the entity's claim."""

    TITLE = 0  # of its article, as it stands: Wikipedia takes this entity for the name's main meaning
    LABEL = 1
    REDIRECT = 2
    ALIAS = 3
    DEMONYM = 4


@dataclass(frozen=True)
class GraphIndex:
    kinds: list[EntityType]
    property_names: list[tuple[str, bool]]  # and whether the name starts with its owner's type, as Freebase's do
    lexicon: Lexicon
    # By node:
    ids: NDArray[np.bytes_]
    node_kinds: Integers
    popularity: Integers
    edge_offsets: Integers
    # By edge:
    targets: Integers
    properties: Integers
    incoming: Flags
    # By name:
    keys: Keys
    is_name: Flags
    continues: Flags
    sieve: Flags
    sense_offsets: Integers
    # By sense, which is a name with one of its entities; the best claim comes first:
    sense_nodes: Integers
    sense_roles: Integers
    sense_casings: Integers
    given_names: Keys

    @property
    def names(self) -> NameIndex:
        return NameIndex(self.keys, self.is_name, self.continues, self.sieve)

    def kind(self, node: int) -> EntityType:
        return self.kinds[self.node_kinds.item(node)]

    def id(self, node: int) -> str | None:
        return self.ids.item(node).decode() or None


def save_arrays(holder: Any, folder: Path) -> None:
    """Save a dataclass for `open_arrays`. The folder is this run's own, so its pickles are safe to read."""
    folder.mkdir()
    values = {field.name: getattr(holder, field.name) for field in fields(holder)}
    for name, value in list(values.items()):
        if isinstance(value, np.ndarray):
            np.save(folder / name, values.pop(name))
    (folder / "rest").write_bytes(pickle.dumps((type(holder), values)))


@lru_cache(maxsize=2)
def open_arrays(folder: Path) -> Any:
    kind, values = pickle.loads((folder / "rest").read_bytes())
    return kind(**values, **{file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")})


def build_index(store: Store, ontology: Ontology, language: Language, pool: Pool, *, extended: bool) -> GraphIndex:
    """Needs `entity_types`. Also fills `pivots` and `properties`, and leaves `nodes` and `targets` for the crawl."""
    steps = sql_steps(__file__)
    store.temporary_table("property_table", "id VARCHAR, name VARCHAR", ontology.property_names.items())
    store.temporary_table("nationalities", "word VARCHAR, entity VARCHAR", language.nationalities.items())
    store.run(steps["prepare"], skipped=ontology.skipped_properties)
    store.run("DELETE FROM article_types")
    if extended:
        type_subjects(store, ontology, language, pool)
    store.run(steps["make_nodes"])
    store.temporary_table("date_names", "id VARCHAR, name VARCHAR", _date_names(store, language))
    kinds = [
        EntityType(name, domain, coarse, ontology.types[name].alone if name in ontology.types else coarse != "MISC")
        for name, domain, coarse in store.rows("SELECT type, domain, coarse FROM kinds ORDER BY kind")
    ]
    nodes = store.run(steps["nodes"]).fetchnumpy()
    ids, node_kinds, popularity = nodes["id"].astype("S"), nodes["kind"], nodes["popularity"]
    del nodes

    result = store.run(steps["names"], extended=int(extended))
    shards = iter(lambda: result.fetchmany(_NAMES_A_SHARD), [])
    parts = list(pool.map(partial(_key_names, language), shards)) or [_key_names(language, [])]
    senses, roles, keys, casings, lengths, first_keys, prefixes = map(np.concatenate, zip(*parts, strict=True))
    del parts
    names = NameIndex.build(keys, prefixes)
    places = look_up(names.keys, keys)[0]
    order = np.lexsort((senses, roles, -popularity[senses], roles != Role.TITLE, places))
    is_person = np.array([kind.coarse == "PER" for kind in kinds], bool)[node_kinds[senses]]

    edges = store.run(steps["edges"]).fetchnumpy()
    return GraphIndex(
        kinds=kinds,
        property_names=store.rows("SELECT name, id LIKE '/%' FROM property_codes ORDER BY code"),
        lexicon=build_lexicon(store, language),
        ids=ids,
        node_kinds=node_kinds,
        popularity=popularity,
        edge_offsets=_offsets(edges["source"], len(ids)),
        targets=edges["target"],
        properties=edges["code"],
        incoming=edges["incoming"],
        **names._asdict(),
        sense_offsets=_offsets(places, len(names.keys)),
        sense_nodes=senses[order],
        sense_roles=roles[order],
        sense_casings=casings[order],
        given_names=distinct(first_keys[is_person & (lengths > 1) & (roles <= Role.LABEL)]),
    )


def _date_names(store: Store, language: Language) -> Iterator[tuple[str, str]]:
    for (date,) in store.rows("SELECT DISTINCT id FROM dates"):
        for spelling in language.spell_date(*map(int, date.split("-"))):
            if len(spelling) > 2:  # In a text, "12" is seldom the year.
                yield date, spelling


def _key_names(language: Language, rows: list[tuple[int, str, int]]) -> tuple[NDArray[Any], ...]:
    keyed = name_keys([_bare(name, role, language) for _, name, role in rows], language)
    nodes, roles = np.array([row[0] for row in rows], np.int32), np.array([row[2] for row in rows], np.int8)
    columns = nodes, roles, keyed.keys, keyed.casings, keyed.lengths.astype(np.int8), keyed.first_keys
    return *(column[keyed.lengths > 0] for column in columns), keyed.prefixes


def _bare(name: str, role: int, language: Language) -> str:
    """Without the article of "the United States", or the title of "President Lincoln". "The Beatles" is a label."""
    first, _, rest = name.partition(" ")
    if role > Role.LABEL and first in language.honorifics and rest[:1].isupper():
        return rest
    is_article = first in language.definite_articles or (
        role > Role.LABEL and first.lower() in language.definite_articles
    )
    return rest if is_article and rest else name


def _offsets(owners: Integers, count: int) -> Integers:
    return np.concatenate(([0], np.cumsum(np.bincount(owners, minlength=count))))
