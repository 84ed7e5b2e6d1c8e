"""The library: one function for each command. Each is imported on first use, so none pays for another's libraries."""

from importlib import import_module
from typing import TYPE_CHECKING

from kgannot.corpus import Mention as Mention
from kgannot.corpus import Sentence as Sentence
from kgannot.errors import KgannotError as KgannotError

if TYPE_CHECKING:
    from kgannot.dumps.load import load as load
    from kgannot.evaluation.score import score as score
    from kgannot.export.run import export as export
    from kgannot.export.run import sentences as sentences
    from kgannot.formats.read import read_corpus as read_corpus
    from kgannot.gazetteer.build import gazetteer as gazetteer
    from kgannot.judging.server import review as review
    from kgannot.reports.query import engine as engine
    from kgannot.reports.query import sql as sql
    from kgannot.reports.query import write_sql as write_sql
    from kgannot.reports.show import show as show
    from kgannot.reports.stats import stats as stats
    from kgannot.workflows.agreement import agreement as agreement
    from kgannot.workflows.crawl import crawl as crawl
    from kgannot.workflows.experiment import experiment as experiment
    from kgannot.workflows.fetch import fetch as fetch
    from kgannot.workflows.sample import sample as sample
    from kgannot.workflows.tag import pipeline as pipeline
    from kgannot.workflows.tag import tag as tag
    from kgannot.workflows.train import train as train
else:
    _MODULES = {
        "dumps.load": ["load"],
        "evaluation.score": ["score"],
        "export.run": ["export", "sentences"],
        "formats.read": ["read_corpus"],
        "gazetteer.build": ["gazetteer"],
        "judging.server": ["review"],
        "reports.query": ["engine", "sql", "write_sql"],
        "reports.show": ["show"],
        "reports.stats": ["stats"],
        "workflows.agreement": ["agreement"],
        "workflows.crawl": ["crawl"],
        "workflows.experiment": ["experiment"],
        "workflows.fetch": ["fetch"],
        "workflows.sample": ["sample"],
        "workflows.tag": ["pipeline", "tag"],
        "workflows.train": ["train"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"kgannot.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return ["KgannotError", "Mention", "Sentence", *(name for names in _MODULES.values() for name in names)]
