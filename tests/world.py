"""Small dumps, written as the real ones are."""

import json
from xml.sax.saxutils import escape, quoteattr

import click

from kgannot import api
from kgannot.cli.common import marked_text

HUMAN, CITY, COUNTRY, FILM, UNIVERSITY, PROFESSION, CLUB = "Q5", "Q515", "Q6256", "Q11424", "Q3918", "Q28640", "Q476028"


def statement(value, rank="normal"):
    if value.startswith("Q"):
        data = {"value": {"entity-type": "item", "id": value}, "type": "wikibase-entityid"}
    else:
        parts = value.split("-")
        time = "+" + "-".join([*parts, "00", "00"][:3]) + "T00:00:00Z"
        data = {"value": {"time": time, "precision": 8 + len(parts)}, "type": "time"}
    return {"mainsnak": {"snaktype": "value", "datavalue": data}, "rank": rank}


def item(id, label, kind=None, *, aliases=(), title=True, lang="tr", **claims):
    claims = claims | ({"P31": kind} if kind else {})
    title = label[0].upper() + label[1:] if title is True else title
    return {
        "type": "item",
        "id": id,
        "labels": {lang: {"language": lang, "value": label}},
        "aliases": {lang: [{"language": lang, "value": alias} for alias in aliases]},
        "claims": {name: [statement(value) for value in values.split()] for name, values in claims.items()},
        "sitelinks": {f"{lang}wiki": {"title": title}} if title else {},
    }


def wikidata(items):
    return "[\n" + ",\n".join(entry if isinstance(entry, str) else json.dumps(entry) for entry in items) + "\n]\n"


def page(title, text, *, revision=1, namespace=0):
    target = text.removeprefix("#YÖNLENDİRME [[").removesuffix("]]").partition("#")[0]
    redirect = f"<redirect title={quoteattr(target)} />" if text.startswith("#YÖNLENDİRME") else ""
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>7</id>{redirect}"
        f"<revision><id>{revision}</id><text>{escape(text)}</text></revision></page>\n"
    )


def wikipedia(pages, lang="tr"):
    header = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{lang}">\n'
    return header + "".join(pages) + "</mediawiki>\n"


GRAPH = [
    item("Q1", "Türkiye", COUNTRY),
    item("Q2", "Norveç", COUNTRY),
    item("Q3", "Sinop", CITY, P17="Q1"),
    item("Q4", "Bergen", CITY, P17="Q2"),
    item("Q6", "Tokat", CITY, P17="Q1"),
    item("Q7", "Sinop Üniversitesi", UNIVERSITY, aliases=["SÜ"], P131="Q3"),
    item("Q8", "ressam", PROFESSION),
    item("Q9", "Leyla Tokat", HUMAN, P19="Q4", P69="Q7", P106="Q8", P569="1961-04-03"),
    item("Q10", "Uzun Kış", FILM, P57="Q9"),
    item("Q183", "Almanya", COUNTRY),
]


class World:
    def __init__(self, folder):
        self.folder, self.db = folder, folder / "store.duckdb"

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def crawl(self, articles, graph=GRAPH, lang="tr", **options):
        pages = wikipedia((page(title, text) for title, text in articles.items()), lang)
        files = [self.file("graph.json", wikidata(graph)), self.file("wiki.xml", pages)]
        return api.crawl(files, lang=lang, db=self.db, **{"workers": 1} | options)

    def load(self, *files, **options):
        return api.load(files, db=self.db, workers=1, **options)

    def rows(self, query):
        return [tuple(row.values()) for row in api.sql(query, db=self.db)]

    def marked(self, **options):
        return [marked(sentence) for sentence in api.sentences(db=self.db, **options)]


def marked(sentence):
    return click.unstyle(
        marked_text(sentence.text, sentence.tokens, [(m.start, m.end, m.label) for m in sentence.mentions])
    )
