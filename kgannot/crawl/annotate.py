"""A worker's job: one shard of articles to rows of sentences and mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec import Struct

from kgannot.crawl.candidates import Candidates, Found
from kgannot.crawl.extended import ExtendedMethod
from kgannot.crawl.graph import FineLabel, Neighbourhood
from kgannot.crawl.index import GraphIndex, open_arrays
from kgannot.crawl.paper import PaperMethod
from kgannot.crawl.passage import Article, Passage
from kgannot.parallel import paused_gc
from kgannot.store.shards import Rows, write_shard
from kgannot.text.english import english_sentences
from kgannot.text.language import Language
from kgannot.text.sentences import ends_as_sentence

MAX_SENTENCE_TOKENS = 250
_DEMONYM = FineLabel("demonym_name", None)


@dataclass(frozen=True)
class Job:
    language: Language
    method: str
    coarse_by_fine: dict[str, str]
    arrays: Path  # holds the index and the casing counts
    folder: Path  # takes the shards


class SentenceRow(Struct, gc=False):
    id: str
    title: str
    position: int
    pivot_entity: str | None
    domain: str | None
    text: str
    tokenized: str
    incomplete: str | None


class MentionRow(Struct, gc=False):
    sentence: str
    start_token: int
    end_token: int
    name: str
    fine: str
    coarse: str | None
    entity: str | None
    source: str


def annotate_shard(job: Job, shard: tuple[int, list[Article]]) -> tuple[dict[str, int], list[str]]:
    """Returns what was dropped, and the files written."""
    number, articles = shard
    index: GraphIndex = open_arrays(job.arrays / "index")
    with paused_gc():
        passage = Passage(articles, job.language)
        candidates = Candidates(passage, index, open_arrays(job.arrays / "casing"))
        method = (PaperMethod if job.method == "paper" else ExtendedMethod)(candidates)
        mentions: list[Found] = []
        labels: list[FineLabel] = []
        for place, article in enumerate(articles):
            around = Neighbourhood(candidates.graph, article.pivot)
            mentions += (own := method.annotate(place, around))
            labels += [_DEMONYM if found.is_demonym else around.label(found.node) for found in own]
        starts = np.array([found.start for found in mentions], int)
        lines = np.searchsorted(passage.tokens.line_ends, starts).tolist()
        sentences, dropped = _sentence_rows(index, passage, zip(lines, labels, strict=True), method.doubts)
        mention_rows = _mention_rows(job, index, passage, mentions, labels, lines, sentences)
        tables: dict[str, Rows] = {"sentences": list(sentences.values()), "mentions": mention_rows}
        return dropped, [write_shard(job.folder, table, number, rows) for table, rows in tables.items()]


def _sentence_rows(
    index: GraphIndex, passage: Passage, labels: Iterable[tuple[int, FineLabel]], doubts: list[int]
) -> tuple[dict[int, SentenceRow], Counter[str]]:
    """The rows by their line in the passage, and why other lines were dropped."""
    votes: defaultdict[int, list[str]] = defaultdict(list)
    for line, (_, domain) in labels:
        if domain:
            votes[line].append(domain)
    tokenized, left_out = passage.tokens.tokenized_lines(), _left_out(passage)
    flaws = dict.fromkeys(np.searchsorted(passage.tokens.line_ends, doubts).tolist(), "unexplained name")
    flaws |= {
        line: "fragment"
        for line, text in enumerate(passage.sentences)
        if text[:1].islower() or not (text[-1:] == "." or ends_as_sentence(text))
    }
    flaws |= dict.fromkeys(passage.with_holes.tolist(), "hole")
    rows, dropped = {}, Counter[str]()
    for article, (first, end) in zip(passage.articles, pairwise(passage.article_starts.tolist()), strict=True):
        title, texts = article.title, set[str]()
        pivot, pivot_domain = (
            (index.id(article.pivot), index.kind(article.pivot).domain) if article.pivot >= 0 else (None, None)
        )
        for line, text in enumerate(passage.sentences[first:end], first):
            if line in left_out or text in texts:
                dropped[left_out.get(line, "sentences repeated in their article")] += 1
                continue
            sentence_id = blake2b(f"{title}\n{text}".encode(), digest_size=8).hexdigest()
            domain = _elect(votes[line], pivot_domain) if line in votes else pivot_domain
            rows[line] = SentenceRow(
                sentence_id, title, len(texts), pivot, domain, text, tokenized[line], flaws.get(line)
            )
            texts.add(text)
    return rows, dropped


def _mention_rows(
    job: Job,
    index: GraphIndex,
    passage: Passage,
    mentions: list[Found],
    labels: list[FineLabel],
    lines: list[int],
    sentences: dict[int, SentenceRow],
) -> list[MentionRow]:
    tokens, text, rows = passage.tokens, passage.text, []
    line_starts, first_characters = tokens.line_starts.tolist(), tokens.starts.data
    last_characters = tokens.ends.data, tokens.stem_ends.data
    ids = {node: index.id(node) for node in {found.node for found in mentions}}
    for found, (fine, _), line in zip(mentions, labels, lines, strict=True):
        if line in sentences:
            start, end, offset = found.start, found.end, line_starts[line]
            name = text[first_characters[start] : last_characters[found.suffixed][end - 1]]
            coarse = job.coarse_by_fine.get(fine, found.coarse)
            label = None if coarse in ("O", "unknown") else coarse
            rows.append(
                MentionRow(
                    sentences[line].id, start - offset, end - offset, name, fine, label, ids[found.node], found.source
                )
            )
    return rows


def _left_out(passage: Passage) -> dict[int, str]:
    tokens = passage.tokens
    reasons = {
        "sentences with no letter": ~np.logical_or.reduceat(tokens.has_letter, tokens.line_starts),
        f"sentences of over {MAX_SENTENCE_TOKENS} tokens": tokens.line_ends - tokens.line_starts > MAX_SENTENCE_TOKENS,
        "English sentences": english_sentences(tokens, passage.sentences, passage.paragraph_starts),
    }
    return {line: reason for reason, lines in reasons.items() for line in np.flatnonzero(lines).tolist()}


def _elect(votes: list[str], pivot_domain: str | None) -> str | None:
    """Step 5: the domain that most mentions have. A tie goes to the pivot's, or else to the one named first."""
    if votes.count(votes[0]) == len(votes):
        return votes[0]
    winner = max(dict.fromkeys(votes), key=votes.count)
    return pivot_domain if pivot_domain and votes.count(pivot_domain) == votes.count(winner) else winner
