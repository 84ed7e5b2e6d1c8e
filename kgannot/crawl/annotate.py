"""A worker's job: one shard of articles to rows of sentences and mentions."""

from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b
from operator import attrgetter
from pathlib import Path

import numpy as np
from msgspec import Struct

from kgannot.crawl.candidates import Candidates, Found
from kgannot.crawl.extended import ExtendedMethod
from kgannot.crawl.graph import FineLabel, Neighbourhood
from kgannot.crawl.index import GraphIndex, open_arrays
from kgannot.crawl.paper import PaperMethod
from kgannot.crawl.passage import Article, Passage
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
    passage = Passage(articles, job.language)
    candidates = Candidates(passage, index, open_arrays(job.arrays / "casing"))
    method = (PaperMethod if job.method == "paper" else ExtendedMethod)(candidates)
    labelled: list[tuple[Found, FineLabel]] = []
    for place, article in enumerate(articles):
        around = Neighbourhood(candidates.graph, article.pivot)
        mentions = sorted(method.annotate(place, around), key=attrgetter("start"))
        labelled += [(found, _DEMONYM if found.is_demonym else around.label(found.node)) for found in mentions]
    rows = _Rows(job, index, passage, labelled, method.doubts)
    tables: dict[str, Rows] = {"sentences": rows.sentences, "mentions": rows.mentions}
    return rows.dropped, [write_shard(job.folder, table, number, own) for table, own in tables.items()]


class _Rows:
    def __init__(
        self, job: Job, index: GraphIndex, passage: Passage, labelled: list[tuple[Found, FineLabel]], doubts: list[int]
    ) -> None:
        self.sentences: list[SentenceRow] = []
        self.mentions: list[MentionRow] = []
        self.dropped: Counter[str] = Counter()
        tokens = passage.tokens
        starts, lasts = np.array([(found.start, found.end - 1) for found, _ in labelled], int).reshape(-1, 2).T
        suffixed = np.array([found.suffixed for found, _ in labelled], bool)
        name_ends = np.where(suffixed, tokens.stem_ends[lasts], tokens.ends[lasts])
        names = [
            passage.text[start:end]
            for start, end in zip(tokens.starts[starts].tolist(), name_ends.tolist(), strict=True)
        ]
        first_mentions = np.searchsorted(starts, np.append(tokens.line_starts, len(tokens))).tolist()
        line_starts = tokens.line_starts.tolist()
        tokenized = tokens.tokenized_lines()
        left_out = _left_out(passage)
        incomplete = dict.fromkeys(np.searchsorted(tokens.line_ends, doubts).tolist(), "unexplained name")
        incomplete |= dict.fromkeys(passage.with_holes.tolist(), "hole")
        bounds = passage.article_starts.tolist()

        for article, first, end in zip(passage.articles, bounds, bounds[1:], strict=False):
            pivot = index.id(article.pivot) if article.pivot >= 0 else None
            pivot_domain = index.kind(article.pivot).domain if article.pivot >= 0 else None
            texts: set[str] = set()
            for line in range(first, end):
                text = passage.sentences[line]
                if line in left_out or text in texts:
                    self.dropped[left_out.get(line, "sentences repeated in their article")] += 1
                    continue
                sentence_id = blake2b(f"{article.title}\n{text}".encode(), digest_size=8).hexdigest()
                offset, votes = line_starts[line], []
                for place in range(first_mentions[line], first_mentions[line + 1]):
                    found, (fine, domain) = labelled[place]
                    coarse = job.coarse_by_fine.get(fine, found.coarse)
                    self.mentions.append(
                        MentionRow(
                            sentence_id,
                            found.start - offset,
                            found.end - offset,
                            names[place],
                            fine,
                            None if coarse in ("O", "unknown") else coarse,
                            index.id(found.node),
                            found.source,
                        )
                    )
                    if domain:
                        votes.append(domain)
                is_whole = ends_as_sentence(text) and not text[0].islower()
                flaw = incomplete.get(line) if is_whole or incomplete.get(line) == "hole" else "fragment"
                domain = _elect(votes, pivot_domain)
                self.sentences.append(
                    SentenceRow(sentence_id, article.title, len(texts), pivot, domain, text, tokenized[line], flaw)
                )
                texts.add(text)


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
    if len(votes) < 2:
        return votes[0] if votes else pivot_domain
    winner = max(dict.fromkeys(votes), key=votes.count)
    return pivot_domain if pivot_domain and votes.count(pivot_domain) == votes.count(winner) else winner
