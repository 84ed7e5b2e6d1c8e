"""Aligned text tables for the terminal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, group_digits: bool = True) -> str:
    rows = list(rows)
    is_numeric = [any(isinstance(row[place], int | float | Decimal) for row in rows) for place in range(len(header))]
    lines = [[_cell(value, group_digits) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, is_numeric, strict=True)
        ).rstrip()
        for line in lines
    )


def _cell(value: object, group_digits: bool) -> str:
    text = "" if value is None else f"{value:,}" if group_digits and type(value) is int else str(value)
    return text if text.isprintable() else "".join(mark if mark.isprintable() else ascii(mark)[1:-1] for mark in text)
