"""The crawl's own labels against people's, on the tr-wikiner sentences that occur in the articles.

python evaluation/label_quality.py --work scratch      (after silver_quality.py, whose stores it reads)
"""

from pathlib import Path

import click
from harness import DATA
from msgspec.structs import replace

from kgannot import api
from kgannot.files import read_table
from kgannot.formats.write import encode
from kgannot.text.letters import letters

DOMAINS = Path(__file__).with_name("domains-model-labelled.tsv")


def cells(scores):
    intervals = scores.precision_interval, scores.recall_interval, scores.f1_interval
    shares = zip((scores.precision, scores.recall, scores.f1), intervals, strict=True)
    shown = " | ".join(f"{100 * share:.1f} ({100 * low:.0f}–{100 * high:.0f})" for share, (low, high) in shares)
    return f"{scores.sentences} | {scores.correct} / {scores.predicted} / {scores.gold} | {shown} |"


@click.command(help=__doc__)
@click.option("--work", type=click.Path(path_type=Path), required=True)
def main(work):
    gold = [sentence for path in sorted(DATA.glob("gold/tr-wikiner/*.conll")) for sentence in api.read_corpus(path)]
    in_paper = {letters(s.tokens) for s in api.sentences(all_sentences=True, db=work / "tr-paper.duckdb")}
    (work / "gold.conll").write_bytes(encode("conll", gold))
    (work / "both.conll").write_bytes(encode("conll", [s for s in gold if letters(s.tokens) in in_paper]))
    print("| labels | over | sentences | correct / found / gold | precision | recall | F1 |")
    for method in ("paper", "extended", "refined"):
        if (db := work / f"tr-{method}.duckdb").exists():
            every, both = (
                api.agreement(work / name, types="PER,LOC,ORG", db=db).sets[0].spans
                for name in ("gold.conll", "both.conll")
            )
            rows = {
                "the default export": every.exact_in_export,
                "all": every.exact,
                "articles with an item": both.exact,
            }
            for name, scores in rows.items():
                print(f"| {method} | {name} | {cells(scores)}")
    labels = {cells["id"]: cells["domain"] for _, cells in read_table(DOMAINS, ("id", "domain"))}
    db = work / "tr-extended.duckdb"
    judged = [replace(s, domain=labels[s.id]) for s in api.sentences(all_sentences=True, db=db) if s.id in labels]
    (work / "domains.jsonl").write_bytes(encode("jsonl", judged))
    print("Domains, against model-labelled ones:", api.agreement(work / "domains.jsonl", db=db).sets[0].domains)


if __name__ == "__main__":
    main()
