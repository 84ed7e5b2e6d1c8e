"""The peers' side of `model_speed.py`, at the paper's sizes. Prints sentences a second in training and in tagging."""

import json
import sys
import time
from pathlib import Path

import torch
from torch import nn

BATCH = 64


def speeds(model, batches, loss_of, tag):
    optimizer = torch.optim.Adam(model.parameters())

    def step(batch):
        optimizer.zero_grad()
        loss = loss_of(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimizer.step()
        return loss.item()

    rates = []
    for is_training, function in ((True, step), (False, tag)):
        model.train(is_training)
        with torch.set_grad_enabled(is_training):
            function(batches[0])
            start = time.perf_counter()
            for batch in batches:
                function(batch)
            rates.append(BATCH * len(batches) / (time.perf_counter() - start))
    return rates


def plain(data, device):
    """What one writes with PyTorch and pytorch-crf: tensors made ahead, in batches sorted by length."""
    from torchcrf import CRF

    words, characters, tags = {"": 0}, {"": 0}, {"O": 0}

    def tensors(batch):
        length, width = len(batch[-1][0]), min(20, max(len(word) for tokens, _ in batch for word in tokens))
        ids, targets = torch.zeros(2, len(batch), length, dtype=torch.long)
        letters = torch.zeros(len(batch), length, width, dtype=torch.long)
        for row, (tokens, mentions) in enumerate(batch):
            for place, word in enumerate(tokens):
                ids[row, place] = words.setdefault(word.lower(), len(words))
                letters[row, place, : len(word)] = torch.tensor(
                    [characters.setdefault(c, len(characters)) for c in word[:width]]
                )
            for start, end, label in mentions:
                for place, prefix in enumerate("U" if end - start == 1 else f"B{'I' * (end - start - 2)}L", start):
                    targets[row, place] = tags.setdefault(prefix + label, len(tags))
        return ids.to(device), letters.to(device), targets.to(device)

    data.sort(key=lambda sentence: len(sentence[0]))
    batches = [tensors(data[start : start + BATCH]) for start in range(0, len(data), BATCH)]
    model = nn.ModuleList(
        [
            nn.Embedding(len(words), 50),
            nn.Embedding(len(characters), 16),
            nn.Conv1d(16, 128, 3, padding=1),
            nn.LSTM(178, 200, 2, batch_first=True, dropout=0.5, bidirectional=True),
            nn.Dropout(0.5),
            nn.Linear(400, len(tags)),
            CRF(len(tags), batch_first=True),
        ]
    ).to(device)
    embed, spell, convolve, lstm, dropout, output, crf = model

    def emissions(ids, letters, _):
        spelled = convolve(spell(letters.flatten(0, 1)).transpose(1, 2)).relu().amax(2).view(*ids.shape, -1)
        return output(dropout(lstm(dropout(torch.cat((embed(ids), spelled), 2)))[0]))

    return speeds(
        model,
        batches,
        lambda batch: -crf(emissions(*batch), batch[2], batch[0] > 0),
        lambda batch: crf.decode(emissions(*batch), batch[0] > 0),
    )


def flair_tagger(data, device):
    """Flair's own word and character embeddings. It shuffles for training, and sorts by length for tagging."""
    import flair
    from flair.data import Dictionary, Sentence
    from flair.embeddings import CharacterEmbeddings, OneHotEmbeddings, StackedEmbeddings
    from flair.models import SequenceTagger

    flair.device = torch.device(device)
    words, characters, labels = Dictionary(), Dictionary(), Dictionary(add_unk=False)
    sentences = []
    for tokens, mentions in data:
        sentences.append(sentence := Sentence(tokens))
        for word in tokens:
            words.add_item(word)
            list(map(characters.add_item, word))
        for start, end, label in mentions:
            sentence[start:end].add_label("ner", label)
            labels.add_item(label)
    labels.span_labels = True
    embeddings = StackedEmbeddings(
        [OneHotEmbeddings(words, embedding_length=50), CharacterEmbeddings(characters, 16, 64)]
    )
    model = SequenceTagger(embeddings, labels, "ner", hidden_size=200, rnn_layers=2, reproject_embeddings=False)
    batches = [sentences[start : start + BATCH] for start in range(0, 10 * BATCH, BATCH)]

    def loss_of(batch):
        for sentence in batch:
            sentence.clear_embeddings()
        return model.forward_loss(batch)[0]

    training = speeds(model, batches, loss_of, lambda batch: None)[0]
    start = time.perf_counter()
    model.predict(sentences, BATCH, label_name="predicted")
    return training, len(sentences) / (time.perf_counter() - start)


if __name__ == "__main__":
    peer, file, device = sys.argv[1:]
    print(json.dumps({"plain": plain, "flair": flair_tagger}[peer](json.loads(Path(file).read_text()), device)))
