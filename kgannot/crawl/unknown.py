"""Names that the graph lacks, typed by their own words and the words around them."""

import re
from functools import lru_cache

from kgannot.crawl.candidates import Candidates, Found
from kgannot.crawl.passage import NO_ENTITY

_LONGEST_PERSON, _LONGEST_NAME, _LONGEST_QUOTE = 4, 8, 12
_CLOSING_QUOTES = ('"', "”")
_NATURAL = ("river", "lake", "mountain", "island", "landform")  # The noun is part of such a name, in any case.
_REGNAL = re.compile(r"[IVX]+\.").fullmatch
_ORDINAL = re.compile(r"(?:\d{1,3}|[IVX]+)\.").fullmatch


class UnknownNames:
    """Explains a run: names and unexplained capitalized words that touch."""

    def __init__(self, candidates: Candidates) -> None:
        self._index, self._capitals, self._tokens = candidates.index, candidates.capitals, candidates.passage.tokens
        self._lexicon, self._language = candidates.index.lexicon, self._tokens.language
        self._rules = self._language.names
        self._capitalized, self._suffixed = self._tokens.capitalized.tobytes(), self._tokens.suffixed.tobytes()
        self._initial = self._tokens.initial.tobytes()
        self._run_start = 0
        self._is_inflection = re.compile(self._rules.inflection).fullmatch
        self._is_derivation = re.compile(self._rules.derivation).fullmatch
        self._head_type = lru_cache(None)(self._head_type_of)
        self._noun_type = lru_cache(None)(self._noun_type_of)
        self._people = lru_cache(None)(self._people_of)

    def explain(self, run: list[Found]) -> list[Found]:
        """The run, with as much of it as possible joined into typed names."""
        self._run_start = run[0].start
        return self._explain(run)

    def _explain(self, run: list[Found]) -> list[Found]:
        first, last, tokens = run[0], run[-1], self._tokens
        if last.end - first.start > _LONGEST_NAME:
            return run
        for place in range(len(run) - 1, -1, -1):  # "Ankara Valisi Ali Veli" is a place, an office and a person.
            piece = run[place]
            if piece.end - piece.start == 1 and self._head_type(tokens.stem(piece.start)) == "office":
                owner, holder = run[:place], run[place + 1 :]
                return [*self._owner_of_office(owner), *(self._person(holder, is_titled=True) or holder)]
        if len(run) > 2 and first.coarse == "PER" and first.source != "gazetteer" and self._initial[first.start]:
            return [first, *self._if_needed(run[1:])]  # The sentence's subject, with no comma after it.
        if whole := self._by_head(run) or self._by_noun(run):
            return whole
        if people := self._as_people(first):
            return [people, *self._if_needed(run[1:])]
        if len(run) > 1 and (people := self._as_people(last)):
            return [*self._if_needed(run[:-1]), people]
        return self._person(run) or run

    def _if_needed(self, run: list[Found]) -> list[Found]:
        return self._explain(run) if any(piece.coarse == "unknown" for piece in run) else run

    def with_noun(self, place: Found) -> Found:
        """A place's name may stand for its river or its team: "Sakarya nehri", "Leeds forması"."""
        kind = self._noun_type(self._tokens[place.end], False)
        if kind not in (*_NATURAL, "sports_team") or self._index.kind(place.node).name in ("country", "continent"):
            return place
        found = self._found(place.start, place.end + (kind in _NATURAL), kind, "context")
        if self._index.kind(place.node).name == kind:
            found.node, found.source = place.node, place.source
        return found

    def quoted(self, start: int) -> Found | None:
        """A title in quotes, with capitals on its words."""
        tokens = self._tokens
        if tokens.ends.item(start - 1) != tokens.starts.item(start):
            return None
        for end in range(start + 1, min(len(tokens), start + _LONGEST_QUOTE)):
            word = tokens[end]
            if word in _CLOSING_QUOTES and self._capitalized[end - 1]:
                kind = self._noun_after(end + 1)
                is_title = end - start > 1 and not (
                    self._head_type(tokens[end - 1]) or tokens[start] in self._lexicon.given_names
                )
                return self._found(start, end, kind or "work", "quotes") if kind or is_title else None
            if word == "\n" or word in _CLOSING_QUOTES or (len(word) > 4 and word.islower()):
                break
        return None

    def _noun_after(self, end: int) -> str | None:
        is_called = self._tokens[end] in self._rules.called
        return self._noun_type(self._tokens[end + is_called], is_called)

    def _found(self, start: int, end: int, kind: str, source: str) -> Found:
        node = self._lexicon.type_nodes[kind]
        return Found(start, end, bool(self._suffixed[end - 1]), node, source, self._index.kind(node).coarse)

    def _whole(self, run: list[Found], start: int, kind: str, source: str) -> list[Found]:
        found = self._found(start, run[-1].end, kind, source)
        if self._is_doubtful_opening(found.start - 1):
            return [Found(found.start - 1, found.start, False, NO_ENTITY, "", "unknown"), *run]
        return [found]

    def _is_opening(self, position: int) -> bool:
        """Whether the token starts its sentence, before the run, and by its form could start a name too."""
        is_plain = (
            position < self._run_start
            and self._initial[position]
            and self._capitalized[position]
            and not self._suffixed[position]
        )
        return bool(is_plain and not self._capitals.is_conventional[position])

    def _is_doubtful_opening(self, position: int) -> bool:
        return self._is_opening(position) and not self._capitals.is_word[position]

    def _by_head(self, run: list[Found]) -> list[Found] | None:
        tokens, start, end = self._tokens, run[0].start, run[-1].end
        kind = self._head_type(tokens.stem(end - 1))
        if not kind and end - start > 1:
            kind = self._rules.first_heads.get(tokens[start])
        if not kind:
            return None
        may_join = end - start == 1 or self._capitals.is_seen_in_names[start - 1]
        if (may_join and self._is_doubtful_opening(start - 1)) or (
            self._language.dotted_ordinals and _ORDINAL(tokens[start - 1])
        ):
            start -= 1
        return self._whole(run, start, kind, "head") if end - start > 1 else None

    def _by_noun(self, run: list[Found]) -> list[Found] | None:
        """As in "Kayaköy mahallesi" or "Uzun Kış adlı film"."""
        tokens, end = self._tokens, run[-1].end
        if run[-1].suffixed or (len(run) > 1 and run[0].coarse != "unknown") or self._people(tokens[end - 1]):
            return None
        kind = self._noun_after(end)
        is_word = len(run) == 1 and self._capitals.is_also_word[end - 1] and tokens[end] not in self._rules.called
        if not kind or is_word or self._people(tokens[run[0].start]):
            return None
        whole = self._whole(run, run[0].start, kind, "context")
        if kind in _NATURAL and whole[0].source == "context" and tokens[end] not in self._rules.called:
            whole[0].end += 1
        return whole

    def _owner_of_office(self, run: list[Found]) -> list[Found]:
        """Ordinary words before an office are part of it, as in "Dışişleri Bakanı"."""
        while run and run[-1].node < 0 and self._capitals.is_also_word[run[-1].end - 1]:
            run = run[:-1]
        return self._if_needed(run)

    def _person(self, run: list[Found], *, is_titled: bool = False) -> list[Found] | None:
        if not run:
            return None
        tokens, lexicon, start, end = self._tokens, self._lexicon, run[0].start, run[-1].end
        before = tokens[start - 1]
        if self._is_opening(start - 1) and before in lexicon.given_names:
            start, before = start - 1, ""
        words = [word for position in range(start, end) if (word := tokens.stem(position))[0].isupper()]
        if not 0 < len(words) <= _LONGEST_PERSON or any(
            len(word) > 1 and word.isalpha() and word.isupper() for word in words
        ):
            return None
        if any(piece.end - piece.start > 1 and piece.coarse not in ("PER", "unknown") for piece in run):
            return None
        if run[-1].coarse == "ORG" or any(map(self._head_type, words[1:] or words)):
            return None
        is_word, is_numbered = self._capitals.is_also_word, self._language.dotted_ordinals and _REGNAL(before)
        if len(words) > 1 and (words[0] in lexicon.given_names or run[0].coarse == "PER"):
            is_sure = not is_word[end - 1] or words[-1] in lexicon.family_names or len(words) == 2
        elif (
            len(words) > 1
            and (words[-1] in lexicon.family_names or words[-1] in self._rules.person_heads or run[-1].coarse == "PER")
        ) or (
            is_titled
            or is_numbered
            or before in self._language.honorifics
            or (len(words) > 1 and before in lexicon.professions)
        ):
            is_sure = not is_word[start]
        else:
            is_sure = words[0] in lexicon.given_names and not is_word[start] and run[0].node < 0
        return self._whole(run, start - bool(is_numbered), "person", "given name") if is_sure else None

    def _as_people(self, piece: Found) -> Found | None:
        node = self._people(self._tokens.stem(piece.start)) if piece.end - piece.start == 1 else None
        if piece.is_demonym or (node is not None and piece.coarse == "MISC"):
            return piece
        if node is None or piece.coarse != "unknown":
            return None
        return Found(piece.start, piece.end, piece.suffixed, node, "nationality", "MISC", True)

    def _stems(self, word: str) -> list[str]:
        """The word, and what it may be without a suffix that no apostrophe sets off."""
        return [word[:cut] for cut in range(len(word), 2, -1) if cut == len(word) or self._is_inflection(word, cut)]

    def _head_type_of(self, word: str) -> str | None:
        return next(filter(None, map(self._lexicon.heads.get, self._stems(word))), None)

    def _noun_type_of(self, word: str, is_called: bool) -> str | None:
        nouns = self._rules.type_by_noun if is_called else self._rules.classifiers
        return next((kind for stem in self._stems(word) if (kind := nouns.get(stem)) in self._lexicon.type_nodes), None)

    def _people_of(self, word: str) -> int | None:
        """The node of the people, or of the place, that a word such as "Kürtlerin" or "Haitili" is made from."""
        peoples, places = self._lexicon.peoples, self._lexicon.places
        for cut in range(len(word), 2, -1):
            stem = word[:cut]
            if stem in peoples and (cut == len(word) or self._is_inflection(word, cut)):
                return peoples[stem]
            if stem in places and self._is_derivation(word, cut):
                return places[stem]
        return None
