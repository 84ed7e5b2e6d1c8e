"""The folder beside a store where unfinished work lies, so that the same command can go on with it."""

import hashlib
import shutil
import time
from contextlib import suppress
from pathlib import Path

from kgannot import __version__

_WORTH_KEEPING_SECONDS = 60


class WorkFolder:
    def __init__(self, store: Path) -> None:
        # Shards can be as large as the store, so they go beside it and not in a /tmp that may be memory.
        self.path = store.absolute().with_name(f"{store.name}.work")
        self.scratch = self.path / "scratch"
        self._jobs: list[Path] = []
        self._started = time.monotonic()

    def job(self, stage: str, *inputs: object, only: bool = False) -> Path:
        """The folder of the stage's shards for just these inputs. With `only`, those for other inputs go."""
        folder = self.path / f"{stage}-{hashlib.sha256(repr((__version__, inputs)).encode()).hexdigest()[:16]}"
        for stale in set(self.path.glob(f"{stage}-*")) - {folder} if only else ():
            shutil.rmtree(stale)
        folder.mkdir(exist_ok=True)
        self._jobs.append(folder)
        return folder

    def reset_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()

    @property
    def is_worth_keeping(self) -> bool:
        return time.monotonic() - self._started > _WORTH_KEEPING_SECONDS

    def clean(self, *, keep_jobs: bool) -> None:
        for folder in [self.scratch, *([] if keep_jobs else self._jobs)]:
            shutil.rmtree(folder, ignore_errors=True)

    def remove_if_empty(self) -> None:
        with suppress(OSError):
            self.path.rmdir()
