"""What an article has named so far, and the shorter names by which it goes on to call those things."""

from typing import NamedTuple

from kgannot.crawl.candidates import Found
from kgannot.text.tokens import Tokens

_OWN_NAMES = frozenset(("link", "head", "context", "given name", "quotes", "acronym"))  # that the graph may lack
_KNOWN_ALREADY = frozenset(("repeat", "surname", "nationality"))


class ShortName(NamedTuple):
    """A surname, a link's anchor, or a name that the article's own words have typed."""

    keys: list[int]
    node: int
    source: str
    coarse: str
    is_demonym: bool = False


class Memory:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._capitalized = tokens, tokens.capitalized.tobytes()
        self.keys: list[int] = tokens.stem_keys.tolist()
        self.seen: set[int] = set()
        self.suspects: set[int] = set()  # nodes that the article only seemed to name
        self.short_names: dict[int, list[ShortName]] = {}  # by first key, the longest first

    def clear(self) -> None:
        self.seen.clear()
        self.suspects.clear()
        self.short_names.clear()

    def remember(self, found: Found) -> None:
        if found.source in _KNOWN_ALREADY or found.coarse == "unknown":
            return
        if not found.is_demonym:
            self.seen.add(found.node)
        if found.source in _OWN_NAMES and self._capitalized[found.end - 1]:
            self._add(self.keys[found.start : found.end], found.node, "repeat", found.coarse, found.is_demonym)
        if found.coarse == "PER":
            self.add_surname(self._tokens, found.start, found.end, found.node)

    def add_surname(self, tokens: Tokens, start: int, end: int, node: int) -> None:
        # Not the "Aragon" of "Catherine of Aragon", nor the "VIII" of "Henry VIII".
        last, language = end - 1, tokens.language
        if last > start and tokens.words[last - 1] not in language.function_words:
            stem = tokens.stems[last]
            if stem.lower() != stem != stem.upper() and stem not in language.names.person_heads:
                self._add([tokens.stem_keys.item(last)], node, "surname", "PER", False)

    def _add(self, keys: list[int], node: int, source: str, coarse: str, is_demonym: bool) -> None:
        known, place = self.short_names.setdefault(keys[0], []), 0
        for other in known:
            if other.keys == keys:  # The first bearer keeps a surname: mostly the pivot.
                return
            place += len(other.keys) >= len(keys)
        known.insert(place, ShortName(keys, node, source, coarse, is_demonym))
