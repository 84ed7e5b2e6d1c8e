"""Self-training: taggers that learned from the complete sentences mend the rest. No person's label takes part."""

import logging
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from kgannot.corpus import Sentence, token_offsets
from kgannot.crawl.annotate import MentionRow
from kgannot.crawl.revise import FIRM_SOURCES, MODEL, Opinion, revise
from kgannot.errors import FileError, needs_extra
from kgannot.export.sentences import selected_batches, selected_sentences, to_sentence
from kgannot.files import PathArg
from kgannot.parallel import progress
from kgannot.store.connection import Store, read_store, write_store
from kgannot.store.shards import shard_files, write_shard
from kgannot.store.stages import CrawlRecord, add_record, finished_crawl, store_language
from kgannot.store.steps import sql_steps
from kgannot.store.versions import select_labels, select_sentences
from kgannot.text.boundaries import split_suffix
from kgannot.text.language import Language

with needs_extra("train"):
    from kgannot.ner.tagger import Tagger
    from kgannot.training.folder import load_model
    from kgannot.training.model import choose_device, torch_threads
    from kgannot.workflows.train import train

_FOLDS = 2
_TRAINING_SENTENCES = 30_000  # for each fold's tagger
_SETTINGS = {"epochs": 2, "min_steps": 600}
_FINE_LABELS = {"PER": "person_name", "LOC": "place_name", "ORG": "organization_name", "MISC": "entity_name"}


def refine(db: PathArg, workers: int | None) -> None:
    """The store is written only at the end, in one transaction."""
    steps, counts = sql_steps(__file__), Counter[str]()
    with tempfile.TemporaryDirectory(prefix=".kgannot-", dir=Path(db).parent) as name, torch_threads(workers):
        folder = Path(name)
        for fold in range(_FOLDS):
            with read_store(db) as store:
                crawl, language = finished_crawl(store), store_language(store)
                store.run(steps["folds"], folds=_FOLDS, fold=fold, size=_TRAINING_SENTENCES)
                _select(store, crawl, "other_folds")
                training = list(selected_sentences(store))
            if sum(bool(sentence.mentions) for sentence in training) < 2:
                raise FileError(db, "has too few articles with complete sentences to refine; the plain crawl is stored")
            logging.getLogger("kgannot").info(
                "Refining: tagger %d of %d learns from %d sentences.", fold + 1, _FOLDS, len(training)
            )
            train("ner", folder / "model", train=training, settings=_SETTINGS, lang=language.code, db=db)
            tagger = load_model(folder / "model", [Tagger]).to(choose_device(None))
            assert isinstance(tagger, Tagger)
            with read_store(db) as store:
                store.run(steps["folds"], folds=_FOLDS, fold=fold)
                _select(store, crawl, "own_fold")
                with progress("refine", store.value("SELECT count(*) FROM chosen"), " sentences") as show:
                    done = 0
                    for number, batch in enumerate(selected_batches(store)):
                        sentences = [to_sentence(row, False) for _, row in batch]
                        write_shard(
                            folder, "revisions", number * _FOLDS + fold, _revisions(tagger, sentences, language)
                        )
                        show(done := done + len(batch))
        with write_store(db, workers) as store:
            if finished_crawl(store) != crawl:
                raise FileError(db, "was crawled again while it was being refined; run the command again")
            store.run(steps["apply"], files=shard_files(folder, "revisions"))
            counts.update(crawl.counts | {"mentions vetoed by the model": store.value("SELECT count(*) FROM vetoed")})
            add_record(store, "crawl", replace(crawl, refined=True, counts=dict(+counts)), replace=True)


def _select(store: Store, crawl: CrawlRecord, view: str) -> None:
    select_sentences(store, crawl, "coarse", all_sentences=True, keep_duplicates=view == "own_fold", among=view)
    select_labels(store, "coarse", "none")


class _RevisionRow(Struct):
    id: str
    added: list[MentionRow]
    vetoed: list[int]
    is_settled: bool


def _revisions(tagger: Tagger, sentences: Sequence[Sentence], language: Language) -> list[_RevisionRow]:
    rows = []
    for sentence, opinion in zip(sentences, tagger.weigh(sentences, FIRM_SOURCES), strict=True):
        added, vetoed, is_settled = revise(sentence.mentions, Opinion(*opinion))
        own_id, text, bounds = (
            sentence.id or "",
            sentence.text or "",
            token_offsets(sentence.text or "", sentence.tokens) if added else [],
        )
        mentions = []
        for start, end, label in ((mention.start, mention.end, mention.label) for mention in added):
            name = text[bounds[start][0] : bounds[end - 1][1]]
            name = split_suffix(name)[0] if language.attached_suffixes else name
            mentions.append(MentionRow(own_id, start, end, name, _FINE_LABELS[label], label, None, MODEL))
        rows.append(_RevisionRow(own_id, mentions, [mention.start for mention in vetoed], is_settled))
    return rows
