"""Seconds for each command and its Python call, on a small input and on ones ten times apart.

    python evaluation/interface_speed.py --db tr.duckdb --tagger DIR --classifier DIR --work scratch [NAME ...]

The Python call is timed after its imports, as a notebook would see it.
"""

import subprocess
import sys
from pathlib import Path

import click
from harness import DATA, KGANNOT, timed

from kgannot import api

CALL = """import time; from kgannot import api; call = api.{}
start = time.perf_counter(); call(**{!r}); print(time.perf_counter() - start)"""
SEQEVAL = """import sys; from seqeval.metrics import classification_report
read = lambda path: [[line.split()[-1] for line in block.splitlines()] for block in open(path).read().split("\\n\\n")]
print(classification_report(read(sys.argv[1]), read(sys.argv[2])))"""


def inputs(work, db, tagger):
    """Text and labels that no code was tuned on: the sentences of the stored articles, and WikiANN."""
    text = "".join(f"{row['text']}\n" for row in api.sql("SELECT text FROM articles", db=db)).encode()
    for megabytes in (1, 10, 100):
        size = megabytes * 10**6
        (work / f"{megabytes}.txt").write_bytes((text * (1 + size // len(text)))[:size].rpartition(b"\n")[0])
    (work / "one.txt").write_text("Orhan Pamuk İstanbul'da doğdu.", "utf-8")
    gold = DATA / "gold/tr-wikiann/dev.conll"
    api.tag(gold, work / "predicted.conll", model=tagger)
    for copies in (1, 10):
        (work / f"gold-{copies}.conll").write_bytes((gold.read_bytes() + b"\n") * copies)
        (work / f"predicted-{copies}.conll").write_bytes(((work / "predicted.conll").read_bytes() + b"\n") * copies)
    api.crawl(demo=True, db=work / "demo.duckdb")


def cases(work, db, tagger, classifier):
    """The name of each, its function, its positional arguments and its options."""
    for size, store, title in (("demo", work / "demo.duckdb", "Orhan Pamuk"), ("crawl", db, "Türkiye")):
        yield f"export, {size}", "export", {}, {"output": work / "out.jsonl", "db": store}
        yield f"stats, {size}", "stats", {}, {"db": store}
        yield f"show, {size}", "show", {"title": title}, {"db": store}
        yield f"gazetteer, {size}", "gazetteer", {}, {"output": work / "out.tsv", "db": store}
    yield "sample, demo", "sample", {}, {"output": work / "sample", "db": work / "demo.duckdb"}
    yield "agreement, 17,967 with the crawl", "agreement", {"files": DATA / "gold/tr-wikiner/train.conll"}, {"db": db}
    for copies in (1, 10):
        gold, predicted = work / f"gold-{copies}.conll", work / f"predicted-{copies}.conll"
        yield f"score, {copies * 10},000", "score", {"gold": gold, "predicted": predicted}, {}
        yield f"agreement, {copies * 10},000", "agreement", {"files": gold}, {"auto": predicted}
    labellers = {
        "gazetteer": ({"db": db}, 10),
        "classifier": ({"model": classifier}, 10),
        "tagger": ({"model": tagger}, 1),
    }
    for name, (options, megabytes) in labellers.items():
        for size in ("one", megabytes, 10 * megabytes):
            shown = "one sentence" if size == "one" else f"{size} MB"
            yield (
                f"tag, {name}, {shown}",
                "tag",
                {"file": work / f"{size}.txt"},
                options | {"output": work / "out.jsonl"},
            )


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--db", required=True, help="The crawl of the Turkish data.")
@click.option("--tagger", required=True)
@click.option("--classifier", required=True)
@click.option("--work", type=click.Path(path_type=Path), required=True)
def main(names, db, tagger, classifier, work):
    work.mkdir(exist_ok=True)
    if not (work / "demo.duckdb").exists():
        inputs(work, db, tagger)
    print(f"| --help | {min(timed([*KGANNOT, '--help']) for _ in range(5)):.2f} | |")
    for name, function, arguments, options in cases(work, db, tagger, classifier):
        if not names or name.startswith(names):
            flags = [part for option, value in options.items() for part in (f"--{option}", value)]
            command = timed([*KGANNOT, function, *arguments.values(), *flags])
            call = ""
            if command < 15:  # Beyond that the two differ by the start-up alone.
                script = CALL.format(function, {key: str(value) for key, value in (arguments | options).items()})
                call = (
                    f"{float(subprocess.check_output([sys.executable, '-c', script], stderr=subprocess.DEVNULL)):.2f}"
                )
            print(f"| {name} | {command:.2f} | {call} |", flush=True)
            if function == "score":
                peer = timed([sys.executable, "-c", SEQEVAL, *arguments.values()])
                print(f"| the same by seqeval | {peer:.2f} ({peer / command:.1f}×) | |", flush=True)


if __name__ == "__main__":
    main()
