"""Tagger and classifier speed beside their peers, and the classifier's accuracy beside scikit-learn's.

python -m venv peers && peers/bin/pip install flair pytorch-crf
python evaluation/model_speed.py --peers peers/bin/python --db tr.duckdb [--device cuda] [tagger] [classifier]
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import click
from harness import DATA

from kgannot import api
from kgannot.formats.categories import read_categorized
from kgannot.workflows.training_data import shuffled

HERE = Path(__file__).parent


def rate(count, function):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return count / sorted(times)[1]


def tagger(peers, db, device, folder):
    """At the paper's sizes and batch 64. Ours has the gazetteer embedding too, which the peers lack."""
    sentences = api.read_corpus(DATA / "gold/tr-wikiner/train.conll")[:3200]
    options = {"recipe": HERE.parent / "ner/paper-gazetteer.toml", "settings": {"epochs": 2, "vectors": False}}
    report = api.train("ner", folder / "ner", train=sentences, dev=sentences[:64], device=device, db=db, **options)
    label, tokens = api.pipeline(folder / "ner", device=device).find_mentions, [s.tokens for s in sentences]
    rows = {"kgannot": [len(sentences) / report.epochs[1].seconds, rate(len(tokens), lambda: label(tokens))]}
    (folder / "data.json").write_text(
        json.dumps([[s.tokens, [[m.start, m.end, m.label] for m in s.mentions]] for s in sentences])
    )
    for peer in ("plain", "flair"):
        command = [peers, HERE / "tagger_peers.py", peer, folder / "data.json", device]
        rows[peer] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])
    for name, speeds in rows.items():
        ratios = (f"{own:,.0f}/s ({ours / own:.1f}×)" for own, ours in zip(speeds, rows["kgannot"], strict=True))
        print(f"| {name} | training {next(ratios)} | tagging {next(ratios)} |", flush=True)


def classifier(db, device, folder):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    crawled = shuffled([sentence for sentence in api.sentences(db=db) if sentence.domain])
    splits = {
        "tr-sib200": [read_categorized(DATA / f"gold/tr-sib200/{name}.tsv") for name in ("train", "dev", "test")],
        "crawl domains": [crawled[10_000:], crawled[5000:10_000], crawled[:5000]],
    }
    texts = [sentence.text for sentence in crawled[:20_000]]
    for name, (train, dev, test) in splits.items():
        start = time.perf_counter()
        report = api.train("tc", folder / name, train=train, dev=dev, test=test, device=device)
        middle = time.perf_counter()
        peer = make_pipeline(TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True), LinearSVC())
        peer.fit([sentence.text for sentence in train], [sentence.domain for sentence in train])
        seconds = middle - start, time.perf_counter() - middle
        accuracy = peer.score([sentence.text for sentence in test], [sentence.domain for sentence in test])
        ours = api.pipeline(folder / name, device=device)
        speeds = [rate(len(texts), lambda label=label: label(texts)) for label in (ours, peer.predict)]
        print(
            f"| {name} | accuracy {report.test.top1:.1%} against {accuracy:.1%} | training {seconds[0]:.0f} s against"
            f" {seconds[1]:.0f} s | {speeds[0]:,.0f}/s against {speeds[1]:,.0f}/s ({speeds[0] / speeds[1]:.1f}×) |",
            flush=True,
        )


@click.command(help=__doc__)
@click.argument("models", nargs=-1, type=click.Choice(["tagger", "classifier"]))
@click.option("--peers", help="A Python that has Flair and pytorch-crf.")
@click.option("--db", required=True, help="The crawl of the Turkish data.")
@click.option("--device", default="cpu")
def main(models, peers, db, device):
    with tempfile.TemporaryDirectory() as folder:
        if "tagger" in models or not models:
            tagger(peers, db, device, Path(folder))
        if "classifier" in models or not models:
            classifier(db, device, Path(folder))


if __name__ == "__main__":
    main()
