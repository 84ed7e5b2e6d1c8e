"""The tagger: the reader's states, scored as BILOU tags under a CRF."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from kgannot.corpus import Mention, Sentence
from kgannot.evaluation.spans import SpanReport, score_spans
from kgannot.ner.crf import CRF, bilou_tags
from kgannot.ner.features import Features
from kgannot.ner.reader import INFERENCE_BATCH, Reader
from kgannot.ner.settings import ReaderSettings
from kgannot.tagging import from_tags, to_bilou
from kgannot.text.keys import Integers
from kgannot.training.model import Parts, batches

MAX_LABELS = 100
_FORCE = 50.0


class Tagger(Reader):
    task = "ner"
    defaults = ReaderSettings()

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.tags = bilou_tags(self.labels)
        self.output, self.crf = nn.Linear(self.size, len(self.tags)), CRF(self.tags)

    def examples(self, sentences: Sequence[Sentence], *, for_training: bool = False) -> Features:
        features = super().examples(sentences, for_training=for_training)
        if for_training:
            features.targets = self._tag_ids(sentences)
        return features

    def _tag_ids(self, sentences: Iterable[Sentence]) -> Integers:
        ids = {tag: number for number, tag in enumerate(self.tags)}
        tags = chain.from_iterable(to_bilou(sentence.mentions, len(sentence.tokens)) for sentence in sentences)
        return np.array([ids.get(tag, 0) for tag in tags])

    def loss(self, examples: Features, batch: Integers, random: np.random.Generator) -> Tensor:
        states, lengths, tokens = self.read(examples, batch, random)
        loss = self.crf.loss(self.output(states), self.tensor(examples.targets[tokens]), lengths)
        return loss / len(batch) + self.penalty()

    def evaluate(self, examples: Features) -> SpanReport:
        predicted = zip(examples.sentences, self._predict(examples), strict=True)
        return score_spans((sentence.tokens, sentence.mentions, mentions) for sentence, mentions in predicted)

    def label(self, sentences: Sequence[Sequence[str]]) -> list[list[Mention]]:
        """The mentions of each list of tokens."""
        filled = [Sentence(list(tokens), []) for tokens in sentences if tokens]
        found = iter(self._predict(self.examples(filled)) if filled else ())
        return [next(found) if tokens else [] for tokens in sentences]

    @torch.inference_mode()
    def _predict(self, features: Features) -> list[list[Mention]]:
        mentions: list[list[Mention]] = [[] for _ in features.lengths]
        for batch in batches(features.lengths, INFERENCE_BATCH):
            states, lengths, _ = self.read(features, batch)
            for sentence, path in zip(
                batch.tolist(), self.crf.decode(self.output(states), lengths).T.tolist(), strict=True
            ):
                mentions[sentence] = from_tags([self.tags[tag] for tag in path])
        return mentions

    @torch.inference_mode()
    def weigh(
        self, sentences: Sequence[Sentence], firm_sources: Collection[str]
    ) -> list[tuple[list[Mention], list[float], list[float]]]:
        """The best mentions around the firm ones, and by token the probability of that tag and of the given one."""
        features, given = self.examples(sentences), self._tag_ids(sentences)
        firm = self._tag_ids(Sentence(s.tokens, [m for m in s.mentions if m.source in firm_sources]) for s in sentences)
        opinions = {}
        for batch in batches(features.lengths, INFERENCE_BATCH):
            states, lengths, tokens = self.read(features, batch)
            forced = self.tensor(firm[tokens])[..., None]
            emissions = self.output(states).scatter_add(2, forced, (forced > 0) * _FORCE)
            paths = self.crf.decode(emissions, lengths)
            chances = self.crf.marginals(emissions, lengths).gather(
                2, torch.stack((paths, self.tensor(given[tokens])), 2)
            )
            rows = zip(
                batch.tolist(), lengths.tolist(), paths.T.tolist(), chances.permute(1, 2, 0).tolist(), strict=True
            )
            for place, length, path, (own, theirs) in rows:
                opinions[place] = from_tags([self.tags[tag] for tag in path]), own[:length], theirs[:length]
        return [opinions[place] for place in range(len(sentences))]

    @torch.no_grad()
    def start_from(self, earlier: Reader) -> None:
        super().start_from(earlier)
        if isinstance(earlier, Tagger):
            shared = [(own, earlier.tags.index(tag)) for own, tag in enumerate(self.tags) if tag in earlier.tags]
            ours, theirs = torch.tensor(shared).T
            self.output.weight[ours], self.output.bias[ours] = (
                earlier.output.weight[theirs],
                earlier.output.bias[theirs],
            )
            ours, theirs = torch.tensor([*shared, (-1, -1)]).T
            self.crf.transitions[ours[:, None], ours] = earlier.crf.transitions[theirs[:, None], theirs]
