"""The command line: options, printing and exit codes. The work is done by `kgannot.api`."""

import errno
import io
import logging
import signal
import sys
from typing import Any

import click

from kgannot import __version__
from kgannot.cli import building, fetching, models, people, reading
from kgannot.errors import KgannotError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KgannotError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly when a pager or `head` has had enough.
            cause = error.strerror or str(error)
            raise click.ClickException(f"{error.filename}: {cause}" if error.filename else cause) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands,
    commands=[
        *(fetching.fetch, building.crawl, building.load, building.export, reading.stats, reading.show, reading.sql),
        *(models.gazetteer, models.train, models.experiment, models.tag, models.score),
        *(people.sample, people.review, people.agreement),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(__version__, prog_name="kgannot")
def cli() -> None:
    """Turn a knowledge graph and Wikipedia into training data for NER and text categorization.

    Start with: kgannot crawl --demo
    """


def main() -> None:
    log = logging.getLogger("kgannot")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as after Ctrl-C.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    cli()
