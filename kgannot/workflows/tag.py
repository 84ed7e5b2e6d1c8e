"""Labelling new text, with trained models or with the gazetteer alone."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from kgannot.corpus import Mention, Sentence
from kgannot.errors import FileError, KgannotError, check_choice, needs_extra
from kgannot.files import PathArg, Paths, listed, staged_output, with_encoding
from kgannot.formats.documents import Document, as_record, encode_documents, given_mentions, read_documents
from kgannot.formats.write import format_of
from kgannot.gazetteer.entries import read_entries
from kgannot.gazetteer.matcher import Matcher
from kgannot.options import DEFAULT_STORE, TAG_INPUTS, TAG_OUTPUTS
from kgannot.parallel import paused_gc, progress
from kgannot.text.language import Language, get_language
from kgannot.text.raw import split_texts

_CHUNK_CHARACTERS = 500_000


@dataclass(frozen=True)
class TagReport:
    records: int
    mentions: int


@dataclass(frozen=True)
class Pipeline:
    """Loaded models, to call on many texts. `pipeline` makes one."""

    language: Language
    find_mentions: Callable[[Sequence[Sequence[str]]], list[list[Mention]]] | None
    typer: Any = None
    classifier: Any = None
    top: int = 5

    def __call__(self, texts: str | Iterable[str]) -> list[dict[str, Any]]:
        """For each text, the record that `tag` writes as JSONL."""
        documents = map(Document, [texts] if isinstance(texts, str) else texts)
        with paused_gc():
            return [msgspec.to_builtins(as_record(document)) for chunk in self.label(documents) for document in chunk]

    def label(self, documents: Iterable[Document]) -> Iterator[list[Document]]:
        for chunk in _chunks(documents):
            with paused_gc():
                if self.find_mentions or self.typer:
                    self._label_mentions(chunk)
                if self.classifier:
                    texts = [document.text or " ".join(chain(*document.sentences or ())) for document in chunk]
                    for document, domains in zip(chunk, self.classifier.classify(texts, self.top), strict=True):
                        document.domains = domains
            yield chunk

    def _label_mentions(self, chunk: list[Document]) -> None:
        if raw := [document for document in chunk if document.sentences is None]:
            for document, split in zip(
                raw, split_texts([document.text or "" for document in raw], self.language), strict=True
            ):
                document.sentences, document.token_starts, document.token_ends = split
        sentences = [sentence for document in chunk for sentence in document.sentences or ()]
        if self.find_mentions:
            found = self.find_mentions(sentences)
        elif None in (given := [given_mentions(document) for document in chunk]):
            raise KgannotError("a typer alone needs input with tags; for other text, give a tagger's --model too")
        else:
            found = [mentions for document in given for mentions in document or ()]
        fine = found
        if self.typer:
            rankings = self.typer.rank(list(map(Sentence, sentences, found)), 1)
            fine = [
                [replace(m, label=best) for m, (best,) in zip(*pair, strict=True)]
                for pair in zip(found, rankings, strict=True)
            ]
        labelled, coarse = iter(fine), iter(found)
        for document in chunk:
            count = len(document.sentences or ())
            document.mentions = list(islice(labelled, count))
            document.coarse = list(islice(coarse, count)) if self.typer else None


def pipeline(
    model: Paths = (),
    *,
    gazetteer: Paths = (),
    lang: str | None = None,
    top: int = 5,
    encoding: str | None = None,
    device: str | None = None,
    db: PathArg = DEFAULT_STORE,
) -> Pipeline:
    """Up to one tagger, one typer and one classifier. With no model: the given gazetteers, or else the store's."""
    folders, lists = listed(model), listed(gazetteer)
    if folders and lists:
        raise KgannotError("a model brings its own gazetteer; give either --model or --gazetteer")
    if lists:
        language = get_language((lang or "tr").lower())
        return Pipeline(
            language, Matcher([entry for source in lists for entry in read_entries(source, encoding)], language).label
        )
    if not folders:
        from kgannot.gazetteer.build import stored_gazetteer

        entries, language = stored_gazetteer(db, "conll")
        return Pipeline(language, Matcher(entries, language).label)
    with needs_extra("train"):
        from kgannot.training.folder import load_model
        from kgannot.training.model import choose_device
        from kgannot.workflows.new_models import MODELS
    models: dict[str, Any] = {}
    for folder in folders:
        loaded = load_model(folder, MODELS.values()).to(choose_device(device))
        if models.setdefault(loaded.task, loaded) is not loaded:
            raise FileError(folder, f"is a second model for the task {loaded.task!r}; give one of each")
    tagger = models.get("ner")
    return Pipeline(
        (tagger or loaded).parts.language, tagger and tagger.label, models.get("typer"), models.get("tc"), top
    )


def tag(
    file: PathArg,
    output: PathArg | None = None,
    *,
    model: Paths = (),
    gazetteer: Paths = (),
    format: str | None = None,
    input_format: str | None = None,
    lang: str | None = None,
    top: int = 5,
    encoding: str | None = None,
    device: str | None = None,
    db: PathArg = DEFAULT_STORE,
) -> TagReport:
    """Label text, JSONL, CoNLL or a table, as a stream. "-" is standard input; no output is standard output."""
    if input_format:
        check_choice("input format", input_format, TAG_INPUTS)
    input_format, documents = read_documents(with_encoding(file, encoding), input_format)
    labeller = pipeline(model, gazetteer=gazetteer, lang=lang, top=top, encoding=encoding, device=device, db=db)
    usual = "conll" if input_format == "conll" and not labeller.classifier else "jsonl"
    format = format or format_of(Path(output or ""), usual)
    check_choice("format", format, TAG_OUTPUTS)
    if format != "jsonl" and not (labeller.find_mentions or labeller.typer):
        raise KgannotError("a classifier alone gives no tags; use --format jsonl")
    records = mentions = 0
    with ExitStack() as stack:
        stream = sys.stdout.buffer
        if output is not None:
            inputs = [
                file,
                db,
                *listed(gazetteer),
                *(path for folder in listed(model) for path in Path(folder).iterdir()),
            ]
            stream = stack.enter_context(stack.enter_context(staged_output(output, inputs)).open("wb"))
        show = stack.enter_context(progress("tag", None, " records"))
        for chunk in labeller.label(documents):
            with paused_gc():
                stream.write(encode_documents(chunk, format))
            mentions += sum(len(found) for document in chunk for found in document.mentions or ())
            show(records := records + sum(document.sentences != [] or not document.block for document in chunk))
        stream.flush()
    return TagReport(records, mentions)


def _chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    chunk, size = [], 0
    for document in documents:
        chunk.append(document)
        size += 1 + (len(document.text) if document.text else 7 * sum(map(len, document.sentences or ())))
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
