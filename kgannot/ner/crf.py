"""A linear-chain CRF over BILOU tags. Tensors are time-major: (length, batch, ...)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kgannot.tagging import split_tag


def bilou_tags(labels: Sequence[str]) -> list[str]:
    return ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BILU")]


def reverse_each(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Each sequence backwards within its own length, so that its padding stays at the end."""
    steps = torch.arange(len(sequences), device=lengths.device)[:, None]
    sources = torch.where(steps < lengths, lengths - 1 - steps, steps) * len(lengths)
    rows = (sources + torch.arange(len(lengths), device=lengths.device)).flatten()
    return sequences.flatten(0, 1).index_select(0, rows).view_as(sequences)


class CRF(nn.Module):
    """Tag 0 must be O. The last row and column of `transitions` are the sentence's start and end."""

    allowed: Tensor

    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__()
        parsed = [split_tag(tag) or ("O", "") for tag in [*tags, "O"]]
        allowed = [
            [(new in "IL" and label == other) if old in "BI" else new not in "IL" for new, other in parsed]
            for old, label in parsed
        ]
        self.register_buffer("allowed", torch.tensor(allowed), persistent=False)
        self.transitions = nn.Parameter(torch.zeros(len(parsed), len(parsed)))

    def loss(self, emissions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
        """The negative log-likelihood, summed over the batch."""
        inside = torch.arange(len(emissions), device=lengths.device)[:, None] < lengths
        log_partition, tag_counts, step_counts = self._expectations(emissions.detach(), lengths, inside)
        edge = len(self.transitions) - 1
        path = nn.functional.pad(tags.masked_fill(~inside, edge), (0, 0, 1, 1), value=edge)
        steps = (path[:-1] * (edge + 1) + path[1:]).flatten()
        gold = self.transitions.masked_fill(~self.allowed, 0).flatten()[steps] * (steps != (edge + 1) ** 2 - 1)
        gold_score = gold.sum() + (emissions.gather(2, tags[..., None])[..., 0] * inside).sum()
        # The partition's gradient is the expected counts, so autograd need not walk back through the recursion.
        expected = (tag_counts * emissions).sum() + (step_counts * self.transitions).sum()
        return log_partition + (expected - expected.detach()) - gold_score

    def marginals(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """Each tag's probability at each token: (length, batch, tags)."""
        inside = torch.arange(len(emissions), device=lengths.device)[:, None] < lengths
        return self._expectations(emissions, lengths, inside)[1]

    @torch.no_grad()
    def _expectations(self, emissions: Tensor, lengths: Tensor, inside: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Forward and backward at once, as matrix products of probabilities. Doubles leave room for their range."""
        factors = self.transitions.double().exp() * self.allowed
        inner, start, end = factors[:-1, :-1], factors[-1, :-1], factors[:-1, -1]
        peaks = emissions.amax(2, keepdim=True)
        emitted = (emissions - peaks).double().clamp(min=-300).exp()
        both = torch.stack((emitted, reverse_each(emitted, lengths)), 1)  # (length, direction, batch, tags)
        matrices, reached = torch.stack((inner, inner.T)), torch.stack((start, end))[:, None]
        totals = both.new_empty((*both.shape[:3], 1))
        for step in range(len(both)):
            both[step] *= reached
            torch.sum(both[step], 2, keepdim=True, out=totals[step])
            both[step] /= totals[step]
            reached = torch.bmm(both[step], matrices)
        alpha, beta = both[:, 0], reverse_each(both[:, 1], lengths)  # both with the token's own emission

        reaching = torch.cat((start.expand_as(alpha[:1]), alpha[:-1] @ inner))
        beta *= inside[..., None] / (reaching * beta).sum(2, keepdim=True)
        tag_counts = reaching * beta
        last = (lengths - 1, torch.arange(len(lengths), device=lengths.device))
        step_counts = torch.zeros_like(factors)
        step_counts[:-1, :-1] = inner * (alpha[:-1].flatten(0, 1).T @ beta[1:].flatten(0, 1))
        step_counts[-1, :-1], step_counts[:-1, -1] = tag_counts[0].sum(0), tag_counts[last].sum(0)
        log_partition = ((totals[:, 0].log() + peaks)[..., 0] * inside).sum() + (alpha[last] @ end).log().sum()
        return log_partition.to(emissions.dtype), tag_counts.to(emissions.dtype), step_counts.to(emissions.dtype)

    @torch.no_grad()
    def decode(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """The best allowed path of each sentence: (length, batch)."""
        transitions = self.transitions.masked_fill(~self.allowed, -torch.inf)
        arriving = transitions[:-1].T.contiguous()  # (next tag or end, tag)
        scores = emissions.clone()
        scores[0] += transitions[-1, :-1]
        for step in range(1, len(scores)):
            # Only the maxima: finding where they lie is far slower, and is needed for one tag a step.
            scores[step] += (scores[step - 1, :, None] + arriving[:-1]).amax(2)
        edge = len(arriving) - 1
        path = torch.full((len(scores) + 1, len(lengths)), edge, device=lengths.device)
        outside = torch.arange(len(scores), device=lengths.device)[:, None] >= lengths
        for step in reversed(range(len(scores))):
            path[step] = (scores[step] + arriving[path[step + 1]]).argmax(1).masked_fill_(outside[step], edge)
        return path[:-1].masked_fill_(outside, 0)
