"""The commands that make a corpus: crawl, load, export."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgannot import api
from kgannot.cli.common import (
    FILE,
    db_option,
    json_option,
    lang_option,
    list_counts,
    marked_text,
    print_json,
    store_argument,
    workers_option,
)
from kgannot.options import CORPUS_FORMATS, DENOISINGS, GRAINS, METHODS

if TYPE_CHECKING:
    from kgannot.dumps.load import LoadReport

_DEMO_SENTENCES = 6
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, over a shared disk.")


@click.command()
@click.argument("files", nargs=-1, type=FILE)
@lang_option
@click.option("--demo", is_flag=True, help="Crawl the small world that ships with kgannot.")
@click.option("--method", type=click.Choice(METHODS), default=METHODS[0], help="`paper` is TWNERTC's method alone.")
@click.option("--refine", is_flag=True, help="Let a tagger mend the labels; needs torch, and takes minutes.")
@click.option("--ontology", type=FILE, metavar="DIR", help="A folder of tables that override the shipped ones.")
@db_option
@workers_option
@scheduler_option
@json_option
def crawl(files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Load FILES, if any, then annotate and categorize every article.

    \b
    Example: kgannot crawl --lang tr latest-all.json.gz trwiki-latest-pages-articles.xml.bz2
    """
    report = api.crawl(files, **options)
    if as_json:
        print_json(report)
        return
    print_load(report.load)
    complete = f" ({report.complete_sentences:,} complete)" if report.method == "extended" else ""
    outcome = "The corpus is up to date" if report.was_up_to_date else "Crawled"
    click.echo(
        f"{outcome} ({report.method}{', refined' * report.refined}): "
        f"{report.articles:,} articles, {report.sentences:,} sentences{complete}, {report.mentions:,} mentions."
    )
    if options["demo"]:
        _print_demo(options["db"])


def _print_demo(db: Path) -> None:
    richest_first = sorted(api.sentences(db=db), key=lambda s: -len({mention.label for mention in s.mentions}))
    by_domain = {sentence.domain: sentence for sentence in reversed(richest_first)}
    click.echo("\nThe demo's articles are model-written. Some of their sentences:\n")
    for sentence in [s for s in richest_first if by_domain[s.domain] is s and s.domain][:_DEMO_SENTENCES]:
        spans = [(mention.start, mention.end, mention.label) for mention in sentence.mentions]
        click.echo(f"  {sentence.domain:<13} {marked_text(sentence.text or '', sentence.tokens, spans)}")
    click.echo("\nTry next:\n")
    for command in (
        "show 'Orhan Pamuk'",
        "stats",
        "sample",
        "export --format conll -o corpus.conll",
        "sql 'SELECT name, coarse, count(*) AS uses FROM mentions GROUP BY ALL ORDER BY uses DESC LIMIT 10'",
    ):
        click.echo(f"  kgannot {command}{store_argument(db)}")


@click.command()
@click.argument("files", nargs=-1, type=FILE, required=True)
@lang_option
@db_option
@workers_option
@scheduler_option
@json_option
def load(files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Load graphs (Wikidata, Freebase) and articles (XML, JSONL, Parquet, WikiExtractor) into the store.

    \b
    Example: kgannot load --lang tr latest-all.json.gz
    """
    report = api.load(files, **options)
    if as_json:
        print_json(report)
    else:
        print_load(report)


def print_load(report: "LoadReport") -> None:
    for record in report.loaded:
        nothing = "nothing to keep; " * (not record.kept)
        click.echo(f"Loaded {record.file} ({report.language}): {nothing}{list_counts(record.counts) or 'no record'}.")
    for file, reason in report.skipped.items():
        click.echo(f"Skipped {file}: {reason}.")


def _shares(ctx: click.Context, param: click.Parameter, value: str | None) -> list[float] | None:
    try:
        return None if value is None else [float(share) for share in re.split("[/,:]", value)]
    except ValueError:
        raise click.BadParameter("give three shares, such as 80/10/10") from None


@click.command()
@click.option("-o", "--output", type=FILE, required=True, help="A file; a folder with --split or --all-versions.")
@click.option("--format", type=click.Choice(CORPUS_FORMATS), help="[default: by the file's suffix, or else jsonl]")
@click.option("--grain", type=click.Choice(GRAINS), default=GRAINS[0], help="PER, LOC, ORG, MISC, or the fine labels.")
@click.option("--denoise", type=click.Choice(DENOISINGS), default="none", help="Domain-independent or -dependent.")
@click.option("--all-sentences", is_flag=True, help="Incomplete sentences and duplicates too.")
@click.option("--all-versions", is_flag=True, help="All six: both grains, each with each noise reduction.")
@click.option(
    "--split",
    is_flag=False,
    flag_value="80/10/10",
    callback=_shares,
    metavar="[80/10/10]",
    help="Train, dev and test files, split by article.",
)
@click.option("--split-suffixes", is_flag=True, help="Make the suffix after an apostrophe a token of its own.")
@click.option("--exclude", multiple=True, type=FILE, help="Leave out the sentences of this benchmark.")
@db_option
@workers_option
@json_option
def export(output: Path, as_json: bool, **options: Any) -> None:
    """Write the corpus, with a dataset card beside it.

    \b
    Examples: kgannot export --format conll -o corpus.conll
              kgannot export --split --format parquet -o corpus
    """
    report = api.export(output, **options)
    if as_json:
        print_json(report)
        return
    if options["exclude"]:
        click.echo(f"Excluded {report.excluded:,} stored sentences.", err=True)
    for file in report.files:
        counts = {"sentences": file.sentences, "tokens": file.tokens, "mentions": sum(file.mentions.values())}
        click.echo(f"Wrote {file.path}: {list_counts(counts)}.", err=not file.path.is_file())
