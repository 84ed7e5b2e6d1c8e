import json
import random
import unicodedata

import pytest
from seqeval import metrics, scheme
from seqscore.conll import LineSpec, ingest_conll_file
from seqscore.scoring import compute_scores

from kgannot import api
from kgannot.evaluation.rankings import score_rankings, score_types

CLEAN = "Ayşe\tB-PER\nIşık\tI-PER\n#etiket\tO\n\nİzmir\tB-LOC\nUşak\tB-LOC\n-\tO\n"


def write(path, sequences):
    path.write_text("".join("".join(f"w\t{tag}\n" for tag in tags) + "\n" for tags in sequences))
    return path


def random_pair(seed, prefixes):
    generator = random.Random(seed)
    tags = ["O", "O", "O", *(f"{prefix}-{label}" for prefix in prefixes for label in ("PER", "LOC", "A-B"))]
    gold = [generator.choices(tags, k=generator.randint(1, 12)) for _ in range(300)]
    return gold, [[generator.choice(tags) if generator.random() < 0.3 else tag for tag in own] for own in gold]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("prefixes", "strict"),
    [("BI", None), ("BIES", None), ("BI", scheme.IOB2), ("BIES", scheme.IOBES), ("BILU", scheme.BILOU)],
)
def test_scores_agree_with_seqeval(seed, prefixes, strict, tmp_path):
    gold, predicted = random_pair(seed, prefixes)
    expected = metrics.classification_report(gold, predicted, output_dict=True, mode=strict and "strict", scheme=strict)
    report = api.score(write(tmp_path / "gold", gold), write(tmp_path / "predicted", predicted), strict=bool(strict))
    for name, scores in {"micro avg": report, **report.by_type}.items():
        assert [scores.precision, scores.recall, scores.f1, scores.gold] == pytest.approx([*expected[name].values()])


@pytest.mark.parametrize(("repair", "strict"), [("conlleval", False), ("discard", True)])
def test_scores_agree_with_seqscore(repair, strict, tmp_path):
    files = [write(tmp_path / name, tags) for name, tags in zip("gp", random_pair(7, "BI"), strict=True)]
    gold, predicted = (
        ingest_conll_file(
            file,
            "BIO",
            "utf-8",
            LineSpec(0, 1),
            repair=repair,
            ignore_document_boundaries=False,
            allow_comment_lines=False,
            quiet=True,
        )
        for file in files
    )
    expected, _ = compute_scores(predicted, gold)
    report = api.score(*files, strict=strict)
    assert (report.correct, report.predicted, report.gold) == (
        expected.true_pos,
        expected.total_pos,
        expected.total_ref,
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\t", "  ").replace("\n\n", "\n  \n\n"),
        CLEAN.replace("\t", " NNP I-NP "),
        "-DOCSTART- -X- O\n\n# sent_id = 1\n" + CLEAN.replace("\n\n", "\n\n# text = İzmir Uşak\n"),
        CLEAN.replace("B-PER", "I-PER").replace("İzmir\tB", "İzmir\tI"),
        CLEAN.replace("I-PER", "E-PER").replace("B-LOC", "S-LOC"),
        CLEAN.replace("I-PER", "L-PER").replace("B-LOC", "U-LOC"),
        "1\tAyşe\tB-PER\n2\tIşık\tI-PER\n3\t#etiket\tO\n\n1\tİzmir\tB-LOC\n2\tUşak\tB-LOC\n3\t-\tO\n",
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("B-LOC", "b-loc"),
        "people\tB-PERSON I-PERSON O\tAyşe Işık #etiket\nlocation\tB-LOCATION B-LOCATION O\tİzmir Uşak -\n",
    ],
)
def test_every_dialect_reads_as_the_clean_file(text, world):
    report = api.score(world.file("gold", CLEAN), world.file("other", text), strict=True)
    assert (report.f1, report.gold, report.sentences) == (1, 3, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("Uşak", "Muş"), "other, line 6: has 'Muş' where gold, line 6 has 'Uşak'"),
        (CLEAN.replace("\n\n", "\n"), "other, line 4: has 'İzmir' where gold, line 4 has the end"),
        (CLEAN.partition("\n\n")[0], "gold, line 5: goes on after other has ended"),
        (CLEAN.replace("I-PER", "PERSON"), "other, line 2: 'PERSON' is no tag"),
        (CLEAN.replace("\tI-PER", ""), "other, line 2: needs a token and a tag"),
        (CLEAN.encode("cp1254"), "other: is not UTF-8"),
        ("", "other: holds no sentence"),
    ],
)
def test_a_file_that_does_not_fit_names_its_line(text, message, world, run):
    world.file("gold", CLEAN), world.file("other", text)
    assert message in run("score", "gold", "other", code=1).output


def test_labels_can_be_mapped_and_chosen_and_errors_are_listed(world, run):
    world.file("gold", "Ali B-PERSON\nRize B-GPE\ndün B-DATE\nTRT B-ORG\n")
    world.file("ours", "Ali B-PER\nRize B-ORG\ndün O\nTRT O\n")
    report = json.loads(run("score", "gold", "ours", "--map", "ontonotes", "--json").stdout)
    assert (report["precision"], report["recall"], report["errors_by_kind"]) == (0.5, 1 / 3, {"missed": 1, "type": 1})
    assert api.score("gold", "ours", map="PERSON=PER", types="per").f1 == 1


def test_ranking_scores():
    report = score_rankings(["a", "a", "b", "c"], [["a"], ["b", "a"], ["b"], ["a", "b", "d", "c"]])
    assert (report.top1, report.top3, report.top5) == (0.5, 0.75, 1)
    assert report.macro_f1 == pytest.approx((0.5 + 2 / 3 + 0) / 3)


def test_ling_and_weld_s_scores_count_path_prefixes():
    report = score_types(["/person/artist", "/location"], [["/person/athlete"], ["/location"]])
    assert (report.strict, report.loose_macro, report.loose_micro) == (0.5, 0.75, pytest.approx(2 / 3))
