"""Judgments grouped by what was judged, with one voice for each annotator."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from kgannot.errors import FileError
from kgannot.files import PathArg
from kgannot.judging.automatic import Key
from kgannot.judging.tasks import Judgment
from kgannot.text.letters import letters


@dataclass(frozen=True)
class Item:
    set: str | None
    key: Key
    is_ranking: bool
    judgments: dict[str, Judgment]  # by annotator


def gather_items(files: Iterable[tuple[PathArg, list[Judgment]]]) -> tuple[list[Item], int]:
    """Also counts the judgments that their own annotator later replaced."""
    items: dict[tuple[object, ...], Item] = {}
    origins: dict[tuple[object, ...], PathArg] = {}
    superseded = 0
    for path, judgments in files:
        repeats: Counter[tuple[object, ...]] = Counter()
        for judgment in judgments:
            annotator, is_ranking = judgment.annotator, judgment.mentions is None
            text = letters(judgment.tokens) or "".join(judgment.tokens)
            identity: tuple[object, ...] = (judgment.set, judgment.set and judgment.id, text, is_ranking, judgment.span)
            # An outside file may hold a sentence twice. Each time is an item of its own.
            repeat = 0 if judgment.set else repeats[annotator, identity]
            repeats[annotator, identity] += 1
            identity += (repeat,)
            item = items.setdefault(identity, Item(judgment.set, Key(judgment.id, text, repeat), is_ranking, {}))
            earlier = item.judgments.setdefault(annotator, judgment)
            origin = origins.setdefault((annotator, identity), path)
            if (earlier.mentions, earlier.ranking) != (judgment.mentions, judgment.ranking):
                if not (earlier.time and judgment.time):
                    cause = f"{annotator} judged “{' '.join(judgment.tokens)[:60]}” differently in {origin}; keep one"
                    raise FileError(path, cause)
                superseded += 1
            # Within one file the order decides, since a clock may have been set back.
            if origin == path or (judgment.time or "") > (earlier.time or ""):
                item.judgments[annotator], origins[annotator, identity] = judgment, path
    return list(items.values()), superseded
