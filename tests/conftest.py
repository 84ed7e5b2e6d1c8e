from pathlib import Path

import pytest
from click.testing import CliRunner
from world import World

from kgannot import api
from kgannot.cli import cli

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the real data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    db = tmp_path_factory.mktemp("demo") / "demo.duckdb"
    api.crawl(demo=True, db=db)
    return db


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder, and check its exit code."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, code=0, **options):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)
        assert result.exit_code == code, result.output
        return result

    return invoke


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KGANNOT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def turkish(shared, tmp_path_factory):
    db, folder = tmp_path_factory.mktemp("turkish") / "tr.duckdb", shared / "data" / "turkish"
    api.crawl([folder / "wikidata-tr.json.gz", *folder.glob("*.xml.bz2")], db=db)
    return db
