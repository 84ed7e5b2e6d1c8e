"""How well annotators agree with each other."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from kgannot.corpus import Mention
from kgannot.evaluation.spans import spans_of
from kgannot.evaluation.vote import token_types


@dataclass(frozen=True)
class PairScore:
    first: str
    second: str
    sentences: int
    f1: float


@dataclass(frozen=True)
class BetweenAnnotators:
    sentences: int  # that two or more judged
    alpha: float | None  # over token types
    pairwise_f1: float  # of exact spans, pooled over all pairs
    pairs: list[PairScore]


def krippendorff_alpha(units: Iterable[Iterable[Hashable]]) -> float | None:
    """For nominal values, with any number of them to a unit. None where there is nothing to disagree on."""
    totals: Counter[Hashable] = Counter()
    disagreement = 0.0
    for values, repeats in Counter(map(tuple, units)).items():
        if (size := len(values)) > 1:
            counts = Counter(values)
            totals.update({value: count * repeats for value, count in counts.items()})
            disagreement += repeats * (size**2 - sum(count**2 for count in counts.values())) / (size - 1)
    by_chance = totals.total() ** 2 - sum(count**2 for count in totals.values())
    return 1 - disagreement * (totals.total() - 1) / by_chance if by_chance else None


def between_annotators(sentences: Iterable[tuple[int, Mapping[str, Sequence[Mention]]]]) -> BetweenAnnotators | None:
    """Each sentence is its length and its mentions by annotator."""
    shared = [(length, judged) for length, judged in sentences if len(judged) > 1]
    if not shared:
        return None
    together, agreed, marked = (Counter[tuple[str, str]]() for _ in range(3))
    for _, judged in shared:
        spans = {annotator: spans_of(mentions) for annotator, mentions in judged.items()}
        for first, second in combinations(sorted(spans), 2):
            together[first, second] += 1
            agreed[first, second] += 2 * len(spans[first] & spans[second])
            marked[first, second] += len(spans[first]) + len(spans[second])
    units = (
        unit
        for length, judged in shared
        for unit in zip(*(token_types(mentions, length) for mentions in judged.values()), strict=True)
    )
    pairs = [PairScore(*pair, together[pair], _f1(agreed[pair], marked[pair])) for pair in sorted(together)]
    return BetweenAnnotators(len(shared), krippendorff_alpha(units), _f1(agreed.total(), marked.total()), pairs)


def _f1(agreed: int, marked: int) -> float:
    return agreed / marked if marked else 1.0  # Two who both see no name agree.
