"""Exact-span precision, recall and F1, with the counts behind them and the commonest errors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from operator import itemgetter

from kgannot.corpus import Mention

Pair = tuple[Sequence[str], Sequence[Mention], Sequence[Mention]]  # a sentence's tokens, gold and predicted mentions
_ERRORS_LISTED = 20
_label = itemgetter(2)


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float
    correct: int
    predicted: int
    gold: int

    @staticmethod
    def of(correct: int, predicted: int, gold: int) -> "Scores":
        precision, recall = correct / max(predicted, 1), correct / max(gold, 1)
        return Scores(precision, recall, 2 * correct / max(predicted + gold, 1), correct, predicted, gold)


@dataclass(frozen=True)
class SpanError:
    kind: str  # missed, spurious, type or boundary
    gold: str | None
    predicted: str | None
    count: int


@dataclass(frozen=True)
class SpanReport(Scores):
    sentences: int
    by_type: dict[str, Scores]
    errors_by_kind: dict[str, int]
    commonest_errors: list[SpanError]

    @property
    def score(self) -> float:
        return self.f1


def spans_of(mentions: Iterable[Mention]) -> set[tuple[int, int, str]]:
    return {(mention.start, mention.end, mention.label) for mention in mentions}


def score_spans(pairs: Iterable[Pair]) -> SpanReport:
    gold_labels: list[str] = []
    predicted_labels: list[str] = []
    correct_labels: list[str] = []
    agreed: list[Mention] = []
    wrong: list[tuple[str, str, str]] = []
    sentences = 0
    for tokens, gold_mentions, predicted_mentions in pairs:
        sentences += 1
        if gold_mentions == predicted_mentions:
            agreed += gold_mentions
            continue
        gold, predicted = spans_of(gold_mentions), spans_of(predicted_mentions)
        gold_labels += map(_label, gold)
        predicted_labels += map(_label, predicted)
        correct_labels += map(_label, gold & predicted)
        wrong += _errors(tokens, gold - predicted, predicted - gold)
    shared, errors = Counter(mention.label for mention in agreed), Counter(wrong)
    counts = [Counter(labels) + shared for labels in (correct_labels, predicted_labels, gold_labels)]
    kinds = Counter(kind for kind, _, _ in wrong)
    commonest = nsmallest(_ERRORS_LISTED, errors.items(), key=lambda item: (-item[1], item[0]))
    return SpanReport(
        **vars(Scores.of(*(count.total() for count in counts))),
        sentences=sentences,
        by_type={label: Scores.of(*(count[label] for count in counts)) for label in sorted(counts[1] | counts[2])},
        errors_by_kind=dict(sorted(kinds.items())),
        commonest_errors=[
            SpanError(kind, gold or None, ours or None, count) for (kind, gold, ours), count in commonest
        ],
    )


def _errors(
    tokens: Sequence[str], missed: set[tuple[int, int, str]], extra: set[tuple[int, int, str]]
) -> Iterator[tuple[str, str, str]]:
    """Each missed span goes with the first extra one that overlaps it."""
    others, used, place = sorted(extra), -1, 0
    shown = [f"{' '.join(tokens[start:end])}|{label}" for start, end, label in others]
    for start, end, label in sorted(missed):
        while place < len(others) and others[place][1] <= start:
            if place != used:
                yield "spurious", "", shown[place]
            place += 1
        own = f"{' '.join(tokens[start:end])}|{label}"
        if place < len(others) and others[place][0] < end:
            used = place
            yield "type" if others[place][:2] == (start, end) else "boundary", own, shown[place]
        else:
            yield "missed", own, ""
    for text in shown[place + (place == used) :]:
        yield "spurious", "", text
