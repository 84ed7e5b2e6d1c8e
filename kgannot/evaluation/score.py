"""Scoring one labelled file against another."""

from itertools import zip_longest

from kgannot.corpus import Sentence
from kgannot.errors import FileError
from kgannot.evaluation.spans import SpanReport, score_spans
from kgannot.files import PathArg
from kgannot.formats.labels import LabelMap, MapArg, TypesArg
from kgannot.formats.read import read_corpus
from kgannot.parallel import paused_gc


def score(
    gold: PathArg,
    predicted: PathArg,
    *,
    strict: bool = False,
    map: MapArg = None,
    types: TypesArg = None,
    encoding: str | None = None,
) -> SpanReport:
    """conlleval's entity scores. With `strict`, a span with ill-formed tags does not count as a span."""
    labels = LabelMap.parse(map, types, encoding)

    def read(path: PathArg) -> list[Sentence]:
        return labels.apply(read_corpus(path, strict=strict, encoding=encoding))

    with paused_gc():  # The sentences are gone again before the collector wakes.
        return _score(gold, read(gold), predicted, read(predicted), labels)


def _score(
    gold: PathArg, truth: list[Sentence], predicted: PathArg, guesses: list[Sentence], labels: LabelMap
) -> SpanReport:
    for expected, found in zip_longest(truth, guesses):
        if not expected or not found:
            longer, shorter = (gold, predicted) if expected else (predicted, gold)
            raise FileError(longer, f"goes on after {shorter} has ended", (expected or found).line)
        if expected.tokens != found.tokens:
            raise _misaligned(gold, expected, predicted, found)
    labels.check_found(truth, guesses)
    return score_spans(
        (ours.tokens, ours.mentions, theirs.mentions) for ours, theirs in zip(truth, guesses, strict=True)
    )


def _misaligned(gold: PathArg, expected: Sentence, predicted: PathArg, found: Sentence) -> FileError:
    place, pair = next(
        (n, pair) for n, pair in enumerate(zip_longest(expected.tokens, found.tokens)) if pair[0] != pair[1]
    )
    wanted, given = ("the end of the sentence" if token is None else repr(token) for token in pair)
    return FileError(
        predicted, f"has {given} where {gold}, line {expected.line_of(place)} has {wanted}", found.line_of(place)
    )
