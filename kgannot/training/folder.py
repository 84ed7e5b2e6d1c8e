"""A model is one folder of JSON, TSV and safetensors. It needs no store, and nothing in it is a pickle."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from kgannot import __version__
from kgannot.errors import FileError
from kgannot.files import PathArg
from kgannot.gazetteer.entries import read_entries, write_tsv
from kgannot.text.language import get_language
from kgannot.training.encoder import Encoder
from kgannot.training.loop import Epoch
from kgannot.training.model import Model, Parts

FORMAT_VERSION = 1
CHECKPOINT = "checkpoint.safetensors"
_CONFIG, _VOCABULARIES, _WEIGHTS = "config.json", "vocabularies.json", "model.safetensors"
_GAZETTEER, _ENCODER = "gazetteer.tsv", "encoder"
_CONTENTS = (_VOCABULARIES, _WEIGHTS, _GAZETTEER, _ENCODER, _CONFIG)


class _Version(msgspec.Struct):
    kgannot_model_format: int


class Config(_Version):
    kgannot: str
    task: str
    language: str
    settings: dict[str, Any]
    epochs: list[Epoch]


def check_output(folder: Path) -> None:
    """Before training: a folder may be new, or hold a model to replace, but none of its other files is at risk."""
    if folder.exists() and not folder.is_dir():
        raise FileError(folder, "is a file, and a model is a folder")
    if taken := [name for name in _CONTENTS if (folder / name).exists()]:
        try:
            _read_config(folder)
        except FileError:
            raise FileError(folder / taken[0], "would be replaced by the model's; choose another folder") from None


def save_model(model: Model, epochs: list[Epoch], folder: Path) -> None:
    parts = model.parts
    config = Config(
        FORMAT_VERSION, __version__, model.task, parts.language.code, msgspec.to_builtins(parts.settings), epochs
    )
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".kgannot-", dir=folder) as name:
        draft = Path(name)
        (draft / _CONFIG).write_bytes(msgspec.json.format(msgspec.json.encode(config)))
        (draft / _VOCABULARIES).write_bytes(msgspec.json.encode(parts.vocabularies))
        weights = {name: tensor for name, tensor in model.state_dict().items() if not name.startswith("encoder.")}
        save_file(
            {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in weights.items()}, draft / _WEIGHTS
        )
        shutil.copymode(draft / _CONFIG, draft / _WEIGHTS)
        if parts.gazetteer:
            write_tsv(parts.gazetteer, draft / _GAZETTEER)
        if parts.encoder:
            parts.encoder.save(draft / _ENCODER)
        # The weights go first and come last, so a kill in between never leaves a mix of two models that loads.
        for name in (_WEIGHTS, *_CONTENTS[:-1]):
            if (folder / name).exists():
                (folder / name).rename(draft / f"old-{name}")
        for name in (_CONFIG, _VOCABULARIES, _GAZETTEER, _ENCODER, _WEIGHTS):
            if (draft / name).exists():
                (draft / name).replace(folder / name)
    (folder / CHECKPOINT).unlink(missing_ok=True)


def load_model(path: PathArg, kinds: Iterable[type[Model]]) -> Model:
    folder = Path(path)
    config = _read_config(folder)
    kind = next((kind for kind in kinds if kind.task == config.task), None)
    if kind is None:
        raise FileError(folder, f"holds a model for the task {config.task!r}, which does not fit here")
    try:
        settings = msgspec.convert(config.settings, type(kind.defaults))
        vocabularies = msgspec.json.decode((folder / _VOCABULARIES).read_bytes(), type=dict[str, list[str]])
        weights = load_file(folder / _WEIGHTS)
        gazetteer = read_entries(folder / _GAZETTEER) if getattr(settings, "gazetteer", False) else []
        encoder = Encoder(str(folder / _ENCODER), fine_tune=settings.fine_tune) if settings.encoder else None
        model = kind(Parts(settings, get_language(config.language), vocabularies, gazetteer, encoder))
        model.load_state_dict(weights | (encoder.state_dict(prefix="encoder.") if encoder else {}))
    except (OSError, KeyError, RuntimeError, SafetensorError, msgspec.DecodeError) as error:
        raise FileError(folder, f"the model is incomplete or damaged: {str(error).splitlines()[0]}") from None
    return model.eval()


def _read_config(folder: Path) -> Config:
    try:
        text = (folder / _CONFIG).read_bytes()
        version = msgspec.json.decode(text, type=_Version).kgannot_model_format
        if version != FORMAT_VERSION:
            raise FileError(folder, f"has model format {version}, and this kgannot reads {FORMAT_VERSION}; upgrade it")
        return msgspec.json.decode(text, type=Config)
    except (OSError, msgspec.DecodeError):
        unfinished = "; its training did not finish, so run that command again" * (folder / CHECKPOINT).exists()
        raise FileError(folder, f"is not a kgannot model folder{unfinished}") from None
