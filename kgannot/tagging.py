"""Spans as tags. Tags exist only at the boundaries of files and models."""

from collections.abc import Iterable

from kgannot.corpus import Mention


def to_iob2(mentions: Iterable[Mention], length: int) -> list[str]:
    tags = ["O"] * length
    for mention in mentions:
        tags[mention.start] = "B-" + mention.label
        for position in range(mention.start + 1, mention.end):
            tags[position] = "I-" + mention.label
    return tags
