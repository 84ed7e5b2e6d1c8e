"""Training settings, and the recipes that hold them: flat TOML files, each of which may name a `base`."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from kgannot.errors import FileError, KgannotError
from kgannot.files import PathArg, read_text

Count = Annotated[int, Meta(ge=1)]
Size = Annotated[int, Meta(ge=0, le=10_000)]
Rate = Annotated[float, Meta(gt=0, le=100)]
Share = Annotated[float, Meta(ge=0, lt=1)]
_MAX_BASES = 10


class TrainingSettings(msgspec.Struct, frozen=True, kw_only=True):
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 1
    epochs: Count = 20
    min_steps: Annotated[int, Meta(ge=0)] = 0  # a small corpus gets more epochs, to make this many steps
    patience: Count = 6
    batch_size: Count = 32
    learning_rate: Rate = 0.003
    decay: bool = True  # a short warm-up, then a straight line to zero
    clip: Rate = 5.0
    averaging: Share = 0.0  # how much of the running average of the weights stays, each step
    max_sentences: Count | None = None  # of the training data: always the same ones, whatever the seed
    encoder: str | None = None
    fine_tune: bool = False
    encoder_learning_rate: Rate = 3e-5
    layer_mix_l2: Annotated[float, Meta(ge=0)] = 0.0


Settings = TypeVar("Settings", bound=TrainingSettings)


def read_settings(defaults: Settings, recipe: PathArg | None, overrides: Mapping[str, Any]) -> Settings:
    """The defaults, under the recipe, under the overrides. Overrides may be text, as a command line gives them."""
    settings = defaults
    for path, values in _recipe_chain(Path(recipe)) if recipe is not None else ():
        try:
            settings = _updated(settings, values)
        except KgannotError as error:
            raise FileError(path, str(error)) from None
    settings = _updated(settings, overrides)
    if settings.fine_tune and not settings.encoder:
        raise KgannotError("fine-tuning needs an --encoder")
    return settings


def _recipe_chain(path: Path) -> list[tuple[Path, dict[str, Any]]]:
    """The recipe and its bases, the deepest first."""
    chain: list[tuple[Path, dict[str, Any]]] = []
    while len(chain) < _MAX_BASES:
        try:
            values = {name.lower(): value for name, value in tomllib.loads(read_text(path)).items()}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise FileError(path, f"is not a TOML recipe: {error}") from None
        chain.insert(0, (path, values))
        if (base := values.pop("base", None)) is None:
            return chain
        path = path.parent / str(base)
    raise FileError(path, f"has a chain of over {_MAX_BASES} bases, or is its own base")


def _updated(settings: Settings, values: Mapping[str, Any]) -> Settings:
    known = msgspec.structs.asdict(settings)
    for name in values.keys() - known.keys():
        close = "".join(f"; did you mean {match}?" for match in get_close_matches(name, known, n=1))
        raise KgannotError(f"unknown setting {name!r}{close}")
    if "epochs" in values:  # Whoever names the epochs means them.
        known["min_steps"] = 0
    try:
        given = {name: None if value == "none" else value for name, value in values.items()}
        return msgspec.convert(known | given, type(settings), strict=False)
    except msgspec.ValidationError as error:
        raise KgannotError(f"bad setting: {error}".replace("`$.", "`")) from None
