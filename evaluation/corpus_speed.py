"""Load and crawl speed, whole process against whole process.

python -m venv peers && peers/bin/pip install qwikidata wikiextractor spacy
python evaluation/corpus_speed.py --peers peers/bin/python --work scratch
"""

import os
import shutil
import sys
from pathlib import Path

import click
import speed_inputs as inputs
from harness import KGANNOT, compare, timed

from kgannot import api

PEERS = Path(__file__).with_name("speed_peers.py")
CORES = os.cpu_count()
STAGES = ("gz", "bz2", "xml", "crawl", "sparse", "freebase")


@click.command(help=__doc__)
@click.argument("stages", nargs=-1, type=click.Choice(STAGES))
@click.option("--peers", required=True, help="A Python that has the peers.")
@click.option("--work", type=click.Path(path_type=Path), required=True, help="A folder for the inputs, which are kept.")
@click.option("--json-megabytes", default=500)
@click.option("--runs", default=3)
def main(stages, peers, work, json_megabytes, runs):
    work.mkdir(exist_ok=True)
    store = work / "speed.duckdb"
    stages = stages or STAGES

    def load(dump, lang):
        store.unlink(missing_ok=True)
        return timed([*KGANNOT, "load", dump, "--lang", lang, "--db", store])

    def load_wikidata(suffix):
        dump = work / f"wikidata-{json_megabytes}.json.{suffix}"
        size = inputs.wikidata_dump(dump, json_megabytes)
        peer = [peers, PEERS, "wikidata", dump]
        compare(f"load Wikidata {suffix}", size, "MB", lambda: load(dump, "tr"), lambda: timed(peer), runs)

    def load_wikipedia(lang, sources, copies):
        dump = work / f"{lang}wiki.xml"
        size = inputs.wikipedia_dump(dump, sources, copies)
        peer = [peers, "-m", "wikiextractor.WikiExtractor", dump, "--links", "--json", "--no-templates", "--quiet"]
        peer += ["--processes", CORES, "-o", work / "extracted"]
        compare(f"load Wikipedia XML, {lang}", size, "MB", lambda: load(dump, lang), lambda: timed(peer), runs)

    print("| stage | input | kgannot | peer | ratio |\n|---|---:|---:|---:|---:|")
    for suffix in ("gz", "bz2"):
        if suffix in stages:
            load_wikidata(suffix)
    if "xml" in stages:
        load_wikipedia("en", inputs.ENGLISH_ARTICLES, 11)
        load_wikipedia("tr", [inputs.TURKISH_ARTICLES], 4)
    if "sparse" in stages:
        dump = work / "sparse.json.gz"
        size, peer = (
            inputs.wikidata_dump(dump, json_megabytes, kept_share=0.1),
            [sys.executable, PEERS, "read_json", dump],
        )
        compare("load Wikidata gz, a tenth kept", size, "MB", lambda: load(dump, "tr"), lambda: timed(peer), runs)
    if "freebase" in stages:
        whole, part = work / "freebase.nt.gz", work / "freebase-part.nt.gz"
        size, share = inputs.freebase_dump(whole, 12), inputs.freebase_dump(part, 1)

        def rdflib_time():  # It keeps one pace, so a twelfth of the file is enough.
            return timed([sys.executable, PEERS, "ntriples", part]) * size / share

        compare("load Freebase", size / 1000, "thousand triples", lambda: load(whole, "tr"), rdflib_time, runs)
    if "crawl" in stages:
        crawl(work, store, peers, runs)


def crawl(work, store, peers, runs, copies=9):
    loaded = work / "loaded.duckdb"
    loaded.unlink(missing_ok=True)
    inputs.wikipedia_dump(work / "crawl.xml", [inputs.TURKISH_ARTICLES], copies)
    inputs.turkish_graph(work / "crawl.json", copies)
    api.load([work / "crawl.json", work / "crawl.xml"], db=loaded)
    names = [row["alias"] for row in api.sql("SELECT DISTINCT alias FROM aliases", db=loaded)]
    texts = [row["text"] for row in api.sql("SELECT text FROM articles", db=loaded)]
    (work / "names.txt").write_text("\n".join(names), "utf-8")
    for part in range(CORES):
        (work / f"text-{part}.txt").write_text("\n".join(texts[part::CORES]), "utf-8")
    peer = [[peers, PEERS, "match", work / "names.txt", work / f"text-{part}.txt"] for part in range(CORES)]

    def ours():
        shutil.copy(loaded, store)
        return timed([*KGANNOT, "crawl", "--db", store])

    ours()
    tokens = api.sql("SELECT sum(len(tokens)) AS tokens FROM sentences", db=store)[0]["tokens"]
    compare("crawl, store to store", tokens / 1000, "thousand tokens", ours, lambda: timed(*peer), runs)


if __name__ == "__main__":
    main()
