"""What the loop and the model folder need from a model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from kgannot.corpus import Sentence
from kgannot.errors import KgannotError
from kgannot.gazetteer.entries import Entry
from kgannot.text.keys import Integers
from kgannot.text.language import Language
from kgannot.training.encoder import Encoder
from kgannot.training.settings import TrainingSettings

_TOKENS_A_SENTENCE = 64  # A batch of longer sentences has fewer of them.


@dataclass
class Parts:
    """All that makes a model, but for its weights."""

    settings: Any
    language: Language
    vocabularies: dict[str, list[str]]
    gazetteer: list[Entry] = field(default_factory=list)
    encoder: Encoder | None = None


class Examples(Protocol):
    @property
    def lengths(self) -> Integers: ...


class Model(nn.Module):
    task: ClassVar[str]
    defaults: ClassVar[TrainingSettings]

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self.parts, self.encoder = parts, parts.encoder
        self.labels = parts.vocabularies["labels"]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.device, non_blocking=True)

    def examples(self, sentences: Sequence[Sentence], *, for_training: bool = False) -> Any:
        """The sentences' features, built once for all epochs."""
        raise NotImplementedError

    def calibrate(self, examples: Any) -> None:
        """Take from the training data what is not learned by gradient, before the first step."""

    def loss(self, examples: Any, batch: Integers, random: np.random.Generator) -> Tensor:
        raise NotImplementedError

    def evaluate(self, examples: Any) -> Any:
        """A report, whose `score` chooses the best epoch."""
        raise NotImplementedError

    def optimizers(self) -> list[torch.optim.Optimizer]:
        return [self.adam()]

    def adam(self, but: str = "") -> torch.optim.Optimizer:
        settings = self.parts.settings
        learned = [
            (name, weights) for name, weights in self.named_parameters() if weights.requires_grad and name != but
        ]
        groups: list[dict[str, Any]] = [{"params": [w for name, w in learned if not name.startswith("encoder.")]}]
        if settings.fine_tune:
            tuned = [weights for name, weights in learned if name.startswith("encoder.")]
            groups.append({"params": tuned, "lr": settings.encoder_learning_rate})
        return torch.optim.Adam(groups, lr=settings.learning_rate, fused=True)


def batches(lengths: Integers, size: int, random: np.random.Generator | None = None) -> list[Integers]:
    """Sentences of like length together, so that little is padding. With `random`, in another order each time."""
    order = np.argsort(lengths if random is None else lengths + random.uniform(0, 1.5, len(lengths)), kind="stable")
    groups = list(_cut(order, lengths, size))
    return groups if random is None else [groups[place] for place in random.permutation(len(groups))]


def _cut(order: Integers, lengths: Integers, size: int) -> Iterator[Integers]:
    while len(order):
        longest = np.maximum.accumulate(lengths[order[:size]])
        count = max(1, int((longest * np.arange(1, len(longest) + 1) <= size * _TOKENS_A_SENTENCE).sum()))
        yield order[:count]
        order = order[count:]


def choose_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise KgannotError(f"unknown device {name!r}: give cpu, cuda or cuda:N")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise KgannotError(f"there is no device {name!r} here; leave out --device to use the CPU")
    return device


@contextmanager
def torch_threads(workers: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(workers or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)
