"""Recipes over several seeds, for the paper's Tables 2 and 3."""

import hashlib
import statistics
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from kgannot.errors import KgannotError, check_choice
from kgannot.files import PathArg, staged_output
from kgannot.options import TASKS
from kgannot.workflows.train import read_recipe, train


@dataclass(frozen=True)
class Run:
    recipe: str
    seed: int
    dev: float
    test: float | None
    best_epoch: int


@dataclass(frozen=True)
class Summary:
    mean: float
    deviation: float | None  # of the sample; one run has none


@dataclass(frozen=True)
class RecipeResult:
    recipe: str
    dev: Summary
    test: Summary | None
    runs: list[Run]


def experiment(
    recipes: Iterable[PathArg],
    output: PathArg,
    *,
    task: str = "ner",
    seeds: int = 5,
    settings: Mapping[str, Any] | None = None,
    on_run: Callable[[Run], object] | None = None,
    **options: Any,
) -> list[RecipeResult]:
    """Train each recipe with the seeds 1 to `seeds`. The folder keeps scores, not models, so a second call goes on."""
    check_choice("task", task, TASKS)
    if seeds < 1:
        raise KgannotError("an experiment needs at least one seed")
    # Every recipe is read first, so that a slip in the last does not show up hours later.
    chosen = {Path(recipe): read_recipe(task, recipe, settings or {}) for recipe in recipes}
    inputs = [(name, _identity(value)) for name, value in sorted(options.items()) if name not in ("workers", "device")]
    results = []
    for recipe, resolved in chosen.items():
        runs = []
        for seed in range(1, seeds + 1):
            digest = hashlib.sha256(repr((task, resolved, inputs)).encode()).hexdigest()[:10]
            record = Path(output) / f"{recipe.stem}-{digest}-seed{seed}.json"
            if not record.exists():
                with staged_output(record) as draft, tempfile.TemporaryDirectory(dir=draft.parent) as folder:
                    report = train(task, folder, recipe=recipe, settings={**(settings or {}), "seed": seed}, **options)
                    test = report.test and report.test.score
                    draft.write_bytes(
                        msgspec.json.encode(Run(recipe.stem, seed, report.dev.score, test, report.best_epoch))
                    )
            runs.append(msgspec.json.decode(record.read_bytes(), type=Run))
            if on_run:
                on_run(runs[-1])
        tests = [run.test for run in runs if run.test is not None]
        results.append(
            RecipeResult(recipe.stem, _summary([run.dev for run in runs]), _summary(tests) if tests else None, runs)
        )
    return results


def _identity(value: Any) -> Any:
    """A file counts as changed when its size or time does."""
    if isinstance(value, list | tuple):
        return list(map(_identity, value))
    if isinstance(value, str | Path) and Path(value).is_file():
        return str(value), Path(value).stat().st_size, Path(value).stat().st_mtime_ns
    return value


def _summary(scores: list[float]) -> Summary:
    return Summary(statistics.fmean(scores), statistics.stdev(scores) if len(scores) > 1 else None)
