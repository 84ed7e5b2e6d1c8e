"""The six versions of the corpus: two grains, each raw or with one of the paper's two noise reductions."""

from collections.abc import Iterable

from kgannot.errors import check_choice
from kgannot.options import DENOISINGS, GRAINS
from kgannot.store.connection import Store
from kgannot.store.stages import CrawlRecord
from kgannot.store.steps import sql_steps


def create_denoised_views(store: Store) -> None:
    store.run(sql_steps(__file__)["denoised_views"])


def match_sentences(store: Store, wanted: Iterable[str]) -> None:
    """Make the views `matching`, of the sentences that have just these letters and digits, and `not_matching`."""
    store.temporary_table("wanted", "letters VARCHAR", ((text,) for text in wanted if text))
    store.run(sql_steps(__file__)["match_sentences"])


def select_sentences(
    store: Store,
    crawl: CrawlRecord,
    grain: str,
    *,
    all_sentences: bool = False,
    keep_duplicates: bool = False,
    among: str = "sentences",
) -> None:
    """Make the view `selected`, and `eligible`, which still has the duplicates."""
    check_choice("grain", grain, GRAINS)
    store.run(
        sql_steps(__file__)["select_sentences"],
        method=crawl.method,
        coarse_domains=crawl.coarse_domains,
        grain=grain,
        among=among,
        all_sentences=int(all_sentences),
        keep_duplicates=int(keep_duplicates),
    )


def select_labels(store: Store, grain: str, denoise: str) -> None:
    """Make the view `labels`: the mentions of the selected sentences, each with its `label`."""
    check_choice("noise reduction", denoise, DENOISINGS)
    mentions = "mentions" if denoise == "none" else f"mentions_{denoise}"
    store.run(sql_steps(__file__)["select_labels"], grain=grain, mentions=mentions)
