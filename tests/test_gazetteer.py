import json

import pytest
from world import CITY, FILM, GRAPH, HUMAN, item, wikidata

from kgannot import api
from kgannot.gazetteer.entries import Entry
from kgannot.gazetteer.matcher import SPAN_TAGS, Matcher
from kgannot.text.language import get_language

NAMES = [
    Entry("Kadir Has Üniversitesi", "ORG"),
    Entry("Kadir Has", "PER"),
    Entry("Iğdır", "LOC", "Q1", 9),
    Entry("Iğdır", "MISC", "Q2", 1),
    Entry("İzmir", "LOC"),
]


def matches(text, **options):
    matcher = Matcher(NAMES, get_language("tr"), **options)
    spans, types = matcher.features([text.split()])
    return " ".join(
        "O" if span < 0 else f"{SPAN_TAGS[span]}-" + "+".join(sorted(matcher.types[t] for t in own if t >= 0))
        for span, own in zip(spans, types, strict=True)
    )


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Kadir Has Üniversitesi'nde okudu", {}, "B-ORG I-ORG L-ORG O"),
        ("Kadir Has'ın Üniversitesi", {}, "B-PER L-PER S-ORG"),
        ("Iğdır’da has ekmek", {}, "U-LOC+MISC S-ORG+PER O"),
        ("IĞDIR İZMİR IZMIR", {}, "U-LOC+MISC U-LOC O"),
        ("izmir ığdır", {}, "S-LOC S-LOC+MISC"),
        ("izmir ığdır", {"cased": False}, "U-LOC U-LOC+MISC"),
        ("has Has", {"cased_singles": True}, "O S-ORG+PER"),
    ],
)
def test_matching(text, options, expected):
    assert matches(text, **options) == expected


def test_no_match_crosses_a_sentence_and_the_most_popular_type_labels():
    found = Matcher(NAMES, get_language("tr")).label([["Kadir"], ["Has", "Iğdır'a"], []])
    assert found == [[], [api.Mention(1, 2, "LOC", "Q1", "gazetteer")], []]


@pytest.fixture
def store(world):
    more = [
        item("Q20", "göl kenti", P279=CITY),
        item("Q21", "Eğirdir", "Q20"),
        item("Q22", "Bir İki Üç Dört Beş Altı Yedi", FILM),
        item("Q23", "BRCA1", "Q7187"),
        item("Q24", "=Topla", FILM),
    ]
    world.load(world.file("graph.json", wikidata([*GRAPH, *more])))
    return world


def types_of(store, *names):
    table = dict(store.rows("SELECT alias, string_agg(type, ' ' ORDER BY type) FROM gazetteer GROUP BY alias"))
    return [table.get(name) for name in names]


def test_types_come_through_subclasses_and_long_or_irrelevant_names_are_dropped(store):
    names = "Eğirdir", "SÜ", "Leyla Tokat", "Bir İki Üç Dört Beş Altı Yedi", "BRCA1", "ressam"
    api.gazetteer(db=store.db)
    assert types_of(store, *names) == ["LOC", "ORG", "PER", None, None, None]
    api.gazetteer(types="ontonotes", db=store.db)
    assert types_of(store, *names[:3], "Uzun Kış") == ["GPE", "ORG", "PERSON", "WORK_OF_ART"]
    api.gazetteer(types="fine", db=store.db)
    assert types_of(store, "SÜ", "Uzun Kış") == ["university", "film"]
    api.gazetteer(types=store.file("roots.csv", "Class;Type\nq20;LAKESIDE\nQ515;TOWN\n"), db=store.db)
    assert types_of(store, "Eğirdir", "Sinop", "SÜ") == ["LAKESIDE", "TOWN", None]


def test_a_name_keeps_its_six_most_popular_types(world):
    classes = [item(f"Q{100 + n}", f"tür {n}", P279=CITY) for n in range(6)]
    towns = [item(f"Q{200 + n}", "Yeşilköy", f"Q{100 + n}", title=f"Yeşilköy ({n})") for n in range(6)]
    person = item("Q300", "Yeşilköy", HUMAN, title=None)
    for graph, expected in ([*classes, *towns[:5], person], "LOC PER"), ([towns[5]], "LOC"):
        world.load(world.file(f"{len(graph)}.json", wikidata(graph)))
        api.gazetteer(db=world.db)
        assert types_of(world, "Yeşilköy") == [expected]


def test_own_names_stay_outrank_the_graph_and_label_text(store, run):
    store.file("drugs.txt", "\ufeffAspirin\r\n\r\nSinop \r\n")
    run("gazetteer", "--names", "DRUG=drugs.txt", "--db", store.db)
    run("gazetteer", "--types", "ontonotes", "--db", store.db)
    output = run("tag", "-", "--db", store.db, input="Leyla Tokat Sinop'ta Aspirin aldı.").stdout
    assert json.loads(output)["tags"] == ["B-PERSON", "I-PERSON", "B-DRUG", "B-DRUG", "O", "O"]
    run("gazetteer", "--drop-names", "--db", store.db)
    assert types_of(store, "Aspirin", "Sinop") == [None, "GPE"]


def test_exports(store, run, tmp_path):
    for name in ("names.tsv", "patterns.jsonl"):
        run("gazetteer", "-o", name, "--db", store.db)
    assert "\n'=Topla\tMISC\tQ24\t" in (tmp_path / "names.tsv").read_text()
    assert api.pipeline(gazetteer="names.tsv")("Film =Topla idi.")[0]["mentions"][0]["entity"] == "Q24"
    patterns = list(map(json.loads, (tmp_path / "patterns.jsonl").read_text().splitlines()))
    assert {"label": "LOC", "pattern": "Sinop", "id": "Q3"} in patterns


def test_coverage_and_wrong_matches(store):
    gold = store.file("gold.conll", "Sinop B-LOC\nLeyla B-PER\nRize B-LOC\nkış O\nve O\nBergen O\nyaz O\n")
    measured = api.gazetteer(measure=gold, db=store.db).measured
    assert (measured.coverage, measured.full_coverage) == (2 / 3, 1 / 3)
    assert (measured.wrong_matches, measured.wrong_full_matches) == (0.5, 0.25)


@pytest.mark.parametrize(
    "text", ["İzmir büyük. O da.", " İzmir  büyük.\tO da. \u00a0\r\n", "İzmir büyük. \r\n\r\nO da."]
)
def test_text_to_tag_as_people_save_it(text, world):
    names = world.file("names.csv", "name;type\nVan;LOC\nİzmir;loc\n")
    (record,) = api.pipeline(gazetteer=names)(text)
    assert (record["tokens"], record["tags"][0]) == (["İzmir", "büyük", ".", "O", "da", "."], "B-LOC")
