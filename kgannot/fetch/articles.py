"""Chosen articles from a Wikipedia's API, written as an XML dump."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement

import msgspec

from kgannot.fetch.cache import Cache
from kgannot.fetch.client import Client
from kgannot.text.language import Language

_LIST_LIMIT = 500


class Page(msgspec.Struct, omit_defaults=True):
    title: str  # after redirects
    id: int
    item: str | None = None
    redirects: list[tuple[str, str, str]] = []
    revision: int = 0
    timestamp: str = ""
    text: str | None = None


@dataclass(frozen=True)
class Wikipedia:
    client: Client
    cache: Cache
    url: str

    def random_titles(self, count: int) -> list[str]:
        parts = self.client.query(self.url, list="random", rnnamespace=0, rnlimit=min(count, _LIST_LIMIT))
        return [page["title"] for page in islice((page for part in parts for page in part["random"]), count)]

    def category_titles(self, category: str, depth: int) -> Iterator[str]:
        """The category's articles, and those of its subcategories down to `depth`."""
        # Every Wikipedia knows the English name of the namespace.
        level, seen = [f"Category:{category.partition(':')[2] or category}"], set()
        for _ in range(depth + 1):
            categories, level = level, []
            for name in categories:
                options = {"cmtitle": name, "cmnamespace": "0|14", "cmlimit": _LIST_LIMIT}
                for part in self.client.query(self.url, list="categorymembers", **options):
                    for member in (member for member in part["categorymembers"] if member["title"] not in seen):
                        seen.add(member["title"])
                        if member["ns"] == 0:
                            yield member["title"]
                        else:
                            level.append(member["title"])

    def pages(self, titles: Iterable[str], *, with_text: bool) -> dict[str, Page]:
        """By the title that was asked for; without those that name no article."""
        valid = (title for title in titles if title and not set(title) & set("|\x1f") and len(title.encode()) < 256)
        label = "articles" if with_text else "links"
        answers = self.cache.get(label, self.url, valid, lambda batch: self._ask(batch, with_text))
        return {title: msgspec.json.decode(answer, type=Page) for title, answer in answers.items()}

    def _ask(self, titles: list[str], with_text: bool) -> dict[str, bytes]:
        options = {"prop": "pageprops|revisions", "rvprop": "ids|timestamp|content", "rvslots": "main"}
        options = options if with_text else {"prop": "pageprops"}
        pages: dict[str, dict[str, Any]] = {}
        renamed: dict[str, str] = {}
        redirects: dict[str, tuple[str, str, str]] = {}
        for part in self.client.query(
            self.url, titles="|".join(titles), redirects=1, ppprop="wikibase_item", **options
        ):
            renamed |= {step["from"]: step["to"] for step in part.get("normalized", ())}
            for step in part.get("redirects", ()):
                redirects[step["from"]] = step["from"], step["to"], step.get("tofragment", "")
            for page in part.get("pages", ()):  # Long texts come over several parts.
                pages.setdefault(page["title"], {}).update(page)
        answers = {}
        for asked in titles:
            title, way = renamed.get(asked, asked), []
            while title in redirects and redirects[title] not in way:
                way.append(redirects[title])
                title = way[-1][1]
            if (page := pages.get(title, {})).get("ns") == 0 and "pageid" in page:
                found = Page(title, page["pageid"], page.get("pageprops", {}).get("wikibase_item"), way)
                for revision in page.get("revisions", ()):
                    found.revision, found.timestamp = revision["revid"], revision["timestamp"]
                    found.text = revision["slots"]["main"].get("content", "")
                answers[asked] = msgspec.json.encode(found)
        return answers


def write_xml(
    articles: Iterable[Page], redirects: Iterable[tuple[str, str, str]], language: Language, path: Path
) -> None:
    root = Element("mediawiki")
    SubElement(SubElement(root, "siteinfo"), "dbname").text = language.wiki_name

    def add(parent: Element, tag: str, **fields: object) -> Element:
        element = SubElement(parent, tag)
        element.tail = "\n"
        for name, value in fields.items():
            SubElement(element, name).text = str(value)
        return element

    for article in articles:
        page = add(root, "page", title=article.title, ns=0, id=article.id)
        add(page, "revision", id=article.revision, timestamp=article.timestamp, text=article.text or "")
    for title, target, section in redirects:
        page = add(root, "page", title=title, ns=0)
        SubElement(page, "redirect", title=target)
        add(page, "revision", text=f"#REDIRECT [[{target}{'#' * bool(section)}{section}]]")
    ElementTree(root).write(path, "utf-8")
