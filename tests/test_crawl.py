import json

import duckdb
import pytest
from world import CITY, CLUB, COUNTRY, FILM, GRAPH, HUMAN, item, marked, page, wikidata, wikipedia

from kgannot import api
from kgannot.crawl import run as crawl_run

MENTIONS = """SELECT name, fine, coarse, entity, source FROM mentions JOIN sentences ON sentence = id
ORDER BY title, position, start_token"""
BIOGRAPHY = "Leyla Tokat, 3 Nisan 1961'de Norveç'in Bergen kentinde doğan bir ressam. Uzun Kış'ı [[Türkiye]]'de çekti."


def test_the_paper_method_labels_by_first_and_second_order_relations(world):
    world.crawl({"Leyla Tokat": BIOGRAPHY + " Sonra döndü.", "Adsız": "Gemi Sinop'a gitti."}, method="paper")
    assert world.rows(MENTIONS) == [
        ("Leyla Tokat", "person_name", "PER", "Q9", "pivot"),
        ("3 Nisan 1961", "person_date_of_birth", "MISC", "1961-04-03", "first-order"),
        ("Norveç", "city_country", "LOC", "Q2", "second-order"),
        ("Bergen", "person_place_of_birth", "LOC", "Q4", "first-order"),
        ("ressam", "person_profession", "MISC", "Q8", "first-order"),
        ("Uzun Kış", "film_name", "MISC", "Q10", "first-order"),
    ]
    assert [sentence.domain for sentence in api.sentences(db=world.db)] == ["people", "film"]


def test_the_extended_method_keeps_common_nouns_out_of_the_coarse_grain(world):
    world.crawl({"Leyla Tokat": BIOGRAPHY})
    assert (
        world.marked()[0]
        == "⟦Leyla Tokat|PER⟧, 3 Nisan 1961'de ⟦Norveç'in|LOC⟧ ⟦Bergen|LOC⟧ kentinde doğan bir ressam."
    )
    assert "⟦3 Nisan 1961'de|person_date_of_birth⟧" in world.marked(grain="fine")[0]
    assert world.rows(MENTIONS)[-1] == ("Türkiye", "country_name", "LOC", "Q1", "link")


@pytest.mark.parametrize(
    ("title", "source", "expected"),
    [
        (
            "Not",
            "Yol SİNOP'A ve Sinop Üniversitesi’ne çıkar.",
            "Yol ⟦SİNOP'A|LOC⟧ ve ⟦Sinop Üniversitesi’ne|ORG⟧ çıkar.",
        ),
        ("Not", "Burası [[Sinop]] Üniversitesi olur.", "Burası ⟦Sinop Üniversitesi|ORG⟧ olur."),
        ("Not", "Ona tokat attı ve uzun kış bitti.", "Ona tokat attı ve uzun kış bitti."),
        ("Not", "Gemi [[Sinope]]'ye vardı.", "Gemi ⟦Sinope'ye|LOC⟧ vardı."),
        ("Not", "Dün [[Leyla Tokat|Leyloş]] geldi ve Leyloş kaldı.", "Dün ⟦Leyloş|PER⟧ geldi ve ⟦Leyloş|PER⟧ kaldı."),
        ("Not", "Bir [[Almanya|Alman]] ile bir [[Sinop]]lu geldi.", "Bir ⟦Alman|MISC⟧ ile bir ⟦Sinoplu|MISC⟧ geldi."),
        ("Not", "O [[Sinop|kent]] [[Uzun Kış|2004]] yılında büyüdü.", "O kent 2004 yılında büyüdü."),
        ("Not", "Prof. Dr. Leyla Tokat 3 Mart Salı günü geldi.", "Prof. Dr. ⟦Leyla Tokat|PER⟧ 3 Mart Salı günü geldi."),
        (
            "Leyla Tokat",
            "Leyla Tokat ve Tokat'ın eşi Tokat'ta yaşar.",
            "⟦Leyla Tokat|PER⟧ ve ⟦Tokat'ın|PER⟧ eşi ⟦Tokat'ta|LOC⟧ yaşar.",
        ),
        ("Leyla Tokat", "Ödülü Tokat aldı.", "Ödülü ⟦Tokat|PER⟧ aldı."),
    ],
)
def test_complete_sentences(world, title, source, expected):
    world.crawl(
        {
            title: source,
            "Sinope": "#YÖNLENDİRME [[Eski Sinop]]",
            "Eski Sinop": "#YÖNLENDİRME [[Sinop]]",
            "Z": "Bu Norveç'tir.",
        }
    )
    assert world.marked()[0] == expected


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("Onu Kerem Yazgan gördü.", "unexplained name"),
        ("Yazgan'ın evi yandı.", "unexplained name"),
        ("Tren Sinop Ekspresi'ne çarptı.", "unexplained name"),
        ("Tren Sinop Garı'na girdi.", "unexplained name"),
        ("Tokat atmak suçtur.", "unexplained name"),
        ("Oyunda [[Bergen (şarkıcı)|Bergen]] anlatılır.", "unexplained name"),
        ("Şarkı [[Kar Şarkısı]] adını taşır.", "unexplained name"),
        ("Nüfusu {{nüfus|x}} kişidir.", "hole"),
        ("Noktasız bir satır", "fragment"),
    ],
)
def test_doubtful_sentences_get_no_wrong_label_and_stay_out_of_the_export(world, source, reason):
    world.crawl({"A": source, "B": "Bu Norveç'tir.", "Kar Şarkısı": "#YÖNLENDİRME [[Leyla Tokat#Şarkıları]]"})
    assert world.rows("SELECT incomplete FROM sentences WHERE title = 'A'") == [(reason,)]
    assert world.marked() == ["Bu ⟦Norveç'tir|LOC⟧."]
    assert "⟦" not in world.marked(all_sentences=True)[0]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Sonra Sinop Garı'na girdi.", "Sonra ⟦Sinop Garı'na|station_name⟧ girdi."),
        ("Sonra Kuzey Zırva Üniversitesinde okudu.", "Sonra ⟦Kuzey Zırva Üniversitesinde|university_name⟧ okudu."),
        ("Sonra 2. Zırva Savaşı'na girdi.", "Sonra ⟦2. Zırva Savaşı'na|war_name⟧ girdi."),
        (
            "Sonra Leyla Yazgan ile Yazgan'ın eşi gördü.",
            "Sonra ⟦Leyla Yazgan|person_name⟧ ile ⟦Yazgan'ın|person_name⟧ eşi gördü.",
        ),
        ("Sonra Norveç Kralı IV. Zırva gördü.", "Sonra ⟦Norveç|country_name⟧ Kralı ⟦IV. Zırva|person_name⟧ gördü."),
        ("Sonra Zırva köyünden Zırva'ya döner.", "Sonra ⟦Zırva|village_name⟧ köyünden ⟦Zırva'ya|village_name⟧ döner."),
        ("Sonra Zırva nehrini geçer.", "Sonra ⟦Zırva nehrini|river_name⟧ geçer."),
        ("Yıllarca Bergen forması giydi.", "Yıllarca ⟦Bergen|sports_team_name⟧ forması giydi."),
        ('Sonra "Gece ve Gündüz" çıktı.', 'Sonra "⟦Gece ve Gündüz|work_name⟧" çıktı.'),
        ("Orada Almanlarla Bergenliler yaşar.", "Orada ⟦Almanlarla|demonym_name⟧ ⟦Bergenliler|demonym_name⟧ yaşar."),
        (
            "Ancak Zırva Kurumu (ZK) var ve ZK büyük.",
            "Ancak ⟦Zırva Kurumu|organization_name⟧ (⟦ZK|organization_name⟧) var ve ⟦ZK|organization_name⟧ büyük.",
        ),
    ],
)
def test_names_that_the_graph_lacks(world, source, expected):
    world.crawl({"A": source, "B": "Bu Norveç'tir."})
    assert world.marked(grain="fine")[0] == expected


def test_an_article_with_no_item_is_typed_by_its_lead_and_names_its_subject_everywhere(world):
    articles = {
        "Kerem Yazgan": "Kerem Yazgan (d. 1950), eski kaleci. Sonra Yazgan emekli oldu.",
        "Kum (albüm)": "Kum, 1990'da çıktı.",
        "Köprü": "Köprü, bir şehirdir. Her köprü gibi eskidir.",
        "Not": "Dün Kerem Yazgan [[Kum (albüm)|Kum]] için Zırvalar'a geldi.",
        "Zırvalar": "Zırvalar, Sinop'a bağlı bir köydür.",
    }
    world.crawl(articles)
    assert world.rows("FROM article_types") == [
        ("Kerem Yazgan", "person"),
        ("Kum (albüm)", "album"),
        ("Zırvalar", "village"),
    ]
    assert "Dün ⟦Kerem Yazgan|PER⟧ ⟦Kum|MISC⟧ için ⟦Zırvalar'a|LOC⟧ geldi." in world.marked()
    second = list(api.sentences(db=world.db))[1]
    assert (second.pivot, second.domain, second.mentions) == (
        None,
        "people",
        [api.Mention(1, 2, "PER", None, "surname")],
    )


def test_the_graph_decides_between_namesakes(world):
    graph = [
        item("Q1", "Arda", CITY, title=None),
        item("Q2", "Arda", CLUB, title=None),
        item("Q3", "Can Er", HUMAN, P54="Q2"),
    ]
    world.crawl({"Can Er": "Bir süre Arda'da kaldı.", "Not": "İki yıl Arda'da kaldı."}, graph)
    assert world.marked() == ["Bir süre ⟦Arda'da|ORG⟧ kaldı."]


@pytest.mark.parametrize(("villages", "found"), [(3, 2), (150, 1)])
def test_edges_into_a_hub_are_not_followed(world, villages, found):
    graph = [item("Q1", "Norveç", COUNTRY), *(item(f"Q{1000 + n}", f"Vik{n}", CITY, P17="Q1") for n in range(villages))]
    assert world.crawl({"Norveç": "Norveç'te Vik1 bulunur."}, graph, method="paper").mentions == found


def test_paths_stop_at_bookkeeping_and_at_entities_that_were_not_kept(world):
    graph = [
        *GRAPH,
        item("Q20", "Kısa Yaz", FILM, P1889="Q10", P57="Q21"),
        item("Q21", "X", HUMAN, lang="de", P19="Q3"),
    ]
    world.crawl({"Kısa Yaz": "Kısa Yaz, Uzun Kış gibi Sinop'ta geçer."}, graph, method="paper")
    assert [row[0] for row in world.rows(MENTIONS)] == ["Kısa Yaz"]


def test_the_nearest_root_types_an_entity_despite_cycles(world):
    classes = [
        item("Q100", "liman kenti", P279="Q101 Q102"),
        item("Q101", "a", P279="Q100 Q103"),
        item("Q103", "b", P279="Q43229"),
    ]
    world.crawl({"Not": "Gemi Vardø'ya vardı."}, [*classes, item("Q102", "c", P279=CITY), item("Q1", "Vardø", "Q100")])
    assert world.rows("FROM entity_types WHERE entity = 'Q1'") == [("Q1", "city", "location", "LOC")]


def test_english_paragraphs_are_dropped_but_english_titles_are_not(world):
    english = "Ships from distant northern harbours carried timber and salted fish to Sinop during winter."
    world.crawl({"Not": f"Sinop'ta The Lord of the Rings okunur.\n\n{english} Yes."})
    assert world.rows("SELECT text FROM sentences") == [("Sinop'ta The Lord of the Rings okunur.",)]
    assert api.stats(db=world.db).dropped_in_crawl == {"English sentences": 2}


def test_english(world):
    graph = [
        item("Q30", "United States", COUNTRY, aliases=["the US"], lang="en"),
        item("Q2", "Ann Poe", HUMAN, lang="en", P569="1901-05-02"),
    ]
    world.crawl({"Ann Poe": "Ann Poe (born May 2, 1901) left the US. Poe's American friends stayed."}, graph, "en")
    assert world.marked() == [
        "⟦Ann Poe|PER⟧ (born May 2, 1901) left the ⟦US|LOC⟧.",
        "⟦Poe|PER⟧'s ⟦American|MISC⟧ friends stayed.",
    ]
    assert ("May 2, 1901", "person_date_of_birth") in [row[:2] for row in world.rows(MENTIONS)]


def test_a_prose_description_stands_in_for_a_missing_article(world):
    world.load(
        world.file("graph.json", wikidata(GRAPH)), world.file("wiki.xml", wikipedia([page("Sinop", "Sinop küçüktür.")]))
    )
    with duckdb.connect(world.db) as store:
        store.execute("UPDATE entities SET description = name || ' güzeldir.'")
        store.execute("UPDATE entities SET source = 'freebase' WHERE name IN ('Sinop', 'Bergen')")
    api.crawl(db=world.db, method="paper")
    assert world.marked() == ["⟦Bergen|LOC⟧ güzeldir.", "⟦Sinop|LOC⟧ küçüktür."]


def test_noise_reduction(world):
    graph = [item("Q1", "Arda", CITY), item("Q2", "Arda", CLUB, title="Arda (kulüp)")]
    city = "Arda eskidir. Arda küçüktür. Arda sakindir. Orada [[Arda (kulüp)|Arda]] ve [[Arda]] anılır."
    world.crawl({"Arda": city, "Arda (kulüp)": "Arda kazandı."}, graph)

    def last_labels(denoise):
        return [m.label for s in api.sentences(db=world.db, denoise=denoise) for m in s.mentions][3:]

    assert [last_labels(denoise) for denoise in ("none", "di", "dd")] == [
        ["ORG", "LOC", "ORG"],
        ["LOC"] * 3,
        ["LOC", "LOC", "ORG"],
    ]


def test_only_the_paper_method_eliminates_domains_and_users_can_override_the_tables(world, tmp_path):
    graph, articles = [*GRAPH, item("Q20", "Vega", "Q523")], {"Vega": "Vega parlar.", "Sinop": "Sinop küçüktür."}
    world.crawl(articles, graph)
    assert len(world.marked()) == 2
    api.crawl(db=world.db, method="paper")
    assert (len(world.marked()), len(world.marked(grain="fine"))) == (1, 2)
    (tables := tmp_path / "tables").mkdir()
    (tables / "Domains.csv").write_text(
        "\ufeffMy domains;;\r\nDomain;Merge_into;Coarse\r\n;;\r\nAstronomy;;YES\r\n", "utf-8"
    )
    (tables / "labels.tsv").write_text("fine\tcoarse\nstar_name\tmisc\n")
    api.crawl(db=world.db, method="paper", ontology=tables)
    assert world.marked()[1] == "⟦Vega|MISC⟧ parlar."
    (tables / "classes.tsv").write_text("class\ttype\nQ523\tsun\n")
    with pytest.raises(api.KgannotError, match=r"classes\.tsv, line 2: 'sun' is not a valid type"):
        api.crawl(db=world.db, ontology=tables)


def test_a_finished_crawl_is_not_repeated_and_a_stale_one_is_noticed(world, caplog):
    world.crawl({"Not": "Gemi Sinop'a gitti."})
    ids = world.rows("SELECT id FROM sentences")
    assert api.crawl(db=world.db).was_up_to_date
    world.load(world.file("new.xml", wikipedia([page("Not", "Yeni cümle. Gemi Sinop'a gitti.", revision=2)])))
    world.marked()
    assert "loaded after the last crawl" in caplog.text
    assert not api.crawl(db=world.db).was_up_to_date
    assert world.rows("SELECT id FROM sentences WHERE position = 1") == ids


def test_nothing_to_annotate(world, run):
    graph, wiki = world.file("graph.json", wikidata(GRAPH)), world.file("wiki.xml", wikipedia([page("A", "Boş söz.")]))
    assert "kgannot crawl --demo" in run("crawl", code=1).stderr
    for files, cause in [
        ([graph], "add a Wikipedia dump"),
        ([wiki], "add a Wikidata dump"),
        ([graph, wiki], "no name of the graph"),
    ]:
        message = run("crawl", *files, code=1).stderr
        assert files[0].name in message and cause in message
    assert set(world.folder.iterdir()) == {graph, wiki}
    world.load(graph)
    run("crawl", wiki, "--db", world.db, code=1)
    assert world.rows("FROM articles") == []


def test_the_demo_never_mixes_with_real_data(world):
    api.crawl(demo=True, db=world.db)
    assert world.crawl({"Not": "Gemi Sinop'a gitti."}).articles == 1
    with pytest.raises(api.KgannotError, match="holds your own data"):
        api.crawl(demo=True, db=world.db)


@pytest.mark.parametrize("method", ["extended", "paper"])
def test_neither_workers_nor_shard_size_change_the_output(tmp_path, monkeypatch, method):
    outputs = set()
    for workers, size in [(1, 10**6), (3, 400)]:
        monkeypatch.setattr(crawl_run, "_SHARD_CHARACTERS", size)
        db, folder = tmp_path / f"{workers}.duckdb", tmp_path / str(workers)
        api.crawl(demo=True, method=method, db=db, workers=workers)
        api.export(folder, all_versions=True, split=(2, 1, 1), db=db, workers=workers)
        outputs.add(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.*"))))
    assert len(outputs) == 1


def test_the_shared_cases(shared, world):
    api.crawl([shared / "cases/wikidata.json", shared / "cases/trwiki.xml"], db=world.db)
    every, default = (list(api.sentences(db=world.db, all_sentences=flag)) for flag in (True, False))
    for case in map(json.loads, (shared / "cases/expected.jsonl").read_text("utf-8").splitlines()):
        if "sentences" in case:
            assert [marked(s) for s in every if s.title == case["title"]] == case["sentences"], case["case"]
        else:
            assert any(case["left_out"] in s.text for s in every)
            assert not any(case["left_out"] in s.text for s in default), case["case"]


@pytest.mark.parametrize(("lang", "folder", "least"), [("tr", "turkish", 30_000), ("en", "english", 8_000)])
def test_the_real_dumps(shared, world, lang, folder, least):
    api.crawl(
        [path for path in (shared / "data" / folder).iterdir() if "glove" not in path.name], lang=lang, db=world.db
    )
    sentences = list(api.sentences(db=world.db, grain="fine"))
    assert len(sentences) > least
    for sentence in sentences:
        assert "".join(sentence.tokens) == sentence.text.replace(" ", "")
        assert not any(markup in sentence.text for markup in ("{{", "[[", "]]", "<ref", "&nbsp"))
        bounds = [bound for mention in sentence.mentions for bound in (mention.start, mention.end)]
        assert [*bounds, len(sentence.tokens)] == sorted([*bounds, len(sentence.tokens)])
