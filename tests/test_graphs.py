"""Freebase, Wikidata as RDF, and articles that are text already."""

import bz2
import gzip
import json

import pyarrow as pa
import pytest
import rdflib
from pyarrow import parquet
from world import CITY, GRAPH, HUMAN, World, item, page, wikidata, wikipedia

from kgannot import api

TABLES = ("entities", "aliases", "types", "subclasses", "relations", "sitelinks")
NS = "http://rdf.freebase.com/ns/"
XSD = "http://www.w3.org/2001/XMLSchema#"


def freebase(text):
    def term(word):
        return word if word[0] in '"<' or word.isdigit() else f"<{NS}{word}>"

    return "".join("\t".join([*map(term, line.strip().split(" ", 2)), ".\n"]) for line in text.strip().splitlines())


FREEBASE = freebase(rf"""
    m.film type.object.name "Uzun K\u0131\u015F"@tr
    m.film type.object.type award.award_winning_work
    m.film <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> film.film
    m.film type.object.type common.topic
    m.film film.film.directed_by m.leyla
    m.film film.film.starring m.role
    m.film film.film.runtime 94
    m.film award.award_winning_work.awards_won m.prize
    m.film film.film.initial_release_date "1999"^^<{XSD}gYear>
    m.film <http://rdf.freebase.com/key/wikipedia.tr_title> "Uzun_K$0131$015F"
    m.film user.someone.default_domain.liked_by m.can
    m.role film.performance.actor m.can
    m.role film.performance.film m.film
    m.prize type.object.name "Prix"@fr
    m.prize award.award.presented_by m.sinop
    m.leyla type.object.name "Leyla Tokat"@tr
    m.leyla type.object.type people.person
    m.leyla people.person.place_of_birth m.sinop
    m.can type.object.name "Can \Er"@tr
    m.can common.topic.alias "Cano"@tr
    m.can common.topic.description "Can Er bir kriketçidir.\nCano da denir."@tr
    m.can type.object.type people.person
    m.can type.object.type cricket.cricket_player
    m.can cricket.cricket_player.teams m.none
    m.sinop type.object.name "Sinop"@tr
    m.sinop type.object.type location.location
    m.sinop type.object.key "/wikipedia/tr_title/Eski_ad"
    m.sinop type.object.key "/wikipedia/tr_id/7"
""")


@pytest.mark.parametrize("order", [1, -1])
def test_a_crawl_over_freebase(world, order):
    film = page("Uzun Kış", "Uzun Kış 1999 yılında Leyla Tokat ve Can Er ile Sinop'ta çekildi.").replace(
        "<id>7", "<id>8"
    )
    lines = [*FREEBASE.splitlines(keepends=True)[::order], "broken line\n"]
    files = [
        world.file("graph.nt", "".join(lines)),
        world.file("wiki.xml", wikipedia([film, page("Sinop", "Sinop küçüktür.")])),
    ]
    assert (
        api.crawl(files[::order], method="paper", db=world.db).load.loaded[::order][0].counts["malformed records"] == 1
    )
    assert world.marked(grain="fine") == [
        "⟦Can Er|cricket_player_name⟧ bir kriketçidir.",
        "⟦Cano|cricket_player_name⟧ da denir.",
        "⟦Sinop|location_name⟧ küçüktür.",
        "⟦Uzun Kış|film_name⟧ ⟦1999|film_initial_release_date⟧ yılında ⟦Leyla Tokat|film_directed_by⟧ ve"
        " ⟦Can Er|performance_actor⟧ ile ⟦Sinop'ta|person_place_of_birth⟧ çekildi.",
    ]
    assert [(s.domain, s.mentions[-1].label) for s in api.sentences(db=world.db)][1:3] == [
        ("sports", "PER"),
        ("location", "LOC"),
    ]
    assert world.rows("SELECT count(*) FROM relations WHERE subject = 'm.film'") == [(3,)]
    assert api.gazetteer(db=world.db).entries_by_type == {"PER": 3, "LOC": 2, "MISC": 1}


def truthy(graph, *, sitelinks=True):
    for entry in graph:
        subject = f"<http://www.wikidata.org/entity/{entry['id']}>"
        names = [("2000/01/rdf-schema#label", label) for label in entry["labels"].values()]
        names += [("2004/02/skos/core#altLabel", alias) for aliases in entry["aliases"].values() for alias in aliases]
        for kind, name in names:
            yield f"{subject} <http://www.w3.org/{kind}> {json.dumps(name['value'])}@{name['language']} .\n"
        for name, statements in entry["claims"].items():
            for value in (statement["mainsnak"]["datavalue"]["value"] for statement in statements):
                time = value.get("time", "+")[1:].replace("-00", "-01")
                written = f'"{time}"^^<{XSD}dateTime>' if time else f"<http://www.wikidata.org/entity/{value['id']}>"
                yield f"{subject} <http://www.wikidata.org/prop/direct/{name}> {written} .\n"
        for wiki, link in entry["sitelinks"].items() if sitelinks else ():
            address = f"https://{wiki[:2]}.wikipedia.org/wiki/{link['title'].replace(' ', '_')}"
            yield f"<{address}> <http://schema.org/about> {subject} .\n"


def tables(folder, name, file, where="true"):
    (folder / name).mkdir()
    world = World(folder / name)
    world.load(file)
    return {table: world.rows(f"FROM {table} WHERE {where.replace('?', '#1')} ORDER BY ALL") for table in TABLES}


def test_json_n_triples_and_turtle_give_the_same_rows(world):
    graph = [
        *GRAPH,
        item("Q20", 'Ada "A" Byron', HUMAN, lang="mul", title=None, aliases=["AB"], P569="1815"),
        item("Q21", "On Mice", "Q13442814", lang="mul", title=None),
        item("Q22", "hamlet", lang="en", P279=CITY),
        item("Q23", "Anderswo", CITY, lang="de"),
        item("P57", "director", lang="en", title=None) | {"type": "property"},
    ]
    triples = "".join(truthy(graph))
    parsed = rdflib.Graph().parse(data=triples, format="nt")
    parsed.bind("wd", "http://www.wikidata.org/entity/")
    texts = {"json": wikidata(graph), "nt": triples, "ttl": parsed.serialize(format="turtle") + "\nwd:Q99 oops .\n"}
    expected, *others = (tables(world.folder, name, world.file(f"g.{name}", text)) for name, text in texts.items())
    assert len(expected["entities"]) == len(graph) - 2
    for table in TABLES:
        assert [other[table] for other in others] == [expected[table]] * 2


def test_real_turtle_gives_the_rows_of_the_same_revision_s_json(shared, world):
    folder = shared / "data" / "wikidata"
    with bz2.open(folder / "full-items.jsonl.bz2") as lines:
        line = next(line for line in lines if b'"title":"Q8413"' in line[:60])
    assert tables(world.folder, "ttl", folder / "Q8413.ttl.gz", "? = 'Q8413'") == tables(
        world.folder, "json", world.file("j", line)
    )


@pytest.mark.parametrize("at_once", [True, False])
def test_page_props_supply_the_links_that_a_truthy_dump_lacks(world, at_once):
    rows = "(7,'defaultsort','(9,\\'x',NULL),(7,'wikibase_item','Q3',NULL),(8,'disambiguation','',NULL)"
    pages = [page("Sinop (il)", "Sinop küçüktür."), page("Liste", "Sinop olabilir.").replace("<id>7", "<id>8")]
    files = [
        world.file("truthy.nt", "".join(truthy(GRAPH, sitelinks=False))),
        world.file("props.sql.gz", gzip.compress(f"INSERT INTO `page_props` VALUES {rows};\n".encode())),
        world.file("wiki.xml", wikipedia(pages)),
    ]
    for batch in [files] if at_once else [[file] for file in files]:
        world.load(*batch)
    api.crawl(db=world.db, method="paper")
    assert world.rows("SELECT title, pivot_entity FROM sentences") == [("Sinop (il)", "Q3")]
    assert world.rows("SELECT title FROM articles") == [("Sinop (il)",)]


@pytest.mark.parametrize("write", [wikidata, lambda graph: "".join(truthy(graph))])
def test_a_newer_dump_takes_back_what_an_older_one_said(world, write):
    world.load(world.file("old", write(GRAPH)))
    world.load(world.file("new", write([item("Q9", "Leyla Kaya", HUMAN), item("Q10", "Langer Winter", lang="de")])))
    assert world.rows("SELECT alias FROM aliases WHERE entity IN ('Q9', 'Q10')") == [("Leyla Kaya",)]
    assert world.rows("FROM relations WHERE subject IN ('Q9', 'Q10')") == []
    assert world.rows("SELECT count(*) FROM entities") == [(len(GRAPH) - 1,)]


BODY = "Gemi {} gitti.\nSonra döndü.\n\nKaynakça\nBir kitap."
LINKED = BODY.format('<a href="Sinop%20%C3%9Cniversitesi">okula</a>')


def as_parquet(records):
    stream = pa.BufferOutputStream()
    parquet.write_table(pa.Table.from_pylist(records), stream)
    return stream.getvalue().to_pybytes()


@pytest.mark.parametrize(
    ("content", "links"),
    [
        (f'<doc id="1" url="https://tr.wikipedia.org/wiki?curid=1" title="A &amp; B">\nA & B\n\n{LINKED}\n</doc>\n', 1),
        (
            json.dumps(
                {"id": "1", "revid": "5", "title": "A & B", "text": LINKED.replace("<", "&lt;").replace(">", "&gt;")}
            ),
            1,
        ),
        (json.dumps({"text": BODY.format("oku\x01la"), "title": "A & B"}) + "\n{oops}\n", 0),
        (as_parquet([{"id": "1", "url": "u", "title": "A & B", "text": BODY.format("okula")}]), 0),
    ],
    ids=["extractor", "extractor-json", "jsonl", "parquet"],
)
def test_articles_that_are_text_already(world, content, links):
    world.load(world.file("articles", content))
    assert world.rows("SELECT title, text FROM articles") == [("A & B", "Gemi okula gitti.\nSonra döndü.")]
    assert world.rows("SELECT start_char, end_char, target FROM links") == [(5, 10, "Sinop Üniversitesi")] * links


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FREEBASE[:-30], "cut off"),
        ('<doc id="1" url="" title="A">\nYarım', "cut off"),
        (as_parquet([{"title": "A", "text": "B"}])[:-9], "cut off"),
        (as_parquet([{"name": "A"}]), "columns title and text"),
        ('{"url": "https://en.wikipedia.org/wiki/A", "title": "A", "text": "B."}', "language 'en'"),
    ],
    ids=range(5),
)
def test_bad_files_of_these_kinds(world, content, cause):
    with pytest.raises(api.KgannotError, match=cause):
        world.load(world.file("bad", content))


@pytest.mark.parametrize(
    ("lang", "name", "source", "expected"),
    [
        (
            "es",
            "Lima",
            "[[Archivo:A.jpg|foto]]El Sr. mayor vive en Lima. Es de [[Lima]].",
            ["El Sr. mayor vive en ⟦Lima|LOC⟧.", "Es de ⟦Lima|LOC⟧."],
        ),
        ("hi", "दिल्ली", "दिल्ली एक शहर है। यह बड़ा है।", ["⟦दिल्ली|LOC⟧ एक शहर है।", "यह बड़ा है।"]),
        ("az", "İmişli", "Biz İMİŞLİ'də olduq.", ["Biz ⟦İMİŞLİ'də|LOC⟧ olduq."]),
    ],
)
def test_other_languages_run_on_defaults(world, lang, name, source, expected):
    world.crawl({name: source}, [item("Q1", name, CITY, lang=lang)], lang)
    assert world.marked(all_sentences=True) == expected


@pytest.mark.parametrize(
    ("lang", "cause"), [("ja", "no spaces"), ("turkish", "unknown language"), ("../x", "unknown language")]
)
def test_a_language_that_cannot_work_is_refused(world, lang, cause):
    with pytest.raises(api.KgannotError, match=cause):
        world.load(world.file("graph.json", wikidata(GRAPH)), lang=lang)


def test_nif_export(world):
    world.crawl({"Not": 'O "gemi" Sinop\'a gitti.'})
    api.export(world.folder / "corpus.ttl", db=world.db)
    query = """PREFIX nif: <http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#>
        SELECT ?text ?start ?end ?anchor ?entity {
        ?phrase nif:referenceContext/nif:isString ?text; nif:beginIndex ?start;
        nif:endIndex ?end; nif:anchorOf ?anchor; <http://www.w3.org/2005/11/its/rdf#taIdentRef> ?entity }"""
    rows = [[term.toPython() for term in row] for row in rdflib.Graph().parse(world.folder / "corpus.ttl").query(query)]
    assert rows == [['O "gemi" Sinop\'a gitti.', 9, 16, "Sinop'a", "http://www.wikidata.org/entity/Q3"]]


def test_every_real_dump_loads_in_its_language(shared, tmp_path):
    data = shared / "data"
    files = [*data.glob("wikidata/*"), *data.glob("freebase/dump-*"), *data.glob("wikipedia/*")]
    for lang, prefixes in {"aa": "aawiki", "en": ("enwiki", "71-", "20210705")}.items():
        own = [file for file in files if file.name.startswith(prefixes)]
        files = [file for file in files if file not in own]
        assert api.load(own, lang=lang, db=tmp_path / lang).loaded
    report = api.load(files, db=tmp_path / "tr")
    assert {record.file for record in report.loaded if not record.kept} == {
        "dump-first-10000.nt.gz",
        "dump-last-1000.nt.gz",
    }


def test_a_turkish_crawl_from_the_real_freebase(shared, world):
    files = [shared / "data/freebase/assembled-fb15k.nt.gz", *shared.glob("data/turkish/*.xml.bz2")]
    api.crawl(files, method="paper", db=world.db)
    labels = dict(world.rows("SELECT fine, mode(coarse) FROM mentions GROUP BY fine"))
    assert world.rows("SELECT count(*) FROM pivots")[0][0] >= 170
    assert (labels["person_nationality"], labels["person_name"]) == ("LOC", "PER")


def test_a_julian_date_in_rdf_gets_its_own_day_back(world):
    turtle = """@prefix wd: <http://www.wikidata.org/entity/> .
@prefix s: <http://www.wikidata.org/entity/statement/> .
@prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> .
@prefix v: <http://www.wikidata.org/value/> .
@prefix b: <http://wikiba.se/ontology#> .
wd:Q1 <http://www.w3.org/2000/01/rdf-schema#label> "Fetih"@tr .
s:Q1-a ps:P585 "1453-06-07T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> ; psv:P585 v:a1 .
v:a1 b:timePrecision 11 ; b:timeCalendarModel wd:Q1985786 .
s:Q1-b ps:P17 wd:Q2 ; b:rank b:DeprecatedRank .
"""
    world.load(world.file("graph.ttl", turtle))
    assert world.rows("FROM relations") == [("Q1", "P585", None, "1453-05-29")]
