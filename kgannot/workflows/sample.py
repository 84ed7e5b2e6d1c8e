"""Test sets for people to judge, with suggestions from models that never saw them."""

import logging
import tempfile
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgannot.corpus import Mention, Sentence
from kgannot.errors import FileError, KgannotError
from kgannot.evaluation.rankings import RankingReport, score_rankings, score_types
from kgannot.files import PathArg
from kgannot.judging.draw import DrawnSet, draw_sets
from kgannot.judging.folder import check_replaceable, write_sample
from kgannot.judging.tasks import DOMAINS, RANKS, Task, sample_folder
from kgannot.options import DEFAULT_STORE
from kgannot.store.connection import read_store
from kgannot.store.stages import store_language
from kgannot.text.letters import letters

_TYPER = {"epochs": 4, "min_steps": 150, "vectors": False}


@dataclass(frozen=True)
class SampledSet:
    name: str
    sentences: int
    words: int
    tasks: int
    suggestions: RankingReport | None  # scored on the set's automatic labels; for fine types this is Table 5


@dataclass(frozen=True)
class SampleReport:
    folder: Path
    suggested_by: str
    sets: list[SampledSet]


def sample(
    output: PathArg | None = None,
    *,
    seed: int = 1,
    words: int = 10_000,
    sentences: int = 2_000,
    models: bool | None = None,
    device: str | None = None,
    db: PathArg = DEFAULT_STORE,
) -> SampleReport:
    """Draw `words` words for each version and `sentences` for domains. Without `models` (or torch), counts suggest."""
    if min(words, sentences) < 0 or max(words, sentences, abs(seed)) >= 2**31:
        raise KgannotError("the sizes of a sample must not be negative, and they and the seed must be below 2**31")
    folder = sample_folder(output, db)
    check_replaceable(folder)
    with read_store(db) as store:
        drawn, lang = draw_sets(store, seed, words, sentences), store_language(store).code
    if not drawn:
        raise FileError(db, "gives no sentence to sample")
    use_models = find_spec("torch") is not None if models is None else models
    tasks, sets = {}, []
    for name, one in drawn.items():
        scores = None
        if name.startswith("coarse"):
            tasks[name] = [
                _task(name, s, mentions=[Mention(m.start, m.end, m.label) for m in s.mentions]) for s in one.sentences
            ]
        else:
            questions = _questions(name, one.sentences)
            by_model = use_models and len(one.training) > 1
            ranked = _model_options(name, one, lang, device, db) if by_model else _counted_options(name, one)
            tasks[name] = [
                _task(name, s, span=span, options=top) for (s, span, _), top in zip(questions, ranked, strict=True)
            ]
            score = score_rankings if name == DOMAINS else score_types
            scores = score([label for *_, label in questions], ranked) if one.training else None
        size = sum(bool(letters(token)) for sentence in one.sentences for token in sentence.tokens)
        sets.append(SampledSet(name, len(one.sentences), size, len(tasks[name]), scores))
    suggested_by = "models" if use_models else "counts"
    write_sample(folder, tasks, {"seed": seed, "words": words, "sentences": sentences, "suggested_by": suggested_by})
    return SampleReport(folder, suggested_by, sets)


def _task(name: str, sentence: Sentence, **question: Any) -> Task:
    return Task(name, sentence.id or "", sentence.title or "", sentence.tokens, **question)


def _questions(name: str, sentences: Iterable[Sentence]) -> list[tuple[Sentence, tuple[int, int] | None, str]]:
    """What there is to rank, each with its automatic label."""
    if name == DOMAINS:
        return [(sentence, None, sentence.domain or "") for sentence in sentences]
    return [(sentence, (m.start, m.end), m.label) for sentence in sentences for m in sentence.mentions]


def _model_options(name: str, drawn: DrawnSet, lang: str, device: str | None, db: PathArg) -> list[list[str]]:
    from kgannot.workflows.tag import pipeline
    from kgannot.workflows.train import train

    logging.getLogger("kgannot").info("Training the model that suggests for %s.", name)
    task, settings = ("tc", {}) if name == DOMAINS else ("typer", _TYPER)
    with tempfile.TemporaryDirectory(prefix="kgannot-") as folder:
        train(task, folder, train=drawn.training, settings=settings, lang=lang, device=device, db=db)
        loaded = pipeline(folder, device=device)
    if name == DOMAINS:
        ranked = loaded.classifier.classify([sentence.text for sentence in drawn.sentences], RANKS)
        return [[label for label, _ in top] for top in ranked]
    return [top for sentence in loaded.typer.rank(drawn.sentences, RANKS) for top in sentence]


def _counted_options(name: str, drawn: DrawnSet) -> list[list[str]]:
    """The commonest labels of the same words in the rest of the corpus, then of the same article, then of all."""

    def contexts(sentence: Sentence, span: tuple[int, int] | None) -> Sequence[Hashable]:
        return [*([tuple(sentence.tokens[slice(*span)])] if span else []), sentence.title, None]

    counts: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
    for sentence, span, label in _questions(name, drawn.training):
        for context in contexts(sentence, span):
            counts[context][label] += 1
    commonest = {context: [label for label, _ in uses.most_common(RANKS)] for context, uses in counts.items()}
    return [
        [*dict.fromkeys(label for context in contexts(sentence, span) for label in commonest.get(context, ()))][:RANKS]
        for sentence, span, _ in _questions(name, drawn.sentences)
    ]
