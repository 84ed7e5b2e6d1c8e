"""Shards: the rows that a worker leaves in a file, for the one process that may write to the store."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

_encoder = msgspec.json.Encoder()


def write_shard(folder: Path, table: str, number: int, rows: Sequence[msgspec.Struct]) -> None:
    # JSON Lines: msgspec writes and DuckDB reads them in less time than Arrow arrays take to build from objects.
    (folder / f"{table}-{number:08}.jsonl").write_bytes(_encoder.encode_lines(rows))


def shard_files(folder: Path, table: str) -> list[str]:
    return sorted(str(path) for path in folder.glob(f"{table}-*.jsonl"))
