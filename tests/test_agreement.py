"""Every judgment in these tests is model-labelled."""

import csv
import gzip
import json
import random
import shutil
import subprocess
import sys

import krippendorff
import numpy as np
import pytest

from kgannot import api
from kgannot.evaluation.annotators import krippendorff_alpha
from kgannot.evaluation.vote import borda, vote
from kgannot.judging.tasks import read_tasks
from kgannot.tagging import from_tags, to_iob2


def conll(text):
    """`Ali/B-PER geldi` is one sentence; a line break starts the next."""
    lines = (["{}\t{}\n".format(*f"{word}/O".split("/")[:2]) for word in line.split()] for line in text.splitlines())
    return "\n".join(map("".join, lines))


def compare(world, people, auto, **options):
    files = [world.file(f"person{number}.conll", conll(text)) for number, text in enumerate(people)]
    return api.agreement(files, auto=world.file("auto.conll", conll(auto)), **options).sets[0]


@pytest.mark.parametrize(
    ("votes", "automatic", "expected", "undecided"),
    [
        ("PER PER PER LOC O", "ORG", "PER", 0),
        ("PER PER LOC LOC O", "ORG", "ORG", 1),
        ("PER PER LOC LOC", "O", "O", 1),
        ("O", "ORG", "O", 0),
        ("O PER", "ORG", "ORG", 1),
        ("PER PER LOC O ORG", None, "PER", 1),
    ],
)
def test_a_strict_majority_decides_or_else_the_automatic_label(votes, automatic, expected, undecided):
    def mentions(label):
        return label and ([] if label == "O" else [api.Mention(0, 1, label)])

    assert vote(list(map(mentions, votes.split())), mentions(automatic), 1) == (mentions(expected), undecided)


def test_the_vote_keeps_the_majority_s_boundaries():
    two, one = ["B-LOC", "B-LOC"], ["B-LOC", "I-LOC"]
    assert to_iob2(vote(list(map(from_tags, [two, two, one])), None, 2).mentions, 2) == two
    assert to_iob2(vote(list(map(from_tags, [two, one, one])), None, 2).mentions, 2) == one


def test_borda_prefers_broad_support():
    assert borda([["a", "b"], ["c", "b"], ["d", "b", "a"]]) == ["b", "a", "c", "d"]


def test_alpha_equals_the_krippendorff_package_s():
    generator = random.Random(0)
    table = [[generator.choice([unit % 3, unit % 3, 0, 3, np.nan]) for unit in range(200)] for _ in range(4)]
    units = ([value for value in unit if value == value] for unit in zip(*table, strict=True))
    assert krippendorff_alpha(units) == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))


def test_the_paper_s_tables(world):
    report = compare(world, ["a/B-PER b/I-PER c/B-LOC d/B-ORG e f"], "a/B-PER b/I-PER c/B-ORG d e/B-LOC f")
    assert list(vars(report.spans.changes).values()) == [4, 4, 1, 1, 1, 2, 0.5]
    assert {label: scores.f1 for label, scores in report.spans.tokens_by_type.items()} == {"LOC": 0, "ORG": 0, "PER": 1}
    assert (report.spans.exact.f1, report.spans.untyped.f1) == (1 / 3, 2 / 3)
    assert report.spans.confusion["LOC"] == {"ORG": 1}


def test_sentences_match_whatever_their_tokenization(world):
    gold = "Avusturya/B-LOC -/I-LOC Macaristan/I-LOC ' da Ali/B-PER 'nin evi var.\nBu yok\nRize-Van/B-LOC yolu"
    auto = "Rize/B-LOC - Van/B-LOC yolu\nAvusturya-Macaristan’da/B-LOC Ali'nin/B-PER evi var ."
    report = compare(world, [gold], auto)
    assert (report.sentences, report.matched) == (3, 2)
    assert (report.spans.exact.correct, report.spans.exact.predicted, report.spans.exact.gold) == (2, 4, 3)


def test_intervals_narrow_with_more_sentences(world):
    def interval(count):
        gold = "\n".join(f"w{number}/B-PER" for number in range(count))
        auto = "\n".join(f"w{number}/B-{'PER' if number % 2 else 'LOC'}" for number in range(count))
        return compare(world, [gold], auto).spans.exact.f1_interval

    assert interval(100) == pytest.approx((0.4, 0.6), abs=0.015)
    assert interval(2500) == pytest.approx((0.48, 0.52), abs=0.004)


def test_labels_may_differ_in_letter_case(world):
    assert list(compare(world, ["a/b-per b/b-mısc"], "a/B-PER b/B-MISC").spans.details.by_type) == ["MISC", "PER"]


def test_several_annotators_and_a_file_given_twice(world):
    report = compare(world, ["a/B-PER b/B-LOC", "a/B-PER b/B-ORG", "a/B-PER b"], "a b/B-MISC")
    assert (report.fell_back, report.spans.exact.correct, report.between_annotators.pairwise_f1) == (1, 1, 0.6)
    twice = [world.folder / "person0.conll"] * 2
    assert api.agreement(twice, auto=world.folder / "auto.conll").sets[0].annotators == ["person0"]


def test_an_ontonotes_gold_set_works_as_it_is_against_the_store(world):
    world.crawl({"Leyla Tokat": "Leyla Tokat Bergen'de doğdu. Zırva Bey Sinop'a gitti."})
    text = "Leyla/B-PERSON Tokat/I-PERSON Bergen/B-GPE 'de doğdu\nZırva/B-PERSON Bey Sinop'a/B-ORG gitti"
    spans = api.agreement(world.file("gold.conll", conll(text)), db=world.db).sets[0].spans
    assert (spans.exact.correct, spans.exact.gold, spans.exact_in_export.f1) == (2, 4, 1)
    assert spans.precision_by_source["first-order"].precision == 1


def test_export_leaves_out_a_benchmark_s_sentences(world):
    world.crawl({"Leyla Tokat": "Leyla Tokat Bergen'de doğdu. Sonra Sinop'a gitti."})
    benchmark = world.file("gold.conll", conll("Leyla/B-PER Tokat/I-PER Bergen 'de doğdu"))
    report = api.export(world.folder / "out.jsonl", exclude=benchmark, db=world.db)
    assert (report.excluded, report.files[0].sentences) == (1, 1)
    assert world.marked(exclude=benchmark) == ["Sonra ⟦Sinop'a|LOC⟧ gitti."]


def test_the_html_report_keeps_text_as_text_and_needs_no_torch(world):
    world.file("gold.conll", "<script>alert(1)</script>\tB-PER\nx\tO\n")
    world.file("auto.conll", '<script>alert(1)</script>\tB-"><img>\nx\tO\n')
    arguments = ["agreement", "gold.conll", "--auto", "auto.conll", "--html", "report.html"]
    script = f"import sys; sys.modules['torch'] = None; from kgannot.cli import cli; cli({arguments})"
    subprocess.run([sys.executable, "-c", script], cwd=world.folder, check=True, capture_output=True)
    page = (world.folder / "report.html").read_text()
    assert "&lt;script&gt;" in page and "Confusion matrix" in page
    assert "<script" not in page and '"><img>' not in page


@pytest.fixture(scope="module")
def drawn(demo, tmp_path_factory):
    return api.sample(
        tmp_path_factory.mktemp("drawn") / "sample", words=120, sentences=10, models=False, db=demo
    ).folder


def test_a_sample_has_seven_seeded_sets_of_the_asked_size(demo, drawn, tmp_path):
    report = api.sample(tmp_path / "same", words=120, sentences=10, models=False, db=demo)
    assert [120 <= one.words < 145 for one in report.sets[:6]] == [True] * 6 and report.sets[6].sentences == 10
    assert read_tasks(tmp_path / "same") == read_tasks(drawn)
    api.sample(tmp_path / "same", seed=2, words=120, sentences=10, models=False, db=demo)
    assert read_tasks(tmp_path / "same") != read_tasks(drawn)


def test_the_suggesting_models_never_see_a_sampled_sentence(demo, tmp_path, monkeypatch):
    from kgannot.workflows import train

    seen, real = [], train.train

    def spy(task, folder, **options):
        seen.extend(sentence.tokens for sentence in options["train"])
        return real(task, folder, **options | {"settings": {"epochs": 1}})

    monkeypatch.setattr(train, "train", spy)
    report = api.sample(tmp_path / "sample", db=demo)
    tasks = read_tasks(report.folder)
    assert len(seen) > 100 and not any(task.tokens in seen for task in tasks)
    assert {len(task.options) for task in tasks if task.mentions is None} == {5}


def test_a_sample_that_someone_worked_in_is_never_replaced(demo, drawn, tmp_path, run):
    folder = shutil.copytree(drawn, tmp_path / "copy")
    with (folder / "sheets" / "domains.csv").open("a") as sheet:
        sheet.write("note")
    assert "someone's work" in run("sample", "-o", folder, "--no-models", "--db", demo, code=1).output
    assert (folder / "sheets" / "domains.csv").read_text().endswith("note")


def sheet(drawn, name):
    with (drawn / "sheets" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, *, turkish=False):
    if turkish:
        shouted = [[cell.replace("i", "İ").upper() for cell in rows[0]]]
        typed = [[*row[:4], row[4].replace("I", "ı").lower(), *row[5:]] for row in rows[1:]]
        rows = [["Değerlendirme"], [], *shouted, *typed[::-1], [""] * len(rows[0])]
    with path.open("w", encoding="utf-8-sig" if turkish else "utf-8", newline="") as file:
        csv.writer(file, delimiter=";" if turkish else ",").writerows(rows)
    return path


def filled_sheet(drawn):
    """Four sentences are judged, and in them one token is added and one removed."""
    rows = sheet(drawn, "coarse-di")
    items = list(dict.fromkeys(row[0] for row in rows[1:]))[:4]
    judged = [row for row in rows if row[0] in items]
    for row in judged:
        row[5] = "x" * (row[1] == "1")
    next(row for row in judged if row[3] == "O")[4] = "B-MISC"
    next(row for row in reversed(judged) if row[3] != "O")[4] = "O"
    return rows


def test_a_sheet_from_a_turkish_excel_gives_the_clean_sheet_s_result(demo, drawn, tmp_path):
    rows = filled_sheet(drawn)
    clean = api.agreement(save(tmp_path / "one.csv", rows), db=demo).sets[0]
    assert (clean.name, clean.matched, clean.spans.changes.added, clean.spans.changes.removed) == ("coarse-di", 4, 1, 1)
    for row in rows[1:]:
        row[2] = "1.Oca"
    other = api.agreement(save(tmp_path / "one.csv", rows, turkish=True), db=demo).sets[0]
    assert vars(other.spans) | {"examples": 0} == vars(clean.spans) | {"examples": 0}


def test_a_sheet_s_slips_are_named(demo, drawn, tmp_path, run):
    def refusal(rows):
        return run("agreement", save(tmp_path / "one.csv", rows), "--db", demo, code=1).output

    assert "holds no judgment" in refusal(sheet(drawn, "coarse-di"))
    rows = filled_sheet(drawn)
    assert "not one for each" in refusal(rows[:2] + rows[3:])
    rows[2][4] = "PRE"
    assert "one.csv, line 3: unknown label 'PRE'" in refusal(rows)
    rows = sheet(drawn, "domains")
    rows[4][8] = "futbool"
    assert "one.csv, line 5: unknown label 'futbool'" in refusal(rows)


def test_one_annotator_s_conflicting_files_are_refused(demo, drawn, tmp_path, run):
    rows = [
        [*row, "annotator" if number == 0 else "A" * (number == 1)] for number, row in enumerate(filled_sheet(drawn))
    ]
    files = [save(tmp_path / name, rows) for name in ("first.csv", "again.csv")]
    assert api.agreement(files, db=demo).sets[0].annotators == ["A"]
    rows[1][4] = "U-ORG"
    save(files[1], rows)
    assert "differently in" in run("agreement", *files, "--db", demo, code=1).output


def test_rankings_from_sheets(demo, drawn, tmp_path):
    sentences = {s.id: s for s in api.sentences(grain="fine", denoise="dd", db=demo)}
    domains, types = sheet(drawn, "domains"), sheet(drawn, "fine-dd")
    for row, place in zip(domains[1:], [0, 0, 2, 4], strict=False):
        row[8 : 9 + place] = [*(f"new:own {n}" for n in range(place)), sentences[row[0].split(":")[1]].domain.upper()]
    _, sentence, span = types[1][0].split(":")
    types[1][8] = next(m.label for m in sentences[sentence].mentions if f"{m.start}-{m.end}" == span)
    types[2][8] = "new:nonsense"
    fine, topics = api.agreement([save(tmp_path / "d.csv", domains), save(tmp_path / "t.csv", types)], db=demo).sets
    assert (topics.domains.items, topics.domains.top1, topics.domains.top3, topics.domains.top5) == (4, 0.5, 0.75, 1)
    assert (fine.name, fine.fine_types.items, fine.fine_types.top5) == ("fine-dd", 2, 0.5)


def test_label_studio_s_export(demo, drawn, world):
    spans, ranked = (
        json.loads((drawn / "label-studio" / f"{name}.json").read_text()) for name in ("coarse-none", "domains")
    )
    for task in spans:
        result = task["predictions"][0]["result"]
        task["annotations"] = [
            {"completed_by": 1, "result": result},
            {"completed_by": {"id": 2, "email": "b@example.org"}, "result": result},
            {"completed_by": 3, "result": [], "was_cancelled": True},
        ]
    domain = next(s.domain for s in api.sentences(db=demo) if ranked[0]["data"]["item"].endswith(s.id))
    result = [
        {"from_name": "rank2", "value": {"choices": [domain]}},
        {"from_name": "other1", "value": {"text": ["own"]}},
    ]
    ranked[0]["annotations"] = [{"completed_by": 1, "result": result}]
    first, second = api.agreement(world.file("export.json", json.dumps(spans + ranked, indent=1)), db=demo).sets
    assert (first.annotators, first.spans.exact.f1, first.between_annotators.alpha) == (["1", "b@example.org"], 1, 1)
    assert (second.domains.top1, second.domains.top3) == (0, 1)


def test_doccano_s_export(demo, drawn, world):
    assert api.agreement(drawn / "doccano" / "coarse-dd.jsonl", db=demo).sets[0].spans.exact.f1 == 1
    task = json.loads((drawn / "doccano" / "domains.jsonl").read_text().splitlines()[0]) | {"label": ["2 1", "new:own"]}
    assert api.agreement(world.file("a.jsonl", json.dumps(task)), db=demo).sets[0].domains.items == 1


def test_doccano_counts_utf_16_units_and_label_studio_code_points(world):
    text, auto = "🙂🙂🙂 Van a b", world.file("auto.conll", conll("🙂🙂🙂 Van/B-LOC a b"))
    result = [{"from_name": "label", "value": {"start": 4, "end": 7, "labels": ["LOC"]}}]
    studio = [{"data": {"text": text}, "annotations": [{"completed_by": 1, "result": result}]}]
    for export in (studio, {"text": text, "label": [[7, 10, "LOC"]]}):
        assert api.agreement(world.file("export", json.dumps(export)), auto=auto).sets[0].spans.exact.f1 == 1


def test_the_crowd_s_vote_and_alpha(shared, world, run):
    lines = gzip.decompress((shared / "data/gold/en-crowd/judgments.jsonl.gz").read_bytes())
    report = api.agreement(world.file("crowd.jsonl", lines)).sets[0]
    labels, counts = ["", "PER", "LOC", "ORG", "MISC"], []
    for record in map(json.loads, lines.splitlines()):
        for tags in zip(*record["annotators"].values(), strict=True):
            counts.append([sum(tag[2:] == label for tag in tags) for label in labels])
    expected = krippendorff.alpha(value_counts=np.array(counts), level_of_measurement="nominal")
    assert report.between_annotators.alpha == pytest.approx(expected)
    assert (report.sentences, len(report.annotators)) == (2750, 46) and report.vote_against_expert.f1 > 0.67


def test_twnertc_s_own_labels_against_people_s(shared):
    file = shared / "data/gold/twnertc/auto-vs-human.tsv"
    dropped = dict.fromkeys(["DATE", "TIME", "CARDINAL", "ORDINAL", "QUANTITY", "PERCENT", "MONEY"], "O")
    report = api.agreement(file, auto=file, auto_column=2, map=dropped).sets[0]
    assert (report.matched, round(100 * report.spans.untyped.f1, 1)) == (report.sentences, 40.8)


def test_the_turkish_crawl_against_people_s_labels(shared, turkish):
    report = api.agreement(shared / "data/gold/tr-wikiner/train.conll", types="PER,LOC,ORG", db=turkish).sets[0]
    assert report.matched > 200 and report.spans.exact_in_export.precision > 0.7
