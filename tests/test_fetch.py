"""Every request here goes to the stand-in on loopback."""

import bz2
import gzip
import hashlib
import json
import threading

import pytest
from wikimedia import Wikimedia
from world import CITY, GRAPH, item, page, wikidata, wikipedia

from kgannot import api
from kgannot.fetch import client

ARTICLES = "/trwiki/20261201/trwiki-20261201-pages-articles-multistream.xml.bz2"
ENTITIES = "/wikidatawiki/entities/20261221"
WORLD = [
    *GRAPH,
    item("Q30", "Vardø", "Q31", P1889="Q6"),
    item("Q31", "liman", lang="en", P279="Q32"),
    item("Q32", "kent türü", lang="en", P279=CITY),
    item("Q40", "Anderswo", CITY, lang="de"),
    item("P19", "place of birth", lang="en", title=None),
]


def sha1(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(client, "time", type("Clock", (), {"sleep": seconds.append, "monotonic": lambda: 100.0}))
    return seconds


@pytest.fixture
def site(waits):
    with Wikimedia() as server:
        server.entities = {entry["id"]: entry for entry in WORLD}
        server.articles = {
            "Uzun Kış": "Uzun Kış'ı Leyla Tokat [[Vardo]] ve Bergen'de <b>çekti</b>.",
            "Vardø": "Vardø soğuktur.",
            "Sinop": "Sinop küçüktür.",
        }
        server.redirects = {"Vardo": "Vardø"}
        server.categories = {"Yerler": ["Sinop", "Kategori:Kuzey", "Uzun Kış"], "Kuzey": ["Vardø", "Kategori:Yerler"]}
        xml, graph = bz2.compress(wikipedia([page("Sinop", "Sinop küçüktür.")]).encode()), wikidata(WORLD).encode()
        files = {
            ARTICLES.rpartition("/")[2]: {"size": len(xml), "sha1": sha1(xml)},
            "index.txt.bz2": {},
            "../a.xml": {},
        }
        packed = {
            f"wikidata-20261221-all.json.{name}": pack.compress(graph)
            for name, pack in {"gz": gzip, "bz2": bz2}.items()
        }
        server.files = {
            ARTICLES: xml,
            "/trwiki/20261201/dumpstatus.json": json.dumps(
                {"jobs": {"articlesmultistreamdump": {"status": "done", "files": files}}}
            ).encode(),
            "/trwiki/20270101/dumpstatus.json": b'{"jobs": {"articlesmultistreamdump": {"status": "in-progress"}}}',
            "/wikidatawiki/entities/20261230/wikidata-20261230-sha1sums.txt": b"0" * 40
            + b"  wikidata-20261230-truthy.nt.gz\n",
            f"{ENTITIES}/wikidata-20261221-sha1sums.txt": "".join(
                f"{sha1(data)}  {name}\n" for name, data in packed.items()
            ).encode(),
        } | {f"{ENTITIES}/{name}": data for name, data in packed.items()}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(site, run, monkeypatch, tmp_path):
    monkeypatch.setenv("KGANNOT_CACHE", str(tmp_path / "cache"))
    places = [
        "--mirror",
        site.url,
        "--wikipedia-api",
        f"{site.url}/wikipedia",
        "--wikidata-api",
        f"{site.url}/wikidata",
    ]
    return lambda *options, code=0: (
        run("fetch", *places, "--contact", "me@example.org", "--workers", 1, *options, code=code).output
    )


def column(query):
    return [next(iter(row.values())) for row in api.sql(f"{query} ORDER BY ALL")]


def test_titles_come_with_two_hops_their_links_and_the_classes(fetch, site, waits):
    assert "No such article: Yok" in fetch("--titles", "uzun Kış|Yok")
    assert column("SELECT id FROM entities") == ["P19", "Q10", "Q30", "Q31", "Q32", "Q4", "Q7", "Q8", "Q9"]
    api.crawl()
    mentions = [(m.label, m.source) for m in next(iter(list(api.sentences()))).mentions]
    assert mentions == [("MISC", "pivot"), ("PER", "first-order"), ("LOC", "link"), ("LOC", "second-order")]
    for _, _, query, headers in site.requests:
        assert "me@example.org" in headers["User-Agent"] and query["maxlag"] == "5"
    assert waits[1:] == [pytest.approx(0.3)] * (len(site.requests) - 1)
    site.requests.clear()
    assert "already loaded" in fetch("--titles", "uzun Kış|Yok")
    assert site.requests == []


@pytest.mark.parametrize(
    ("options", "count"),
    [
        (["--category", "Yerler"], 2),
        (["--category", "Kategori:Yerler", "--depth", 5], 3),
        (["--random", 3], 3),
        (["--titles", "list.txt"], 2),
    ],
)
def test_lists_are_followed_through_their_continuations(fetch, options, count, world):
    world.file("list.txt", "\ufeffSinop\r\n\r\nVardo\r\n" + "".join(f"Yok {'ğ' * 60} {n}\r\n" for n in range(60)))
    fetch(*options)
    assert len(column("SELECT title FROM articles")) == count


@pytest.mark.parametrize(("fault", "wait"), [(429, 7), (503, 7), ("maxlag", 5), ("drop", 2)])
def test_a_passing_fault_is_waited_out(fetch, site, waits, fault, wait):
    site.faults = [None, fault]
    fetch("--titles", "Sinop")
    assert max(waits) == wait and "Q3" in column("SELECT id FROM entities")


@pytest.mark.parametrize(
    ("faults", "message"), [([403], "--contact"), (["badvalue"], "badvalue: Sorry."), ([429] * 8, "HTTP 429")]
)
def test_a_lasting_fault_stops_with_its_cause(fetch, site, faults, message, tmp_path):
    site.faults = list(faults)
    assert message in fetch("--titles", "Sinop", code=1)
    assert len(site.requests) == len(faults) and {path.name for path in tmp_path.iterdir()} == {"cache"}


@pytest.mark.parametrize(
    "options", [[], ["--random", 1, "--contact", "me"], ["--random", 10**6], ["--dumps", "--random", 1]]
)
def test_a_slip_is_refused_before_any_request(fetch, site, options):
    fetch(*options, code=1)
    assert site.requests == []


@pytest.mark.parametrize("faults", [[], ["drop", "drop"], ["drop", "ignore range"], [429]])
@pytest.mark.parametrize("filtered", [False, True])
def test_the_newest_complete_dumps_arrive_whole(fetch, site, faults, filtered, tmp_path):
    site.faulty, site.faults = "-all.json", list(faults)
    fetch("--dumps", *["--filter"] * filtered)
    names = sorted(path.name for path in (tmp_path / "dumps").glob("[!.]*"))
    assert names == [ARTICLES.rpartition("/")[2], f"wikidata-20261221-{'tr.json.gz' if filtered else 'all.json.bz2'}"]
    (tmp_path / "whole.json").write_text(wikidata(WORLD))
    api.load("whole.json", db="whole.duckdb")
    for table in ("entities", "aliases", "relations", "sitelinks", "subclasses"):
        assert api.sql(f"FROM {table}") == api.sql(f"FROM {table}", db="whole.duckdb")
    assert site.faults == []


def test_a_download_resumes_at_its_pinned_date(fetch, site):
    site.faulty, site.faults = "multistream", ["drop", 403]
    fetch("--dumps", code=1)
    export = "/other/mediawiki_content_current/trwiki/2027-01-02/xml/bzip2"
    site.files[f"{export}/trwiki-2027-01-02-p1p9.xml.bz2"] = site.files[ARTICLES]
    site.files[f"{export}/SHA256SUMS"] = (
        f"{hashlib.sha256(site.files[ARTICLES]).hexdigest()}  trwiki-2027-01-02-p1p9.xml.bz2".encode()
    )
    site.requests.clear()
    fetch("--dumps")
    assert (site.requests[0][1], site.requests[0][3]["Range"]) == (ARTICLES, f"bytes={len(site.files[ARTICLES]) // 2}-")
    assert "trwiki-2027-01-02-p1p9.xml.bz2" in fetch("--dumps", "--refresh")


@pytest.mark.parametrize("filtered", [False, True])
def test_a_wrong_checksum_leaves_no_dump(fetch, site, filtered, tmp_path):
    sums = f"{ENTITIES}/wikidata-20261221-sha1sums.txt"
    site.files[sums] = b"".join(b"0" * 40 + line[40:] for line in site.files[sums].splitlines(keepends=True))
    assert "wrong checksum" in fetch("--dumps", *["--filter"] * filtered, code=1)
    assert not list(tmp_path.rglob("*wikidata*")) and not (tmp_path / "kgannot.duckdb").exists()


def test_a_dry_run_only_gives_the_sizes(fetch, site, tmp_path):
    assert f"{len(site.files[ARTICLES]):,}" in fetch("--dumps", "--dry-run")
    assert list(tmp_path.iterdir()) == []
