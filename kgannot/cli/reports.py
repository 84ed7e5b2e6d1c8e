"""Printing the scores that several commands give."""

from typing import Any

import click

from kgannot.cli.common import list_counts, print_table


def percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)


def print_scores(title: str, report: Any, *, errors: int = 0) -> None:
    """A tagger's, a typer's or a classifier's report."""
    if not hasattr(report, "by_type"):
        names = [
            name
            for name in ("top1", "top3", "top5", "macro_f1", "strict", "loose_macro", "loose_micro")
            if hasattr(report, name)
        ]
        header = ["items", *(name.replace("_", " ").replace("top", "top-").replace("f1", "F1") for name in names)]
        print_table(title, header, [[report.items, *(percent(getattr(report, name)) for name in names)]])
        if errors and report.confusions:
            rows = [[pair.gold, pair.predicted, pair.count] for pair in report.confusions[:errors]]
            print_table("Commonest confusions", ["gold", "predicted", "count"], rows)
        return
    rows = [
        [
            label,
            *map(percent, (scores.precision, scores.recall, scores.f1)),
            scores.correct,
            scores.predicted,
            scores.gold,
        ]
        for label, scores in [("all", report), *report.by_type.items()]
    ]
    print_table(title, ["type", "precision", "recall", "F1", "correct", "predicted", "gold"], rows)
    if errors and report.commonest_errors:
        rows = [[error.count, error.kind, error.gold, error.predicted] for error in report.commonest_errors[:errors]]
        print_table("Commonest errors", ["count", "kind", "gold", "predicted"], rows)
        click.echo(f"In all: {list_counts(report.errors_by_kind)}.")
