"""The learned parts of a token's vector: GazSelfAttn's gazetteer embedding, and the character CNN."""

import torch
from torch import Tensor, nn

from kgannot.gazetteer.matcher import SPAN_TAGS


class GazetteerEmbedding(nn.Module):
    """Equations 1 to 4 of the paper."""

    def __init__(self, types: int, size: int, *, span_encoding: bool = True, self_attention: bool = True) -> None:
        super().__init__()
        self.types, self.spans = nn.Embedding(types, size), nn.Embedding(len(SPAN_TAGS), size)
        self.feed_forward = nn.Linear(size, size)
        self.span_encoding, self.self_attention = span_encoding, self_attention
        for table in (self.types, self.spans):
            # At torch's unit scale each match would attend to itself alone.
            nn.init.normal_(table.weight, std=0.3)

    def forward(self, spans: Tensor, types: Tensor) -> Tensor:
        """spans: (tokens,), types: (tokens, matches) with -1 for padding. Gives (tokens, size)."""
        padding = types < 0
        matches = self.types(types.clamp(min=0))  # (tokens, matches, size)
        if self.span_encoding:
            matches = matches + self.spans(spans.clamp(min=0))[:, None]
        if self.self_attention:
            scores = matches @ matches.transpose(1, 2) / matches.shape[2] ** 0.5
            matches = scores.masked_fill(padding[:, None], torch.finfo(scores.dtype).min).softmax(2) @ matches
        hidden = nn.functional.gelu(self.feed_forward(matches))
        pooled = hidden.masked_fill(padding[..., None], -torch.inf).max(1).values
        return pooled.masked_fill(padding.all(1, keepdim=True), 0)


class CharacterCNN(nn.Module):
    def __init__(self, characters: int, size: int, filters: int, width: int) -> None:
        super().__init__()
        self.characters = nn.Embedding(characters, size, padding_idx=0)
        self.filters, self.width = nn.Linear(size * width, filters), width

    def forward(self, characters: Tensor) -> Tensor:
        """(words, characters), padded with 0, to (words, filters)."""
        embedded = self.characters(nn.functional.pad(characters, (self.width // 2, (self.width - 1) // 2)))
        windows = torch.cat([embedded[:, shift : shift + characters.shape[1]] for shift in range(self.width)], 2)
        # One more input pushes padding below the ReLU, which is cheaper than masking every filter's output.
        windows = torch.cat((windows, (characters == 0)[..., None] * -1e4), 2)
        weights = nn.functional.pad(self.filters.weight, (0, 1), value=1.0)
        responses = (windows @ weights.T)[:, None].permute(0, 3, 1, 2)  # as an image with its channels last
        return (nn.functional.max_pool2d(responses, (1, characters.shape[1])).flatten(1) + self.filters.bias).relu()
