"""Runs that are killed, run out of disk or lose a worker end with the tables of an unbroken run."""

import errno
import os
import random
import signal
import socket
import subprocess
import sys
import time

import pytest
from world import CITY, GRAPH, World, item, page, wikidata, wikipedia

from kgannot import api
from kgannot.crawl import annotate
from kgannot.crawl import run as crawl_run
from kgannot.dumps import load
from kgannot.dumps import wikipedia as wikipedia_reader

TABLES = ("entities", "aliases", "relations", "pages", "articles", "links", "sentences", "mentions", "stages")
SMALL_SHARDS = """
from kgannot.crawl import run
from kgannot.dumps import wikidata, wikipedia
run._SHARD_CHARACTERS = wikidata.BLOCK_BYTES = wikipedia.BLOCK_BYTES = 4000
from kgannot.cli import main
print(flush=True)
main()"""


def tables(db):
    return [api.sql(f"FROM {table} ORDER BY ALL", db=db) for table in TABLES]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("unbroken"))
    graph = [*GRAPH, *(item(f"Q{1000 + n}", f"Köy {n}", CITY, P17="Q1") for n in range(1500))]
    pages = [page(f"Köy {n}", f"Köy {n}, [[Türkiye]]'de ve Sinop'a {n} km uzaktadır. " * 3) for n in range(1500)]
    files = [world.file("graph.json", wikidata(graph)), world.file("wiki.xml", wikipedia(pages))]
    api.crawl(files, db=world.db)
    return files, tables(world.db)


def start(files, db, *options):
    command = [sys.executable, "-c", SMALL_SHARDS, "crawl", *files, "--db", db, *options]
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    process.stdout.readline()
    return process


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_twenty_kills_at_random_moments_lose_and_double_nothing(unbroken, tmp_path):
    files, expected = unbroken
    began = time.monotonic()
    start(files, tmp_path / "timed.duckdb").communicate()
    duration, generator, kills, db = time.monotonic() - began, random.Random(0), 0, tmp_path / "store.duckdb"
    while kills < 20:
        process = start(files, db, "--workers", "2")
        try:
            errors = process.communicate(timeout=generator.uniform(0, 0.7 * duration))[1]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            kills += 1
        else:
            assert process.returncode == 0, errors
            assert tables(db) == expected
            db.unlink()
    start(files, db).communicate()
    assert tables(db) == expected


@pytest.mark.parametrize("stage", [load, annotate])
@pytest.mark.parametrize("fault", ["full disk", "dead worker"])
def test_a_run_goes_on_after_its_finished_shards(stage, fault, unbroken, tmp_path, monkeypatch):
    files, expected = unbroken
    monkeypatch.setattr(crawl_run, "_SHARD_CHARACTERS", 10_000)
    monkeypatch.setattr(wikipedia_reader, "BLOCK_BYTES", 10_000)
    db, write, written = tmp_path / "store.duckdb", stage.write_shard, []

    def failing(folder, table, number, rows):
        if number == 9:
            (folder / write(folder, table, number, rows)).write_text('{"half')
            if fault == "dead worker":
                os._exit(1)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(folder, table, number, rows)

    monkeypatch.setattr(stage, "write_shard", failing)
    with pytest.raises(api.KgannotError, match="goes on from here"):
        api.crawl(files, db=db, workers=2)
    assert not db.exists()
    monkeypatch.setattr(stage, "write_shard", lambda *shard: written.append(shard[2]) or write(*shard))
    api.crawl(files, db=db, workers=1)
    assert 0 < min(written) <= 9
    assert tables(db) == expected
    assert list(tmp_path.iterdir()) == [db]


def test_a_dask_cluster_that_loses_a_worker(unbroken, tmp_path):
    import distributed

    files, expected = unbroken
    # Each worker is a process, and the scheduler listens on loopback.
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(**options, worker_dashboard_address="127.0.0.1:0") as cluster,
        cluster.get_client() as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        process = start(files, tmp_path / "store.duckdb", "--scheduler", cluster.scheduler_address)
        wait_for(lambda: len(list(tmp_path.glob("*.work/crawl-*/sentences-*"))) > 2 or process.poll() is not None)
        assert process.poll() is None, process.communicate()
        os.kill(victim, signal.SIGKILL)
        errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert tables(tmp_path / "store.duckdb") == expected


def test_a_scheduler_that_is_not_there(unbroken, tmp_path, monkeypatch):
    monkeypatch.setattr("kgannot.parallel._CLUSTER_SECONDS", 0.3)
    with socket.socket() as silent, pytest.raises(api.KgannotError, match="cannot reach"):
        silent.bind(("127.0.0.1", 0))
        api.load(unbroken[0], db=tmp_path / "store.duckdb", scheduler="tcp://{}:{}".format(*silent.getsockname()))
