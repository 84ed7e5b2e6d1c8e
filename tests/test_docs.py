"""The manual's examples, run on the demo. A `console` block needs the network or a person, and is only parsed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from conftest import ROOT

from kgannot import api
from kgannot.cli import cli
from kgannot.ner.settings import ReaderSettings
from kgannot.tc.classifier import ClassifierSettings
from kgannot.text.language import Language

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, kind):
    return "\n".join(re.findall(rf"(?ms)^```{kind}\n(.*?)^```", page.read_text("utf-8")))


@pytest.mark.parametrize(
    ("page", "kind"),
    [(page, kind) for page in PAGES for kind in ("sh", "python") if blocks(page, kind)],
    ids=lambda x: getattr(x, "stem", x),
)
def test_the_examples_run(page, kind, demo, tmp_path):
    shutil.copy(demo, tmp_path / "kgannot.duckdb")
    runner = ["bash", "-eo", "pipefail"] if kind == "sh" else [sys.executable]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [*runner, "-c", blocks(page, kind)], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_other_commands_parse_and_links_lead_somewhere(page):
    for line in re.findall(r"(?m)^kgannot (.*)", blocks(page, "console")):
        name, *arguments = shlex.split(line, comments=True)
        assert cli.commands[name].make_context(name, arguments).params
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


def test_every_table_and_setting_is_described(demo):
    columns = "SELECT table_name, list(column_name ORDER BY column_index) AS names"
    columns += " FROM duckdb_columns() WHERE NOT internal GROUP BY ALL"
    for table in api.sql(columns, db=demo):
        names = ", ".join(f"`{name}`" for name in table["names"])
        assert f"| `{table['table_name']}` | {names} |" in (ROOT / "docs/store.md").read_text("utf-8")
    for name in (*ReaderSettings.__struct_fields__, *ClassifierSettings.__struct_fields__):
        assert f"`{name}`" in (ROOT / "docs/training.md").read_text("utf-8")


def test_the_example_language_is_valid():
    language = msgspec.toml.decode(blocks(ROOT / "docs/languages.md", "toml"), type=Language)
    assert language.spell_date(1999, 5, 2) == ["2 de mayo de 1999"]
