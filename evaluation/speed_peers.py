"""The peers' side of `corpus_speed.py`. It runs in an environment with qwikidata and spaCy."""

import sys
from pathlib import Path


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


if __name__ == "__main__":
    {"wikidata": iterate_wikidata, "match": match_names}[sys.argv[1]](*sys.argv[2:])
