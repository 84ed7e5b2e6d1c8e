"""A Hugging Face encoder as vectors for words. Long sentences go through it in overlapping windows."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kgannot.errors import KgannotError, needs_extra
from kgannot.files import cache_folder, staged_output
from kgannot.parallel import progress

_MAX_PIECES = 512
_PIECES_A_BATCH = 1500
_SENTENCES_A_FILE = 1000
_LAYERS_MIXED = 6


class Encoder(nn.Module):
    def __init__(self, source: str, *, fine_tune: bool) -> None:
        super().__init__()
        with needs_extra("encoders"):
            import transformers
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source, add_prefix_space=True)
            self.model = transformers.AutoModel.from_pretrained(source, use_safetensors=True, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise KgannotError(f"cannot load the encoder {source!r}: {str(error).splitlines()[0]}") from None
        self.source, self.fine_tune = source, fine_tune
        self.model.requires_grad_(fine_tune)
        # The piece table is most of a multilingual encoder, and a corpus touches little of it.
        self.model.get_input_embeddings().requires_grad_(False)
        self.width: int = self.model.config.hidden_size
        depth = self.model.config.num_hidden_layers
        self.layers = [depth] if fine_tune else sorted(range(depth, 0, -max(1, depth // _LAYERS_MIXED))[:_LAYERS_MIXED])
        frame = self.tokenizer("a", return_special_tokens_mask=True)
        inside = [place for place, special in enumerate(frame["special_tokens_mask"]) if not special]
        self._opening, self._closing = frame["input_ids"][: inside[0]], frame["input_ids"][inside[-1] + 1 :]
        positions = getattr(self.model.config, "max_position_embeddings", _MAX_PIECES) - 2
        self._window = min(_MAX_PIECES, self.tokenizer.model_max_length, positions) - len(self._opening + self._closing)

    def train(self, mode: bool = True) -> "Encoder":
        return super().train(mode and self.fine_tune)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """(words, layers, width): each word is the mean of its pieces."""
        words = list(dict.fromkeys(word for sentence in sentences for word in sentence))
        encoded = self.tokenizer([[word] for word in words], is_split_into_words=True, add_special_tokens=False)
        pieces = {
            word: ids or [self.tokenizer.unk_token_id or 0]
            for word, ids in zip(words, encoded["input_ids"], strict=True)
        }
        windows: list[tuple[list[int], list[int]]] = []
        count = 0
        for sentence in sentences:
            ids = [piece for word in sentence for piece in pieces[word]]
            owners = [count + place for place, word in enumerate(sentence) for _ in pieces[word]]
            windows += self._windows(ids, owners)
            count += len(sentence)
        device = self.model.device
        sums = torch.zeros(
            count + 1, len(self.layers), self.width, device=device
        )  # the last row takes what is not used
        windows.sort(key=lambda window: -len(window[0]))
        while windows:
            length = len(windows[0][0])
            size = max(1, _PIECES_A_BATCH // length)
            batch, windows = windows[:size], windows[size:]
            pad = self.tokenizer.pad_token_id or 0
            inputs = torch.tensor([ids + [pad] * (length - len(ids)) for ids, _ in batch], device=device)
            mask = torch.tensor([[1] * len(ids) + [0] * (length - len(ids)) for ids, _ in batch], device=device)
            targets = torch.tensor(
                [owner for _, own in batch for owner in own + [-1] * (length - len(own))], device=device
            )
            with torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device)):
                states = self.model(input_ids=inputs, attention_mask=mask, output_hidden_states=True).hidden_states
            sums.index_add_(
                0, targets % (count + 1), torch.stack([states[layer] for layer in self.layers], 2).flatten(0, 1)
            )
        sizes = torch.tensor([len(pieces[word]) for sentence in sentences for word in sentence], device=device)
        return sums[:count] / sizes[:, None, None]

    def _windows(self, ids: list[int], owners: list[int]) -> Iterator[tuple[list[int], list[int]]]:
        """Each piece is read from one window, where it has context on both sides. Elsewhere its owner is -1."""
        margin = self._window // 4 if len(ids) > self._window else 0
        step = self._window - 2 * margin
        for start in range(0, len(ids), step):
            first = max(0, start - margin)
            window = self._opening + ids[first : start + step + margin] + self._closing
            own = [-1] * (len(self._opening) + start - first) + owners[start : start + step]
            yield window, own + [-1] * (len(window) - len(own))

    @torch.inference_mode()
    def _frozen(self, sentences: Sequence[Sequence[str]], pooled: bool) -> NDArray[np.float16]:
        vectors: NDArray[np.float16] = (self.pooled(sentences) if pooled else self(sentences)).half().cpu().numpy()
        return vectors

    def pooled(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """(sentences, layers, width): the mean of each sentence's words."""
        return torch.stack([words.mean(0) for words in self(sentences).split(list(map(len, sentences)))])

    def cached(self, sentences: Sequence[Sequence[str]], *, pooled: bool = False) -> list[NDArray[np.float16]]:
        """Each sentence's frozen vectors, mapped from files that later epochs, seeds and runs share."""
        folder = cache_folder("encoded")
        # Some weights stand for the encoder, since a name or a folder may hold another one later.
        sample = torch.cat([weights.flatten()[:64] for weights in self.model.parameters()]).cpu().numpy().tobytes()
        vectors: list[NDArray[np.float16]] = []
        with progress("encode", len(sentences), " sentences") as show:
            for start in range(0, len(sentences), _SENTENCES_A_FILE):
                part = [list(sentence) for sentence in sentences[start : start + _SENTENCES_A_FILE]]
                digest = hashlib.sha256(sample + repr((self.layers, part)).encode()).hexdigest()
                path = folder / f"{digest[:32]}{'-pooled' * pooled}.npy"
                if not path.exists():
                    with staged_output(path) as draft:
                        np.save(draft, self._frozen(part, pooled))
                vectors += np.split(
                    np.asarray(np.load(path, mmap_mode="r")),
                    np.cumsum([1 if pooled else len(words) for words in part])[:-1],
                )
                show(len(vectors))
        return vectors


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class LayerMix(nn.Module):
    """ELMo's learned mix of layers. Features are first standardized, since a few dimensions dwarf the rest."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, layers: int, width: int) -> None:
        super().__init__()
        self.weights, self.scale = nn.Parameter(torch.zeros(layers)), nn.Parameter(torch.ones(()))
        self.register_buffer("mean", torch.zeros(layers, width))
        self.register_buffer("deviation", torch.ones(layers, width))

    def calibrate(self, sample: Tensor) -> None:
        self.mean.copy_(sample.float().mean(0))
        self.deviation.copy_(sample.float().std(0, correction=0).clamp(min=1e-3))

    def forward(self, layers: Tensor) -> Tensor:
        """(..., layers, width) to (..., width)"""
        factors = self.scale * self.weights.softmax(0)[:, None] / self.deviation
        return (layers.float() * factors).sum(-2) - (self.mean * factors).sum(0)
