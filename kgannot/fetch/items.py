"""The graph around some articles, from Wikidata's API, as lines of a JSON dump."""

from collections.abc import Collection, Iterable

import msgspec

from kgannot.dumps.wikidata import EntityRow, entity_decoder, entity_row, slim_line
from kgannot.fetch.cache import Cache
from kgannot.fetch.client import Client
from kgannot.ontology.entity_types import MAX_DISTANCE
from kgannot.ontology.tables import load_ontology
from kgannot.text.language import Language


class Wikidata:
    def __init__(self, client: Client, cache: Cache, url: str, language: Language) -> None:
        self._client, self._cache, self._url, self._language = client, cache, url, language
        self._decode = entity_decoder(language.code).decode
        self._rows: dict[str, EntityRow] = {}
        self.lines: dict[str, bytes] = {}

    def add_neighbourhood(self, pivots: Collection[str], linked: Collection[str]) -> None:
        """The pivots with two hops of their relations, the linked items, and the classes and properties of all."""
        ontology = load_ontology()
        followed: list[tuple[str, str]] = []
        rows = self._get(pivots)
        for _ in range(2):
            edges = (edge for row in rows for edge in zip(row.properties, row.objects, strict=True))
            hop = [edge for edge in edges if edge[0] not in ontology.skipped_properties]
            rows = self._get(target for _, target in hop if target.startswith("Q"))
            followed += hop
        self._get(linked)
        classes = {item for row in self._rows.values() for item in (*row.types, *row.superclasses)}
        for _ in range(MAX_DISTANCE):
            classes = {
                item for row in self._get(classes) if row.id not in ontology.classes for item in row.superclasses
            }
        self._get(name for name, _ in followed)

    def _get(self, ids: Iterable[str]) -> list[EntityRow]:
        wanted = sorted(set(ids))
        new = (item for item in wanted if item not in self._rows)
        for item, line in self._cache.get("items", f"{self._url} {self._language.code}", new, self._ask).items():
            if row := entity_row(self._decode(line), self._language):
                self._rows[item], self.lines[row.id] = row, line
        return [self._rows[item] for item in wanted if item in self._rows]

    def _ask(self, ids: list[str]) -> dict[str, bytes]:
        # No sitefilter: it would spoil the counts of sitelinks.
        props, languages = "info|labels|aliases|descriptions|claims|sitelinks", f"{self._language.code}|mul|en"
        reply = self._client.call(
            self._url, action="wbgetentities", ids="|".join(ids), props=props, languages=languages
        )
        return {
            # A merged item answers with the one that took its place.
            entity.get("redirects", {}).get("from", item): slim_line(
                self._decode(msgspec.json.encode(entity)), self._language
            )
            for item, entity in reply.get("entities", {}).items()
            if "missing" not in entity
        }
