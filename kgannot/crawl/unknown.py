"""Names that the graph lacks, typed by their own words and the words around them."""

import re

import numpy as np

from kgannot.crawl.candidates import Candidates, Found
from kgannot.crawl.lexicon import NOTHING
from kgannot.crawl.passage import NO_ENTITY

_LONGEST_PERSON, _LONGEST_NAME, _LONGEST_QUOTE = 4, 8, 12
_CLOSING_QUOTES = ('"', "”")
_NATURAL = ("river", "lake", "mountain", "island", "landform")  # The noun is part of such a name, in any case.
_REGNAL = re.compile(r"[IVX]+\.").fullmatch
_ORDINAL = re.compile(r"(?:\d{1,3}|[IVX]+)\.").fullmatch
Run = list[Found]  # names and unexplained capitalized words that touch


class UnknownNames:
    def __init__(self, candidates: Candidates) -> None:
        self._index, self._capitals, self._tokens = candidates.index, candidates.capitals, candidates.passage.tokens
        self._lexicon, self._language = candidates.index.lexicon, self._tokens.language
        self._rules, self._look_up = self._language.names, self._lexicon.look_up
        self._words, self._stems = self._tokens.words, self._tokens.stems
        tokens, self._is_also_word = self._tokens, self._capitals.is_also_word
        self._capitalized, self._suffixed = tokens.capitalized.tobytes(), tokens.suffixed.tobytes()
        self._initial = tokens.initial.tobytes()
        # The first word of a sentence that by its form could start a name too.
        is_conventional = np.frombuffer(self._capitals.is_conventional, bool)
        self._is_opening = (tokens.initial & tokens.capitalized & ~tokens.suffixed & ~is_conventional).tobytes()
        self._kinds = {name: (node, self._index.kind(node).coarse) for name, node in self._lexicon.type_nodes.items()}

    def explain(self, run: Run, *, is_part: bool = False) -> Run:
        """The run, with as much of it as possible joined into typed names. A part has other names before it."""
        first, last, look_up, stems = run[0], run[-1], self._look_up, self._stems
        if last.end - first.start > _LONGEST_NAME or (last.end - first.start == 1 and self._is_hopeless(first.start)):
            return run
        for place in range(len(run) - 1, -1, -1):  # "Ankara Valisi Ali Veli" is a place, an office and a person.
            piece = run[place]
            if piece.end - piece.start == 1 and look_up(stems[piece.start]).head == "office":
                holder = run[place + 1 :]
                return [*self._owner(run[:place], is_part), *(holder and (self._person(holder, False, True) or holder))]
        if len(run) > 2 and first.coarse == "PER" and first.source != "gazetteer" and self._initial[first.start]:
            return [first, *self._rest(run[1:], True)]  # The sentence's subject, with no comma after it.
        has_opening = not is_part and self._is_opening[first.start - 1] > 0
        if whole := self._by_head(run, has_opening) or self._by_noun(run, has_opening):
            return whole
        if people := self._as_people(first):
            return [people, *self._rest(run[1:], True)]
        if len(run) > 1 and (people := self._as_people(last)):
            return [*self._rest(run[:-1], is_part), people]
        return self._person(run, has_opening, False) or run

    def with_noun(self, place: Found) -> Found:
        """A place's name may stand for its river or its team: "Sakarya nehri", "Leeds forması"."""
        kind = self._look_up(self._words[place.end]).classifier
        if not kind or not (kind in _NATURAL or kind == "sports_team"):
            return place
        own_kind = self._index.kind(place.node).name
        if own_kind in ("country", "continent"):
            return place
        found = self._found(place.start, place.end + (kind in _NATURAL), kind, "context")
        if own_kind == kind:
            found.node, found.source = place.node, place.source
        return found

    def quoted(self, start: int) -> Found | None:
        """A title in quotes, with capitals on its words."""
        if self._tokens.ends.item(start - 1) != self._tokens.starts.item(start):
            return None
        for end, word in enumerate(self._words[start + 1 : start + _LONGEST_QUOTE], start + 1):
            if word in _CLOSING_QUOTES and self._capitalized[end - 1]:
                kind = self._noun_at(end + 1)
                is_other = self._look_up(self._words[end - 1]).head or self._words[start] in self._lexicon.given_names
                return (
                    self._found(start, end, kind or "work", "quotes")
                    if kind or (end - start > 1 and not is_other)
                    else None
                )
            if word == "\n" or word in _CLOSING_QUOTES or (len(word) > 4 and word.islower()):
                break
        return None

    def _is_hopeless(self, position: int) -> bool:
        """A quick test for the commonest run: one word that no rule below could explain."""
        stem, before, after = self._stems[position], self._words[position - 1], self._words[position + 1]
        return (
            self._look_up(stem) is self._look_up(after) is NOTHING
            and not (
                self._capitalized[position - 1] or stem in self._lexicon.given_names or after in self._rules.called
            )
            and before not in self._language.honorifics
        )

    def _rest(self, run: Run, is_part: bool) -> Run:
        return self.explain(run, is_part=is_part) if run and any(piece.coarse == "unknown" for piece in run) else run

    def _noun_at(self, position: int) -> str | None:
        if self._words[position] in self._rules.called:
            return self._look_up(self._words[position + 1]).noun
        return self._look_up(self._words[position]).classifier

    def _found(self, start: int, end: int, kind: str, source: str) -> Found:
        node, coarse = self._kinds[kind]
        return Found(start, end, self._suffixed[end - 1] > 0, node, source, coarse)

    def _whole(self, run: Run, found: Found, has_opening: bool) -> Run:
        """The name, unless the sentence's first word may or may not be part of it."""
        opening = run[0].start - 1
        if has_opening and found.start > opening and not self._capitals.is_word[opening]:
            return [Found(opening, opening + 1, False, NO_ENTITY, "", "unknown"), *run]
        return [found]

    def _by_head(self, run: Run, has_opening: bool) -> Run | None:
        start, end, capitals = run[0].start, run[-1].end, self._capitals
        kind = self._look_up(self._stems[end - 1]).head or (
            end - start > 1 and self._rules.first_heads.get(self._words[start])
        )
        if not kind:
            return None
        may_join = (
            has_opening
            and not capitals.is_word[start - 1]
            and (end - start == 1 or capitals.is_seen_in_names[start - 1])
        )
        if may_join or (self._language.dotted_ordinals and _ORDINAL(self._words[start - 1])):
            start -= 1
        return self._whole(run, self._found(start, end, kind, "head"), has_opening) if end - start > 1 else None

    def _by_noun(self, run: Run, has_opening: bool) -> Run | None:
        """As in "Kayaköy mahallesi" or "Uzun Kış adlı film"."""
        start, end, words = run[0].start, run[-1].end, self._words
        if run[-1].suffixed or not (kind := self._noun_at(end)) or (len(run) > 1 and run[0].coarse != "unknown"):
            return None
        is_called = words[end] in self._rules.called
        is_word = len(run) == 1 and self._is_also_word[end - 1] and not is_called
        if is_word or any(self._look_up(words[at]).people is not None for at in (start, end - 1)):
            return None
        return self._whole(
            run, self._found(start, end + (kind in _NATURAL and not is_called), kind, "context"), has_opening
        )

    def _owner(self, run: Run, is_part: bool) -> Run:
        """What stands before an office. Ordinary words are part of the office, as in "Dışişleri Bakanı"."""
        while run and run[-1].node < 0 and self._is_also_word[run[-1].end - 1]:
            run = run[:-1]
        return self._rest(run, is_part)

    def _person(self, run: Run, has_opening: bool, is_titled: bool) -> Run | None:
        lexicon, is_word, stems = self._lexicon, self._is_also_word, self._stems
        start, end = run[0].start, run[-1].end
        before = self._words[start - 1]
        if has_opening and before in lexicon.given_names:
            start, before = start - 1, ""
        is_numbered = self._language.dotted_ordinals and before[-1:] == "." and _REGNAL(before) is not None
        is_titled = is_titled or is_numbered or before in self._language.honorifics
        first, last = stems[start], stems[end - 1]
        if end - start == 1:
            is_sure = not is_word[start] and (is_titled or (first in lexicon.given_names and run[0].node < 0))
        elif first in lexicon.given_names or run[0].coarse == "PER":
            is_sure = not is_word[end - 1] or last in lexicon.family_names or end - start == 2
        else:
            has_family_name = (
                last in lexicon.family_names or last in self._rules.person_heads or run[-1].coarse == "PER"
            )
            is_sure = not is_word[start] and (has_family_name or is_titled or before in lexicon.professions)
        if not is_sure or not self._has_a_person_s_form(run, stems[start:end]):
            return None
        return self._whole(run, self._found(start - is_numbered, end, "person", "given name"), has_opening)

    def _has_a_person_s_form(self, run: Run, stems: list[str]) -> bool:
        words = [word for word in stems if word[0].isupper()]
        if not 0 < len(words) <= _LONGEST_PERSON or run[-1].coarse == "ORG":
            return False
        for piece in run:
            if piece.end - piece.start > 1 and piece.coarse not in ("PER", "unknown"):
                return False
        for word in words:
            is_acronym = len(word) > 1 and word.isupper() and word.isalpha()
            if is_acronym or (self._look_up(word).head and (word is not words[0] or len(words) == 1)):
                return False
        return True

    def _as_people(self, piece: Found) -> Found | None:
        node = self._look_up(self._stems[piece.start]).people if piece.end - piece.start == 1 else None
        if piece.is_demonym or (node is not None and piece.coarse == "MISC"):
            return piece
        if node is None or piece.coarse != "unknown":
            return None
        return Found(piece.start, piece.end, piece.suffixed, node, "nationality", "MISC", True)
