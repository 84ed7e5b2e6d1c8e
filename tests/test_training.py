"""Tiny real training runs, and tagging with what they save."""

import json
import random
import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
import torch
from conftest import ROOT
from safetensors.torch import load_file
from world import CITY, item

from kgannot import api
from kgannot.corpus import Mention, Sentence
from kgannot.formats.write import encode
from kgannot.training import loop, vectors
from kgannot.training.encoder import Encoder
from kgannot.training.folder import load_model
from kgannot.workflows import training_data
from kgannot.workflows.new_models import MODELS
from kgannot.workflows.train import read_recipe

SMALL = {
    "lstm_size": 24,
    "word_size": 16,
    "character_filters": 16,
    "gazetteer_size": 16,
    "learning_rate": 0.02,
    "epochs": 6,
}
PEOPLE = ["Ayşe Kaya", "Ömer Işık", "Şule Ün", "Can Öztürk"]
TOWNS = ["Sinop", "Muğla", "Çorum", "Iğdır"]


def corpus(count, seed=0):
    choose = random.Random(seed).choice
    sentences = []
    for number in range(count):
        person, town = choose(PEOPLE).split(), choose(TOWNS)
        if number % 2:
            tokens, domain = [*person, f"{town}'da", "doğdu", "."], "people"
            mentions = [Mention(0, 2, "PER"), Mention(2, 3, "LOC")]
        else:
            tokens, domain = [town, "ilinde", "bir", "göl", "var", str(number), "."], "geography"
            mentions = [Mention(0, 1, "LOC")]
        sentences.append(Sentence(tokens, mentions, " ".join(tokens), domain=domain))
    return sentences


def train(task, folder, settings=(), **options):
    defaults = {"train": corpus(200), "dev": corpus(20, 1), "db": None}
    return api.train(task, folder, settings=({} if task == "tc" else SMALL) | dict(settings), **defaults | options)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    (folder / "towns.txt").write_text("\n".join(TOWNS))
    fine = {"PER": "person_name", "LOC": "city_name"}
    reports = [
        train("ner", folder / "ner", gazetteer=f"LOC={folder / 'towns.txt'}"),
        train("typer", folder / "typer", map=fine),
        train("tc", folder / "tc"),
    ]
    assert [report.dev.score for report in reports] == [1, 1, 1]
    (folder / "towns.txt").unlink()
    return folder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    letters = sorted({letter for sentence in corpus(200) for letter in sentence.text} - {" "})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=40, **shape)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_a_model_is_one_folder_with_no_pickle(models):
    names = {path.name for path in (models / "ner").iterdir()}
    assert names == {"config.json", "vocabularies.json", "model.safetensors", "gazetteer.tsv"}


def test_offsets_point_into_the_text_as_it_was_given(models):
    text = unicodedata.normalize("NFD", "  Şule\u00a0 Ün Muğla'da doğdu. Iğdır ilinde bir göl var 🙂.")
    (record,) = api.pipeline([models / "ner", models / "typer", models / "tc"])(text)
    found = [
        (unicodedata.normalize("NFC", text[m["start_char"] : m["end_char"]]), m["label"], m["coarse"])
        for m in record["mentions"]
    ]
    assert found[:3] == [
        ("Şule\u00a0 Ün", "person_name", "PER"),
        ("Muğla'da", "city_name", "LOC"),
        ("Iğdır", "city_name", "LOC"),
    ]
    assert record["text"] == text
    assert record["domain"] == record["domains"][0]["label"]
    assert sum(domain["score"] for domain in record["domains"]) == pytest.approx(1, abs=1e-4)


def test_a_batch_gives_what_its_sentences_give_alone(models):
    tagger = load_model(models / "ner", MODELS.values())
    words = [token for sentence in corpus(30) for token in sentence.tokens] + ["Bilinmeyen" * 5, "☃"]
    sentences = [random.Random(length).choices(words, k=length) for length in range(40)]
    assert tagger.label(sentences) == [tagger.label([sentence])[0] for sentence in sentences]
    assert sum(map(len, tagger.label(sentences))) > 20


def test_conll_input_keeps_its_lines_and_gains_a_column(models, run, tmp_path):
    lines = ["-DOCSTART- O", "", "# id = 1", "Ayşe B-PER", "Kaya I-PER", "Sinop'da B-ORG", "doğdu O", ". O", ""]
    (tmp_path / "in.conll").write_text("\r\n".join(lines) + "\r\n")
    run("tag", "in.conll", "--model", models / "ner", "-o", "out.conll")
    added = ["", "", "", " B-PER", " I-PER", " B-LOC", " O", " O", ""]
    assert (tmp_path / "out.conll").read_text().splitlines() == list(map(str.__add__, lines, added))
    assert json.loads(run("score", "in.conll", "out.conll", "--json").stdout)["f1"] == 0.5


def test_jsonl_input_keeps_its_fields(models, run):
    given = '{"id": 7, "text": "Çorum ilinde bir göl var 2 ."}\n{"id": 8, "text": ""}\n'
    output = run("tag", "-", "--model", models / "ner", "--model", models / "tc", input=given).stdout
    first, second = map(json.loads, output.splitlines())
    assert (first["id"], first["tags"][0], first["domain"]) == (7, "B-LOC", "geography")
    assert (second["id"], second["mentions"]) == (8, [])


@pytest.mark.parametrize("task", ["ner", "tc"])
def test_a_killed_run_ends_as_an_unbroken_one(task, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_MIN_CHECKPOINT_SECONDS", 0)
    train(task, tmp_path / "whole", {"epochs": 4})

    def kill(epoch):
        if epoch.number == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(task, tmp_path / "killed", {"epochs": 4}, on_epoch=kill)
    with pytest.raises(api.KgannotError, match="did not finish"):
        api.pipeline(tmp_path / "killed")
    with pytest.raises(api.KgannotError, match="other data or settings"):
        train(task, tmp_path / "killed", {"epochs": 5})
    epochs = []
    train(task, tmp_path / "killed", {"epochs": 4}, on_epoch=epochs.append)
    assert [epoch.number for epoch in epochs] == [3, 4]
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("whole", "killed")))


def test_training_stops_when_dev_no_longer_improves(tmp_path):
    report = train("ner", tmp_path / "model", {"epochs": 30, "patience": 2})
    assert len(report.epochs) == [epoch.dev_score for epoch in report.epochs].index(1) + 3 < 30


def test_an_earlier_model_gives_a_head_start_and_may_gain_labels(models, tmp_path):
    gold = [*corpus(9), Sentence(["Uzun", "Kış", "filmi"], [Mention(0, 2, "MISC")])]
    settings = {"epochs": 1, "learning_rate": 0.0001}
    assert train("ner", tmp_path / "cold", settings, train=gold).dev.f1 < 0.5
    warm = train("ner", tmp_path / "warm", settings, train=gold, start_from=models / "ner")
    assert (warm.dev.f1, warm.labels) == (1, 3)


@pytest.mark.parametrize("format", ["conll", "jsonl", "twnertc"])
def test_training_on_files_does_not_import_duckdb(format, tmp_path):
    (tmp_path / "data").write_bytes(encode(format, corpus(40)))
    (tmp_path / "words.vec").write_text("2 3\nsinop 1 0 0.5\ngöl 0 1 -1\n")
    arguments = ["train", "ner", "--train", "data", "-o", "model", "--epochs", "1", "--vectors", "words.vec", "--json"]
    script = f"import sys; sys.modules['duckdb'] = None; from kgannot.cli import cli; cli({arguments})"
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
    report = json.loads(result.stdout)
    assert (report["train_sentences"] + report["dev_sentences"], report["labels"], report["vectors"]) == (40, 2, 2)


def test_training_on_the_store_takes_its_corpus_gazetteer_and_vectors(demo, tmp_path, monkeypatch):
    monkeypatch.setattr(training_data, "_MIN_VECTOR_TOKENS", 0)
    monkeypatch.setattr(vectors, "_TOKENS_SEEN", 0)
    report = api.train("ner", tmp_path / "model", settings=SMALL, db=demo)
    assert (report.labels, report.language) == (4, "tr")
    assert report.gazetteer_entries > 80 and report.vectors > 20


def test_a_model_of_the_stored_corpus_has_the_store_s_language(world):
    world.crawl({f"{n}": f"Vive en Lima desde {n}." for n in range(9)}, [item("Q1", "Lima", CITY, lang="es")], "es")
    report = api.train("ner", world.folder / "model", settings=SMALL, db=world.db)
    assert (report.language, report.gazetteer_entries) == ("es", 1)


@pytest.mark.parametrize(("task", "fine_tune"), [("ner", False), ("ner", True), ("tc", False), ("tc", True)])
def test_a_model_with_an_encoder_works_without_the_original(task, fine_tune, encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "encoder")
    train(task, tmp_path / "model", {"encoder": str(copy), "fine_tune": fine_tune, "epochs": 6})
    before, after = (load_file(folder / "model.safetensors") for folder in (copy, tmp_path / "model" / "encoder"))
    assert any(not before[name].equal(after[name]) for name in before) == fine_tune
    shutil.rmtree(copy)
    (record,) = api.pipeline(tmp_path / "model")("Can Öztürk Sinop'da doğdu.")
    assert record.get("tags", record.get("domain")) in (["B-PER", "I-PER", "B-LOC", "O", "O"], "people")


def test_a_sentence_longer_than_the_encoder_is_read_to_its_end(encoder):
    reader = Encoder(encoder, fine_tune=False).eval()
    first, second = (reader([["göl"] * 100 + [last]]) for last in ("var", "bir"))
    assert first.shape == (101, 2, 16)
    assert first.abs().sum((1, 2)).min() > 0
    assert first[:50].equal(second[:50]) and not first[-1].allclose(second[-1])


@pytest.mark.parametrize("device", ["meta", *["cuda"] * torch.cuda.is_available()])
@pytest.mark.parametrize("task", ["ner", "typer"])
def test_the_loss_stays_on_the_model_s_device(task, device, models):
    model = load_model(models / task, MODELS.values())
    sentences = corpus(9) if task == "ner" else [Sentence(["Sinop", "var"], [Mention(0, 1, "city_name")])]
    examples, batch = model.examples(sentences, for_training=True), np.arange(len(sentences))
    on_cpu = model.loss(examples, batch, None)
    loss = model.to(device).train().loss(examples, batch, None)
    loss.backward()
    assert {weights.grad.device.type for weights in model.parameters()} == {device}
    assert device == "meta" or loss.item() == pytest.approx(on_cpu.item(), abs=1e-2)


@pytest.mark.parametrize(
    "recipe", sorted([*ROOT.glob("ner/*.toml"), *ROOT.glob("tc/*.toml")]), ids=lambda path: path.stem
)
def test_every_recipe_loads(recipe):
    assert read_recipe(recipe.parent.name, recipe, {"seed": 9}).seed == 9


def test_an_experiment_prints_both_tables_and_is_not_run_twice(run, tmp_path):
    (tmp_path / "data.conll").write_bytes(encode("conll", corpus(30)))
    (tmp_path / "towns.txt").write_text("\n".join(TOWNS))
    recipes = [ROOT / "ner" / name for name in ("paper.toml", "paper-gazetteer.toml", "ablation-span-encoding.toml")]
    command = ["experiment", *recipes, "--train", "data.conll", "--test", "data.conll", "--gazetteer", "LOC=towns.txt"]
    command += ["--seeds", 2, "--epochs", 1, "--set", "lstm_size=4", "-o", "runs"]
    output = run(*command).stdout
    assert "Table 2" in output and "Table 3" in output and output.count("±") == 8
    times = {path: path.stat().st_mtime_ns for path in (tmp_path / "runs").iterdir()}
    assert run(*command).stdout == output
    assert len(times) == 6 and times == {path: path.stat().st_mtime_ns for path in times}


def test_a_table_of_texts_trains_a_classifier_as_people_save_it(run, tmp_path):
    rows = [f"{s.domain.upper() if n > 20 else s.domain};{s.text}" for n, s in enumerate(corpus(40))]
    (tmp_path / "texts.csv").write_bytes("\r\n".join(["Konular", "", "Kategori;Metin", *rows]).encode("cp1254"))
    assert "--encoding" in run("train", "tc", "--train", "texts.csv", "-o", "model", code=1).output
    output = run("train", "tc", "--train", "texts.csv", "--encoding", "cp1254", "-o", "model", "--json").stdout
    assert (json.loads(output)["labels"], json.loads(output)["dev"]["top1"]) == (2, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "lstm_sise=3"], "did you mean lstm_size"),
        (["--set", "dropout=2"], "dropout"),
        (["--fine-tune"], "needs an --encoder"),
        (["--device", "tpu"], "unknown device"),
        (["--types", "DRUG"], "no label to learn"),
        (["--recipe", ROOT / "ner" / "paper-gazetteer.toml"], "needs --gazetteer"),
        (["--vectors", "data.conll"], "data.conll, line 1"),
        (["--from", "."], "not a kgannot model"),
    ],
)
def test_a_slip_is_named_before_training(arguments, message, run, tmp_path):
    (tmp_path / "data.conll").write_bytes(encode("conll", corpus(10)))
    assert message in run("train", "ner", "--train", "data.conll", "-o", "model", *arguments, code=1).output
    assert not (tmp_path / "model").exists()


def test_a_damaged_or_newer_model_is_refused(models, tmp_path):
    folder = shutil.copytree(models / "tc", tmp_path / "model")
    (folder / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(api.KgannotError, match="damaged"):
        api.pipeline(folder)
    (folder / "config.json").write_text('{"kgannot_model_format": 99}')
    with pytest.raises(api.KgannotError, match="format 99"):
        api.pipeline(folder)
