"""The paper's test sets, drawn from the store, and the rest of the corpus for the models that make suggestions."""

from dataclasses import dataclass

from kgannot.corpus import Sentence
from kgannot.export.sentences import selected_sentences
from kgannot.judging.tasks import DOMAINS, SETS
from kgannot.store.connection import Store
from kgannot.store.stages import finished_crawl
from kgannot.store.steps import sql_steps
from kgannot.store.versions import select_labels, select_sentences

_TRAINING_SENTENCES = 20_000


@dataclass(frozen=True)
class DrawnSet:
    sentences: list[Sentence]
    training: list[Sentence]  # in no set; empty for a coarse set, which needs no suggestions


def draw_sets(store: Store, seed: int, words: int, sentences: int) -> dict[str, DrawnSet]:
    crawl, steps = finished_crawl(store), sql_steps(__file__)
    versions = {name: ("fine", "none") if name == DOMAINS else tuple(name.split("-")) for name in SETS}
    store.run(steps["start"], seed=seed)

    def select(name: str) -> None:
        grain, denoise = versions[name]
        select_sentences(store, crawl, grain)
        select_labels(store, grain, denoise)
        store.run(steps["candidates"], name=name)

    def fetch(step: str, size: int) -> list[Sentence]:
        store.run(steps[step], size=size)
        ranks = dict(store.rows("SELECT id, rank FROM picked"))
        return sorted(selected_sentences(store), key=lambda sentence: ranks[sentence.id])

    drawn = {}
    for name in SETS:
        select(name)
        drawn[name] = DrawnSet(fetch("draw", sentences if name == DOMAINS else words), [])
    for name in (name for name in SETS if not name.startswith("coarse")):
        select(name)
        drawn[name].training.extend(fetch("rest", _TRAINING_SENTENCES))
    return {name: one for name, one in drawn.items() if one.sentences}
