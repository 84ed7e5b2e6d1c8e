"""What the benchmarks share: timing whole processes, side by side."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

DATA = Path(os.environ.get("KGANNOT_DATA", Path(__file__).parents[2] / "shared" / "data"))
KGANNOT = [sys.executable, "-m", "kgannot"]


def timed(*commands):
    """Seconds that the commands take when they all start at once."""
    start = time.perf_counter()
    processes = [
        subprocess.Popen(list(map(str, c)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for c in commands
    ]
    for process in processes:
        errors = process.communicate()[1]
        if process.returncode:
            sys.exit(f"{process.args} failed:\n{errors.decode()}")
    return time.perf_counter() - start


def measured(command):
    """Seconds, and the peak GB of the process and its children, with pages that they share counted once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(own.memory_full_info().pss for own in [process, *process.children(recursive=True)]))
        with suppress(psutil.TimeoutExpired):
            if process.wait(1):
                sys.exit(f"{command} failed")
            return time.perf_counter() - start, peak / 1e9


def compare(name, amount, unit, ours, peer, runs):
    """Alternate two timing functions, so that a noisy minute hits both, and print their median rates."""
    mine, theirs = (statistics.median(times) for times in zip(*((ours(), peer()) for _ in range(runs)), strict=True))
    print(
        f"| {name} | {amount:,.0f} {unit} | {amount / mine:,.1f}/s | {amount / theirs:,.1f}/s | {theirs / mine:.1f}× |",
        flush=True,
    )
