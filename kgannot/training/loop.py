"""The training loop: early stopping, weight averaging, and checkpoints from which a killed run goes on unchanged."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from kgannot.errors import KgannotError
from kgannot.files import staged_output
from kgannot.parallel import progress
from kgannot.training.model import Examples, Model, batches

_CHECKPOINT_SECONDS = 300  # within a long epoch
_MIN_CHECKPOINT_SECONDS = 5
_WARM_UP = 0.03
_AVERAGE_EVERY = 4


class Epoch(msgspec.Struct, frozen=True):
    number: int
    loss: float
    dev_score: float
    seconds: float  # of training, without the evaluation


class Progress(msgspec.Struct):
    fingerprint: str
    epochs: list[Epoch] = []
    step: int = 0  # within the epoch under way
    loss: float = 0.0
    seconds: float = 0.0

    @property
    def best(self) -> Epoch:
        return max(self.epochs, key=lambda epoch: (epoch.dev_score, epoch.number))

    @property
    def epochs_without_gain(self) -> int:
        """A model that scores nothing yet has not begun to stall."""
        scores = [epoch.dev_score for epoch in self.epochs]
        return len(scores) - 1 - scores.index(max(scores)) if any(scores) else 0


class Trainer:
    def __init__(self, model: Model, checkpoint: Path, fingerprint: str) -> None:
        self.model, self.settings, self.checkpoint = model, model.parts.settings, checkpoint
        self.optimizers = model.optimizers()
        self.rates = [[group["lr"] for group in optimizer.param_groups] for optimizer in self.optimizers]
        self.weights: list[Tensor] = [weights for weights in model.parameters() if weights.requires_grad]
        self.average = [weights.detach().clone() for weights in self.weights if self.settings.averaging]
        self.best = [weights.detach().to("cpu", copy=True) for weights in self.weights]
        self.progress = Progress(fingerprint)
        self._saved_at = time.monotonic()

    def fit(self, train: Examples, dev: Examples, on_epoch: Callable[[Epoch], object] | None = None) -> Progress:
        """Leaves the best epoch's weights in the model."""
        self._resume()
        settings, state = self.settings, self.progress
        steps = len(batches(train.lengths, settings.batch_size))
        epochs = max(settings.epochs, math.ceil(settings.min_steps / steps))
        patience = settings.patience * epochs // settings.epochs
        while len(state.epochs) < epochs and state.epochs_without_gain < patience:
            self._train_epoch(train, steps, epochs)
            with self._averaged(), torch.inference_mode():
                score = self.model.eval().evaluate(dev).score
                state.epochs.append(Epoch(len(state.epochs) + 1, state.loss / steps, score, state.seconds))
                if state.best is state.epochs[-1]:
                    _copy(self.weights, self.best)
            state.step, state.loss, state.seconds = 0, 0.0, 0.0
            self._save_after(_MIN_CHECKPOINT_SECONDS)
            if on_epoch:
                on_epoch(state.epochs[-1])
        _copy(self.best, self.weights)
        self.model.eval()
        return state

    def _train_epoch(self, train: Examples, steps: int, epochs: int) -> None:
        settings, state = self.settings, self.progress
        epoch = len(state.epochs)
        order = batches(train.lengths, settings.batch_size, np.random.default_rng([settings.seed, epoch]))
        self.model.train()
        total, started = torch.tensor(state.loss, device=self.model.device), time.monotonic() - state.seconds
        with progress(f"epoch {epoch + 1}", len(order), " batches") as show:
            for batch in order[state.step :]:
                # Each step has its own seed, so a resumed run needs no generator's state.
                random = np.random.default_rng([settings.seed, epoch, state.step])
                torch.manual_seed(int(random.integers(2**62)))
                done = epoch * steps + min(state.step, steps - 1)
                total += self._step(self.model.loss(train, batch, random), done, steps * epochs)
                show(state.step)
                state.step += 1
                if state.step == len(order) or time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                    state.loss, state.seconds = total.item(), time.monotonic() - started
                    if not math.isfinite(state.loss):
                        raise KgannotError("the loss is no longer a number; lower learning_rate")
                    self._save_after(_CHECKPOINT_SECONDS)

    def _step(self, loss: Tensor, done: int, total: int) -> Tensor:
        settings = self.settings
        factor = min((done + 1) / (_WARM_UP * total + 1), 1 - done / total) if settings.decay else 1.0
        for optimizer, rates in zip(self.optimizers, self.rates, strict=True):
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * factor
            optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        dense = [weights for weights in self.weights if weights.grad is not None and not weights.grad.is_sparse]
        torch.nn.utils.clip_grad_norm_(dense, settings.clip, foreach=True)
        for optimizer in self.optimizers:
            optimizer.step()
        if self.average and done % _AVERAGE_EVERY == 0:
            kept = min(settings.averaging, done / (done + 10)) ** _AVERAGE_EVERY  # The first weights fade fast.
            with torch.no_grad():
                torch._foreach_lerp_(self.average, self.weights, 1 - kept)
        return loss.detach()

    @contextmanager
    def _averaged(self) -> Iterator[None]:
        current = [weights.detach().clone() for weights in self.weights if self.average]
        _copy(self.average, self.weights)
        yield
        _copy(current, self.weights)

    def _tensors(self) -> dict[str, Tensor]:
        groups = {"weights": self.weights, "average": self.average, "best": self.best}
        return {f"{name}.{place}": tensor for name, group in groups.items() for place, tensor in enumerate(group)}

    def _save_after(self, seconds: float) -> None:
        if time.monotonic() - self._saved_at < seconds:
            return
        tensors = self._tensors()
        for number, optimizer in enumerate(self.optimizers):
            for place, values in optimizer.state_dict()["state"].items():
                tensors |= {f"{number}.{place}.{name}": value for name, value in values.items() if value is not None}
        with staged_output(self.checkpoint) as draft:
            metadata = {"progress": msgspec.json.encode(self.progress).decode()}
            save_file({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}, draft, metadata)
        self._saved_at = time.monotonic()

    def _resume(self) -> None:
        if not self.checkpoint.exists():
            return
        with safe_open(self.checkpoint, "pt") as file:
            saved = msgspec.json.decode(file.metadata()["progress"], type=Progress)
            if saved.fingerprint != self.progress.fingerprint:
                cause = "is from a run with other data or settings; repeat that command, or delete the file"
                raise KgannotError(f"{self.checkpoint}: {cause}")
            own = self._tensors()
            _copy([file.get_tensor(name) for name in own], list(own.values()))
            states: list[dict[int, dict[str, Any]]] = [{} for _ in self.optimizers]
            for key in sorted(set(file.keys()) - set(own)):
                number, place, name = key.split(".")
                states[int(number)].setdefault(int(place), {})[name] = file.get_tensor(key).clone()
        for optimizer, state in zip(self.optimizers, states, strict=True):
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        self.progress = saved
        logging.getLogger("kgannot").info("Resuming in epoch %d from %s.", len(saved.epochs) + 1, self.checkpoint)


@torch.no_grad()
def _copy(sources: list[Tensor], targets: list[Tensor]) -> None:
    for source, target in zip(sources, targets, strict=False):
        target.copy_(source)
