"""Merging annotators: a majority for each token's type, and a Borda count for rankings."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kgannot.corpus import Mention
from kgannot.evaluation.rankings import TOP
from kgannot.tagging import from_tags, to_iob2


class Vote(NamedTuple):
    mentions: Sequence[Mention]
    undecided: int  # tokens with no strict majority


def token_types(mentions: Sequence[Mention], length: int) -> list[str]:
    return [tag[2:] or "O" for tag in to_iob2(mentions, length)]


def vote(judged: Sequence[Sequence[Mention]], automatic: Sequence[Mention] | None, length: int) -> Vote:
    """A strict majority decides a token's type. Without one the automatic label stands, or else the plurality."""
    if len(judged) == 1:
        return Vote(judged[0], 0)
    fallback = None if automatic is None else to_iob2(automatic, length)
    tags, undecided = [], 0
    for place, column in enumerate(zip(*(to_iob2(mentions, length) for mentions in judged), strict=True)):
        # A tie goes to a name: people overlook names far more often than they make them up.
        counts = Counter(tag[2:] for tag in column)
        label = min(counts, key=lambda label: (-counts[label], not label, label))
        is_decided = 2 * counts[label] > len(column)
        undecided += not is_decided
        if fallback and not is_decided:
            tags.append(fallback[place])
        else:
            begins = 2 * column.count(f"B-{label}") > counts[label]
            tags.append(f"{'B' if begins else 'I'}-{label}" if label else "O")
    return Vote(from_tags(tags), undecided)


def borda(rankings: Sequence[Sequence[str]]) -> list[str]:
    """Five points for a first place, down to one. Ties go by first places, and then by the alphabet."""
    most = max(*TOP, *map(len, rankings))
    points: Counter[str] = Counter()
    for ranking in rankings:
        points.update({label: most - place for place, label in enumerate(ranking)})
    firsts = Counter(ranking[0] for ranking in rankings)
    return sorted(points, key=lambda label: (-points[label], -firsts[label], label))
