"""The tagger's layers against their definitions."""

from itertools import product

import numpy as np
import pytest
import torch
from scipy.special import erf, softmax

from kgannot.ner.crf import CRF, bilou_tags
from kgannot.ner.embeddings import CharacterCNN, GazetteerEmbedding
from kgannot.tagging import from_tags, to_bilou

TAGS = bilou_tags(["A", "B"])
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def well_formed_paths(length):
    for path in product(range(len(TAGS)), repeat=length):
        tags = [TAGS[tag] for tag in path]
        if to_bilou(from_tags(tags), length) == tags:
            yield path


def path_score(crf, emissions, path):
    steps = zip((-1, *path), (*path, -1), strict=True)
    return sum(crf.transitions[step] for step in steps) + sum(emissions[place] for place in enumerate(path))


@pytest.mark.parametrize(("device", "scale"), list(product(DEVICES, [1, 30])))
def test_the_crf_agrees_with_enumerating_all_paths(device, scale):
    torch.manual_seed(scale)
    crf, lengths = CRF(TAGS).to(device), [3, 1, 4, 2]
    torch.nn.init.normal_(crf.transitions)
    emissions = (scale * torch.randn(4, 4, len(TAGS))).to(device).requires_grad_()
    gold, best, expected = torch.ones(4, 4, dtype=torch.long), [], 0
    for sentence, length in enumerate(lengths):
        paths = list(well_formed_paths(length))
        scores = torch.stack([path_score(crf, emissions[:, sentence], path) for path in paths])
        gold[:length, sentence] = torch.tensor(paths[len(paths) // 2])
        expected = expected + scores.logsumexp(0) - scores[len(paths) // 2]
        best.append([*paths[scores.argmax()], *[0] * (4 - length)])

    loss = crf.loss(emissions, gold.to(device), torch.tensor(lengths, device=device))

    torch.testing.assert_close(loss, expected, rtol=1e-4, atol=1e-3)
    learned = [emissions, crf.transitions]
    gradients = (torch.autograd.grad(value, learned) for value in (loss, expected))
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-4)
    assert crf.decode(emissions, torch.tensor(lengths, device=device)).T.tolist() == best


@pytest.mark.parametrize(("span_encoding", "self_attention"), list(product([True, False], repeat=2)))
def test_the_gazetteer_embedding_follows_the_equations(span_encoding, self_attention):
    torch.manual_seed(0)
    layer = GazetteerEmbedding(5, 8, span_encoding=span_encoding, self_attention=self_attention)
    types, spans, weight, bias = (weights.detach().numpy() for weights in layer.parameters())
    tokens = [(0, [4, 2, 1]), (3, [0]), (4, [3, 0])]
    expected = []
    for span, own in tokens:
        matches = types[own] + spans[span] * span_encoding
        attended = softmax(matches @ matches.T / np.sqrt(8), axis=1) @ matches if self_attention else matches
        hidden = attended @ weight.T + bias
        expected.append((hidden * (1 + erf(hidden / np.sqrt(2))) / 2).max(0))

    found = layer(torch.tensor([0, 3, 4, -1]), torch.tensor([[4, 2, 1], [0, -1, -1], [3, 0, -1], [-1, -1, -1]]))

    np.testing.assert_allclose(found.detach(), [*expected, np.zeros(8)], atol=1e-6)


def test_the_character_cnn_is_a_convolution_that_ignores_padding():
    torch.manual_seed(0)
    layer = CharacterCNN(9, 4, 6, 3)
    kernel = layer.filters.weight.view(6, 3, 4).transpose(1, 2)
    words = [[3, 5, 2, 8, 1], [7], [4, 4]]
    responses = (
        torch.conv1d(layer.characters(torch.tensor(w)).T, kernel, layer.filters.bias, padding=1) for w in words
    )
    found = layer(torch.tensor([word + [0] * (5 - len(word)) for word in words]))
    torch.testing.assert_close(found, torch.stack([response.amax(1).relu() for response in responses]))
