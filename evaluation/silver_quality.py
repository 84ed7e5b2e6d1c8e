"""How well each version of the corpus trains a tagger, scored on people's labels, beside WikiANN and the human set.

    python evaluation/silver_quality.py --work scratch [--lang en] [ROW ...]

One tagger with one seed serves every row. It has no gazetteer and no pretrained vectors, so that only the corpus
differs, and it chooses its epoch on a part of its own training data.
"""

import shutil
from pathlib import Path

import click
from harness import DATA

from kgannot import api
from kgannot.formats.write import encode
from kgannot.workflows.training_data import shuffled

GOLD = DATA / "gold"
SETTINGS = {"epochs": 1, "min_steps": 1500, "gazetteer": False, "vectors": False}
SCORED = {"map": "ontonotes", "types": "PER,LOC,ORG"}
VERSIONS = [f"{method}-{denoise}" for method in ("paper", "extended") for denoise in ("none", "di", "dd")]
ROWS = [*VERSIONS, "refined-none", "wikiann", "human", "500-human", "silver-then-500-human"]


def corpus(lang, version, work, benchmarks, workers):
    method, denoise = version.split("-")
    store = work / f"{lang}-{method}.duckdb"
    dumps = [path for path in (DATA / {"tr": "turkish", "en": "english"}[lang]).iterdir() if "glove" not in path.name]
    options = {"refine": True} if method == "refined" else {"method": method}
    api.crawl(sorted(dumps), lang=lang, db=store, workers=workers, **options)
    path = work / f"{lang}-{version}.jsonl"
    api.export(path, denoise=denoise, exclude=benchmarks, db=store, workers=workers)
    return path


def training_options(row, lang, work, benchmarks, workers):
    human = GOLD / "tr-wikiner/train.conll"
    if row.endswith("500-human"):
        (work / "500.conll").write_bytes(encode("conll", shuffled(api.read_corpus(human))[:500]))
        start = work / "tr-extended-none" if row.startswith("silver") else None
        settings = {"epochs": 6, "learning_rate": 0.001} if start else {"epochs": 40, "patience": 40}
        return {
            "train": work / "500.conll",
            "map": "ontonotes",
            "start_from": start,
            "settings": SETTINGS | {"min_steps": 0} | settings,
        }
    if row == "human":
        return {"train": human, "map": "ontonotes", "settings": SETTINGS}
    train = GOLD / "tr-wikiann/train.conll" if row == "wikiann" else corpus(lang, row, work, benchmarks, workers)
    return {"train": train, "settings": SETTINGS}


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(ROWS))
@click.option("--work", type=click.Path(path_type=Path), required=True, help="Keeps stores and models, for resuming.")
@click.option("--lang", type=click.Choice(["tr", "en"]), default="tr")
@click.option("--workers", type=int)
@click.option("--fresh", is_flag=True, help="Train again.")
def main(rows, work, lang, workers, fresh):
    work.mkdir(exist_ok=True)
    names = ["tr-wikiner/dev", "tr-wikiner/test"] if lang == "tr" else ["en-wikigold/wikigold"]
    benchmarks = [GOLD / f"{name}.conll" for name in names]
    print(f"| trained on | sentences | {' | '.join(f'{name}: P / R / F1' for name in names)} |")
    for row in rows or (ROWS if lang == "tr" else VERSIONS):
        options, model = training_options(row, lang, work, benchmarks, workers), work / f"{lang}-{row}"
        if fresh:
            shutil.rmtree(model, ignore_errors=True)
        if not (model / "model.safetensors").exists():
            api.train("ner", model, db=None, workers=workers, **options)
        cells = [row, f"{len(api.read_corpus(options['train'])):,}"]
        for benchmark in benchmarks:
            api.tag(benchmark, work / "predicted.conll", model=model)
            scores = api.score(benchmark, work / "predicted.conll", **SCORED)
            cells.append(" / ".join(f"{100 * share:.1f}" for share in (scores.precision, scores.recall, scores.f1)))
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
