"""A task is one question about one sentence, and a judgment is one annotator's answer with that sentence."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import pairwise, product
from pathlib import Path

import msgspec
from msgspec import Struct

from kgannot.corpus import COARSE_LABELS, Mention
from kgannot.errors import FileError
from kgannot.files import PathArg, caseless
from kgannot.formats.write import TWNERTC_LABELS
from kgannot.options import DENOISINGS, GRAINS

FORMAT_VERSION = 1
TASKS_FILE, JUDGMENTS_FILE = "tasks.jsonl", "judgments.jsonl"
DOMAINS = "domains"
SETS = (*(f"{grain}-{denoise}" for grain, denoise in product(GRAINS, DENOISINGS)), DOMAINS)
RANKS = 5
_ITEM = re.compile(rf"({'|'.join(SETS)}):(\w+)(?::(\d{{1,4}})-(\d{{1,4}}))?")
Span = tuple[int, int]


class Task(Struct, frozen=True, omit_defaults=True):
    """Correct `mentions` in a coarse set; rank `options` for `span` in a fine set, or for the sentence's domain."""

    set: str
    id: str
    title: str
    tokens: list[str]
    mentions: list[Mention] | None = None
    span: Span | None = None
    options: list[str] | None = None

    @property
    def item(self) -> str:
        return item_name(self.set, self.id, self.span)


class Judgment(Struct, frozen=True, omit_defaults=True, kw_only=True):
    annotator: str
    set: str | None = None  # None for sentences from outside a sample
    id: str | None = None
    tokens: list[str]
    mentions: list[Mention] | None = None
    span: Span | None = None
    ranking: list[str] | None = None  # of fine types for `span`, or else of domains
    time: str | None = None

    def __post_init__(self) -> None:
        if (self.mentions is None) == (not self.ranking):
            raise ValueError("needs either mentions or a ranking")
        if self.set is not None and self.set not in SETS:
            raise ValueError(f"has the unknown set {self.set!r}")
        spans = [self.span] if self.span else [(mention.start, mention.end) for mention in self.mentions or ()]
        if any(left[1] > right[0] for left, right in pairwise(spans)):
            raise ValueError("has mentions that overlap")
        if not all(0 <= start < end <= len(self.tokens) for start, end in spans):
            raise ValueError("has a mention that runs past its sentence")
        if self.ranking and len(set(self.ranking)) < len(self.ranking):
            raise ValueError("ranks one label twice")


def item_name(set: str | None, id: str | None, span: Span | None) -> str:
    """What identifies a task in every tool. No spreadsheet takes it for a number or a date."""
    return f"{set}:{id}" + (f":{span[0]}-{span[1]}" if span else "")


def parse_item(item: str) -> tuple[str, str, Span | None]:
    if not (parts := _ITEM.fullmatch(caseless(item))) or bool(parts[3]) != parts[1].startswith("fine"):
        raise ValueError(f"{item!r} is not the name of a sampled item")
    return parts[1], parts[2], (int(parts[3]), int(parts[4])) if parts[3] else None


def sample_folder(folder: PathArg | None, db: PathArg) -> Path:
    """By default it lies beside its store: kgannot-sample for kgannot.duckdb."""
    return Path(db).with_name(f"{Path(db).stem}-sample") if folder is None else Path(folder)


def read_tasks(folder: Path) -> list[Task]:
    try:
        return msgspec.json.Decoder(Task).decode_lines((folder / TASKS_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise FileError(folder, "no sample here yet; draw one with `kgannot sample`") from None
    except msgspec.DecodeError as error:
        raise FileError(folder / TASKS_FILE, f"is damaged: {error}") from None


@dataclass
class Spellings:
    """The labels that people may give, by their caseless form, so that a slip is caught and not counted."""

    labels: dict[str, str] = field(default_factory=dict)
    domains: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, labels: Iterable[str], domains: Iterable[str]) -> "Spellings":
        long_forms = {caseless(long): label for label, long in TWNERTC_LABELS.items()}
        return cls(long_forms | {_typed(x): x for x in (*COARSE_LABELS, *labels)}, {_typed(x): x for x in domains})

    def label(self, typed: str) -> str:
        if known := self.labels.get(_typed(typed)):
            return known
        raise ValueError(f"unknown label {typed!r}: give {', '.join(COARSE_LABELS)} or O, or add it with --map")

    def ranking(self, choices: Iterable[str], options: Collection[str], *, of_domains: bool) -> list[str]:
        """Each choice is an option's number, a known label, or `new:` and a label of the annotator's own."""
        known = (self.domains if of_domains else self.labels) | {_typed(option): option for option in options}
        known |= {str(number): option for number, option in enumerate(options, 1)}
        ranking = []
        for choice in filter(None, map(_typed, choices)):
            own = choice.removeprefix("new:").strip("_")
            if own not in known and (own == choice or not own):
                raise ValueError(f"unknown label {choice!r}: give an option's number, a known label, or new:NAME")
            ranking.append(known.get(own, own))
        return ranking


def _typed(label: str) -> str:
    return "_".join(caseless(label).split())
