"""The body that the tagger and the typer share: a vector for each token, through a BiLSTM."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from kgannot.corpus import Sentence
from kgannot.ner.crf import reverse_each
from kgannot.ner.embeddings import CharacterCNN, GazetteerEmbedding
from kgannot.ner.features import UNKNOWN, VIEWS, Features, Featurizer
from kgannot.ner.settings import ReaderSettings
from kgannot.text.keys import Integers
from kgannot.training.encoder import LayerMix
from kgannot.training.model import Model, Parts
from kgannot.training.vectors import Vectors

INFERENCE_BATCH = 128
_CALIBRATION_SENTENCES = 300


class Reading(NamedTuple):
    states: Tensor  # (length, batch, size)
    lengths: Tensor
    tokens: Integers  # (length, batch): places among all tokens; padding repeats the sentence's last


class Reader(Model):
    vectors: Tensor

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.settings: ReaderSettings = parts.settings
        settings, sizes = self.settings, {name: len(values) + 1 for name, values in parts.vocabularies.items()}
        self.featurizer = Featurizer(parts)
        # Pretrained vectors stay as they are; `views` learns what training adds to those of its own words.
        self.register_buffer("vectors", torch.zeros(sizes.get("vectors", 1), settings.word_size))
        widths = [settings.word_size, *[settings.affix_size] * (len(VIEWS) - 1) * bool(settings.affix_size)]
        self.views = nn.ModuleList(nn.Embedding(sizes[name], width) for name, width in zip(VIEWS, widths, strict=False))
        for table in self.views.parameters():
            nn.init.normal_(table, std=0.05)
        self.size = sum(widths) + settings.character_filters
        if settings.character_filters:
            shape = settings.character_size, settings.character_filters, settings.character_width
            self.characters = CharacterCNN(sizes["characters"] + 1, *shape)
        if parts.gazetteer:
            types = len({entry.type for entry in parts.gazetteer})
            switches = {"span_encoding": settings.span_encoding, "self_attention": settings.self_attention}
            self.gazetteer = GazetteerEmbedding(types, settings.gazetteer_size, **switches)
            self.size += settings.gazetteer_size
        if self.encoder:
            self.mix = LayerMix(len(self.encoder.layers), self.encoder.width)
            self.size += self.encoder.width
        self.forwards, self.backwards = nn.ModuleList(), nn.ModuleList()
        for _ in range(settings.lstm_layers):
            self.forwards.append(nn.LSTM(self.size, settings.lstm_size))
            self.backwards.append(nn.LSTM(self.size, settings.lstm_size))
            self.size = 2 * settings.lstm_size

    def set_vectors(self, vectors: Vectors) -> None:
        values = vectors.values - vectors.values.mean(0)
        self.vectors[1:] = torch.from_numpy(values * 0.5 / max(float(values.std()), 1e-6))

    def examples(self, sentences: Sequence[Sentence], *, for_training: bool = False) -> Features:
        return self.featurizer(sentences, cache=for_training)

    def calibrate(self, examples: Features) -> None:
        if examples.encoded:
            sample = examples.encoded[:: max(1, len(examples.encoded) // _CALIBRATION_SENTENCES)]
            self.mix.calibrate(self.tensor(np.concatenate(sample)))

    def penalty(self) -> Tensor | float:
        return self.settings.layer_mix_l2 * self.mix.weights.square().sum() if self.encoder else 0.0

    def read(self, features: Features, batch: Integers, random: np.random.Generator | None = None) -> Reading:
        """With `random`, as in training: with dropout."""
        lengths = features.lengths[batch]
        steps = np.minimum(np.arange(lengths.max())[:, None], lengths - 1)
        tokens = features.starts[batch] + steps
        # Words and sets of matches repeat, so each distinct one is embedded once.
        words, places = np.unique(features.words[tokens].ravel(), return_inverse=True)
        pieces = [self._embed_words(features, words, random).index_select(0, self.tensor(places))]
        if self.parts.gazetteer:
            sets, places = np.unique(features.matches[tokens].ravel(), return_inverse=True)
            types = features.match_types[sets]
            types = types[:, : max(1, (types >= 0).sum(1).max())]
            embedded = self.gazetteer(self.tensor(features.match_spans[sets]), self.tensor(types))
            if random:  # Gazetteer dropout zeroes a token's whole vector: the row of padding.
                places[random.random(len(places)) < self.settings.gazetteer_dropout] = len(sets)
            pieces.append(nn.functional.pad(embedded, (0, 0, 0, 1)).index_select(0, self.tensor(places)))
        if self.encoder:
            if features.encoded:
                layers = self.tensor(np.concatenate([features.encoded[sentence] for sentence in batch]))
            else:
                layers = self.encoder([features.sentences[sentence].tokens for sentence in batch])
            pieces.append(self.mix(layers).index_select(0, self.tensor((np.cumsum(lengths) - lengths + steps).ravel())))
        states = self._dropout(torch.cat(pieces, 1).view(*tokens.shape, -1), random)
        length_tensor = self.tensor(lengths)
        # Two one-way LSTMs on padded input run in fused kernels, which packed sequences do not on a CPU.
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            behind = reverse_each(backwards(reverse_each(states, length_tensor))[0], length_tensor)
            states = self._dropout(torch.cat((forwards(states)[0], behind), 2), random)
        return Reading(states, length_tensor, tokens)

    def _embed_words(self, features: Features, words: Integers, random: np.random.Generator | None) -> Tensor:
        views = features.views[words]
        if random:
            # Rare words stand in for the unknown ones that new text will have.
            chances, draws = self.settings.word_dropout / np.sqrt(features.uses[words]), random.random(len(words))
            views[draws < chances, 0] = UNKNOWN
            views[draws < chances / 2, 1] = UNKNOWN
        columns = self.tensor(views.T)
        pieces = [table(column) for table, column in zip(self.views, columns, strict=False)]
        pieces[0] = pieces[0] + self.vectors[self.tensor(features.vectors[words])]
        if self.settings.character_filters:
            characters = features.characters[words]
            pieces.append(self.characters(self.tensor(characters[:, : max(1, characters.any(0).sum())])))
        return torch.cat(pieces, 1)

    def _dropout(self, states: Tensor, random: np.random.Generator | None) -> Tensor:
        rate = self.settings.dropout
        if not (random and rate):
            return states
        if states.device.type != "cpu":
            return nn.functional.dropout(states, rate)
        # torch draws a CPU mask several times more slowly than NumPy draws bytes.
        threshold = min(255, round(rate * 256))
        draws: Any = np.frombuffer(random.bytes(states.numel()), np.uint8).reshape(states.shape)
        return states * torch.from_numpy((draws >= threshold) * np.float32(256 / (256 - threshold)))

    @torch.no_grad()
    def start_from(self, earlier: "Reader") -> None:
        """Take over the earlier model's body. Its vocabularies are the beginnings of ours."""
        own = self.state_dict()
        for name, tensor in earlier.state_dict().items():
            if not name.startswith(("output.", "crf.", "encoder.")):
                own[name][tuple(map(slice, tensor.shape))] = tensor
