"""Training a model: gather its data and parts, run the shared loop, and save the folder."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from kgannot.corpus import Sentence
from kgannot.errors import FileError, check_choice, needs_extra
from kgannot.files import PathArg, Paths, listed, with_encoding
from kgannot.formats.categories import read_categorized
from kgannot.formats.labels import LabelMap, MapArg, TypesArg
from kgannot.formats.read import read_corpus
from kgannot.options import DEFAULT_STORE, TASKS
from kgannot.text.language import get_language

with needs_extra("train"):
    import torch

    from kgannot.ner.reader import Reader
    from kgannot.ner.tagger import MAX_LABELS
    from kgannot.training.folder import CHECKPOINT, check_output, load_model, save_model
    from kgannot.training.loop import Epoch, Trainer
    from kgannot.training.model import Model, Parts, choose_device, torch_threads
    from kgannot.training.settings import read_settings
    from kgannot.workflows import training_data
    from kgannot.workflows.new_models import MODELS, SHAPE, Resources, continued_model, new_model

Data = PathArg | list[Sentence]


@dataclass(frozen=True)
class TrainReport:
    task: str
    folder: Path
    device: str
    language: str
    train_sentences: int
    dev_sentences: int
    labels: int
    gazetteer_entries: int
    vectors: int
    epochs: list[Epoch]
    best_epoch: int
    dev: Any  # the task's own report
    test: Any


def train(
    task: str,
    output: PathArg,
    *,
    train: Data | None = None,
    dev: Data | None = None,
    test: Data | None = None,
    recipe: PathArg | None = None,
    settings: Mapping[str, Any] | None = None,
    start_from: PathArg | None = None,
    gazetteer: Paths = (),
    vectors: PathArg | None = None,
    map: MapArg = None,
    types: TypesArg = None,
    lang: str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    db: PathArg | None = DEFAULT_STORE,
    workers: int | None = None,
    on_epoch: Callable[[Epoch], object] | None = None,
) -> TrainReport:
    """Train on files, on lists of sentences, or on the stored corpus. The same call after a kill resumes."""
    check_choice("task", task, TASKS)
    kind, folder, target = MODELS[task], Path(output), choose_device(device)
    check_output(folder)
    resources = Resources(listed(gazetteer), vectors, db, encoding)
    train, dev, test = (
        with_encoding(data, encoding) if isinstance(data, str | Path) else data for data in (train, dev, test)
    )
    earlier = None if start_from is None else _earlier_model(start_from, folder, task, resources)
    chosen = read_recipe(task, recipe, settings or {}, earlier)
    training, development, testing = _read_splits(task, train, dev, test, LabelMap.parse(map, types, encoding), db)
    if chosen.max_sentences:
        training = training_data.shuffled(training)[: chosen.max_sentences]
    if lang:
        language = get_language(lang.lower())
    elif earlier:
        language = earlier.parts.language
    else:
        language = (
            training_data.guess_language(training) if train else training_data.stored_language(db or DEFAULT_STORE)
        )
    parts = Parts(chosen, language, {"labels": sorted(_labels(task, training))})
    _check_labels(task, parts.vocabularies["labels"], _labels(task, development), train, dev)

    with torch_threads(workers):
        torch.manual_seed(chosen.seed)
        model = (
            continued_model(kind, parts, training, earlier) if earlier else new_model(kind, parts, training, resources)
        )
        model.to(target).eval()
        examples = [model.examples(sentences, for_training=True) for sentences in (training, development)]
        if not earlier:
            model.calibrate(examples[0])
        trainer = Trainer(model, folder / CHECKPOINT, _fingerprint(model, training, development))
        progress = trainer.fit(examples[0], examples[1], on_epoch)
        save_model(model, progress.epochs, folder)
        with torch.inference_mode():
            return TrainReport(
                task=task,
                folder=folder,
                device=str(target),
                language=parts.language.code,
                train_sentences=len(training),
                dev_sentences=len(development),
                labels=len(model.labels),
                gazetteer_entries=len(parts.gazetteer),
                vectors=len(parts.vocabularies.get("vectors", ())),
                epochs=progress.epochs,
                best_epoch=progress.best.number,
                dev=model.evaluate(examples[1]),
                test=model.evaluate(model.examples(testing, for_training=True)) if testing else None,
            )


def read_recipe(task: str, recipe: PathArg | None, settings: Mapping[str, Any], earlier: Reader | None = None) -> Any:
    inherited = {name: getattr(earlier.settings, name) for name in SHAPE} if earlier else {}
    return read_settings(replace(MODELS[task].defaults, **inherited), recipe, settings)


def _read_splits(
    task: str, train: Data | None, dev: Data | None, test: Data | None, labels: LabelMap, db: PathArg | None
) -> tuple[list[Sentence], list[Sentence], list[Sentence]]:
    def read(data: Data) -> list[Sentence]:
        sentences = data if isinstance(data, list) else (read_categorized if task == "tc" else read_corpus)(data)
        if task == "tc":
            named = ((s, name) for s in sentences if s.domain and (name := labels(s.domain)))
            sentences = [replace(s, domain=name) for s, name in named]
        else:
            sentences = [sentence for sentence in labels.apply(sentences) if task == "ner" or sentence.mentions]
        if not sentences:
            raise FileError(_name(data), "has no labelled sentence; check --map and --types")
        return sentences

    if train is None:
        train = training_data.stored_sentences(db or DEFAULT_STORE, "fine" if task == "typer" else "coarse")
    training, development = training_data.hold_out(read(train)) if dev is None else (read(train), read(dev))
    return training, development, [] if test is None else read(test)


def _labels(task: str, sentences: Sequence[Sentence]) -> set[str]:
    if task == "tc":
        return {sentence.domain or "" for sentence in sentences}
    return {mention.label for sentence in sentences for mention in sentence.mentions}


def _check_labels(task: str, names: list[str], in_dev: set[str], train: Data | None, dev: Data | None) -> None:
    if not names:
        raise FileError(_name(train), "has no label to learn; check --map and --types")
    if dev is not None and in_dev.isdisjoint(names):
        raise FileError(_name(dev), f"has none of the training labels ({', '.join(names[:6])}); is a --map needed?")
    if task == "ner" and len(names) > MAX_LABELS:
        cause = f"has {len(names):,} labels, and a tagger takes {MAX_LABELS}; use `train typer` for fine labels"
        raise FileError(_name(train), cause)


def _name(data: Data | None) -> PathArg:
    return "the corpus" if data is None or isinstance(data, list) else data


def _earlier_model(path: PathArg, folder: Path, task: str, resources: Resources) -> Reader:
    model = load_model(path, MODELS.values())
    if task == "tc" or not isinstance(model, Reader):
        raise FileError(path, "only a tagger or a typer can start from an earlier one")
    if resources.gazetteers or resources.vectors:
        raise FileError(path, "brings its own gazetteer and vectors; leave those options out")
    if folder.exists() and folder.samefile(path):
        raise FileError(folder, "is the model to start from; choose another output")
    return model


def _fingerprint(model: Model, *corpora: list[Sentence]) -> str:
    parts = model.parts
    data = [[(sentence.tokens, sentence.mentions, sentence.domain) for sentence in corpus] for corpus in corpora]
    return hashlib.sha256(msgspec.json.encode((parts.settings, parts.vocabularies, parts.gazetteer, data))).hexdigest()
