"""Opening the store. A writer gets one transaction, so a failed command leaves the store as it was."""

import csv
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from kgannot.errors import FileError, KgannotError
from kgannot.files import PathArg
from kgannot.parallel import worker_count
from kgannot.store.work import WorkFolder

FORMAT_VERSION = 1
_SCHEMA = Path(__file__).with_name("schema.sql")
# Past this DuckDB spills to disk, which keeps a full-size run within a laptop's memory.
_MEMORY_LIMIT = "3GB"


@dataclass(frozen=True)
class Store:
    path: Path
    connection: duckdb.DuckDBPyConnection
    scratch: Path  # a folder that is removed when the store is closed
    work: WorkFolder

    def run(self, sql: str, **variables: Any) -> duckdb.DuckDBPyConnection:
        """Run SQL in which `getvariable('name')` gives each variable: a string, a number or a list of strings."""
        for name, value in variables.items():
            self.connection.execute(f'SET VARIABLE "{name}" = {_literal(value)}')
        return self.connection.execute(sql)

    def rows(self, sql: str, **variables: Any) -> list[tuple[Any, ...]]:
        return self.run(sql, **variables).fetchall()

    def records(self, sql: str, **variables: Any) -> list[dict[str, Any]]:
        result = self.run(sql, **variables)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def value(self, sql: str, **variables: Any) -> Any:
        rows = self.rows(sql, **variables)
        return rows[0][0] if rows else None

    def temporary_table(self, name: str, columns: str, rows: Iterable[tuple[Any, ...]]) -> None:
        file = self.scratch / f"{name}.csv"
        with file.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, lineterminator="\n").writerows(rows)
        self.run(f"CREATE OR REPLACE TEMP TABLE {name} ({columns})")
        self.run(f"COPY {name} FROM (getvariable('file')) (HEADER false, AUTO_DETECT false)", file=str(file))

    def clear(self) -> None:
        """Empty kgannot's own tables, and leave any that the user has added."""
        tables = re.findall(r"CREATE TABLE (\w+)", _SCHEMA.read_text("utf-8"))
        self.run("".join(f"DROP TABLE {table};" for table in tables))
        _create_tables(self)

    def setting(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM settings WHERE name = getvariable('name')", name=name)
        return value

    def set_setting(self, name: str, value: str) -> None:
        self.run("INSERT INTO settings VALUES (getvariable('name'), getvariable('value'))", name=name, value=value)


def _literal(value: Any) -> str:
    # Bound parameters make DuckDB import pandas, which takes longer than most commands do.
    kind = "VARCHAR[]" if isinstance(value, list | tuple) else "BIGINT" if isinstance(value, int) else "VARCHAR"
    return f"""from_json(decode(from_hex('{msgspec.json.encode(value).hex()}')), '"{kind}"')"""


@contextmanager
def read_store(db: PathArg) -> Iterator[Store]:
    path = Path(db)
    if not path.exists():
        raise FileError(path, "no store here yet; make one with `kgannot crawl --demo` or `kgannot crawl FILE...`")
    with (
        tempfile.TemporaryDirectory(prefix="kgannot-") as scratch,
        _connect(path, path, Path(scratch), read_only=True) as connection,
    ):
        store = Store(path, connection, Path(scratch), WorkFolder(path))
        _check_format(store)
        yield store


@contextmanager
def write_store(db: PathArg, workers: int | None = None) -> Iterator[Store]:
    path = Path(db)
    if not path.parent.is_dir():
        raise FileError(path, "its folder does not exist")
    work, is_new = WorkFolder(path), not path.exists()
    work.path.mkdir(exist_ok=True)
    file = work.path / "new.duckdb" if is_new else path
    try:
        # The lock on the file guards the work folder too, so nothing in it is touched before this.
        connection = _connect(file, path, work.scratch, read_only=False)
        keep_jobs = True
        try:
            with connection:
                work.reset_scratch()
                store = Store(path, connection, work.scratch, work)
                store.run("SET threads = getvariable('threads')", threads=worker_count(workers))
                connection.begin()
                if is_new and not store.value("SELECT count(*) FROM duckdb_tables()"):
                    _create_tables(store)
                _check_format(store)
                yield store
                connection.commit()
                store.run("CHECKPOINT")
            if is_new:
                if path.exists():
                    raise FileError(path, "another process made this store in the meantime; run the command again")
                file.rename(path)
            keep_jobs = False
        except KgannotError:
            keep_jobs = work.is_worth_keeping
            raise
        except (
            OSError,
            duckdb.IOException,
            duckdb.OutOfMemoryException,
            duckdb.TransactionException,
            duckdb.FatalException,
        ) as error:
            cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
            raise FileError(path, f"could not be written: {cause}; the same command goes on from here") from None
        finally:
            work.clean(keep_jobs=keep_jobs)
            for leftover in work.path.glob("new.duckdb*"):
                leftover.unlink()
    finally:
        work.remove_if_empty()


def _connect(file: Path, shown: Path, scratch: Path, *, read_only: bool) -> duckdb.DuckDBPyConnection:
    try:
        # The prefix keeps DuckDB from taking a name such as "md:x" or "x.csv" for something else.
        connection = duckdb.connect(f"duckdb:{os.fspath(file.absolute())}", read_only=read_only)
    except duckdb.ConnectionException:
        raise FileError(shown, "is open elsewhere in this program; close that connection first") from None
    except duckdb.Error as error:
        if re.search("Conflicting lock|used by another process", str(error)):
            holder = re.search(r"PID \d+", str(error))
            cause = f"another process{f' ({holder[0]})' if holder else ''} holds this store; wait for it or close it"
            raise FileError(shown, cause) from None
        raise FileError(shown, f"cannot be opened as a store: {str(error).splitlines()[0]}") from None
    connection.execute(
        f"SET memory_limit = '{_MEMORY_LIMIT}'; SET enable_progress_bar = false;"
        "SET python_enable_replacements = false;"
        f"SET autoinstall_known_extensions = false; SET temp_directory = {_literal(str(scratch / 'spill'))}"
    )
    return connection


def _create_tables(store: Store) -> None:
    store.run(_SCHEMA.read_text("utf-8"))
    store.set_setting("format", str(FORMAT_VERSION))


def _check_format(store: Store) -> None:
    try:
        version = store.setting("format")
    except (duckdb.CatalogException, duckdb.BinderException):
        version = None
    if version is None:
        raise FileError(store.path, "is a database, but not a kgannot store")
    if version != str(FORMAT_VERSION):
        raise FileError(store.path, f"has store format {version}, and this kgannot reads {FORMAT_VERSION}; upgrade it")
