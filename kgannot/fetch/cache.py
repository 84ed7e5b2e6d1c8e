"""What the APIs answered, by page and by entity, so that a second fetch asks only for what is new."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping

from kgannot.files import cache_folder
from kgannot.parallel import progress

_BATCH = 50  # the most titles or ids in one call
_FRESH_SECONDS = 30 * 24 * 3600


class Cache:
    def __init__(self, *, refresh: bool) -> None:
        folder = cache_folder("fetch")
        folder.mkdir(parents=True, exist_ok=True)
        self.connection = sqlite3.connect(folder / "answers-1.sqlite", timeout=60)
        self.connection.execute("CREATE TABLE IF NOT EXISTS answers (kind, key, time, value, PRIMARY KEY (kind, key))")
        self._oldest = time.time() - (0 if refresh else _FRESH_SECONDS)

    def get(
        self, label: str, source: str, keys: Iterable[str], ask: Callable[[list[str]], Mapping[str, bytes]]
    ) -> dict[str, bytes]:
        """The value of each key that has one. `ask` is called with batches of those that are not cached."""
        kind, found = f"{label} {source}", {}
        lookup = "SELECT value FROM answers WHERE kind = ? AND key = ? AND time >= ?"
        wanted = list(dict.fromkeys(keys))
        for key in wanted:
            if row := self.connection.execute(lookup, (kind, key, self._oldest)).fetchone():
                found[key] = row[0]
        missing = [key for key in wanted if key not in found]
        with progress(label, len(missing), "") as show:
            for start in range(0, len(missing), _BATCH):
                answers = ask(batch := missing[start : start + _BATCH])
                found |= {key: answers.get(key, b"") for key in batch}
                with self.connection:
                    rows = [(kind, key, time.time(), found[key]) for key in batch]
                    self.connection.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)
                show(start + len(batch))
        return {key: found[key] for key in wanted if found[key]}
