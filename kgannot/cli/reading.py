"""The commands that look into the store: stats, show, sql."""

import sys
from collections.abc import Callable, Mapping
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kgannot import api
from kgannot.cli.common import FILE, db_option, json_option, list_counts, marked_text, print_json, print_table
from kgannot.corpus import COARSE_LABELS
from kgannot.errors import FileError
from kgannot.files import read_text
from kgannot.options import QUERY_FORMATS

if TYPE_CHECKING:
    from kgannot.reports.show import Edge
    from kgannot.reports.stats import VersionStats

_NAMES_SHOWN = 6
_VERSION_NAMES = ("raw", "DI", "DD")


def _extreme(counts: Mapping[str, int], place: int) -> str:
    return "{} ({:,})".format(*list(counts.items())[place]) if counts else ""


_FIGURES: dict[str, Callable[["VersionStats"], object]] = {
    "sentences": lambda version: version.sentences,
    "domains": lambda version: len(version.sentences_by_domain),
    "largest domain (sentences)": lambda version: _extreme(version.sentences_by_domain, 0),
    "smallest domain (sentences)": lambda version: _extreme(version.sentences_by_domain, -1),
    "tokens, with punctuation": lambda version: version.tokens,
    "tokens, without punctuation": lambda version: version.tokens_without_punctuation,
    "mentions": lambda version: version.mentions,
    "tagged tokens": lambda version: version.tagged_tokens,
}
_FINE_FIGURES: dict[str, Callable[["VersionStats"], object]] = _FIGURES | {
    "unique labels": lambda version: version.unique_labels,
    "unique labels a domain": lambda version: round(
        sum(version.unique_labels_by_domain.values()) / max(1, len(version.unique_labels_by_domain))
    ),
    "largest domain (unique labels)": lambda version: _extreme(version.unique_labels_by_domain, 0),
    "smallest domain (unique labels)": lambda version: _extreme(version.unique_labels_by_domain, -1),
}
_COARSE_FIGURES: dict[str, Callable[["VersionStats"], object]] = _FIGURES | {
    "domains with all four labels": lambda version: list(version.unique_labels_by_domain.values()).count(4),
}


@click.command()
@db_option
@json_option
def stats(db: Path, as_json: bool) -> None:
    """Print the corpus tables of the TWNERTC paper, and what was dropped and why."""
    report = api.stats(db=db)
    if as_json:
        print_json(report)
        return
    counts = {name.replace("_", " "): count for name, count in report.counts.items()}
    click.echo(f"Language {report.language}, method {report.method}: {list_counts(counts)}.")
    fine, coarse = report.versions[:3], report.versions[3:]
    for title, figures, versions in (
        ("Fine-grained versions (Table 1, section 4.2)", _FINE_FIGURES, fine),
        ("Coarse-grained versions (section 4.4)", _COARSE_FIGURES, coarse),
    ):
        print_table(title, ["", *_VERSION_NAMES], [[name, *map(figure, versions)] for name, figure in figures.items()])
    rows = [[name, *version.tokens_by_label.values()] for name, version in zip(_VERSION_NAMES, coarse, strict=True)]
    print_table("Tokens by coarse label (Table 2)", ["", *COARSE_LABELS], rows)
    print_table("Why mentions were found", ["reason", "mentions"], report.mentions_by_source.items())
    stages = {"load": report.dropped_in_load, "crawl": report.dropped_in_crawl, "export": report.not_exported}
    dropped = [[stage, reason, count] for stage, reasons in stages.items() for reason, count in reasons.items()]
    print_table("Dropped", ["stage", "what or why", "count"], dropped)
    if report.unrendered_templates:
        commonest = [(name[:40], count) for name, count in islice(report.unrendered_templates.items(), 10)]
        print_table("Commonest templates that could not be rendered", ["template", "uses"], commonest)


@click.command()
@click.argument("title")
@db_option
@json_option
def show(title: str, db: Path, as_json: bool) -> None:
    """Print one article with its labels, their reasons and its two-hop graph.

    \b
    Example: kgannot show 'Orhan Pamuk'
    """
    article = api.show(title, db=db)
    if as_json:
        print_json(article)
        return
    pivot = article.pivot
    click.secho(article.title, bold=True)
    click.echo(f"pivot {pivot.id}: type {pivot.type}, domain {pivot.domain or 'none'}" if pivot else "no entity")
    for sentence in article.sentences:
        spans = [(mention.start, mention.end, mention.coarse or "O") for mention in sentence.mentions]
        notes = (sentence.domain or "no domain") + (
            f"; incomplete: {sentence.incomplete}" if sentence.incomplete else ""
        )
        click.echo(f"\n{marked_text(sentence.text, sentence.tokens, spans)} {click.style(f'({notes})', dim=True)}")
        for mention in sentence.mentions:
            click.echo(f"    {mention.name}: {mention.fine}, {mention.entity or 'no entity'}, {mention.source}")
    if article.edges:
        click.secho("\nGraph", bold=True)
        _print_graph(article.edges)


def _print_graph(edges: list["Edge"]) -> None:
    onward = {source: list(group) for source, group in groupby((e for e in edges if e.hop == 2), lambda e: e.source)}
    for edge in (edge for edge in edges if edge.hop == 1):
        click.echo(f"  {'←' if edge.incoming else '→'} {edge.property}: {edge.target_name}")
        for name, group in groupby(onward.pop(edge.target, []), lambda second: second.property):
            targets = [second.target_name for second in group]
            more = f" and {len(targets) - _NAMES_SHOWN} more" if len(targets) > _NAMES_SHOWN else ""
            click.echo(f"      → {name}: {', '.join(targets[:_NAMES_SHOWN])}{more}")


@click.command()
@click.argument("query", required=False)
@click.option("-f", "--file", type=FILE, help="Read the query from this file.")
@click.option("-o", "--output", type=FILE, help="Write the rows to this file.")
@click.option("--format", type=click.Choice(QUERY_FORMATS), help="[default: table; with -o, by the suffix, or csv]")
@db_option
@json_option
def sql(query: str | None, file: Path | None, output: Path | None, format: str | None, db: Path, as_json: bool) -> None:
    """Query the store, read-only.

    \b
    Examples: kgannot sql "SELECT domain, count(*) FROM sentences GROUP BY ALL"
              kgannot sql -f sql/ambiguous_names.sql -o names.csv
    """
    if (query is None) == (file is None):
        raise click.UsageError("give either a QUERY or -f FILE")
    if file and output and output.exists() and file.exists() and output.samefile(file):
        raise FileError(output, "holds the query; choose another output")
    api.write_sql(
        read_text(file) if file else query or "", output or sys.stdout, format="json" if as_json else format, db=db
    )
