"""The extended method: each article's names in reading order, known or not, and then its common nouns."""

from itertools import pairwise
from operator import attrgetter

import numpy as np

from kgannot.crawl.candidates import Candidate, Candidates, Found
from kgannot.crawl.graph import Neighbourhood
from kgannot.crawl.links import link_mentions
from kgannot.crawl.memory import Memory
from kgannot.crawl.paper import first_order, second_order
from kgannot.crawl.passage import NO_ENTITY
from kgannot.crawl.resolve import Resolver
from kgannot.crawl.unknown import Run, UnknownNames
from kgannot.text.tokens import Tokens, word_keys

# What is known of a token before its article is read.
_MAY_MATCH, _NEEDS_EXPLAINING, _AFTER_QUOTE, _AFTER_BRACKET = 1, 2, 4, 8


class ExtendedMethod:
    def __init__(self, candidates: Candidates) -> None:
        passage, language = candidates.passage, candidates.passage.tokens.language
        self._candidates, self._tokens = candidates, (tokens := passage.tokens)
        self.doubts: list[int] = []  # tokens that make their sentence incomplete
        links, common_nouns = link_mentions(candidates)
        self._memory, self._unknown = Memory(tokens), UnknownNames(candidates)
        self._resolver = Resolver(candidates, links, self._memory, self.doubts)
        self._common_links = {link.start: link for link in common_nouns}
        self._common_starts = passage.by_article(np.array(list(self._common_links), int))

        flags = candidates.capitals.needs_explaining * np.uint8(_NEEDS_EXPLAINING)
        flags[candidates.capitalized_starts] |= _MAY_MATCH
        flags[[link.start for link in links]] |= _MAY_MATCH
        self._starts = passage.by_article(np.flatnonzero(tokens.capitalized | (flags > 0)))
        flags[np.roll(tokens.is_mark('"') | tokens.is_mark("“"), 1)] |= _AFTER_QUOTE
        flags[np.roll(tokens.is_mark("("), 1) & np.roll(tokens.is_mark(")"), -1)] |= _AFTER_BRACKET
        is_particle = np.isin(tokens.keys, word_keys(language.names.particles, language)) & ~tokens.capitalized
        is_hyphen = tokens.is_mark("-") & (tokens.starts == np.roll(tokens.ends, 1))
        self._flags, self._joins = flags.tobytes(), (is_particle | is_hyphen | tokens.is_mark("&")).tobytes()
        self._capitalized, self._suffixed = tokens.capitalized.tobytes(), tokens.suffixed.tobytes()
        self._is_caseless = (tokens.has_letter & ~tokens.has_small_letter & ~tokens.capitalized).tobytes()
        self._titles = Tokens.of_lines((article.title.partition(" (")[0] for article in passage.articles), language)
        self._title_spans = list(zip(self._titles.line_starts.tolist(), self._titles.line_ends.tolist(), strict=True))

    def annotate(self, article: int, around: Neighbourhood) -> list[Found]:
        self._memory.clear()
        if around.pivot >= 0 and self._candidates.index.kind(around.pivot).coarse == "PER":
            self._memory.add_surname(self._titles, *self._title_spans[article], around.pivot)
        names = self._names(article, around)
        if not (around.has_entity or self._common_starts[article]):
            return names
        return sorted(names + self._common_nouns(article, around, names), key=attrgetter("start"))

    def _names(self, article: int, around: Neighbourhood) -> list[Found]:
        """Names that touch are judged together, and only then does the article remember them."""
        keys, short_names, joins, all_flags = self._memory.keys, self._memory.short_names, self._joins, self._flags
        longest_at = self._resolver.longest_at
        names: list[Found] = []
        run: Run = []
        position = 0
        for start in self._starts[article]:
            if start < position:
                continue
            if run and (start > position + joins[position] or run[-1].suffixed):
                self._settle(run, names)
                run = []
            flags = all_flags[start]
            found = longest_at(start, around) if flags & _MAY_MATCH or keys[start] in short_names else None
            if flags >= _AFTER_QUOTE:
                found = self._set_off(start, found, names)
            if not found:
                if not flags & _NEEDS_EXPLAINING:
                    continue
                found = Found(start, start + 1, self._suffixed[start] > 0, NO_ENTITY, "", "unknown")
            run.append(found)
            position = found.end
        if run:
            self._settle(run, names)
        return names

    def _set_off(self, start: int, found: Found | None, names: list[Found]) -> Found | None:
        """A title in quotes, or an acronym in brackets as in "Türk Dil Kurumu (TDK)"."""
        if self._flags[start] & _AFTER_QUOTE:
            title = self._unknown.quoted(start)
            return found if not title or (found and found.end >= title.end and found.coarse != "unknown") else title
        if not names or (name := names[-1]).end != start - 1 or name.end - name.start < 2:
            return found
        letters, first = self._tokens.words[start], self._tokens.words[name.start]
        is_acronym = len(letters) > 1 and letters.isupper() and letters[0] == first[0]
        if is_acronym and name.coarse not in ("PER", "unknown"):
            return Found(start, start + 1, False, name.node, "acronym", name.coarse)
        return found

    def _settle(self, run: Run, names: list[Found]) -> None:
        """Add the run's names, and note the doubts that remain."""
        if run[0].coarse == "unknown" or (len(run) > 1 and _needs_explaining(run)):
            run = self._unknown.explain(run)
        for found in self._standing(run) if len(run) > 1 else run:
            # The second case is a name that grew over a word that another has too.
            overlaps = names and found.start < names[-1].end
            if found.coarse == "unknown" or overlaps:
                self.doubts.append(found.start)
                if found.node < 0 or overlaps:
                    continue
            self._memory.remember(found)
            is_bare_place = found.coarse == "LOC" and not found.suffixed and not self._capitalized[found.end]
            names.append(self._unknown.with_noun(found) if is_bare_place else found)

    def _standing(self, run: Run) -> Run:
        """Without a name that is only part of a longer one, as "Ankara" is of an unknown "Ankara Ekspresi"."""
        kept, joins, last = [], self._joins, len(run) - 1
        for place, found in enumerate(run):
            if found.node >= 0 and found.source != "link":
                before, after = run[place - 1], run[min(place + 1, last)]
                is_joined = place > 0 and before.end + joins[before.end] >= found.start
                goes_on = after.node < 0 and found.end + joins[found.end] >= after.start
                if goes_on or (is_joined and before.node < 0 and found.end - found.start == 1):
                    # The "Mercer" that follows "Joe Mercer" is not the town either.
                    if (
                        is_joined
                        and found.source == "gazetteer"
                        and self._candidates.index.kind(found.node).name != "country"
                    ):
                        self._memory.suspects.add(found.node)
                    continue
                if is_joined and _may_be_one_name(before, found):
                    self.doubts.append(found.start)
            kept.append(found)
        return kept

    def _common_nouns(self, article: int, around: Neighbourhood, names: list[Found]) -> list[Found]:
        """Common nouns and dates fill what the names leave."""
        candidates, mentions = self._candidates, []
        taken = {position for found in names for position in range(found.start, found.end)}
        for start in self._common_starts[article]:
            link = self._common_links[start]
            if taken.isdisjoint(span := range(start, link.end)):
                taken.update(span)
                mentions.append(link)

        def choose(candidate: Candidate) -> Found | None:
            found = first_order(candidates, around, candidate) or second_order(candidates, around, candidate)
            # In a script without capitals, only the graph can show a name.
            return found if found and (found.coarse == "O" or self._is_caseless[found.start]) else None

        return mentions + candidates.fill(candidates.graph_starts[article] if around.has_entity else (), taken, choose)


def _needs_explaining(run: Run) -> bool:
    return any(right.coarse == "unknown" or _may_be_one_name(left, right) for left, right in pairwise(run))


def _may_be_one_name(left: Found, right: Found) -> bool:
    if left.is_demonym or left.end < right.start or "link" in (left.source, right.source):
        return False
    if right.end - right.start == 1 and right.coarse == "PER":
        return True
    return left.end - left.start == 1 and left.source != "surname" and not left.coarse == right.coarse == "LOC"
