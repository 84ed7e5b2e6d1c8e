"""Exporting one version of the corpus or all six, whole or split."""

import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from kgannot.corpus import Sentence
from kgannot.errors import FileError, KgannotError, check_choice
from kgannot.export.card import ExportedFile, ExportReport, is_card, write_card
from kgannot.export.sentences import BUCKETS, Batch, selected_batches, selected_sentences, to_sentence
from kgannot.files import PathArg, Paths, listed, staged_output
from kgannot.formats.documents import read_token_lists
from kgannot.formats.write import SUFFIXES, encode, format_of, open_writer
from kgannot.options import CORPUS_FORMATS, DEFAULT_STORE, DENOISINGS, GRAINS
from kgannot.parallel import Pool, open_pool, progress
from kgannot.store.connection import Store, read_store
from kgannot.store.stages import finished_crawl, store_language
from kgannot.store.versions import match_sentences, select_labels, select_sentences
from kgannot.text.letters import letters

SPLITS = ("train", "dev", "test")


def sentences(
    *,
    grain: str = "coarse",
    denoise: str = "none",
    all_sentences: bool = False,
    split_suffixes: bool = False,
    exclude: Paths = (),
    db: PathArg = DEFAULT_STORE,
) -> Iterator[Sentence]:
    """The sentences that `export` would write. The store stays open for reading until the last one."""
    with read_store(db) as store:
        options = {"all_sentences": all_sentences, "keep_duplicates": all_sentences}
        select_sentences(store, finished_crawl(store), grain, among=_without(store, listed(exclude)), **options)
        select_labels(store, grain, denoise)
        yield from selected_sentences(store, split_suffixes)


def export(
    output: PathArg,
    *,
    format: str | None = None,
    grain: str = "coarse",
    denoise: str = "none",
    all_sentences: bool = False,
    all_versions: bool = False,
    split: Sequence[float] | None = None,
    split_suffixes: bool = False,
    exclude: Paths = (),
    db: PathArg = DEFAULT_STORE,
    workers: int | None = None,
) -> ExportReport:
    """Write the corpus to a file, or with `split` (train, dev and test shares) or `all_versions` to a folder."""
    output, benchmarks = Path(output), listed(exclude)
    format = format or format_of(output)
    check_choice("format", format, CORPUS_FORMATS)
    bounds = _bucket_bounds(split)
    is_folder = all_versions or split is not None
    if is_folder and output.exists() and not output.is_dir():
        raise FileError(output, "is a file, and splits or several versions need a folder")
    card = output / "README.md" if is_folder else output.with_name(f"{output.name}.card.md")
    if card.exists() and not is_card(card):
        raise FileError(card, "would be replaced by the dataset card; choose another output")

    with open_pool(workers) as pool, read_store(db) as store, ExitStack() as outputs:
        crawl = finished_crawl(store)
        keep_duplicates = all_sentences and split is None
        among = _without(store, benchmarks)
        excluded = store.value("SELECT count(*) FROM matched") if benchmarks else 0
        report = ExportReport(format, all_sentences, keep_duplicates, split_suffixes, excluded, [])
        for grain, denoise in product(GRAINS, DENOISINGS) if all_versions else [(grain, denoise)]:  # noqa: B020
            if not report.files or report.files[-1].grain != grain:
                select_sentences(
                    store, crawl, grain, all_sentences=all_sentences, keep_duplicates=keep_duplicates, among=among
                )
            if not (total := store.value("SELECT count(*) FROM chosen")):
                raise FileError(db, f"no sentence qualifies for the {grain} corpus; --all-sentences exports the rest")
            select_labels(store, grain, denoise)
            version = output / f"{grain}-{denoise}" if all_versions else output
            places = {name: version / name for name in SPLITS} if split else {"all": version}
            paths = {
                name: place.with_suffix(SUFFIXES[format]) if is_folder else place for name, place in places.items()
            }
            drafts = [outputs.enter_context(staged_output(path, inputs=[db, *benchmarks])) for path in paths.values()]
            counts = _write(store, drafts, bounds, format, split_suffixes, pool, total)
            for (name, path), count in zip(paths.items(), counts, strict=True):
                totals = count.pop(" sentences", 0), count.pop(" tokens", 0), dict(sorted(count.items()))
                report.files.append(ExportedFile(path, grain, denoise, name, *totals))
        if is_folder or output not in drafts:  # A pipe gets no card.
            draft = outputs.enter_context(staged_output(card, inputs=[db, *benchmarks]))
            write_card(draft, card.parent, report, crawl, store_language(store), is_demo=bool(store.setting("demo")))
    return report


def _without(store: Store, benchmarks: list[PathArg]) -> str:
    """The name of a view that lacks the files' sentences."""
    if not benchmarks:
        return "sentences"
    match_sentences(store, (letters(tokens) for path in benchmarks for tokens in read_token_lists(path)))
    return "not_matching"


def _bucket_bounds(split: Sequence[float] | None) -> list[float]:
    if split is None:
        return []
    if len(split) != len(SPLITS) or not all(0 <= share <= sys.maxsize for share in split) or not sum(split):
        raise KgannotError("a split has three shares, for train, dev and test, such as 80/10/10")
    return [BUCKETS * share / sum(split) for share in accumulate(split[:-1])]


def _write(
    store: Store, paths: list[Path], bounds: list[float], format: str, split_suffixes: bool, pool: Pool, total: int
) -> list[Counter[str]]:
    counts = [Counter[str]() for _ in paths]
    with ExitStack() as files, progress("export", total, " sentences") as show:
        writers = [files.enter_context(open_writer(format, path)) for path in paths]
        for parts in pool.map(partial(_encode_batch, format, bounds, split_suffixes), selected_batches(store)):
            for part, encoded, count in parts:
                writers[part](encoded)
                counts[part].update(count)
            show(sum(count[" sentences"] for count in counts))
    return counts


def _encode_batch(
    format: str, bounds: list[float], split_suffixes: bool, batch: Batch
) -> list[tuple[int, Any, Counter[str]]]:
    parts: dict[int, list[Sentence]] = {}
    for bucket, row in batch:
        parts.setdefault(bisect_right(bounds, bucket), []).append(to_sentence(row, split_suffixes))
    return [(part, encode(format, members), _count(members)) for part, members in parts.items()]


def _count(members: list[Sentence]) -> Counter[str]:
    """Mentions by label. The other keys start with a space, which no label has."""
    counts = Counter(mention.label for sentence in members for mention in sentence.mentions)
    counts.update({" sentences": len(members), " tokens": sum(len(sentence.tokens) for sentence in members)})
    return counts
