"""The agreement report: its figures, their tables, and one self-contained HTML page of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from kgannot.corpus import Mention
from kgannot.evaluation.annotators import BetweenAnnotators
from kgannot.evaluation.comparison import Estimate, Interval, RankingComparison, SpanComparison

_ROWS = 12
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 2px solid #23406e; } h3 { margin: 1.6rem 0 .4rem; font-size: 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
td, th { padding: .2rem .7rem; border-bottom: 1px solid #d9dde5; text-align: left; vertical-align: top; }
.number { text-align: right; } .examples tr:nth-child(odd) * { border: 0; }
mark { padding: .1rem .25rem; border-radius: 4px; background: #d4eef2; }
mark::after { content: attr(data-label); margin-left: .3rem; font-size: .7em; font-weight: 700; }
[data-label=PER] { background: #f3d5f0; } [data-label=LOC] { background: #cdeccf; }
[data-label=ORG] { background: #d2e0fb; } [data-label=MISC] { background: #fbe9b7; }
"""


@dataclass(frozen=True)
class SetReport:
    name: str
    annotators: list[str]
    sentences: int
    matched: int  # of those, how many the automatic side has
    tokens: int
    fell_back: int  # tokens with no majority, where the automatic label stood
    by_plurality: int  # likewise, where there was no automatic label
    spans: SpanComparison | None
    between_annotators: BetweenAnnotators | None
    vote_against_expert: Estimate | None
    fine_types: RankingComparison | None
    domains: RankingComparison | None


@dataclass(frozen=True)
class AgreementReport:
    compared_with: str | None
    preset: str | None  # a label map that was applied unasked
    superseded: int
    sets: list[SetReport]


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def notes(report: AgreementReport) -> Iterator[str]:
    yield f"Automatic labels: {report.compared_with or 'none'}."
    if report.preset:
        yield "People's OntoNotes types were mapped to the coarse labels, as by --map ontonotes."
    if report.superseded:
        yield f"{report.superseded:,} judgments were replaced by later ones of the same annotator."


def summary(one: SetReport) -> str:
    names = ", ".join(one.annotators[:5]) + ", …" * (len(one.annotators) > 5)
    text = f"{one.sentences:,} sentences, {one.matched:,} matched; annotators: {len(one.annotators)} ({names})."
    if one.between_annotators:
        text += f" Of {one.tokens:,} tokens, {one.fell_back:,} had no majority and kept the automatic label"
        text += f", and {one.by_plurality:,} with no automatic label went by plurality." if one.by_plurality else "."
    return text


def tables(one: SetReport) -> Iterator[Table]:
    estimates = {"the vote against the expert": one.vote_against_expert}
    if spans := one.spans:
        header = ["automatic", "gold", "added", "removed", "changed", "same", "matching ratio"]
        changes = [*astuple(spans.changes)[:-1], _percent(spans.changes.matching_ratio)]
        yield Table("Labelled tokens (Table 3)", header, [changes])
        by_type = sorted(spans.tokens_by_type.items(), key=lambda item: -item[1].gold)[: 2 * _ROWS]
        rows = [[label, *map(_percent, astuple(scores)[:3]), scores.gold] for label, scores in by_type]
        rows.append(["average", *map(_percent, spans.token_average), None])
        yield Table("Token types (Table 4)", ["type", "precision", "recall", "F1", "gold"], rows)
        estimates |= {"exact": spans.exact, "untyped": spans.untyped, "exact, default export": spans.exact_in_export}
    if scored := [[name, *_estimate_cells(scores)] for name, scores in estimates.items() if scores]:
        header = ["", "precision", "recall", "F1", "correct", "found", "gold", "sentences"]
        yield Table("Spans, with 95% intervals", header, scored)
    if spans and spans.precision_by_source:
        rows = [[name, s.mentions, s.correct, _percent(s.precision)] for name, s in spans.precision_by_source.items()]
        yield Table("Precision by the reason a mention was found", ["reason", "mentions", "correct", "precision"], rows)
    if spans and (errors := spans.details.commonest_errors[:_ROWS]):
        rows = [[error.count, error.kind, error.gold, error.predicted] for error in errors]
        yield Table("Commonest disagreements", ["count", "kind", "people", "automatic"], rows)
    if between := one.between_annotators:
        alpha = None if between.alpha is None else round(between.alpha, 4)
        header = ["shared sentences", "Krippendorff's alpha", "pairwise F1"]
        yield Table("Between annotators", header, [[between.sentences, alpha, _percent(between.pairwise_f1)]])
        pairs = sorted(between.pairs, key=lambda pair: -pair.sentences)[:_ROWS]
        rows = [[pair.first, pair.second, pair.sentences, _percent(pair.f1)] for pair in pairs]
        yield Table("Pairs with the most shared sentences", ["annotator", "annotator", "sentences", "F1"], rows)
    for title, ranked in (("Fine types (Table 6)", one.fine_types), ("Domains (Table 7)", one.domains)):
        if ranked:
            cells = [ranked.items, _with(ranked.top1, ranked.top1_interval), *map(_percent, (ranked.top3, ranked.top5))]
            yield Table(title, ["items", "top-1", "top-3", "top-5"], [cells])
        if ranked and ranked.confusions:
            rows = [[pair.count, pair.gold, pair.predicted] for pair in ranked.confusions]
            yield Table("Where people's first choice differs", ["count", "people", "automatic"], rows)


def _percent(share: float) -> float:
    return round(100 * share, 1)


def _with(share: float, interval: Interval) -> str:
    return f"{_percent(share)} ({_percent(interval[0])}–{_percent(interval[1])})"


def _estimate_cells(scores: Estimate) -> list[object]:
    intervals = scores.precision_interval, scores.recall_interval, scores.f1_interval
    shares = map(_with, (scores.precision, scores.recall, scores.f1), intervals)
    return [*shares, scores.correct, scores.predicted, scores.gold, scores.sentences]


def report_html(report: AgreementReport) -> str:
    """Built as a tree, so that no text can become markup."""
    page = Element("html", lang="en")
    head, body = SubElement(page, "head"), SubElement(page, "body")
    SubElement(head, "meta", charset="utf-8")
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": policy})
    SubElement(head, "title").text = SubElement(body, "h1").text = "Agreement with the automatic labels"
    SubElement(head, "style").text = _STYLE
    SubElement(body, "p").text = " ".join(notes(report))
    for one in report.sets:
        SubElement(body, "h2").text, SubElement(body, "p").text = one.name, summary(one)
        for table in tables(one):
            _add_table(body, table)
        if one.spans:
            _add_confusion(body, one.spans.confusion)
        if one.spans and one.spans.examples:
            SubElement(body, "h3").text = "Sentences where they differ"
            examples = SubElement(body, "table", {"class": "examples"})
            for example in one.spans.examples:
                for side, mentions in (("people", example.gold), ("automatic", example.automatic)):
                    row = SubElement(examples, "tr")
                    SubElement(row, "th").text = side
                    _add_marked(SubElement(row, "td"), example.tokens, mentions)
    return "<!doctype html>\n" + tostring(page, "unicode", method="html")


def _add_table(body: Element, table: Table) -> Element:
    SubElement(body, "h3").text = table.title
    element = SubElement(body, "table")
    styles = [{"class": "number"} if isinstance(cell, int | float) else {} for cell in table.rows[0]]
    for tag, cells in (("th", table.header), *(("td", row) for row in table.rows)):
        row = SubElement(element, "tr")
        for cell, style in zip(cells, styles, strict=True):
            SubElement(row, tag, style).text = "" if cell is None else f"{cell:,}" if type(cell) is int else str(cell)
    return element


def _add_confusion(body: Element, confusion: dict[str, dict[str, int]]) -> None:
    uses = Counter[str]()
    for label, counts in confusion.items():
        uses.update(counts)
        uses[label] += sum(counts.values())
    labels = sorted(label for label, _ in uses.most_common(2 * _ROWS))
    rows = [[confusion[label].get(other, 0) for other in labels] for label in labels]
    title = "Confusion matrix, in tokens: people's types in rows, automatic ones in columns"
    table = Table(title, ["", *labels], [[label, *row] for label, row in zip(labels, rows, strict=True)])
    for element, row in zip(_add_table(body, table)[1:], rows, strict=True):
        for cell, count in zip(element[1:], row, strict=True):
            cell.set("style", f"background: rgb(70 130 220 / {0.6 * count / max(1, sum(row)):.2f})")


def _add_marked(cell: Element, tokens: Sequence[str], mentions: Sequence[Mention]) -> None:
    starts = [*(mention.start for mention in mentions), len(tokens)]
    cell.text = " ".join([*tokens[: starts[0]], ""])
    for mention, following in zip(mentions, starts[1:], strict=True):
        mark = SubElement(cell, "mark", {"data-label": mention.label})
        mark.text = " ".join(tokens[mention.start : mention.end])
        mark.tail = " ".join(["", *tokens[mention.end : following], ""])
