"""The review page, in a real browser where there is one. Every judgment here is model-labelled."""

import json
import os
import shutil
import threading
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from kgannot import api
from kgannot.judging.folder import write_sample
from kgannot.judging.log import read_log
from kgannot.judging.server import ReviewServer
from kgannot.judging.tasks import Task

MARKUP = "<img/src=x/onerror=document.title='run'>"
TOKENS = ["Leyla", "Tokat", "Bergen'de", "doğdu", "."]
SETS = {
    "coarse-none": [
        Task("coarse-none", "a", "Leyla Tokat", TOKENS, [api.Mention(1, 2, "LOC"), api.Mention(2, 3, "LOC")]),
        Task("coarse-none", "b", MARKUP, [MARKUP, "=1+1"], []),
    ],
    "fine-none": [Task("fine-none", "a", "Leyla Tokat", TOKENS, span=(0, 2), options=["film_director", "person_name"])],
    "domains": [Task("domains", "a", "Leyla Tokat", TOKENS, options=["film", "people", MARKUP])],
}


@pytest.fixture
def folder(tmp_path):
    write_sample(tmp_path / "store-sample", SETS, {})
    return tmp_path / "store-sample"


@contextmanager
def serving(folder, port=0):
    with ReviewServer(folder, port) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def post(server, answer, **headers):
    connection = HTTPConnection(*server.server_address)
    connection.request("POST", "/judgments", json.dumps(answer), {"Content-Type": "application/json"} | headers)
    return connection.getresponse().status


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync"
    for flag in [*flags.split(), *["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def see(browser, text):
    WebDriverWait(browser, 20, 0.05).until(
        lambda _: text in browser.execute_script("return document.body?.innerText ?? ''")
    )


def test_a_whole_review_by_keyboard(browser, folder, world):
    with serving(folder) as server:
        browser.get(server.url)
        see(browser, "Your name")
        press(browser, "first", Keys.ENTER)
        see(browser, "1 of 2")
        ActionChains(browser).key_down(Keys.SHIFT).send_keys(Keys.RIGHT).key_up(Keys.SHIFT).perform()
        press(browser, "1", Keys.RIGHT, "3", Keys.ENTER)
        see(browser, f"{MARKUP} =1+1")
        assert browser.title == "kgannot review" and not browser.find_elements("tag name", "img")
        browser.refresh()
        see(browser, "2 of 2")
        press(browser, Keys.ENTER, "s", "1", Keys.BACKSPACE, "2", "1", Keys.ENTER, "s", Keys.ENTER)
        see(browser, "Pick at least one")
        press(browser, "w", "Own Domain", Keys.ENTER, "2", Keys.ENTER)
        see(browser, "domains 1/1")
        browser.get(f"{server.url}?annotator=second")
        see(browser, "coarse-none 0/2")
    answers = [judgment.ranking or judgment.mentions for judgment in read_log(folder / "judgments.jsonl")]
    spans = [api.Mention(0, 2, "PER"), api.Mention(2, 3, "ORG")]
    assert answers == [spans, [], ["person_name", "film_director"], ["own_domain", "people"]]

    for text in ("Leyla Tokat Bergen'de doğdu.", "Bir ressamdır. Leyla Tokat Bergen'de doğdu."):
        world.crawl({"Leyla Tokat": text})
        coarse, fine, domains = api.agreement(db=world.db).sets
        assert (coarse.matched, coarse.spans.exact.f1, fine.fine_types.top1) == (1, 0.5, 1)
        assert (domains.domains.top1, domains.domains.top3) == (0, 1)


def test_an_edit_outlives_a_stopped_server(browser, folder):
    with serving(folder) as server:
        browser.get(f"{server.url}?annotator=first")
        see(browser, "1 of 2")
    press(browser, Keys.RIGHT, "0", Keys.ENTER)
    see(browser, "Not saved")
    with serving(folder, server.server_port):
        press(browser, Keys.ENTER)
        see(browser, "2 of 2")
    assert read_log(server.log)[0].mentions == [api.Mention(2, 3, "LOC")]


def test_a_crash_or_a_correction_loses_nothing(folder, world, caplog):
    answer = {"annotator": "first", "item": "domains:a", "ranking": ["film"]}
    with serving(folder) as server:
        assert post(server, answer) == 200
        server.log.write_bytes(server.log.read_bytes() + server.log.read_bytes()[:60])
        assert post(server, answer | {"ranking": ["people"]}) == 200
    assert [judgment.ranking for judgment in read_log(server.log)] == [["film"], ["people"]]
    assert "line 2: is cut off" in caplog.text
    world.crawl({"Leyla Tokat": "Leyla Tokat Bergen'de doğdu."})
    report = api.agreement(db=world.db)
    assert (report.superseded, report.sets[0].domains.top1) == (1, 1)


def test_only_our_own_page_may_save_and_only_valid_answers(folder):
    answer = {"annotator": "first", "item": "coarse-none:a", "mentions": []}
    with serving(folder) as server:
        assert server.server_address[0] == "127.0.0.1"
        for headers in ({"Origin": "http://other.example"}, {"Host": "other.example"}, {"Content-Type": "text/plain"}):
            assert post(server, answer, **headers) == 403
        mention = {"start": 0, "end": 2, "label": "PER"}
        faults = [[mention | {"end": 9}], [mention, mention], [mention | {"label": "X"}], None]
        for fault in ({"item": "domains:zz"}, {"annotator": " "}, *({"mentions": own} for own in faults)):
            assert post(server, answer | fault) == 400
    assert not server.log.exists()


def test_a_sheet_runs_no_formula(folder):
    assert ",2,'=1+1,O," in (folder / "sheets" / "coarse-none.csv").read_text()
