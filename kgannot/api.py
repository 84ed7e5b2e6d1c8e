"""The library: one function for each command. Each is imported on first use, so none pays for another's libraries."""

from importlib import import_module
from typing import TYPE_CHECKING

from kgannot.corpus import Mention, Sentence
from kgannot.errors import KgannotError

if TYPE_CHECKING:
    from kgannot.dumps.load import load
    from kgannot.export.run import export, sentences
    from kgannot.reports.query import engine, sql, write_sql
    from kgannot.reports.show import show
    from kgannot.reports.stats import stats
    from kgannot.workflows.crawl import crawl
else:
    _MODULES = {
        "dumps.load": ["load"],
        "export.run": ["export", "sentences"],
        "reports.query": ["engine", "sql", "write_sql"],
        "reports.show": ["show"],
        "reports.stats": ["stats"],
        "workflows.crawl": ["crawl"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"kgannot.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "KgannotError",
    "Mention",
    "Sentence",
    "crawl",
    "engine",
    "export",
    "load",
    "sentences",
    "show",
    "sql",
    "stats",
    "write_sql",
]
