"""The commands of human evaluation: sample, review, agreement."""

import contextlib
import shlex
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
    map_option,
    print_json,
    print_table,
    store_argument,
    types_option,
)
from kgannot.cli.reports import percent
from kgannot.options import DENOISINGS, GRAINS


@click.command()
@click.option("-o", "--output", type=FILE, metavar="DIR", help="[default: kgannot-sample, beside the store]")
@click.option("--seed", default=1)
@click.option("--words", type=click.IntRange(0), default=10_000, help="In each of the six NER sets.")
@click.option("--sentences", type=click.IntRange(0), default=2_000, help="In the set for domains.")
@click.option(
    "--models/--no-models", default=None, help="Suggest by models, or by counts.  [default: models, with torch]"
)
@device_option
@db_option
@json_option
def sample(output: Path | None, as_json: bool, **options: Any) -> None:
    """Draw the paper's test sets, as tasks for `review`, a spreadsheet, Label Studio and doccano.

    \b
    Example: kgannot sample --words 2000 --sentences 200
    """
    report = api.sample(output, **options)
    if as_json:
        print_json(report)
        return
    rows = [[one.name, one.sentences, one.words, one.tasks] for one in report.sets]
    print_table(f"Wrote {report.folder}", ["set", "sentences", "words", "tasks"], rows)
    figures = ("top1", "top5", "strict", "loose_macro", "loose_micro")
    scored = [
        [one.name, *(percent(getattr(one.suggestions, figure, None)) for figure in figures)]
        for one in report.sets
        if one.suggestions
    ]
    title = f"Suggestions by {report.suggested_by}, against the automatic labels (Table 5)"
    print_table(title, ["set", "top-1", "top-5", "strict", "loose macro", "loose micro"], scored)
    click.echo(f"\nNext: kgannot review{f' {shlex.quote(str(output))}' if output else store_argument(options['db'])}")


@click.command()
@click.argument("folder", type=FILE, required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1; 0 takes a free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
@db_option
def review(folder: Path | None, **options: Any) -> None:
    """Judge a sample in the browser. Each judgment is saved at once, in FOLDER/judgments.jsonl.

    \b
    Example: kgannot review
    """

    def announce(server: Any) -> None:
        click.echo(f"Review at {server.url}\nJudgments go to {server.log}. Ctrl-C stops; then run `kgannot agreement`.")

    with contextlib.suppress(KeyboardInterrupt):
        api.review(folder, on_start=announce, **options)


@click.command()
@click.argument("files", nargs=-1, type=FILE)
@click.option("--auto", type=FILE, help="The automatic labels.  [default: the stored corpus]")
@click.option(
    "--auto-column", type=click.IntRange(2), help="The CoNLL column of --auto that holds them.  [default: last]"
)
@click.option("--expert", type=FILE, help="Reference labels, to score the annotators' vote against.")
@click.option(
    "--grain", type=click.Choice(GRAINS), default=GRAINS[0], help="The version to compare outside files with."
)
@click.option("--denoise", type=click.Choice(DENOISINGS), default="none", help="Likewise.")
@map_option
@types_option
@click.option("--html", "-o", type=FILE, help="Also write the report as one page, with examples.")
@encoding_option
@db_option
@json_option
def agreement(files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Compare people's judgments with the automatic labels. With no FILES: those of `review`.

    \b
    Examples: kgannot agreement --html report.html
              kgannot agreement first.csv second.csv label-studio-export.json
              kgannot agreement gold.conll --auto predicted.conll --types PER,LOC,ORG
    """
    report = api.agreement(files, **options)
    if as_json:
        print_json(report)
        return
    from kgannot.judging.report import notes, summary, tables

    click.echo("\n".join(notes(report)))
    for one in report.sets:
        click.echo(f"\n{click.style(f'== {one.name}', bold=True)}\n{summary(one)}")
        for table in tables(one):
            print_table(*table)
