"""A model ready for its first step: a new one, or one that goes on from an earlier model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from msgspec.structs import replace

from kgannot.corpus import Sentence
from kgannot.errors import FileError, KgannotError
from kgannot.files import PathArg
from kgannot.gazetteer.entries import read_entries
from kgannot.ner.features import extend_vocabularies, word_views
from kgannot.ner.reader import Reader
from kgannot.ner.tagger import Tagger
from kgannot.ner.typer import Typer
from kgannot.options import DEFAULT_STORE
from kgannot.tc.classifier import Classifier, choose_ngrams
from kgannot.text.language import Language
from kgannot.training.encoder import Encoder
from kgannot.training.model import Model, Parts
from kgannot.training.vectors import read_vectors
from kgannot.workflows import training_data

MODELS: dict[str, type[Model]] = {kind.task: kind for kind in (Tagger, Classifier, Typer)}
# What gives a reader its shape, and so cannot change when training goes on from it.
SHAPE = (
    *("encoder", "fine_tune", "vectors", "word_size", "affix_size", "gazetteer", "gazetteer_size"),
    *("character_size", "character_filters", "character_width", "lstm_layers", "lstm_size"),
)


@dataclass(frozen=True)
class Resources:
    gazetteers: list[PathArg]
    vectors: PathArg | None
    db: PathArg | None  # for whichever of the two is not given
    encoding: str | None


def new_model(kind: type[Model], parts: Parts, training: Sequence[Sentence], resources: Resources) -> Model:
    settings = parts.settings
    parts.encoder = Encoder(settings.encoder, fine_tune=settings.fine_tune) if settings.encoder else None
    if issubclass(kind, Reader):
        return _new_reader(kind, parts, training, resources)
    if resources.gazetteers or resources.vectors:
        raise KgannotError("the classifier uses neither a gazetteer nor word vectors")
    if settings.shortest_ngram > settings.longest_ngram:
        raise KgannotError("shortest_ngram is greater than longest_ngram")
    buckets, rarities = choose_ngrams(training, parts.language, settings)
    if not len(buckets):
        raise KgannotError("the training texts have no words")
    parts.settings = replace(settings, max_ngrams=len(buckets))
    model = Classifier(parts)
    model.buckets.copy_(torch.from_numpy(buckets))
    model.rarities.copy_(torch.from_numpy(rarities))
    return model


def continued_model(kind: type[Model], parts: Parts, training: Sequence[Sentence], earlier: Reader) -> Model:
    for name in SHAPE:
        if getattr(parts.settings, name) != getattr(earlier.settings, name):
            raise KgannotError(f"{name} must stay {getattr(earlier.settings, name)}, as in the model to start from")
    parts.vocabularies = earlier.parts.vocabularies | parts.vocabularies
    parts.gazetteer, parts.encoder = earlier.parts.gazetteer, earlier.parts.encoder
    extend_vocabularies(parts.vocabularies, training, parts.language)
    model = kind(parts)
    assert isinstance(model, Reader)
    model.start_from(earlier)
    return model


def _new_reader(kind: type[Reader], parts: Parts, training: Sequence[Sentence], resources: Resources) -> Reader:
    settings, language = parts.settings, parts.language
    if settings.gazetteer is not False:
        parts.gazetteer = [
            entry for source in resources.gazetteers for entry in read_entries(source, resources.encoding)
        ]
        if not parts.gazetteer and (store := _store_of(resources.db, language)):
            parts.gazetteer = training_data.stored_entries(store, "ontonotes")
    path = resources.vectors if settings.vectors is not False else None
    if settings.vectors is not False and not path and (store := _store_of(resources.db, language)):
        path = training_data.stored_vectors(store, language)
    found = {"gazetteer": bool(parts.gazetteer), "vectors": bool(path)}
    for name in (name for name, is_there in found.items() if getattr(settings, name) and not is_there):
        raise KgannotError(f"the recipe needs --{name} FILE, or a store with a large enough {language.name} crawl")
    parts.settings = replace(settings, **found)
    extend_vocabularies(parts.vocabularies, training, language)
    if not path:
        return kind(parts)
    tokens = {token for sentence in training for token in sentence.tokens}
    pretrained = read_vectors(path, language, {word_views(token, language)[0] for token in tokens})
    parts.vocabularies["vectors"] = pretrained.words
    parts.settings = replace(parts.settings, word_size=pretrained.values.shape[1])
    model = kind(parts)
    model.set_vectors(pretrained)
    return model


def _store_of(db: PathArg | None, language: Language) -> PathArg | None:
    if db is None or not Path(db).exists():
        if db is not None and Path(db) != Path(DEFAULT_STORE):
            raise FileError(db, "no such store")
        return None
    return db if training_data.stored_language(db) is language else None
