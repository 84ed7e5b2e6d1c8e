"""The peers' side of `corpus_speed.py`. It runs in an environment with qwikidata and spaCy."""

import gzip
import sys
from pathlib import Path
from types import SimpleNamespace


def iterate_wikidata(dump):
    from qwikidata.json_dump import WikidataJsonDump

    for _ in WikidataJsonDump(dump):
        pass


def match_names(names, paragraphs):
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.blank("tr")
    nlp.add_pipe("sentencizer")
    matcher = PhraseMatcher(nlp.vocab)
    matcher.add("NAME", list(nlp.tokenizer.pipe(Path(names).read_text("utf-8").splitlines())))
    with Path(paragraphs).open(encoding="utf-8") as lines:
        for document in nlp.pipe(line.rstrip("\n") for line in lines):
            matcher(document)
            list(document.sents)


def read_json(dump):
    """DuckDB reading just the fields that kgannot needs, for the items with a Turkish label."""
    import duckdb

    columns = dict.fromkeys(("labels", "aliases", "claims", "sitelinks"), "JSON") | {"id": "VARCHAR"}
    duckdb.execute(
        f"CREATE TABLE kept AS FROM read_json(?, columns = {columns}, format = 'array', maximum_object_size = 50000000)"
        " WHERE json_exists(labels, '$.tr')",
        [dump],
    )


def parse_ntriples(dump):
    from rdflib.plugins.parsers.ntriples import W3CNTriplesParser

    with gzip.open(dump) as lines:
        W3CNTriplesParser(SimpleNamespace(triple=lambda *_: None)).parse(lines)


if __name__ == "__main__":
    peers = {"wikidata": iterate_wikidata, "match": match_names, "read_json": read_json, "ntriples": parse_ntriples}
    peers[sys.argv[1]](*sys.argv[2:])
