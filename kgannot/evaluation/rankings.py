"""Scores of ranked guesses: top-k accuracy for categories, and Ling and Weld's F1 for fine types."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from kgannot.ontology.tables import EntityType, load_ontology

TOP = (1, 3, 5)
_CONFUSIONS_LISTED = 10


@dataclass(frozen=True)
class Confusion:
    gold: str
    predicted: str
    count: int


@dataclass(frozen=True)
class RankingReport:
    items: int
    top1: float
    top3: float
    top5: float
    macro_f1: float
    confusions: list[Confusion]

    @property
    def score(self) -> float:
        return self.top1


@dataclass(frozen=True)
class TypingReport(RankingReport):
    strict: float
    loose_macro: float
    loose_micro: float


def score_rankings(gold: Sequence[str], rankings: Sequence[Sequence[str]]) -> RankingReport:
    count = max(1, len(gold))
    top1, top3, top5 = (
        sum(label in ranked[:k] for label, ranked in zip(gold, rankings, strict=True)) / count for k in TOP
    )
    firsts = [ranked[0] for ranked in rankings]
    pairs, uses = Counter(zip(gold, firsts, strict=True)), Counter([*gold, *firsts])
    macro_f1 = sum(2 * pairs[label, label] / used for label, used in uses.items()) / max(1, len(uses))
    wrong = sorted((-times, *pair) for pair, times in pairs.items() if pair[0] != pair[1])[:_CONFUSIONS_LISTED]
    return RankingReport(
        len(gold), top1, top3, top5, macro_f1, [Confusion(truth, guess, -times) for times, truth, guess in wrong]
    )


def score_types(gold: Sequence[str], rankings: Sequence[Sequence[str]]) -> TypingReport:
    """Each label stands for the set of its path's prefixes."""
    pairs = [(set(label_path(label)), set(label_path(ranked[0]))) for label, ranked in zip(gold, rankings, strict=True)]
    count = max(1, len(pairs))
    precision = sum(len(truth & guess) / len(guess) for truth, guess in pairs) / count
    recall = sum(len(truth & guess) / len(truth) for truth, guess in pairs) / count
    shared, size = (
        sum(len(truth & guess) for truth, guess in pairs),
        sum(len(truth) + len(guess) for truth, guess in pairs),
    )
    return TypingReport(
        **vars(score_rankings(gold, rankings)),
        strict=sum(truth == guess for truth, guess in pairs) / count,
        loose_macro=2 * precision * recall / (precision + recall or 1),
        loose_micro=2 * shared / max(1, size),
    )


@cache
def label_path(label: str) -> tuple[str, ...]:
    """`person_place_of_birth` lies under its type and that type's domain. `/a/b/c` spells its own path."""
    if "/" in label:
        steps = label.strip("/").split("/")
        return tuple("/" + "/".join(steps[:depth]) for depth in range(1, len(steps) + 1))
    words = label.split("_")
    owners = ("_".join(words[:length]) for length in range(len(words) - 1, 0, -1))
    if kind := next(filter(None, map(_types().get, owners)), None):
        return *([f"domain:{kind.domain}"] if kind.domain else []), f"type:{kind.name}", label
    return (f"type:{words[0]}", label) if len(words) > 1 else (label,)


@cache
def _types() -> dict[str, EntityType]:
    return load_ontology().types
