"""The extended method: the paper's relations, with links, repeats, surnames and safe names from the whole graph."""

import re
from collections.abc import Iterator

import numpy as np

from kgannot.crawl.candidates import Candidate, Candidates, Found
from kgannot.crawl.graph import Neighbourhood
from kgannot.crawl.index import Role
from kgannot.crawl.links import link_mentions
from kgannot.crawl.paper import first_order, second_order
from kgannot.crawl.passage import NO_ENTITY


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
        self._keys: list[int] = tokens.stem_keys.tolist()
        self._capitalized, self._suffixed = tokens.capitalized.tobytes(), tokens.suffixed.tobytes()
        self._needs_explaining = candidates.capitals.needs_explaining.tobytes()
        self._is_place_suffix = re.compile(f".(?:{tokens.language.place_suffix})").fullmatch
        self.doubts: list[int] = []  # tokens that make their sentence incomplete
        # What the current article has named so far: its nodes, and by first token its short names for them.
        self._seen: set[int] = set()
        self._short_names: dict[int, list[tuple[list[int], Found]]] = {}

    def annotate(self, article: int, around: Neighbourhood) -> list[Found]:
        self._seen, self._short_names = set(), {}
        names, unexplained, position = [], set(), 0
        for start in self._starts[article]:
            if start < position:
                continue
            if found := self._longest_at(start, around):
                position = found.end
                if found.coarse == "unknown":
                    unexplained.update(range(start, position))
                if found.node >= 0:
                    names.append(found)
                    self._remember(found)
            elif self._needs_explaining[start]:
                unexplained.add(start)
        self.doubts += unexplained
        names = list(self._whole_names(names, unexplained))
        if around.pivot < 0 and not self._common_starts[article]:
            return names
        return names + self._common_nouns(article, around, names)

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
        if is_one_word and capitals.may_be_word[start] and found.source != "pivot" and not self._comma_at(candidate.end):
            if capitals.is_word[start]:
                return None
            self.doubts.append(start)
        return found

    def _stands_alone(self, candidate: Candidate, node: int) -> bool:
        """Whether a name can be trusted with no support from the article or its neighbourhood."""
        if candidate.end - candidate.start > 1:
            return True
        kind, role = self._candidates.index.kind(node), candidate.reading.roles[node]
        if not kind.alone or (kind.coarse == "PER" and role not in (Role.TITLE, Role.REDIRECT)):
            return False
        is_also_word = self._candidates.capitals.is_also_word[candidate.start]
        return not is_also_word or role == Role.TITLE or kind.name == "country" or self._has_place_suffix(candidate.start)

    def _short_name_at(self, start: int) -> Found | None:
        for keys, known in self._short_names[self._keys[start]]:
            end = start + len(keys)
            if self._keys[start:end] == keys and self._capitalized[end - 1] and end not in self._inside_links:
                if len(keys) == 1 and self._candidates.capitals.may_be_word[start] and not self._comma_at(end):
                    self.doubts.append(start)
                return Found(start, end, bool(self._suffixed[end - 1]), known.node, known.source, known.coarse, known.is_demonym)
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
        if found.source == "link":
            self._add_short_name(found.start, found.end, found, "repeat")
        if found.coarse == "PER" and found.end - found.start > 1:
            last = found.end - 1
            before = self._tokens.words[last - 1]
            # Not the "Aragon" of "Catherine of Aragon", nor the "VIII" of "Henry VIII".
            if self._tokens.has_small_letter.item(last) and before not in self._tokens.language.function_words:
                self._add_short_name(last, found.end, found, "surname")

    def _add_short_name(self, start: int, end: int, found: Found, source: str) -> None:
        if self._capitalized[end - 1] and not self._candidates.capitals.is_conventional[start if end - start == 1 else end - 1]:
            keys, known = self._keys[start:end], self._short_names.setdefault(self._keys[start], [])
            if all(keys != other for other, _ in known):  # The first bearer keeps a surname: mostly the pivot.
                known.append((keys, Found(start, end, False, found.node, source, found.coarse, found.is_demonym)))
                known.sort(key=lambda entry: -len(entry[0]))

    def _whole_names(self, names: list[Found], unexplained: set[int]) -> Iterator[Found]:
        """Leave out a name that is only part of a longer one, as "Ankara" is of an unknown "Ankara Garı"."""
        words, previous = self._tokens.words, None
        for found in names:
            before, after = found.start - 1, found.end
            before -= words[before] == "-"
            after += words[after] == "-"
            is_one_word = found.end - found.start == 1
            touches = (before in unexplained and not self._suffixed[before]) or (after in unexplained and not found.suffixed)
            if touches and found.source != "link" and (is_one_word or after in unexplained):
                continue
            if previous and previous.end == found.start and not previous.suffixed and _may_be_one_name(previous, found):
                self.doubts.append(found.start)
            previous = found
            yield found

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
            return found if found and found.coarse == "O" else None

        return mentions + candidates.fill(candidates.graph_starts[article] if around.pivot >= 0 else (), taken, choose)

    def _comma_at(self, position: int) -> bool:
        return self._tokens.words[position] == ","

    def _has_place_suffix(self, position: int) -> bool:
        return bool(self._is_place_suffix(self._tokens.words[position], self._tokens.stem_lengths.item(position)))


def _may_be_one_name(left: Found, right: Found) -> bool:
    if left.is_demonym or "link" in (left.source, right.source):
        return False
    if right.end - right.start == 1 and right.coarse == "PER":
        return True
    return left.end - left.start == 1 and left.source != "surname" and not left.coarse == right.coarse == "LOC"
