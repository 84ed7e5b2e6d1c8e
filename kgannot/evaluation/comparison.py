"""Automatic labels against people's: the tables of TWNERTC section 5, and span scores with intervals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgannot.corpus import Mention
from kgannot.evaluation.rankings import TOP, Confusion
from kgannot.evaluation.spans import Scores, SpanReport, score_spans, spans_of
from kgannot.evaluation.vote import token_types

_RESAMPLES = 2000
_EXAMPLES = 30
_CONFUSIONS_LISTED = 10
Interval = tuple[float, float]


class Compared(NamedTuple):
    tokens: Sequence[str]
    gold: Sequence[Mention]
    automatic: Sequence[Mention]


@dataclass(frozen=True)
class Changes:
    """Table 3, in tokens. `matching_ratio` is the share of automatic labels that people left as they were."""

    automatic: int
    gold: int
    added: int
    removed: int
    changed: int
    same: int
    matching_ratio: float


@dataclass(frozen=True)
class Estimate(Scores):
    """With 95% intervals, from resampling the sentences."""

    sentences: int
    precision_interval: Interval
    recall_interval: Interval
    f1_interval: Interval


@dataclass(frozen=True)
class SourcePrecision:
    mentions: int
    correct: int
    precision: float


@dataclass(frozen=True)
class SpanComparison:
    changes: Changes
    tokens_by_type: dict[str, Scores]  # Table 4
    token_average: tuple[float, float, float]  # precision, recall and F1, each the mean over the types
    confusion: dict[str, dict[str, int]]  # tokens, by people's type and then the automatic one
    exact: Estimate
    untyped: Estimate
    exact_in_export: Estimate | None  # over the sentences that the default export keeps
    details: SpanReport
    precision_by_source: dict[str, SourcePrecision]
    examples: list[Compared]


@dataclass(frozen=True)
class RankingComparison:
    """Tables 6 and 7: how often the automatic label is among people's first one, three and five."""

    items: int
    top1: float
    top3: float
    top5: float
    top1_interval: Interval
    confusions: list[Confusion]


def compare_spans(sentences: Sequence[Compared], exported: Sequence[Compared] | None) -> SpanComparison:
    pairs: Counter[tuple[str, str]] = Counter()
    found, correct = Counter[str](), Counter[str]()
    for tokens, gold, automatic in sentences:
        pairs.update(zip(token_types(gold, len(tokens)), token_types(automatic, len(tokens)), strict=True))
        truth = spans_of(gold)
        for mention in automatic:
            if mention.source:
                found[mention.source] += 1
                correct[mention.source] += (mention.start, mention.end, mention.label) in truth
    labels = sorted({label for pair in pairs for label in pair} - {"O"})
    by_gold, by_automatic = Counter[str](), Counter[str]()
    for (theirs, ours), count in pairs.items():
        by_gold[theirs] += count
        by_automatic[ours] += count
    by_type = {label: Scores.of(pairs[label, label], by_automatic[label], by_gold[label]) for label in labels}
    precision, recall, f1 = np.mean(
        [(s.precision, s.recall, s.f1) for s in by_type.values()] or [(0, 0, 0)], 0
    ).tolist()
    same = sum(pairs[label, label] for label in labels)
    added, removed = by_automatic["O"] - pairs["O", "O"], by_gold["O"] - pairs["O", "O"]
    labelled = pairs.total() - by_automatic["O"]
    changed = labelled - removed - same
    return SpanComparison(
        changes=Changes(labelled, added + changed + same, added, removed, changed, same, same / max(1, labelled)),
        tokens_by_type=by_type,
        token_average=(precision, recall, f1),
        confusion={row: {label: n for label in [*labels, "O"] if (n := pairs[row, label])} for row in [*labels, "O"]},
        exact=estimate(sentences),
        untyped=estimate(sentences, typed=False),
        exact_in_export=estimate(exported) if exported else None,
        details=score_spans(sentences),
        precision_by_source={
            source: SourcePrecision(found[source], correct[source], correct[source] / found[source])
            for source in sorted(found, key=lambda source: (-found[source], source))
        },
        examples=[one for one in sentences if spans_of(one.gold) != spans_of(one.automatic)][:_EXAMPLES],
    )


def estimate(sentences: Sequence[Compared], *, typed: bool = True) -> Estimate:
    counts = []
    for sentence in sentences:
        gold, ours = ({span[: 2 + typed] for span in spans_of(side)} for side in (sentence.gold, sentence.automatic))
        counts.append((len(gold & ours), len(ours), len(gold)))
    correct, predicted, true = _resampled_sums(counts).T
    shares = [correct / np.maximum(1, base) for base in (predicted, true, (predicted + true) / 2)]
    precision, recall, f1 = map(_interval, shares)
    scores = vars(Scores.of(*np.sum(counts, 0).tolist()))
    return Estimate(
        **scores, sentences=len(counts), precision_interval=precision, recall_interval=recall, f1_interval=f1
    )


def compare_rankings(pairs: Sequence[tuple[str | None, Sequence[str]]]) -> RankingComparison:
    """Each pair is the automatic label, if there is one, and people's merged ranking."""
    hits = [tuple(label in ranking[:top] for top in TOP) for label, ranking in pairs]
    wrong = Counter((ranking[0], label or "none") for label, ranking in pairs if label != ranking[0])
    commonest = sorted(wrong.items(), key=lambda item: (-item[1], item[0]))[:_CONFUSIONS_LISTED]
    top1, top3, top5 = np.mean(hits, 0).tolist()
    interval = _interval(_resampled_sums(hits)[:, 0] / len(hits))
    return RankingComparison(len(hits), top1, top3, top5, interval, [Confusion(*pair, n) for pair, n in commonest])


def _resampled_sums(rows: Sequence[tuple[int, ...]]) -> np.ndarray:
    # Rows repeat, so drawing how often each distinct one occurs costs the same for any number of sentences.
    distinct, counts = np.unique(np.array(rows, np.int64), axis=0, return_counts=True)
    return np.random.default_rng(0).multinomial(len(rows), counts / len(rows), _RESAMPLES) @ distinct


def _interval(values: np.ndarray) -> Interval:
    low, high = np.quantile(values, (0.025, 0.975)).tolist()
    return low, high
