"""Running a function over shards on all cores, with results in the shards' order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from kgannot import __version__
from kgannot.errors import KgannotError, needs_extra

Shard = TypeVar("Shard")
Result = TypeVar("Result")
_CLUSTER_SECONDS = 20
_GO_ON = "run the command again, and it goes on from here"


def worker_count(workers: int | None) -> int:
    if workers is not None and workers < 1:
        raise KgannotError(f"workers must be at least 1, not {workers}")
    return workers or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


@dataclass(frozen=True)
class Pool:
    executor: Executor
    size: int
    on_each_worker: Callable[..., dict[str, Any]] | None = None  # of a cluster

    @property
    def window(self) -> int:
        """The most shards that are under way at once."""
        return 2 * self.size + 1

    def map(self, function: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        """Like `Executor.map`, which would read all shards into memory first."""
        pending: deque[Future[Result]] = deque()
        try:
            for shard in shards:
                pending.append(self.executor.submit(function, shard))
                if len(pending) == self.window:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            wait(pending)  # After an error, no worker may still be writing when the caller cleans up.

    def check_shared(self, folder: Path) -> None:
        if self.on_each_worker and not all(self.on_each_worker(Path.is_dir, folder).values()):
            raise KgannotError(f"the cluster's workers cannot see {folder}; put the store on a disk that they share")


@contextmanager
def open_pool(workers: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    size = worker_count(workers)
    if scheduler:
        with _open_cluster(scheduler) as pool:
            yield pool
        return
    # Forked workers start at once, and do not run the caller's script again.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    executor = ThreadPoolExecutor(1) if size == 1 else ProcessPoolExecutor(size, context, _start_worker)
    try:
        executor.submit(int)  # Fork now, before the store starts threads and fills memory.
        yield Pool(executor, size)
    except BrokenExecutor:
        raise KgannotError(f"a worker process died, perhaps for lack of memory; {_GO_ON}") from None
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _open_cluster(address: str) -> Iterator[Pool]:
    with needs_extra("cluster"):
        from importlib import metadata

        import distributed
    try:
        client = distributed.Client(address, timeout=_CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KgannotError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, _CLUSTER_SECONDS)
            versions = set(client.run(metadata.version, "kgannot").values())
        except (TimeoutError, metadata.PackageNotFoundError):
            versions = set()
        if versions != {__version__}:
            raise KgannotError(f"the cluster at {address} needs workers, each with kgannot {__version__}")
        try:
            yield Pool(client.get_executor(pure=False), sum(client.nthreads().values()), client.run)
        except (distributed.KilledWorker, CancelledError):
            raise KgannotError(f"the cluster at {address} lost its workers or its scheduler; {_GO_ON}") from None


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    gc.freeze()
    gc.set_threshold(200_000)  # Shards make many objects and few cycles.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def paused_gc() -> Iterator[None]:
    """For building millions of small objects, where the collector would take half the time and find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def progress(label: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that reports how much is done so far. It draws on stderr, and only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit=unit, unit_scale=True, leave=False, delay=0.5) as bar:
        yield lambda done: bar.update(done - bar.n)
