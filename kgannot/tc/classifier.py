"""The sentence classifier: linear over TF-IDF weighted character n-grams, and over an encoder if there is one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import torch
from msgspec import Meta
from numpy.typing import NDArray
from torch import Tensor, nn

from kgannot.corpus import Sentence
from kgannot.evaluation.rankings import TOP, RankingReport, score_rankings
from kgannot.tc.ngrams import BUCKET_BITS, Shape, count_ngrams
from kgannot.text.keys import Integers, ranges
from kgannot.text.language import Language
from kgannot.training.encoder import LayerMix
from kgannot.training.model import Model, Parts
from kgannot.training.settings import Count, Rate, Share, TrainingSettings

_RARITY_POWER = 1.5  # Plain IDF leaves common n-grams too much weight in a single sentence.
_BALANCED_TEXTS = 2000
_Length = Annotated[int, Meta(ge=2, le=12)]


class ClassifierSettings(TrainingSettings, frozen=True, kw_only=True):
    epochs: Count = 6
    min_steps: int = 400
    patience: Count = 6
    ngram_learning_rate: Rate = 40.0
    shortest_ngram: _Length = 3
    longest_ngram: _Length = 6
    ngram_reach: Annotated[int, Meta(ge=0, le=100)] = 12
    stem_weight: Rate = 2.0  # of the n-grams that open a word
    max_ngrams: Count = 300_000  # the commonest are kept
    dropout: Share = 0.5

    @property
    def shape(self) -> Shape:
        return Shape(self.shortest_ngram, self.longest_ngram, self.ngram_reach)


@dataclass
class Texts:
    sentences: Sequence[Sentence]
    lengths: Integers
    offsets: Integers  # of each text's n-grams
    ngrams: Integers
    weights: NDArray[np.float32]
    encoded: Any = None  # (texts, layers, width), from a frozen encoder


def choose_ngrams(
    sentences: Sequence[Sentence], language: Language, settings: ClassifierSettings
) -> tuple[Integers, Any]:
    """The buckets of the commonest n-grams, and their inverse document frequencies."""
    buckets = count_ngrams(_texts(sentences), language, settings.shape).buckets
    frequencies = np.bincount(buckets)
    seen = np.flatnonzero(frequencies)
    kept = np.sort(seen[np.argsort(-frequencies[seen], kind="stable")[: settings.max_ngrams]])
    rarities = (np.log((1 + len(sentences)) / (1 + frequencies[kept])) + 1) ** _RARITY_POWER
    return kept, rarities * np.where(kept % 2, settings.stem_weight, 1)


def _texts(sentences: Sequence[Sentence]) -> list[str]:
    return [sentence.text or " ".join(sentence.tokens) for sentence in sentences]


class Classifier(Model):
    task = "tc"
    defaults = ClassifierSettings()
    buckets: Tensor
    rarities: Tensor
    head_start: Tensor

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.settings: ClassifierSettings = parts.settings
        size, classes = self.settings.max_ngrams, len(self.labels)
        self.register_buffer("buckets", torch.zeros(size, dtype=torch.int32))
        self.register_buffer("rarities", torch.zeros(size))
        self.register_buffer("head_start", torch.zeros(classes), persistent=False)
        self.ngrams, self.bias = nn.Parameter(torch.zeros(size, classes)), nn.Parameter(torch.zeros(classes))
        if self.encoder:
            self.mix, self.output = (
                LayerMix(len(self.encoder.layers), self.encoder.width),
                nn.Linear(self.encoder.width, classes),
            )
            nn.init.zeros_(self.output.weight)
        self._ids = {label: number for number, label in enumerate(self.labels)}
        self._rows: Integers | None = None  # by bucket

    def optimizers(self) -> list[torch.optim.Optimizer]:
        # The n-grams' gradient is sparse, and their inputs have unit length: plain steps suit them.
        return [torch.optim.SGD([self.ngrams], lr=self.settings.ngram_learning_rate), self.adam(but="ngrams")]

    def examples(self, sentences: Sequence[Sentence], *, for_training: bool = False) -> Texts:
        if self._rows is None:
            self._rows = np.full(1 << BUCKET_BITS, -1, np.int32)
            self._rows[self.buckets.cpu().numpy()] = np.arange(len(self.buckets))
        settings = self.settings
        counts = count_ngrams(_texts(sentences), self.parts.language, settings.shape)
        rows = self._rows[counts.buckets]
        known = np.flatnonzero(rows >= 0)
        owners, rows = counts.texts[known], rows[known]
        weights = (1 + np.log(counts.uses[known], dtype=np.float32)) * self.rarities.cpu().numpy()[rows]
        weights /= np.sqrt(np.bincount(owners, weights**2), dtype=np.float32)[owners] if len(owners) else 1
        # Only an encoder pays for padding; without one, batches are better mixed by length.
        lengths = np.array([len(s.tokens) if settings.fine_tune else 1 for s in sentences])
        texts = Texts(sentences, lengths, np.searchsorted(owners, np.arange(len(sentences) + 1)), rows, weights)
        if for_training and self.encoder and not settings.fine_tune:
            texts.encoded = np.concatenate(self.encoder.cached([s.tokens for s in sentences], pooled=True))
        return texts

    def calibrate(self, examples: Texts) -> None:
        # With few texts the weights lean toward large classes, unless those start ahead in training.
        sizes = np.bincount([self._ids[sentence.domain or ""] for sentence in examples.sentences])
        self.head_start.copy_(self.tensor(np.log(sizes) / (1 + sizes.sum() / _BALANCED_TEXTS)))
        if examples.encoded is not None:
            self.mix.calibrate(self.tensor(examples.encoded[:10_000]))

    def _scores(self, texts: Texts, batch: Integers, random: np.random.Generator | None = None) -> Tensor:
        if random:
            places, owners = ranges(texts.offsets[batch], texts.offsets[batch + 1])
            kept = random.random(len(places)) >= self.settings.dropout
            places, offsets = places[kept], np.searchsorted(owners[kept], np.arange(len(batch)))
            ngrams, weights = texts.ngrams[places], texts.weights[places] / np.float32(1 - self.settings.dropout)
        else:  # Evaluation goes through the texts in order.
            span = slice(texts.offsets[batch[0]], texts.offsets[batch[-1] + 1])
            ngrams, weights, offsets = texts.ngrams[span], texts.weights[span], texts.offsets[batch] - span.start
        bags = self.tensor(ngrams), self.ngrams, self.tensor(offsets.astype(np.int32))
        scores = nn.functional.embedding_bag(*bags, mode="sum", sparse=True, per_sample_weights=self.tensor(weights))
        if self.encoder:
            if texts.encoded is None:
                layers = self.encoder.pooled([texts.sentences[place].tokens or [" "] for place in batch])
            else:
                layers = self.tensor(texts.encoded[batch])
            scores = scores + self.output(nn.functional.dropout(self.mix(layers), self.settings.dropout, self.training))
        return scores + self.bias

    def loss(self, examples: Texts, batch: Integers, random: np.random.Generator) -> Tensor:
        targets = np.array([self._ids[examples.sentences[place].domain or ""] for place in batch])
        return nn.functional.cross_entropy(
            self._scores(examples, batch, random) + self.head_start, self.tensor(targets)
        )

    def evaluate(self, examples: Texts) -> RankingReport:
        rankings = [[label for label, _ in ranked] for ranked in self._rank(examples, max(TOP))]
        return score_rankings([sentence.domain or "" for sentence in examples.sentences], rankings)

    def classify(self, texts: Sequence[str], top: int = max(TOP)) -> list[list[tuple[str, float]]]:
        """Each text's likeliest classes, with their probabilities."""
        sentences = [Sentence(text.split() if self.encoder else [], [], text) for text in texts]
        return self._rank(self.examples(sentences), top) if sentences else []

    @torch.inference_mode()
    def _rank(self, texts: Texts, top: int) -> list[list[tuple[str, float]]]:
        size, count = 256 if self.encoder else 4096, len(texts.sentences)
        scores = torch.cat(
            [self._scores(texts, np.arange(start, min(count, start + size))) for start in range(0, count, size)]
        )
        best = scores.softmax(1).topk(min(top, len(self.labels)))
        names = np.array(self.labels, object)[best.indices.cpu().numpy()].tolist()
        return [
            list(zip(*pair, strict=True))
            for pair in zip(names, best.values.double().round(decimals=5).tolist(), strict=True)
        ]
