"""Options and printing that several commands share."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import click
import msgspec

from kgannot.corpus import token_offsets
from kgannot.options import DEFAULT_STORE
from kgannot.text.table import format_table

FILE = click.Path(path_type=Path)
db_option = click.option("--db", type=FILE, default=DEFAULT_STORE, help="The store.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
lang_option = click.option(
    "--lang", metavar="CODE", help="tr, en or any other Wikipedia's code.  [default: the store's, or else tr]"
)
workers_option = click.option("--workers", type=click.IntRange(1), help="Processes to use.  [default: all cores]")
device_option = click.option("--device", help="cpu, cuda or cuda:N.  [default: CUDA if there is one]")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of your text files, such as cp1254.  [default: UTF-8]"
)
map_option = click.option(
    "--map", multiple=True, metavar="MAP", help="Rename labels: ontonotes, OLD=NEW,..., or a table with from and to."
)
types_option = click.option("--types", metavar="A,B", help="Count only these labels, after --map.")

_COLOURS = {"PER": "magenta", "LOC": "green", "ORG": "blue", "MISC": "yellow"}


def print_json(report: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(report, enc_hook=str)).decode())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    click.secho(f"\n{title}", bold=True)
    click.echo(format_table(header, rows))


def store_argument(db: Path) -> str:
    """For a command that we suggest."""
    return "" if db == Path(DEFAULT_STORE) else f" --db {shlex.quote(str(db))}"


def list_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())


def marked_text(text: str, tokens: Sequence[str], spans: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span of tokens as ⟦words|LABEL⟧, in colour on a terminal."""
    bounds = token_offsets(text, tokens)
    pieces: list[str] = []
    position = 0
    for start, end, label in spans:
        first, last = bounds[start][0], bounds[end - 1][1]
        pieces += text[position:first], click.style(f"⟦{text[first:last]}|{label}⟧", fg=_COLOURS.get(label, "cyan"))
        position = last
    return "".join(pieces) + text[position:]
