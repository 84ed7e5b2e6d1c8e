import json
import re
import shlex
import shutil
import subprocess
import sys

import pandas
import pytest
import sqlalchemy
from conftest import ROOT
from pyarrow import parquet

from kgannot import api


def test_stats_counts_and_accounts_for_every_sentence(world):
    text = "Leyla Tokat, Bergen'de doğan bir ressam. Onu Kerem Yazgan gördü. Yaşı {{yaş}} oldu. Hava soğuktu..."
    world.crawl({"Leyla Tokat": text, "Not": "Hava soğuktu..."})
    report = api.stats(db=world.db)
    fine, coarse = report.versions[0], report.versions[3]
    assert (fine.sentences, fine.tokens, fine.tokens_without_punctuation, fine.tagged_tokens, fine.unique_labels) == (
        2,
        11,
        8,
        4,
        3,
    )
    assert coarse.tokens_by_label == {"PER": 2, "LOC": 1, "ORG": 0, "MISC": 0}
    assert report.not_exported == {"duplicate": 1, "hole": 1, "unexplained name": 1}
    assert report.unrendered_templates == {"yaş": 1}


def test_the_demo_and_all_that_it_suggests(run):
    output = run("crawl", "--demo").stdout
    assert "model-written" in output and "|PER⟧" in output
    commands = re.findall(r"(?m)^  kgannot (.*)", output)
    assert len(commands) >= 4 and all(run(*shlex.split(command)).stdout for command in commands)
    assert len(json.loads(run("stats", "--json").stdout)["versions"][0]["sentences_by_domain"]) >= 8


def test_a_crawl_imports_no_torch(tmp_path):
    script = "import sys; from kgannot import api; api.crawl(demo=True, workers=1); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_show(demo, run):
    output = run("show", "orhan pamuk", "--db", demo).stdout
    assert "Pamuk: person_name, Q241248, surname" in output
    assert re.search(r"→ place_of_birth: İstanbul\n(.*\n)? +→ country: Türkiye", output)
    assert api.show("Konstantiniyye", db=demo) == api.show("Q406", db=demo)
    assert "did you mean 'Orhan Pamuk'" in run("show", "Orhan Pamk", "--db", demo, code=1).stderr


def test_sql_formats(demo, run):
    query = "SELECT '=1+1' AS a, -2 AS a, ['ş'] AS b, 1.5 AS c"
    assert json.loads(run("sql", query, "--json", "--db", demo).stdout) == [
        {"a": "=1+1", "a_1": -2, "b": ["ş"], "c": 1.5}
    ]
    assert run("sql", query, "--format", "csv", "--db", demo).stdout == 'a,a_1,b,c\n\'=1+1,-2,"[""ş""]",1.5\n'
    assert run("sql", "FROM articles WHERE false", "--json", "--db", demo).stdout == "[]\n"
    assert "\x1b" not in run("sql", "SELECT chr(27) || '[2J'", "--db", demo, color=True).stdout
    run("sql", "FROM articles", "-o", "articles.parquet", "--db", demo)
    assert parquet.read_table("articles.parquet").num_rows == 40


@pytest.mark.parametrize(
    "query", ["DELETE FROM articles", "COPY articles TO 'a.csv'", "SELECT 1; DROP TABLE links", "SELECT nothing", ""]
)
def test_sql_only_reads(demo, run, tmp_path, query):
    assert run("sql", query, "--db", demo, code=1).stderr.startswith("Error: ")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("path", sorted((ROOT / "sql").glob("*.sql")), ids=lambda path: path.name)
def test_the_documented_queries(demo, run, path):
    shutil.copy(demo, "kgannot.duckdb")
    api.gazetteer(types="fine")
    assert json.loads(run("sql", "-f", path, "--json").stdout)


def test_the_engine_serves_pandas_and_reflects(demo):
    engine = api.engine(demo)
    assert len(pandas.read_sql("SELECT * FROM articles", engine)) == 40
    assert "tokens" in sqlalchemy.Table("sentences", sqlalchemy.MetaData(), autoload_with=engine).columns
    with pytest.raises(sqlalchemy.exc.DBAPIError, match="read-only"), engine.connect() as connection:
        connection.exec_driver_sql("DELETE FROM articles")
