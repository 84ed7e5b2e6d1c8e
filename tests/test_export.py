import json

import pytest
from pyarrow import parquet
from world import GRAPH, item

from kgannot import api

ARTICLES = {
    "Leyla Tokat": "Leyla Tokat, Bergen'de doğdu. Onu Kerem Yazgan gördü.",
    "Not": "Hava soğuktu.",
    "Öykü": "Hava soğuktu.",
}


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_the_four_formats(world, run):
    world.crawl(ARTICLES)
    for name in ("c.jsonl", "c.conll", "c.DUMP", "c.parquet"):
        run("export", "-o", name, "--db", world.db)
    first, second = read_jsonl(world.folder / "c.jsonl")
    assert first | {"id": None} == {
        "id": None,
        "title": "Leyla Tokat",
        "pivot": "Q9",
        "domain": "people",
        "text": "Leyla Tokat, Bergen'de doğdu.",
        "tokens": ["Leyla", "Tokat", ",", "Bergen'de", "doğdu", "."],
        "tags": ["B-PER", "I-PER", "O", "B-LOC", "O", "O"],
        "mentions": [
            {"start": 0, "end": 2, "label": "PER", "entity": "Q9", "source": "pivot"},
            {"start": 3, "end": 4, "label": "LOC", "entity": "Q4", "source": "first-order"},
        ],
    }
    assert parquet.read_table("c.parquet").to_pylist() == [first, second]
    assert (world.folder / "c.conll").read_text("utf-8") == (
        "Leyla\tB-PER\nTokat\tI-PER\n,\tO\nBergen'de\tB-LOC\ndoğdu\tO\n.\tO\n\nHava\tO\nsoğuktu\tO\n.\tO\n\n"
    )
    assert (world.folder / "c.DUMP").read_text("utf-8").splitlines() == [
        "people\tB-PERSON I-PERSON O B-LOCATION O O\tLeyla Tokat , Bergen'de doğdu .",
        "unknown\tO O O\tHava soğuktu .",
    ]
    card = (world.folder / "c.conll.card.md").read_text("utf-8")
    assert all(
        fact in card for fact in ("CC BY-SA 4.0", "wiki.xml", "| method | extended |", "| 2 | 9 | 2 | LOC 1, PER 1 |")
    )
    assert len(world.marked(all_sentences=True)) == 4


def test_split_suffixes_leaves_a_names_own_apostrophe(world):
    world.crawl(
        {"Not": "Kur'an ve Kur'an'ı 1990'da Sinop Üniversitesi'nde okudu."}, [*GRAPH, item("Q20", "Kur'an", "Q179461")]
    )
    (sentence,) = api.sentences(db=world.db, split_suffixes=True)
    assert " ".join(sentence.tokens) == "Kur'an ve Kur'an 'ı 1990 'da Sinop Üniversitesi 'nde okudu ."
    assert [(mention.start, mention.end) for mention in sentence.mentions] == [(0, 1), (2, 3), (6, 8)]


def test_splits_share_no_article_and_no_sentence(world, run):
    world.crawl(
        {f"Not {number}": f"Sinop'a {number} gemi geldi. Yük {number} tondu. Hava soğuktu." for number in range(200)}
    )
    run("export", "--split", "--all-sentences", "-o", "corpus", "--db", world.db)
    splits = [read_jsonl(world.folder / f"corpus/{name}.jsonl") for name in ("train", "dev", "test")]
    assert sum(len({line["title"] for line in split}) for split in splits) == 200
    assert sum(map(len, splits)) == len({line["text"] for split in splits for line in split}) == 401
    assert len(splits[0]) > 280 and min(map(len, splits)) > 15


def test_all_six_versions_agree_with_stats(demo, tmp_path):
    files = api.export(tmp_path / "six", all_versions=True, format="conll", db=demo).files
    exported = {
        (file.grain, file.denoise): (file.sentences, file.tokens, sum(file.mentions.values())) for file in files
    }
    assert exported == {(v.grain, v.denoise): (v.sentences, v.tokens, v.mentions) for v in api.stats(db=demo).versions}
    assert len({file.path.read_bytes() for file in files if file.grain == "fine"}) == 3
    assert "model-written" in (tmp_path / "six/README.md").read_text("utf-8")


def test_an_export_replaces_neither_the_store_nor_a_readme(world):
    world.crawl(ARTICLES)
    readme = world.file("README.md", "Mine")
    with pytest.raises(api.KgannotError, match="is an input"):
        api.export(world.db, db=world.db)
    with pytest.raises(api.KgannotError, match="would be replaced"):
        api.export(world.folder, split=(8, 1, 1), db=world.db)
    assert readme.read_text() == "Mine" and len(world.marked()) == 2
