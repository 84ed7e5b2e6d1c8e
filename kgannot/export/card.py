"""The dataset card: where an export came from, how it was made, what it holds and under which licence."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from kgannot.store.stages import CrawlRecord
from kgannot.text.language import Language

_MARK = "<!-- kgannot dataset card -->"
_HUB_SPLITS = {"all": "train", "dev": "validation"}
_DEMO_NOTE = "\n**This is kgannot's demo. Its articles are model-written, and are not Wikipedia's.**\n"
_CARD = """---
license: cc-by-sa-4.0
language: [{code}]
annotations_creators: [machine-generated]
task_categories: [token-classification, text-classification]
{configs}---
{mark}
# {language} Wikipedia sentences with named entities and domains
{demo}
The labels are automatic: kgannot {version} derived them from a knowledge graph, and no person has checked them.

## Sources

| file | kind | bytes | kept |
|---|---|---:|---|
{sources}

## Settings

| setting | value |
|---|---|
{settings}

## Counts

| file | grain | noise reduction | sentences | tokens | mentions | labels |
|---|---|---|---:|---:|---:|---|
{counts}

## Licence

The text is from the {language} Wikipedia (https://{code}.wikipedia.org), by its contributors, under CC BY-SA 4.0
(https://creativecommons.org/licenses/by-sa/4.0/). It was changed: markup was removed, and it was cut into sentences and
labelled. Share this corpus, and what you adapt from it, under the same licence and with this credit. In JSONL and
Parquet, `title` names each sentence's article, whose history lists its authors. Wikidata is under CC0, and
Freebase (by Google) under CC BY 2.5.

The method builds on Sahin et al. (2017), "Automatically Annotated Turkish Corpus for Named Entity Recognition and Text
Categorization using Large-Scale Gazetteers".
"""


@dataclass(frozen=True)
class ExportedFile:
    path: Path
    grain: str
    denoise: str
    split: str
    sentences: int
    tokens: int
    mentions: dict[str, int]  # by label


@dataclass(frozen=True)
class ExportReport:
    format: str
    all_sentences: bool
    has_duplicates: bool
    split_suffixes: bool
    excluded: int  # stored sentences that a benchmark has too
    files: list[ExportedFile]


def is_card(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes()


def write_card(
    path: Path, folder: Path, report: ExportReport, crawl: CrawlRecord, language: Language, *, is_demo: bool
) -> None:
    chosen = "those with a mention" if crawl.method == "paper" else "complete ones"
    settings = {
        "method": crawl.method + ", refined by a tagger" * crawl.refined,
        "ontology": crawl.ontology,
        "format": report.format,
        "sentences": "all" if report.all_sentences else chosen,
        "duplicate sentences": "kept" if report.has_duplicates else "removed",
        "suffixes": "split off" if report.split_suffixes else "on their tokens",
        "sentences excluded for a benchmark": f"{report.excluded:,}",
        "splits": "none" if report.files[0].split == "all" else "by article",
    }
    sources = [
        (
            _plain(source.file),
            source.kind,
            f"{source.size:,}",
            ", ".join(f"{n:,} {what}" for what, n in source.kept.items()),
        )
        for source in crawl.sources
    ]
    counts = [
        (
            _plain(file.path.relative_to(folder).as_posix()),
            file.grain,
            file.denoise,
            *(f"{count:,}" for count in (file.sentences, file.tokens, sum(file.mentions.values()))),
            f"{len(file.mentions):,} fine labels"
            if file.grain == "fine"
            else ", ".join(f"{label} {count:,}" for label, count in file.mentions.items()),
        )
        for file in report.files
    ]
    text = _CARD.format(
        code=language.code,
        language=language.name,
        configs=_hub_configs(report, folder),
        mark=_MARK,
        demo=_DEMO_NOTE if is_demo else "",
        version=crawl.version,
        sources=_table_rows(sources),
        settings=_table_rows(settings.items()),
        counts=_table_rows(counts),
    )
    path.write_text(text, encoding="utf-8", newline="\n")


def _hub_configs(report: ExportReport, folder: Path) -> str:
    """What `datasets.load_dataset(folder)` needs to find the versions and splits."""
    if report.format not in ("jsonl", "parquet"):
        return ""
    lines = ["configs:"]
    for (grain, denoise), files in groupby(report.files, lambda file: (file.grain, file.denoise)):
        lines += [f"- config_name: {grain}-{denoise}", *["  default: true"] * (len(lines) == 1), "  data_files:"]
        for file in (file for file in files if file.sentences):
            path = json.dumps(file.path.relative_to(folder).as_posix())
            lines.append(f"  - {{split: {_HUB_SPLITS.get(file.split, file.split)}, path: {path}}}")
    return "\n".join([*lines, ""])


def _table_rows(rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))
