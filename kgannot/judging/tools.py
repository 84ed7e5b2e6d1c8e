"""Tasks for Label Studio and doccano, and their exports as judgments."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from kgannot.corpus import COARSE_LABELS, Mention
from kgannot.judging.tasks import DOMAINS, RANKS, Judgment, Spellings, Task, parse_item

CharacterSpan = tuple[int, int, str]

_SPANS_CONFIG = """<View>
  <Labels name="label" toName="text">{labels}</Labels>
  <Text name="text" value="$text" granularity="word"/>
</View>
""".format(labels="".join(f'<Label value="{label}"/>' for label in COARSE_LABELS))
_RANK_CONFIG = """  <Header value="Rank {rank}"/>
  <Choices name="rank{rank}" toName="text" value="$options" showInline="true"/>
  <TextArea name="other{rank}" toName="text" maxSubmissions="1" placeholder="or another label"/>
"""
_RANKING_CONFIG = '<View>\n  <Text name="text" value="$shown"/>\n{}</View>\n'.format(
    "".join(_RANK_CONFIG.format(rank=rank) for rank in range(1, RANKS + 1))
)


def write_label_studio(tasks: Sequence[Task], path: Path) -> None:
    """The tasks, and beside them the project's labelling config."""
    records: list[dict[str, Any]] = []
    for task in tasks:
        data = {"item": task.item, "text": " ".join(task.tokens)}
        if task.mentions is None:
            options = [{"value": option} for option in task.options or ()]
            records.append({"data": data | {"shown": _shown(task), "options": options}})
            continue
        values = (
            {"start": start, "end": end, "text": data["text"][start:end], "labels": [label]}
            for start, end, label in _character_spans(task, map(len, task.tokens))
        )
        result = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in values]
        records.append({"data": data, "predictions": [{"model_version": "kgannot", "result": result}]})
    path.write_bytes(msgspec.json.encode(records))
    path.with_suffix(".xml").write_text(_RANKING_CONFIG if tasks[0].mentions is None else _SPANS_CONFIG, "utf-8")


def write_doccano(tasks: Sequence[Task], path: Path) -> None:
    """Spans are for a sequence labelling project, and rankings for a sequence-to-sequence one."""
    records: list[dict[str, Any]] = []
    for task in tasks:
        sentence = " ".join(task.tokens)
        if task.mentions is None:
            listed = "".join(f"\n{number}. {option}" for number, option in enumerate(task.options or (), 1))
            details = {"sentence": sentence, "options": task.options}
            records.append({"text": _shown(task) + listed, "label": [], "item": task.item} | details)
        else:
            spans = _character_spans(task, (len(token.encode("utf-16-le")) // 2 for token in task.tokens))
            records.append({"text": sentence, "label": spans, "item": task.item})
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))


def _shown(task: Task) -> str:
    if not task.span:
        return " ".join(task.tokens)
    start, end = task.span
    return " ".join([*task.tokens[:start], f"⟦{' '.join(task.tokens[start:end])}⟧", *task.tokens[end:]])


def _character_spans(task: Task, lengths: Iterable[int]) -> list[CharacterSpan]:
    starts = list(accumulate((length + 1 for length in lengths), initial=0))
    return [(starts[mention.start], starts[mention.end] - 1, mention.label) for mention in task.mentions or ()]


def from_label_studio(task: dict[str, Any], spellings: Spellings) -> Iterator[Judgment]:
    data = task["data"]
    for annotation in task.get("annotations") or ():
        if annotation.get("was_cancelled"):
            continue
        user = annotation["completed_by"]
        annotator = str(user.get("email") or user["id"] if isinstance(user, dict) else user)
        values = [(result["from_name"], result["value"]) for result in annotation["result"] if "value" in result]
        time = annotation.get("updated_at")
        if "options" not in data:
            spans = [(v["start"], v["end"], v["labels"][0]) for _, v in values if v.get("labels")]
            yield _span_judgment(annotator, data.get("item"), data["text"], spans, spellings, time)
            continue
        choices = [
            choice if name.startswith("rank") else f"new:{choice}"
            for name, value in sorted(values, key=lambda pair: pair[0][-1])
            for choice in value.get("choices") or value.get("text") or ()
        ]
        options = [option["value"] for option in data["options"]]
        yield from _ranking_judgment(annotator, data["item"], data["text"], choices, options, spellings, time)


def from_doccano(record: dict[str, Any], annotator: str, spellings: Spellings) -> Iterator[Judgment]:
    if "options" in record:
        choices = [choice for line in record["label"] for choice in re.split(r"[,;]|(?<=\d)\s+|\s+(?=\d)", line)]
        yield from _ranking_judgment(
            annotator, record["item"], record["sentence"], choices, record["options"], spellings
        )
        return
    units = list(accumulate((1 + (ord(character) > 0xFFFF) for character in record["text"]), initial=0))
    spans = [(bisect_left(units, start), bisect_left(units, end), label) for start, end, label in record["label"]]
    yield _span_judgment(annotator, record.get("item"), record["text"], spans, spellings)


def _span_judgment(
    annotator: str,
    item: str | None,
    text: str,
    spans: list[CharacterSpan],
    spellings: Spellings,
    time: str | None = None,
) -> Judgment:
    name, sentence, _ = parse_item(item) if item else (None, None, None)
    if not all(0 <= start < end <= len(text) and text[start:end].strip() for start, end, _ in spans):
        raise ValueError("has a span that marks no text")
    # Our own text has a space between tokens. A selection that stops inside a token means all of it.
    words = list(re.finditer(r"\S+" if item else r"\w+|\S", text))
    starts, ends = [word.start() for word in words], [word.end() for word in words]
    mentions = [
        Mention(bisect_right(ends, start), bisect_left(starts, end), spellings.label(label))
        for start, end, label in sorted(set(spans))
    ]
    tokens = [word[0] for word in words]
    return Judgment(annotator=annotator, set=name, id=sentence, tokens=tokens, mentions=mentions, time=time)


def _ranking_judgment(
    annotator: str,
    item: str,
    text: str,
    choices: list[str],
    options: list[str],
    spellings: Spellings,
    time: str | None = None,
) -> Iterator[Judgment]:
    name, sentence, span = parse_item(item)
    if ranking := spellings.ranking(choices, options, of_domains=name == DOMAINS):
        tokens = text.split()
        yield Judgment(annotator=annotator, set=name, id=sentence, tokens=tokens, span=span, ranking=ranking, time=time)
