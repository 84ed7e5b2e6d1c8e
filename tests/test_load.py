import bz2
import gzip
import json
import lzma
import subprocess
import sys

import duckdb
import pytest
from world import CITY, GRAPH, HUMAN, item, page, statement, wikidata, wikipedia

from kgannot import api
from kgannot.dumps import wikidata as wikidata_reader
from kgannot.dumps.archive import zstd

PACKERS = {"plain": bytes, "gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
PAGES = [page(f"Sayfa {number}", f"Sayfa {number**7} Sinop'ta geçer.") for number in range(300)]
BY_ID = {entry["id"]: entry for entry in GRAPH}
SHAPES = {
    "dump": wikidata(GRAPH),
    "windows": "\ufeff" + wikidata(GRAPH).replace("\n", "\r\n"),
    "lines": "\n".join(json.dumps(entry, ensure_ascii=False) for entry in GRAPH),
    "sorted keys": "\n".join(json.dumps(entry, sort_keys=True) for entry in GRAPH),
    "reply": json.dumps({"entities": BY_ID | {"-1": {"title": "Yok", "missing": ""}}, "success": 1}),
    "pretty reply": json.dumps({"entities": BY_ID}, indent=2),
    "replies": "\n".join(json.dumps({"entities": {key: entry}}) for key, entry in BY_ID.items()),
    "one-line array": json.dumps(GRAPH),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_wikidata_json(world, shape):
    world.load(world.file("graph", SHAPES[shape]))
    assert world.rows("SELECT count(*) FROM entities") == [(len(GRAPH),)]
    assert world.rows("FROM relations WHERE subject = 'Q9' ORDER BY property") == [
        ("Q9", "P106", "Q8", None),
        ("Q9", "P19", "Q4", None),
        ("Q9", "P569", None, "1961-04-03"),
        ("Q9", "P69", "Q7", None),
    ]


@pytest.mark.parametrize("packer", PACKERS)
def test_joined_streams_of_every_compression_whatever_the_name(world, packer):
    text = wikipedia(PAGES).encode()
    world.load(world.file("dump.bin", PACKERS[packer](text[:5001]) + PACKERS[packer](text[5001:])))
    assert world.rows("SELECT count(*) FROM articles") == [(300,)]


def test_records_that_cross_blocks_reach_several_workers_whole(world, monkeypatch):
    monkeypatch.setattr(wikidata_reader, "BLOCK_BYTES", 97)
    graph = [item(f"Q{number}", f"Köy {number}", CITY) for number in range(1, 200)]
    api.load([world.file("graph.json", wikidata(graph))], db=world.db, workers=3)
    assert world.rows("SELECT id FROM entities") == [(entry["id"],) for entry in graph]


def test_what_the_language_needs(world):
    odd = item("Q8", "Tuhaf")
    odd |= {"aliases": [], "descriptions": [], "sitelinks": {"trwiki": {"title": "Tuhaf"}, "dewiki": {"title": "T"}}}
    odd["claims"] = {
        "P31": [statement(HUMAN, "deprecated"), {"mainsnak": {"snaktype": "novalue"}}],
        "P17": [{"mainsnak": {"datavalue": {"value": {"entity-type": "item", "numeric-id": 43}}}}],
        "P571": [{"mainsnak": {"datavalue": {"value": {"time": "+1900-00-00T00:00:00Z", "precision": 7}}}}],
    }
    graph = [
        item("Q1", "Elsewhere", CITY, lang="de"),
        item("Q2", "Ada Byron", HUMAN, lang="mul", title=None),
        item("Q3", "On Mice", "Q13442814", lang="mul", title=None),
        item("Q4", "hamlet", lang="en", P279=CITY),
        item("Q6", "Winter", lang="en") | {"sitelinks": {"trwiki": {"title": "Kış (film)"}}},
        item("P9", "director", lang="en") | {"type": "property"},
        odd,
    ]
    assert world.load(world.file("graph.json", wikidata(graph))).loaded[0].counts == {
        "entities": 5,
        "entities not needed": 2,
    }
    assert world.rows("FROM aliases ORDER BY entity") == [
        ("Q2", "Ada Byron", "label"),
        ("Q6", "Kış", "title"),
        ("Q8", "Tuhaf", "label"),
    ]
    assert world.rows("FROM subclasses") == [("Q4", CITY)]
    assert world.rows("FROM relations") == [("Q8", "P17", "Q43", None)]
    assert world.rows(
        "SELECT sitelink_count, (SELECT count(*) FROM types WHERE entity = id) FROM entities WHERE id = 'Q8'"
    ) == [(2, 0)]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize("at_once", [True, False])
def test_the_newest_revision_wins(world, order, at_once):
    old = [page("A", "Eski [[x]].", revision=1), page("B", "Madde.", revision=1)]
    new = [
        page("A", "Yeni.", revision=2),
        page("B", "#YÖNLENDİRME [[A]]", revision=3),
        page("Şablon:C", "x", namespace=10),
    ]
    items = [item("Q1", "Eski", CITY) | {"lastrevid": 1}, item("Q1", "Yeni") | {"lastrevid": 2}]
    files = [world.file(f"{place}.xml", wikipedia((old, new)[place])) for place in order]
    files += [world.file(f"{place}.json", wikidata([items[place]])) for place in order]
    for batch in [files] if at_once else [[file] for file in files]:
        world.load(*batch)
    assert world.rows("SELECT title, text FROM articles") == [("A", "Yeni.")]
    assert world.rows("SELECT title, redirect FROM pages ORDER BY title") == [("A", None), ("B", "A")]
    assert world.rows("SELECT alias FROM aliases") == [("Yeni",)]
    assert world.rows("FROM links") == world.rows("FROM types") == []


def test_a_malformed_record_is_skipped_and_counted(world):
    graph = world.file("graph.json", wikidata(['{"type":"item","id":"Q99","labels":{"de', *GRAPH]))
    wiki = world.file("wiki.xml", wikipedia([PAGES[0], "<page><title>A & B</page>", "<page><title>Açık", PAGES[1]]))
    counts = [record.counts for record in world.load(graph, wiki).loaded]
    assert counts == [{"entities": len(GRAPH), "malformed records": 1}, {"article pages": 2, "malformed records": 2}]
    assert world.load(graph).skipped == {str(graph): "already loaded"}


def cut(data):
    return data[: len(data) * 2 // 3]


BAD_FILES = {
    **{f"cut.xml.{name}": (cut(pack(wikipedia(PAGES).encode())), "cut off") for name, pack in PACKERS.items()},
    **{f"cut.json.{name}": (cut(pack(wikidata(GRAPH * 50).encode())), "cut off") for name, pack in PACKERS.items()},
    "stream-missing.bz2": (bz2.compress(cut(wikipedia(PAGES).encode())), "cut off"),
    "error.bz2": (b"<!DOCTYPE html><html><body>429</body></html>", "HTML page"),
    "english.xml": (wikipedia(PAGES, "en"), "language 'en'"),
    "empty.gz": (b"", "is empty"),
    "notes.txt": ("Bir not.", "neither"),
    "other.json": ('{"id": 1, "labels": "a"}\n', "none of its 1 records"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_and_changes_nothing(world, run, name, capfd):
    content, cause = BAD_FILES[name]
    good, bad = world.file("good.xml", wikipedia(PAGES)), world.file(name, content)
    run("load", good, bad, "--db", world.db, code=1)
    assert set(world.folder.iterdir()) == {good, bad}
    world.load(world.file("graph.json", wikidata(GRAPH)))
    before = world.db.read_bytes()
    message = run("load", good, bad, "--db", world.db, code=1).stderr
    assert name in message and cause in message and message.count("\n") == 1
    assert world.db.read_bytes() == before
    assert capfd.readouterr().err == ""


def test_a_store_that_another_process_holds(world, run):
    world.load(graph := world.file("graph.json", wikidata(GRAPH)))
    hold = "import duckdb, sys; store = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", hold, world.db], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        messages = [run(*command, "--db", world.db, code=1).stderr for command in (["load", graph], ["stats"])]
        holder.communicate(b"\n")
    assert all("store.duckdb: another process" in message for message in messages)


def test_only_a_store_of_this_format_and_language_is_opened(world):
    graph = world.file("graph.json", wikidata(GRAPH))
    world.load(graph)
    with pytest.raises(api.KgannotError, match="holds language 'tr', not 'en'"):
        world.load(graph, lang="en")
    with pytest.raises(api.KgannotError, match=r"graph\.json: cannot be opened as a store"):
        api.load([graph], db=graph)
    for change, cause in [
        ("UPDATE settings SET value = '99'", "format 99"),
        ("DROP TABLE settings", "not a kgannot store"),
    ]:
        with duckdb.connect(world.db) as connection:
            connection.execute(change)
        with pytest.raises(api.KgannotError, match=cause):
            world.load(graph)
