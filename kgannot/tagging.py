"""Spans to and from tags. Tags exist only at the boundaries of files and models."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from kgannot.corpus import Mention

_PREFIXES = {"B": "B", "I": "I", "M": "I", "L": "L", "E": "L", "U": "U", "S": "U"}


@lru_cache(maxsize=100_000)
def split_tag(tag: str) -> tuple[str, str] | None:
    """A tag's prefix, in BILOU's letters, and its label. None if it is no tag."""
    if tag in ("O", "o"):
        return "O", ""
    prefix = _PREFIXES.get(tag[:1].upper())
    return (prefix, tag[2:]) if prefix and tag[1:2] in ("-", "_") and tag[2:] else None


def to_iob2(mentions: Iterable[Mention], length: int) -> list[str]:
    tags = ["O"] * length
    for mention in mentions:
        tags[mention.start] = "B-" + mention.label
        for position in range(mention.start + 1, mention.end):
            tags[position] = "I-" + mention.label
    return tags


def to_bilou(mentions: Sequence[Mention], length: int) -> list[str]:
    tags = to_iob2(mentions, length)
    for mention in mentions:
        tags[mention.end - 1] = ("U-" if mention.end - mention.start == 1 else "L-") + mention.label
    return tags


def from_tags(tags: Sequence[str], must_begin: bool = False, must_end: bool = False) -> list[Mention]:
    """The spans of IOB1, IOB2, BIOES or BILOU tags, read as conlleval does.

    Strict reading drops a span that lacks its B (`must_begin`) or its L (`must_end`).
    """
    mentions, start, end, label, began = [], 0, 0, "", False
    for position, tag in enumerate(tags):
        if tag == "O":
            continue
        if (parts := split_tag(tag)) is None:
            raise ValueError(position)
        prefix, own_label = parts
        if not (label and position == end and own_label == label and prefix in "IL"):
            if label and not must_end and (began or not must_begin):
                mentions.append(Mention(start, end, label))
            start, label, began = position, own_label, prefix in "BU"
        end = position + 1
        if prefix in "LU":
            if began or not must_begin:
                mentions.append(Mention(start, end, label))
            label = ""
    if label and not must_end and (began or not must_begin):
        mentions.append(Mention(start, end, label))
    return mentions
