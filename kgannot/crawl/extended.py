"""The extended method: the paper's relations, with links, repeats, surnames and safe names from the whole graph."""

import re
from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from kgannot.crawl.candidates import Candidate, Candidates, Found
from kgannot.crawl.graph import Neighbourhood
from kgannot.crawl.index import Role
from kgannot.crawl.links import link_mentions
from kgannot.crawl.paper import first_order, second_order
from kgannot.crawl.passage import NO_ENTITY
from kgannot.crawl.unknown import UnknownNames
from kgannot.text.names import ALL_CAPITALS
from kgannot.text.tokens import Tokens, word_keys

_REMEMBERED = ("link", "head", "context", "given name", "quotes", "acronym")


class ShortName(NamedTuple):
    """What an article calls something that it has named or linked: a surname, or a link's anchor."""

    keys: list[int]
    node: int
    source: str
    coarse: str
    is_demonym: bool = False


class ExtendedMethod:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        passage = candidates.passage
        self._tokens = tokens = passage.tokens
        names, common_nouns = link_mentions(candidates)
        self._links = {link.start: link for link in names}
        self._inside_links = {position for link in names for position in range(link.start + 1, link.end)}
        self._common_links = {link.start: link for link in common_nouns}
        self._common_starts = passage.by_article(np.array(list(self._common_links), int))
        may_start = tokens.capitalized.copy()
        may_start[candidates.capitalized_starts] = may_start[list(self._links)] = True
        self._starts = passage.by_article(np.flatnonzero(may_start))
        self._may_match = candidates.at.keys() | self._links.keys()
        self._titles = Tokens.of_lines(
            (article.title.partition(" (")[0] for article in passage.articles), tokens.language
        )
        self._title_spans = list(zip(self._titles.line_starts.tolist(), self._titles.line_ends.tolist(), strict=True))
        self._keys: list[int] = tokens.stem_keys.tolist()
        self._capitalized, self._suffixed = tokens.capitalized.tobytes(), tokens.suffixed.tobytes()
        self._is_comma = tokens.is_mark(",").tobytes()
        self._needs_explaining = candidates.capitals.needs_explaining.tobytes()
        self._is_place_suffix = re.compile(f".(?:{tokens.language.place_suffix})").fullmatch
        self._is_caseless = (tokens.has_letter & ~tokens.has_small_letter & ~tokens.capitalized).tobytes()
        self._after_bracket = np.roll(tokens.is_mark("("), 1).tobytes()
        self._last: Found | None = None
        self._unknown = UnknownNames(candidates)
        self._joins = (
            np.isin(tokens.keys, word_keys(tokens.language.names.particles, tokens.language)) & ~tokens.capitalized
        )
        self._joins = (
            self._joins | tokens.is_mark("&") | tokens.is_mark("-") & (tokens.starts == np.roll(tokens.ends, 1))
        ).tobytes()
        self._after_quote = np.roll(tokens.is_mark('"') | tokens.is_mark("“"), 1).tobytes()
        self.doubts: list[int] = []  # tokens that make their sentence incomplete
        # What the current article has named so far: its nodes, those that it only seemed to name, and by
        # first token its short names for them.
        self._seen: set[int] = set()
        self._suspects: set[int] = set()
        self._short_names: dict[int, list[ShortName]] = {}

    def annotate(self, article: int, around: Neighbourhood) -> list[Found]:
        self._seen, self._suspects, self._short_names = set(), set(), {}
        if around.pivot >= 0 and self._candidates.index.kind(around.pivot).coarse == "PER":
            self._add_surname(self._titles, *self._title_spans[article], around.pivot)
        names: list[Found] = []
        for found in self._names(article, around):
            if names and found.start < names[-1].end:  # A name grew over a word that another has too.
                self.doubts.append(found.start)
            else:
                names.append(found)
        if around.pivot < 0 and not self._common_starts[article]:
            return names
        return names + self._common_nouns(article, around, names)

    def _names(self, article: int, around: Neighbourhood) -> Iterator[Found]:
        """Names that touch are judged together, and only then does the article remember them."""
        run: list[Found] = []
        position = 0
        for start in self._starts[article]:
            if start < position:
                continue
            if run and (run[-1].suffixed or start > position + self._joins[position]):
                yield from self._settle(run)
                run = []
            found = (
                self._longest_at(start, around)
                if start in self._may_match or self._keys[start] in self._short_names
                else None
            )
            if self._after_quote[start] and (title := self._unknown.quoted(start)):
                found = found if found and found.end >= title.end and found.coarse != "unknown" else title
            if self._after_bracket[start] and position == start - 1 and self._last and self._tokens[start + 1] == ")":
                found = self._acronym(start, self._last) or found
            if not found and self._needs_explaining[start]:
                found = Found(start, start + 1, bool(self._suffixed[start]), NO_ENTITY, "", "unknown")
            if found:
                run.append(found)
                position = found.end
        yield from self._settle(run)

    def _settle(self, run: list[Found]) -> Iterator[Found]:
        """Leave out a name that is only part of a longer one, as "Ankara" is of an unknown "Ankara Garı"."""
        if len(run) > 1 or (run and run[0].coarse == "unknown"):
            run = self._explained(run)
        for place, found in enumerate(run):
            if found.coarse == "unknown":
                self.doubts.append(found.start)
                if found.node < 0:
                    continue
            if len(run) > 1 and found.source != "link":
                before, after = run[place - 1] if place else None, run[place + 1] if place + 1 < len(run) else None
                before = before if before and before.end + self._joins[before.end] >= found.start else None
                after = after if after and found.end + self._joins[found.end] >= after.start else None
                if (after and after.node < 0) or (before and before.node < 0 and found.end - found.start == 1):
                    # The "Mercer" that follows "Joe Mercer" is not the town either.
                    if (
                        before
                        and found.source == "gazetteer"
                        and self._candidates.index.kind(found.node).name != "country"
                    ):
                        self._suspects.add(found.node)
                    continue
                if before and before.end == found.start and _may_be_one_name(before, found):
                    self.doubts.append(found.start)
            self._remember(found)
            self._last = found
            is_bare_place = found.coarse == "LOC" and not found.suffixed and not self._capitalized[found.end]
            yield self._unknown.with_noun(found) if is_bare_place else found

    def _acronym(self, start: int, name: Found) -> Found | None:
        """As in "Türk Dil Kurumu (TDK)"."""
        letters = self._tokens[start]
        if name.end != start - 1 or name.coarse in ("PER", "unknown") or name.end - name.start < 2:
            return None
        is_acronym = len(letters) > 1 and letters.isupper() and letters[0] == self._tokens[name.start][0]
        return Found(start, start + 1, False, name.node, "acronym", name.coarse) if is_acronym else None

    def _explained(self, run: list[Found]) -> list[Found]:
        if any(piece.coarse == "unknown" for piece in run) or any(starmap(_may_be_one_name, pairwise(run))):
            return self._unknown.explain(run)
        return run

    def _longest_at(self, start: int, around: Neighbourhood) -> Found | None:
        link = self._links.get(start)
        local = link or (self._short_name_at(start) if self._keys[start] in self._short_names else None)
        for candidate in self._candidates.at.get(start, ()):
            if local and candidate.end <= local.end:
                return local if link or candidate.end < local.end else self._contest(local, candidate, around)
            if candidate.end not in self._inside_links and (found := self._resolve(candidate, around)):
                return found if found.coarse != "unknown" or not link else link
        return local

    def _resolve(self, candidate: Candidate, around: Neighbourhood) -> Found | None:
        """The name's entity, by the best reason that there is for one."""
        candidates, reading, start = self._candidates, candidate.reading, candidate.start
        capitals, is_one_word = candidates.capitals, candidate.end - start == 1
        if not reading.casing or (is_one_word and capitals.is_conventional[start]):
            return None
        if reading.demonym_of >= 0:
            return Found(start, candidate.end, candidate.suffixed, reading.demonym_of, "nationality", "MISC", True)
        found = first_order(candidates, around, candidate) if around.pivot >= 0 else None
        if not found and not self._seen.isdisjoint(reading.roles):
            found = candidates.found(candidate, next(node for node in reading.roles if node in self._seen), "repeat")
        if not found:
            found = second_order(candidates, around, candidate)
        if not found and (node := reading.dominant) >= 0 and self._stands_alone(candidate, node):
            found = candidates.found(candidate, node, "gazetteer")
            if not candidates.is_safe(candidate, node):
                if is_one_word and capitals.may_be_word[start] and not capitals.is_word[start]:
                    self.doubts.append(start)
                return None
        if not found:
            # Several things bear this name, so no shorter name inside it is meant either.
            is_ambiguous = reading.dominant < 0 and not is_one_word and reading.casing > 1
            return Found(start, candidate.end, candidate.suffixed, NO_ENTITY, "", "unknown") if is_ambiguous else None
        if found.coarse == "O":
            return None
        if (
            is_one_word
            and capitals.may_be_word[start]
            and found.source != "pivot"
            and not self._is_comma[candidate.end]
        ):
            if capitals.is_word[start]:
                return None
            self.doubts.append(start)
        return found

    def _stands_alone(self, candidate: Candidate, node: int) -> bool:
        """Whether a name can be trusted with no support from the article or its neighbourhood."""
        start = candidate.start
        if candidate.end - start > 1:
            return True
        kind, role = self._candidates.index.kind(node), candidate.reading.roles[node]
        if not kind.alone or node in self._suspects:
            return False
        if kind.coarse == "PER":
            return role in (Role.TITLE, Role.REDIRECT)
        if candidate.reading.casing & ALL_CAPITALS and self._tokens[start - 1] == "(":
            return False  # The text is defining an acronym of its own.
        capitals = self._candidates.capitals
        is_weak = (
            capitals.is_also_word[start] or capitals.is_given_name[start] or (kind.coarse, role) == ("LOC", Role.ALIAS)
        )
        return not is_weak or role == Role.TITLE or kind.name == "country" or self._has_place_suffix(start)

    def _short_name_at(self, start: int) -> Found | None:
        capitals = self._candidates.capitals
        for keys, node, source, coarse, is_demonym in self._short_names[self._keys[start]]:
            end = start + len(keys)
            if self._keys[start:end] != keys or not self._capitalized[end - 1] or end in self._inside_links:
                continue
            if len(keys) == 1 and capitals.is_conventional[start]:
                return None
            if len(keys) == 1 and capitals.may_be_word[start] and not self._is_comma[end]:
                self.doubts.append(start)
            return Found(start, end, bool(self._suffixed[end - 1]), node, source, coarse, is_demonym)
        return None

    def _contest(self, local: Found, candidate: Candidate, around: Neighbourhood) -> Found:
        """Between the article's short name for one thing and the graph's name for another."""
        other = self._resolve(candidate, around)
        if not other or other.coarse == "unknown":
            return local
        if other.node == local.node:
            return other if other.source == "pivot" and local.source != "surname" else local
        if other.coarse != local.coarse:
            if other.coarse == "LOC" and self._has_place_suffix(local.end - 1):
                return other
            if other.source in ("pivot", "first-order", "repeat", "nationality") or local.node != around.pivot:
                self.doubts.append(local.start)
        return other if other.source == "pivot" else local

    def _remember(self, found: Found) -> None:
        if found.source in ("repeat", "surname", "nationality") or found.coarse == "unknown":
            return
        if not found.is_demonym:
            self._seen.add(found.node)
        if found.source in _REMEMBERED and self._capitalized[found.end - 1]:
            short_name = ShortName(
                self._keys[found.start : found.end], found.node, "repeat", found.coarse, found.is_demonym
            )
            self._add_short_name(short_name)
        if found.coarse == "PER":
            self._add_surname(self._tokens, found.start, found.end, found.node)

    def _add_surname(self, tokens: Tokens, start: int, end: int, node: int) -> None:
        # Not the "Aragon" of "Catherine of Aragon", nor the "VIII" of "Henry VIII".
        last = end - 1
        is_word = last > start and tokens.capitalized.item(last) and tokens.has_small_letter.item(last)
        if is_word and tokens[last - 1] not in tokens.language.function_words:
            self._add_short_name(ShortName([tokens.stem_keys.item(last)], node, "surname", "PER"))

    def _add_short_name(self, name: ShortName) -> None:
        known = self._short_names.setdefault(name.keys[0], [])
        if all(name.keys != other.keys for other in known):  # The first bearer keeps a surname: mostly the pivot.
            known.append(name)
            known.sort(key=lambda other: -len(other.keys))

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

        return mentions + candidates.fill(candidates.graph_starts[article] if around.pivot >= 0 else (), taken, choose)

    def _has_place_suffix(self, position: int) -> bool:
        return bool(self._is_place_suffix(self._tokens[position], len(self._tokens.stem(position))))


def _may_be_one_name(left: Found, right: Found) -> bool:
    if left.is_demonym or left.end < right.start or "link" in (left.source, right.source):
        return False
    if right.end - right.start == 1 and right.coarse == "PER":
        return True
    return left.end - left.start == 1 and left.source != "surname" and not left.coarse == right.coarse == "LOC"
