"""An article's own links, as token spans, and what each says about its anchor."""

import re

import numpy as np

from kgannot.crawl.candidates import Candidates, Found
from kgannot.crawl.passage import NO_ENTITY, PLAIN_LINK


def link_mentions(candidates: Candidates) -> tuple[list[Found], list[Found]]:
    """The links whose anchors are names, and those whose anchors are common nouns."""
    passage, tokens = candidates.passage, candidates.passage.tokens
    first_characters, last_characters, nodes = passage.links.T
    starts, ends = np.searchsorted(tokens.starts, first_characters), np.searchsorted(tokens.starts, last_characters)
    whole = (tokens.starts[starts] == first_characters) & (last_characters >= tokens.stem_ends[ends - 1] - 1)
    suffixed, capitalized = tokens.suffixed.tobytes(), tokens.capitalized.tobytes()
    names, common_nouns = [], []
    for start, end, node in zip(starts[whole].tolist(), ends[whole].tolist(), nodes[whole].tolist(), strict=True):
        while end - start > 1 and not tokens.words[start][0].isalnum():
            start += 1
        while end - start > 1 and tokens.words[end - 1] in "\"”’',.:;":
            end -= 1
        if end - start > 1 and tokens.words[start] in tokens.language.definite_articles:
            start += 1
        found = Found(start, end, bool(suffixed[end - 1]), max(node, NO_ENTITY), "link", "unknown")
        if node >= 0:
            found.coarse = candidates.index.kind(node).coarse
        if found.coarse == "PER" and end - start > 1 and tokens.words[start] in tokens.language.honorifics:
            found.start += 1
        if found.coarse == "O":
            common_nouns.append(found)
        elif _is_name(found, node == PLAIN_LINK, candidates, capitalized):
            names.append(found)
    return names, common_nouns


def _is_name(link: Found, is_plain: bool, candidates: Candidates, capitalized: bytes) -> bool:
    """Also corrects the link where its anchor is not simply a name of its target."""
    tokens = candidates.passage.tokens
    if link.coarse == "LOC" and "," in (anchor := [tokens.words[position] for position in range(link.start, link.end)]):
        link.end, link.suffixed = link.start + anchor.index(","), False
    known = next((candidate for candidate in candidates.at.get(link.start, ()) if candidate.end == link.end), None)
    if known and known.reading.demonym_of >= 0 and link.coarse not in ("PER", "MISC"):
        return False  # "[[Almanya|Alman]]" is a nationality, which the word itself shows.
    if known and link.node in known.reading.roles:
        link.suffixed = known.suffixed
        return bool(known.reading.casing) or link.coarse != "unknown"
    if not (capitalized[link.start] and capitalized[link.end - 1]) or (known and is_plain):
        return False
    if link.end - link.start == 1 and candidates.capitals.is_word[link.start]:
        return False
    if link.coarse == "LOC" and _is_demonym(link, candidates):
        link.coarse, link.is_demonym = "MISC", True
    elif known and (other := known.reading.dominant) >= 0 and link.coarse == "MISC":
        # "[[2004 Yaz Olimpiyatları|Atina]]": the anchor stands for something that it does not name.
        return candidates.index.kind(other).coarse not in ("PER", "LOC", "ORG")
    return True


def _is_demonym(link: Found, candidates: Candidates) -> bool:
    tokens = candidates.passage.tokens
    stem = tokens.stems[link.start]
    return link.end - link.start == 1 and bool(re.search(f"(?:{tokens.language.demonym_ending})$", stem))
