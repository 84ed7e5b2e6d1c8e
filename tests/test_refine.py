import pytest
from world import CITY, HUMAN, item

from kgannot import api
from kgannot.corpus import Mention
from kgannot.crawl.revise import Opinion, revise
from kgannot.workflows import refine

TOWN, TEAM = Mention(0, 1, "LOC"), Mention(0, 1, "ORG")


@pytest.mark.parametrize(
    ("source", "opinion", "added", "vetoed", "is_settled"),
    [
        ("gazetteer", Opinion([TOWN], [0.5, 1], [0.5, 1]), [], 0, True),
        ("gazetteer", Opinion([TEAM], [0.99, 1], [0.01, 1]), ["ORG"], 1, True),
        ("gazetteer", Opinion([], [0.99, 1], [0.01, 1]), [], 1, True),
        ("gazetteer", Opinion([TEAM], [0.7, 1], [0.3, 1]), [], 0, True),
        ("link", Opinion([TEAM], [0.99, 1], [0.01, 1]), [], 0, True),
        ("link", Opinion([TOWN, Mention(1, 2, "PER")], [1, 0.95], [1, 0]), ["PER"], 0, True),
        ("link", Opinion([TOWN, Mention(1, 2, "PER")], [1, 0.4], [1, 0]), [], 0, False),
        ("gazetteer", Opinion([Mention(0, 2, "ORG")], [0.8, 0.8], [0.2, 0.2]), [], 0, False),
    ],
)
def test_the_tagger_adds_and_vetoes_only_when_it_is_sure(source, opinion, added, vetoed, is_settled):
    revision = revise([Mention(0, 1, "LOC", "Q1", source)], opinion)
    assert ([m.label for m in revision.added], len(revision.vetoed), revision.is_settled) == (added, vetoed, is_settled)


def test_refining_completes_a_sentence_with_a_tagger_that_never_saw_its_article(world, monkeypatch):
    towns = [
        f"{first}{last}" for first in ("Ak", "Sarı", "Boz", "Gök", "Uz") for last in ("yurt", "ören", "hisar", "alan")
    ]
    graph = [item("Q1", "Leyla Tokat", HUMAN), *(item(f"Q{10 + n}", town, CITY) for n, town in enumerate(towns))]
    articles = {f"{n}": f"Sonra Leyla Tokat {n} gün {town}'a gitti." for n, town in enumerate(towns * 3)}
    articles["Yeni"] = "Sonra Leyla Tokat 3 gün Karaören'a gitti."
    world.crawl(articles, graph)
    assert len(world.marked()) == 60
    folds, train = [], refine.train
    monkeypatch.setattr(
        refine, "_SETTINGS", {"epochs": 15, "batch_size": 2, "learning_rate": 0.02, "lstm_size": 16, "gazetteer": False}
    )
    monkeypatch.setattr(
        refine, "train", lambda *both, **options: folds.append(options["train"]) or train(*both, **options)
    )

    assert api.crawl(refine=True, db=world.db).complete_sentences == 61
    assert world.rows("SELECT name, coarse, entity FROM mentions WHERE source = 'model'") == [("Karaören", "LOC", None)]
    first, second = ({sentence.title for sentence in fold} for fold in folds)
    assert first.isdisjoint(second) and len(first | second) == 60
    assert api.crawl(refine=True, db=world.db).was_up_to_date
    assert api.crawl(db=world.db).complete_sentences == 60
