"""The automatic side of a comparison: the stored corpus in any of its versions, or a labelled file."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol

from kgannot.corpus import Sentence
from kgannot.export.sentences import selected_sentences
from kgannot.store.connection import Store
from kgannot.store.stages import finished_crawl
from kgannot.store.versions import match_sentences, select_labels, select_sentences
from kgannot.text.letters import letters


class Key(NamedTuple):
    id: str | None
    letters: str
    repeat: int  # how many sentences with these letters came before it in its file


class Automatic(Protocol):
    labels: Collection[str]
    domains: Collection[str]

    def find(self, keys: Iterable[Key], grain: str, denoise: str) -> dict[Key, Sentence]: ...

    def is_exported(self, sentence: Sentence) -> bool: ...


class _Index:
    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._by_id: dict[tuple[str | None, str], Sentence] = {}
        self._by_letters: dict[str, list[Sentence]] = {}
        for sentence in sentences:
            if own := letters(sentence.tokens):
                self._by_id[sentence.id, own] = sentence
            self._by_letters.setdefault(own or "".join(sentence.tokens), []).append(sentence)

    def find(self, keys: Iterable[Key]) -> dict[Key, Sentence]:
        """An id counts only with the same letters, since other files number their sentences too."""
        return {
            key: (key.id and self._by_id.get((key.id, key.letters)))
            or same[key.repeat if key.repeat < len(same) else 0]
            for key in keys
            if (same := self._by_letters.get(key.letters))
        }


class LabelledFile:
    def __init__(self, sentences: list[Sentence]) -> None:
        self._index = _Index(sentences)
        self.labels: Collection[str] = {mention.label for sentence in sentences for mention in sentence.mentions}
        self.domains: Collection[str] = {sentence.domain for sentence in sentences if sentence.domain}

    def find(self, keys: Iterable[Key], grain: str, denoise: str) -> dict[Key, Sentence]:
        return self._index.find(keys)

    def is_exported(self, sentence: Sentence) -> bool:
        return False


class StoredCorpus:
    def __init__(self, store: Store) -> None:
        self._store, self._crawl = store, finished_crawl(store)
        self.labels: Collection[str] = [label for (label,) in store.rows("SELECT DISTINCT fine FROM mentions")]
        self.domains: Collection[str] = [
            name for (name,) in store.rows("SELECT DISTINCT domain FROM sentences") if name
        ]
        self._exported: set[str] = set()

    def find(self, keys: Iterable[Key], grain: str, denoise: str) -> dict[Key, Sentence]:
        store, keys = self._store, list(keys)
        match_sentences(store, (key.letters for key in keys))
        select_sentences(store, self._crawl, grain, among="matching")
        self._exported = {sentence for (sentence,) in store.rows("SELECT id FROM eligible")}
        select_sentences(store, self._crawl, grain, all_sentences=True, keep_duplicates=True, among="matching")
        select_labels(store, grain, denoise)
        found = list(selected_sentences(store))
        # Of equal sentences, the one that an export would keep comes first.
        found.sort(key=lambda sentence: (not self.is_exported(sentence), sentence.pivot is None, sentence.id))
        return _Index(found).find(keys)

    def is_exported(self, sentence: Sentence) -> bool:
        return sentence.id in self._exported
