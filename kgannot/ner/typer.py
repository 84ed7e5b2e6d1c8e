"""The typer, in FIGER's role: a fine type for each given mention. Thousands of labels are too many for a CRF."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from kgannot.corpus import Sentence
from kgannot.evaluation.rankings import TOP, TypingReport, label_path, score_types
from kgannot.ner.features import Features
from kgannot.ner.reader import INFERENCE_BATCH, Reader, Reading
from kgannot.ner.settings import ReaderSettings
from kgannot.text.keys import Integers
from kgannot.training.model import Parts, batches

_MENTION_SIZE = 200


class Typer(Reader):
    task = "typer"
    defaults = ReaderSettings(epochs=8, patience=3, lstm_size=100, character_filters=48, min_steps=300)
    ancestors: Tensor

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        # A label's weights are its own plus its ancestors', so a rare label learns from its relatives.
        paths = [(f"label:{label}", *label_path(label)[:-1]) for label in self.labels]
        nodes = {node: number for number, node in enumerate(sorted({node for path in paths for node in path}), 1)}
        depth = max(map(len, paths))
        rows = [[nodes[node] for node in path] + [0] * (depth - len(path)) for path in paths]
        self.register_buffer("ancestors", torch.tensor(rows), persistent=False)
        self.output = nn.ModuleDict(
            {
                "mention": nn.Linear(4 * self.size, _MENTION_SIZE),
                "labels": nn.Embedding(len(nodes) + 1, _MENTION_SIZE + 1, 0),
            }
        )
        nn.init.zeros_(self.output["labels"].get_parameter("weight"))
        self._ids = {label: number for number, label in enumerate(self.labels)}

    def _scores(self, reading: Reading, sentences: Sequence[Sentence]) -> Tensor:
        """(mentions, labels), from each mention's ends and mean, and its sentence's mean."""
        spans = [(place, m.start, m.end) for place, sentence in enumerate(sentences) for m in sentence.mentions]
        places, starts, ends = self.tensor(np.array(spans).T)
        states, lengths = reading.states, reading.lengths[places]
        sums = nn.functional.pad(states.cumsum(0), (0, 0, 0, 0, 1, 0))
        inside = (sums[ends, places] - sums[starts, places]) / (ends - starts)[:, None]
        around = sums[lengths, places] / lengths[:, None]
        mentions = self.output["mention"](
            torch.cat((states[starts, places], states[ends - 1, places], inside, around), 1)
        )
        weights: Tensor = self.output["labels"](self.ancestors).sum(1)
        return nn.functional.linear(mentions.relu(), weights[:, 1:], weights[:, 0])

    def examples(self, sentences: Sequence[Sentence], *, for_training: bool = False) -> Features:
        return super().examples([sentence for sentence in sentences if sentence.mentions], for_training=for_training)

    def loss(self, examples: Features, batch: Integers, random: np.random.Generator) -> Tensor:
        sentences = [examples.sentences[place] for place in batch]
        targets = np.array([self._ids[mention.label] for sentence in sentences for mention in sentence.mentions])
        scores = self._scores(self.read(examples, batch, random), sentences)
        return nn.functional.cross_entropy(scores, self.tensor(targets)) + self.penalty()

    def evaluate(self, examples: Features) -> TypingReport:
        gold = [mention.label for sentence in examples.sentences for mention in sentence.mentions]
        return score_types(gold, [ranked for sentence in self._rank(examples, max(TOP)) for ranked in sentence])

    def rank(self, sentences: Sequence[Sentence], top: int) -> list[list[list[str]]]:
        """For each sentence and each of its mentions, the likeliest fine types."""
        found = iter(self._rank(self.examples(sentences), top) if any(s.mentions for s in sentences) else ())
        return [next(found) if sentence.mentions else [] for sentence in sentences]

    @torch.inference_mode()
    def _rank(self, features: Features, top: int) -> list[list[list[str]]]:
        ranked: list[list[list[str]]] = [[] for _ in features.lengths]
        for batch in batches(features.lengths, INFERENCE_BATCH):
            sentences = [features.sentences[place] for place in batch]
            rows = iter(
                self._scores(self.read(features, batch), sentences).topk(min(top, len(self.labels))).indices.tolist()
            )
            for place, sentence in zip(batch.tolist(), sentences, strict=True):
                ranked[place] = [[self.labels[label] for label in next(rows)] for _ in sentence.mentions]
        return ranked
