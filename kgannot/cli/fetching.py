"""The command that gets data from Wikimedia."""

from typing import Any

import click

from kgannot import api
from kgannot.cli.building import print_load
from kgannot.cli.common import (
    FILE,
    db_option,
    encoding_option,
    json_option,
    lang_option,
    print_json,
    print_table,
    store_argument,
    workers_option,
)
from kgannot.options import DEFAULT_MIRROR, WIKIDATA_API


@click.command()
@lang_option
@click.option(
    "--titles", multiple=True, metavar="A|B", help="These articles, or those in a file with one on each line."
)
@click.option("--category", multiple=True, metavar="NAME", help="This category's articles.")
@click.option("--depth", type=click.IntRange(0, 10), default=0, help="How many levels of subcategories count too.")
@click.option("--random", type=click.IntRange(0), default=0, metavar="N", help="This many articles, by chance.")
@click.option("--dumps", is_flag=True, help="The newest complete dumps of Wikipedia and Wikidata: over 100 GB.")
@click.option("--filter", is_flag=True, help="With --dumps: keep only what the language needs of Wikidata.")
@click.option("--dry-run", is_flag=True, help="With --dumps: only say what would come.")
@click.option("--refresh", is_flag=True, help="Ignore cached answers, and the dump date that was pinned.")
@click.option("--contact", metavar="EMAIL|URL", help="Wikimedia requires it.  [default: $KGANNOT_CONTACT]")
@click.option("-o", "--output", type=FILE, default="dumps", metavar="DIR", help="Where the files go.")
@click.option("--mirror", default=DEFAULT_MIRROR, metavar="URL")
@click.option("--wikipedia-api", metavar="URL", help="[default: that of the language's Wikipedia]")
@click.option("--wikidata-api", default=WIKIDATA_API, metavar="URL")
@encoding_option
@db_option
@workers_option
@json_option
def fetch(as_json: bool, **options: Any) -> None:
    """Get chosen articles with their part of Wikidata, or the full dumps, and load them. It resumes.

    \b
    Examples: kgannot fetch --lang tr --random 200 --contact you@example.org
              kgannot fetch --lang tr --dumps --filter --contact you@example.org
    """
    report = api.fetch(**options)
    if as_json:
        print_json(report)
    elif not report.load:
        print_table("To download", ["file", "bytes"], [[path.name, size] for path, size in report.files.items()])
    else:
        if report.missing_titles:
            click.echo(f"No such article: {', '.join(report.missing_titles)}.", err=True)
        print_load(report.load)
        click.echo(f"Next: kgannot crawl{store_argument(options['db'])}")
