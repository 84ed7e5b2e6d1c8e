"""Exact-span precision, recall and F1, with the counts behind them and the commonest errors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kgannot.corpus import Mention

Pair = tuple[Sequence[str], Sequence[Mention], Sequence[Mention]]  # a sentence's tokens, gold and predicted mentions
_ERRORS_LISTED = 20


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
    errors: Counter[tuple[str, str, str]] = Counter()
    sentences = 0
    for tokens, gold_mentions, predicted_mentions in pairs:
        sentences += 1
        gold, predicted = spans_of(gold_mentions), spans_of(predicted_mentions)
        gold_labels += [span[2] for span in gold]
        predicted_labels += [span[2] for span in predicted]
        correct_labels += [span[2] for span in gold & predicted]
        if gold != predicted:
            errors.update(_errors(tokens, gold - predicted, predicted - gold))
    counts = Counter(correct_labels), Counter(predicted_labels), Counter(gold_labels)
    kinds = Counter[str]()
    for (kind, _, _), count in errors.items():
        kinds[kind] += count
    commonest = sorted(errors.items(), key=lambda item: (-item[1], item[0]))[:_ERRORS_LISTED]
    return SpanReport(
        **vars(Scores.of(len(correct_labels), len(predicted_labels), len(gold_labels))),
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
    def shown(span: tuple[int, int, str]) -> str:
        return f"{' '.join(tokens[span[0] : span[1]])}|{span[2]}"

    covering = {position: span for span in extra for position in range(span[0], span[1])}
    for span in missed:
        other = next((covering[position] for position in range(span[0], span[1]) if position in covering), None)
        if other is None:
            yield "missed", shown(span), ""
        else:
            extra.discard(other)
            yield "type" if other[:2] == span[:2] else "boundary", shown(span), shown(other)
    yield from (("spurious", "", shown(span)) for span in extra)
