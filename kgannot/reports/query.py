"""Users' own queries, read-only: as rows, as a file, or through a SQLAlchemy engine."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import msgspec

from kgannot.errors import KgannotError, check_choice
from kgannot.files import PathArg, as_cell, staged_output
from kgannot.options import DEFAULT_STORE, QUERY_FORMATS
from kgannot.store.connection import read_store
from kgannot.text.table import format_table

if TYPE_CHECKING:
    from typing import TextIO

    from sqlalchemy import Engine

_BATCH_ROWS = 10_000
_TABLE_ROWS = 1_000


def sql(query: str, *, db: PathArg = DEFAULT_STORE) -> list[dict[str, Any]]:
    """The query's rows."""
    with _run(query, db) as result:
        names = _column_names(result)
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def write_sql(
    query: str, output: "PathArg | TextIO", *, format: str | None = None, db: PathArg = DEFAULT_STORE
) -> None:
    """Stream the query's rows to a file or an open text stream. A file's suffix gives the default format."""
    path = Path(output) if isinstance(output, str | Path) else None
    suffix = path.suffix.lower()[1:] if path else "table"
    format = format or (suffix if suffix in QUERY_FORMATS else "csv")
    check_choice("format", format, QUERY_FORMATS)
    if format == "parquet" and not path:
        raise KgannotError("Parquet needs a file: give -o FILE")
    with _run(query, db) as result:
        if not path:
            _write_text(result, format, output)  # type: ignore[arg-type]
            return
        with staged_output(path, inputs=[db]) as draft:
            if format == "parquet":
                result.write_parquet(str(draft))
            else:
                with draft.open("w", encoding="utf-8", newline="") as stream:
                    _write_text(result, format, stream)


def engine(db: PathArg = DEFAULT_STORE) -> "Engine":
    """A read-only SQLAlchemy engine. It holds the store only while a connection is open."""
    from sqlalchemy import URL, NullPool, create_engine

    with read_store(db):
        url = URL.create("duckdb", database=str(Path(db).absolute()))
    return create_engine(url, connect_args={"read_only": True}, poolclass=NullPool)


@contextmanager
def _run(query: str, db: PathArg) -> Iterator[duckdb.DuckDBPyRelation]:
    with read_store(db) as store:
        try:
            statements = store.connection.extract_statements(query)
            if len(statements) != 1:
                raise KgannotError(f"give one query, not {len(statements)}")
            # A read-only store would still let COPY write files, and EXPLAIN ANALYZE runs what it explains.
            if statements[0].type != duckdb.StatementType.SELECT:
                raise KgannotError("the store is read-only here: give a query that starts with SELECT, FROM or WITH")
            yield store.connection.sql(query)
        except duckdb.Error as error:
            raise KgannotError(str(error).strip()) from None


def _column_names(result: duckdb.DuckDBPyRelation) -> list[str]:
    """A name that is taken gets a number, since an object cannot have a key twice."""
    names: list[str] = []
    for column in result.columns:
        name, repeat = column, 0
        while name in names:
            name = f"{column}_{(repeat := repeat + 1)}"
        names.append(name)
    return names


def _write_text(result: duckdb.DuckDBPyRelation, format: str, stream: "TextIO") -> None:
    names = _column_names(result)
    batches = iter(lambda: result.fetchmany(_BATCH_ROWS), [])
    if format == "table":
        rows = result.fetchmany(_TABLE_ROWS + 1)
        print(format_table(names, rows[:_TABLE_ROWS], group_digits=False), file=stream)
        if len(rows) > _TABLE_ROWS:
            print(f"(the first {_TABLE_ROWS:,} rows; --format csv or --json gives all)", file=stream)
    elif format == "csv":
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(map(_spreadsheet_cell, names))
        for batch in batches:
            writer.writerows(map(_spreadsheet_cell, row) for row in batch)
    else:
        encode = msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode
        stream.write("[")
        for number, batch in enumerate(batches):
            objects = encode([dict(zip(names, row, strict=True)) for row in batch])
            stream.write("," * bool(number) + objects[1:-1].decode())
        stream.write("]\n")


def _spreadsheet_cell(value: Any) -> Any:
    return msgspec.json.encode(value, enc_hook=str).decode() if isinstance(value, list | dict) else as_cell(value)
