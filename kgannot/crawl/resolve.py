"""Which known thing a name means: one that is linked, near the pivot, named before, or safe from the whole graph."""

import re

from kgannot.crawl.candidates import Candidate, Candidates, Found
from kgannot.crawl.graph import Neighbourhood
from kgannot.crawl.index import Role
from kgannot.crawl.memory import Memory
from kgannot.crawl.paper import first_order, second_order
from kgannot.crawl.passage import NO_ENTITY
from kgannot.text.names import ALL_CAPITALS

_TITLE, _REDIRECT, _ALIAS = map(int, (Role.TITLE, Role.REDIRECT, Role.ALIAS))  # An enum's members are slow to reach.


class Resolver:
    def __init__(self, candidates: Candidates, links: list[Found], memory: Memory, doubts: list[int]) -> None:
        self._candidates, self._capitals, self._memory, self._doubts = candidates, candidates.capitals, memory, doubts
        self._tokens = tokens = candidates.passage.tokens
        self._links = {link.start: link for link in links}
        self._inside_links = {position for link in links for position in range(link.start + 1, link.end)}
        self._capitalized, self._suffixed = tokens.capitalized.tobytes(), tokens.suffixed.tobytes()
        self._is_place_suffix = re.compile(f".(?:{tokens.language.place_suffix})").fullmatch

    def longest_at(self, start: int, around: Neighbourhood) -> Found | None:
        link, memory = self._links.get(start), self._memory
        local = link or (self._short_name_at(start) if memory.keys[start] in memory.short_names else None)
        for candidate in self._candidates.at.get(start, ()):
            if local and candidate.end <= local.end:
                return local if link or candidate.end < local.end else self._contest(local, candidate, around)
            if candidate.end not in self._inside_links and (found := self._resolve(candidate, around)):
                return found if found.coarse != "unknown" or not link else link
        return local

    def _resolve(self, candidate: Candidate, around: Neighbourhood) -> Found | None:
        """The name's entity, by the best reason that there is for one."""
        candidates, capitals, reading = self._candidates, self._capitals, candidate.reading
        start, end, roles, seen = candidate.start, candidate.end, reading.roles, self._memory.seen
        is_one_word = end - start == 1
        if not reading.casing or (is_one_word and capitals.is_conventional[start]):
            return None
        if reading.demonym_of >= 0:
            return Found(start, end, candidate.suffixed, reading.demonym_of, "nationality", "MISC", True)
        found = first_order(candidates, around, candidate) if around.first_order or around.pivot in roles else None
        if not found:
            for node in roles:
                if node in seen:
                    found = candidates.found(candidate, node, "repeat")
                    break
        if not found and around.first_order:
            found = second_order(candidates, around, candidate)
        may_be_word = is_one_word and capitals.may_be_word[start]
        if not found and (node := reading.dominant) >= 0 and (not is_one_word or self._stands_alone(candidate, node)):
            if not candidates.is_safe(candidate, node):
                if may_be_word and not capitals.is_word[start]:
                    self._doubts.append(start)
                return None
            found = candidates.found(candidate, node, "gazetteer")
        if not found:
            # Several things bear this name, so no shorter name inside it is meant either.
            is_ambiguous = reading.dominant < 0 and not is_one_word and reading.casing > 1
            return Found(start, end, candidate.suffixed, NO_ENTITY, "", "unknown") if is_ambiguous else None
        if found.coarse == "O":
            return None
        if may_be_word and found.source != "pivot" and self._tokens.words[end] != ",":
            if capitals.is_word[start]:
                return None
            self._doubts.append(start)
        return found

    def _stands_alone(self, candidate: Candidate, node: int) -> bool:
        """Whether a name of one word can be trusted with no support from the article or its neighbourhood."""
        start, capitals = candidate.start, self._capitals
        kind, role = self._candidates.index.kind(node), candidate.reading.roles[node]
        if not kind.alone or node in self._memory.suspects:
            return False
        if kind.coarse == "PER":
            return role in (_TITLE, _REDIRECT)
        if candidate.reading.casing & ALL_CAPITALS and self._tokens.words[start - 1] == "(":
            return False  # The text is defining an acronym of its own.
        is_weak = (
            capitals.is_also_word[start] or capitals.is_given_name[start] or (role == _ALIAS and kind.coarse == "LOC")
        )
        return not is_weak or role == _TITLE or kind.name == "country" or self._has_place_suffix(start)

    def _short_name_at(self, start: int) -> Found | None:
        capitals, all_keys = self._capitals, self._memory.keys
        for keys, node, source, coarse, is_demonym in self._memory.short_names[all_keys[start]]:
            end = start + len(keys)
            if all_keys[start:end] != keys or not self._capitalized[end - 1] or end in self._inside_links:
                continue
            if len(keys) == 1 and capitals.is_conventional[start]:
                return None
            if len(keys) == 1 and capitals.may_be_word[start] and self._tokens.words[end] != ",":
                self._doubts.append(start)
            return Found(start, end, self._suffixed[end - 1] > 0, node, source, coarse, is_demonym)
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
                self._doubts.append(local.start)
        return other if other.source == "pivot" else local

    def _has_place_suffix(self, position: int) -> bool:
        return bool(self._is_place_suffix(self._tokens.words[position], len(self._tokens.stems[position])))
