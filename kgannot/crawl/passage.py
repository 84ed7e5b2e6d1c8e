"""A shard's articles as one run of sentences and tokens."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from kgannot.text.characters import code_points
from kgannot.text.keys import Integers
from kgannot.text.language import Language
from kgannot.text.sentences import mark_sentences
from kgannot.text.tokens import Tokens

NO_ENTITY = -1
# A link to a page that has no entity. If its anchor is just the title, the name may still be looked up.
PLAIN_LINK = -2


class Article(NamedTuple):
    title: str
    pivot: int
    text: str
    holes: list[int]
    links: list[int]  # start, end and node of each link in turn


class Passage:
    def __init__(self, articles: list[Article], language: Language) -> None:
        self.articles = articles
        source = "".join(f"{article.text}\n" for article in articles)
        starts = np.cumsum([0] + [len(article.text) + 1 for article in articles])
        self.links = _joined([article.links for article in articles]).reshape(-1, 3)
        self.links[:, :2] += np.repeat(starts[:-1], [len(article.links) // 3 for article in articles])[:, None]
        holes = _joined([article.holes for article in articles])
        holes += np.repeat(starts[:-1], [len(article.holes) for article in articles])

        self.text = _unbroken(mark_sentences(source, language), self.links)
        self.sentences = self.text.split("\n")[:-1]
        self.tokens = Tokens(self.text, language)
        breaks = self.tokens.starts[self.tokens.line_ends]
        # These count in sentences.
        self.article_starts = np.searchsorted(breaks, starts)
        self.with_holes = np.searchsorted(breaks, holes)
        self.paragraph_starts = np.flatnonzero(np.roll(code_points(source)[breaks] == ord("\n"), 1))
        # In tokens, with the end of the last article too.
        self.article_bounds = np.append(self.tokens.line_starts, len(self.tokens))[self.article_starts]

    def article_of(self, positions: Integers) -> Integers:
        return np.searchsorted(self.article_bounds, positions, "right") - 1

    def by_article(self, positions: Integers) -> list[list[int]]:
        """Sorted token positions, as one list for each article."""
        cuts, values = np.searchsorted(positions, self.article_bounds).tolist(), positions.tolist()
        return [values[start:end] for start, end in pairwise(cuts)]


def _joined(lists: list[list[int]]) -> Integers:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def _unbroken(text: str, links: Integers) -> str:
    """No sentence ends inside a link, as one might in "Yahoo! Japan"."""
    pieces: list[str] = []
    position = 0
    for start, end in links[:, :2].tolist():
        if text.find("\n", start, end) >= 0:
            pieces += text[position:start], text[start:end].replace("\n", " ")
            position = end
    return "".join(pieces) + text[position:]
