"""The commands around models: gazetteer, train, experiment, tag, score."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from kgannot import api
from kgannot.cli.common import (
    FILE,
    db_option,
    device_option,
    encoding_option,
    json_option,
    lang_option,
    map_option,
    print_json,
    print_table,
    types_option,
    workers_option,
)
from kgannot.cli.reports import percent, print_scores
from kgannot.options import GAZETTEER_FORMATS, TAG_INPUTS, TAG_OUTPUTS, TASKS

_TYPES_SHOWN = 20


@click.command()
@lang_option
@click.option(
    "--types", metavar="NAME|FILE", help="conll, ontonotes, fine, or a table of root classes.  [default: conll]"
)
@click.option(
    "--names", multiple=True, metavar="[TYPE=]FILE", help="Add a table of names and types, or a list of one type."
)
@click.option("--drop-names", is_flag=True, help="Remove the name lists that were added before.")
@click.option("--ontology", type=FILE, metavar="DIR", help="A folder of tables that override the shipped ones.")
@click.option("-o", "--output", type=FILE, help="Export to this file.")
@click.option("--format", type=click.Choice(GAZETTEER_FORMATS), help="[default: spacy for .jsonl, or else tsv]")
@click.option("--measure", type=FILE, help="A labelled file, to report coverage and wrong matches on.")
@map_option
@encoding_option
@db_option
@json_option
def gazetteer(as_json: bool, **options: Any) -> None:
    """Build, export and measure the typed gazetteer. Types and name lists stay until you change them.

    \b
    Examples: kgannot gazetteer --types ontonotes -o names.tsv
              kgannot gazetteer --names DRUG=drugs.txt --measure dev.conll
    """
    report = api.gazetteer(**options)
    if as_json:
        print_json(report)
        return
    click.echo(f"Gazetteer ({report.types}): {report.names:,} names, {report.entries:,} entries.")
    print_table("Largest types", ["type", "entries"], list(report.entries_by_type.items())[:_TYPES_SHOWN])
    if measured := report.measured:
        rows = [
            ["any match (as in the paper)", percent(measured.coverage), percent(measured.wrong_matches)],
            ["full matches", percent(measured.full_coverage), percent(measured.wrong_full_matches)],
        ]
        print_table(
            f"On {measured.mentions:,} mentions", ["", "% of mentions covered", "% of other tokens matched"], rows
        )
        print_table(
            "Coverage by type",
            ["type", "%"],
            [[name, percent(share)] for name, share in measured.coverage_by_type.items()],
        )


def _training_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--train", type=FILE, help="Labelled sentences.  [default: the stored corpus]"),
        click.option("--dev", type=FILE, help="For choosing the best epoch.  [default: a tenth of the training data]"),
        click.option("--test", type=FILE, help="Scored once, at the end."),
        click.option("--encoder", metavar="NAME", help="A Hugging Face model or a folder; frozen unless --fine-tune."),
        click.option("--fine-tune", is_flag=True, default=None, help="Train the encoder too."),
        click.option("--epochs", type=int, help="The most passes over the data."),
        click.option("--set", "pairs", multiple=True, metavar="NAME=VALUE", help="Any setting of a recipe."),
        click.option("--from", "start_from", type=FILE, metavar="DIR", help="Start from this tagger or typer."),
        click.option(
            "--gazetteer", multiple=True, metavar="[TYPE=]FILE", help="[default: the store's, if there is one]"
        ),
        click.option(
            "--vectors", type=FILE, help="Word vectors as text.  [default: learned from the store's articles]"
        ),
        map_option,
        types_option,
        click.option(
            "--lang", metavar="CODE", help="[default: the stored corpus's; for files, tr or en by their words]"
        ),
        encoding_option,
        device_option,
        db_option,
        workers_option,
        json_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _take_settings(options: dict[str, Any]) -> dict[str, Any]:
    pairs = [pair.partition("=") for pair in options.pop("pairs")]
    if not all(equals for _, equals, _ in pairs):
        raise click.BadParameter("give NAME=VALUE, such as lstm_size=100", param_hint="--set")
    named = {name: options.pop(name, None) for name in ("encoder", "fine_tune", "epochs", "seed")}
    return {name.strip(): value.strip() for name, _, value in pairs} | {k: v for k, v in named.items() if v is not None}


@click.command()
@click.argument("task", type=click.Choice(TASKS))
@click.option("-o", "--output", type=FILE, required=True, metavar="DIR", help="The model's folder.")
@click.option("--recipe", type=FILE, help="A TOML file of settings, such as ner/paper.toml.")
@click.option("--seed", type=int)
@_training_options
def train(task: str, output: Path, as_json: bool, **options: Any) -> None:
    """Train a tagger (ner), a sentence classifier (tc) or a typer of mentions. After a kill, run it again to resume.

    \b
    Examples: kgannot train ner -o silver
              kgannot train ner --from silver --train train.conll --dev dev.conll --map ontonotes -o tagger
              kgannot train tc --train topics.csv -o topics
    """

    def print_epoch(epoch: Any) -> None:
        click.echo(
            f"epoch {epoch.number}: loss {epoch.loss:.3f}, dev {epoch.dev_score:.2%}, {epoch.seconds:.1f} s", err=True
        )

    report = api.train(task, output, settings=_take_settings(options), on_epoch=print_epoch, **options)
    if as_json:
        print_json(report)
        return
    parts = "" if task == "tc" else f", {report.gazetteer_entries:,} gazetteer entries, {report.vectors:,} word vectors"
    click.echo(
        f"Saved {report.folder}: epoch {report.best_epoch} of {len(report.epochs)} on {report.device}, from "
        f"{report.train_sentences:,} sentences ({report.language}) with {report.labels:,} labels{parts}."
    )
    print_scores("Dev", report.dev, errors=0 if report.test else 5)
    if report.test:
        print_scores("Test", report.test, errors=5)


@click.command()
@click.argument("recipes", nargs=-1, type=FILE, required=True)
@click.option("-o", "--output", type=FILE, required=True, metavar="DIR", help="Keeps each run's scores, for resuming.")
@click.option("--task", type=click.Choice(TASKS), default="ner")
@click.option("--seeds", type=click.IntRange(1), default=5)
@_training_options
def experiment(recipes: tuple[Path, ...], output: Path, as_json: bool, **options: Any) -> None:
    """Train RECIPES over several seeds, and print the GazSelfAttn paper's Tables 2 and 3.

    \b
    Example: kgannot experiment ner/paper*.toml --train train.conll --dev dev.conll --test test.conll -o runs
    """

    def print_run(run: Any) -> None:
        click.echo(f"{run.recipe}, seed {run.seed}: dev {run.dev:.2%}", err=True)

    def shown(summary: Any) -> str:
        return (
            f"{100 * summary.mean:.2f}" + f" ± {100 * (summary.deviation or 0):.2f}" * (summary.deviation is not None)
            if summary
            else ""
        )

    results = api.experiment(recipes, output, settings=_take_settings(options), on_run=print_run, **options)
    if as_json:
        print_json(results)
        return
    rows = {
        result.recipe: [result.recipe, shown(result.dev), shown(result.test), len(result.runs)] for result in results
    }
    ablations = [name for name in rows if name.startswith("ablation")]
    tables = {
        "Results (Table 2)": [name for name in rows if name not in ablations],
        "Ablations (Table 3)": ablations and [name for name in rows if name == "paper-gazetteer"] + ablations,
    }
    for title, names in tables.items():
        if names:
            print_table(title, ["recipe", "dev", "test", "seeds"], [rows[name] for name in names])


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--model", multiple=True, type=FILE, metavar="DIR", help="Up to one tagger, one typer and one classifier."
)
@click.option("--gazetteer", multiple=True, metavar="[TYPE=]FILE", help="With no model.  [default: the store's]")
@click.option("-o", "--output", type=FILE, help="[default: standard output]")
@click.option(
    "--format", type=click.Choice(TAG_OUTPUTS), help="[default: by the output's suffix, conll for conll, or jsonl]"
)
@click.option("--input-format", type=click.Choice(TAG_INPUTS), help="[default: told from the content]")
@click.option("--top", type=click.IntRange(1), default=5, help="How many classes a classifier lists.")
@click.option("--lang", metavar="CODE", help="The language of --gazetteer.  [default: tr]")
@encoding_option
@device_option
@db_option
def tag(file: str, output: Path | None, **options: Any) -> None:
    """Label FILE ("-" is standard input): text, JSONL, CoNLL, or a CSV or TSV table with a text column.

    \b
    Examples: echo "Orhan Pamuk İstanbul'da doğdu." | kgannot tag -
              kgannot tag test.conll --model tagger -o predicted.conll
    """
    report = api.tag(file, output, **options)
    if output:
        click.echo(
            f"Wrote {output}: {report.records:,} records, {report.mentions:,} mentions.", err=not output.is_file()
        )


@click.command()
@click.argument("gold", type=FILE)
@click.argument("predicted", type=FILE)
@click.option("--strict", is_flag=True, help="Do not count spans whose tags break the file's scheme.")
@map_option
@encoding_option
@types_option
@json_option
def score(gold: Path, predicted: Path, as_json: bool, **options: Any) -> None:
    """Span precision, recall and F1 of PREDICTED against GOLD, as conlleval counts them.

    \b
    Example: kgannot score test.conll predicted.conll --map ontonotes --types PER,LOC,ORG
    """
    report = api.score(gold, predicted, **options)
    if as_json:
        print_json(report)
    else:
        print_scores(f"{report.sentences:,} sentences", report, errors=10)
