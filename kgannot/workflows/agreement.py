"""People's judgments against the automatic labels, and against each other."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from kgannot.corpus import COARSE_LABELS, Mention, Sentence
from kgannot.errors import FileError, KgannotError, check_choice
from kgannot.evaluation.alignment import on_common_tokens
from kgannot.evaluation.annotators import between_annotators
from kgannot.evaluation.comparison import Compared, compare_rankings, compare_spans, estimate
from kgannot.evaluation.vote import borda, vote
from kgannot.files import PathArg, Paths, caseless, listed, staged_output, with_encoding
from kgannot.formats.labels import PRESETS, LabelMap, MapArg, TypesArg
from kgannot.formats.read import read_corpus
from kgannot.judging.automatic import Automatic, Key, LabelledFile, StoredCorpus
from kgannot.judging.items import Item, gather_items
from kgannot.judging.read import EXPERT, annotator_names, read_judgments
from kgannot.judging.report import AgreementReport, SetReport, report_html
from kgannot.judging.tasks import DOMAINS, JUDGMENTS_FILE, SETS, Spellings, sample_folder
from kgannot.ontology.tables import load_ontology
from kgannot.options import DEFAULT_STORE, DENOISINGS, GRAINS
from kgannot.parallel import paused_gc
from kgannot.store.connection import read_store


@dataclass(frozen=True)
class _Version:
    """What judgments from outside a sample are compared with."""

    grain: str
    denoise: str


def agreement(
    files: Paths = (),
    *,
    auto: PathArg | None = None,
    auto_column: int | None = None,
    expert: PathArg | None = None,
    grain: str = "coarse",
    denoise: str = "none",
    map: MapArg = None,
    types: TypesArg = None,
    html: PathArg | None = None,
    encoding: str | None = None,
    db: PathArg = DEFAULT_STORE,
) -> AgreementReport:
    """Compare judgments with the stored corpus, or with the file `auto`. With no files: the review page's."""
    check_choice("grain", grain, GRAINS)
    check_choice("noise reduction", denoise, DENOISINGS)
    if auto_column and auto is None:
        raise KgannotError("--auto-column needs --auto FILE")
    paths, labels = _judgment_files(listed(files), db), LabelMap.parse(map, types, encoding)
    with ExitStack() as stack, paused_gc():
        automatic: Automatic | None = None
        if auto is not None:
            automatic = LabelledFile(read_corpus(auto, column=auto_column, encoding=encoding))
        elif Path(db).exists() or Path(db) != Path(DEFAULT_STORE):
            automatic = StoredCorpus(stack.enter_context(read_store(db)))
        spellings = _spellings(automatic, labels)
        sources = [*zip(paths, annotator_names(paths), strict=True), *([(expert, EXPERT)] if expert else [])]
        read = [(path, read_judgments(with_encoding(path, encoding), name, spellings)) for path, name in sources]
        items, superseded = gather_items(read)
        preset = not labels.renamed and _needs_preset(items, automatic if auto else None, grain)
        labels = LabelMap.parse("ontonotes", types) if preset else labels
        labels.spellings.update((caseless(label), label) for label in spellings.labels.values())
        if marked := [Sentence([], one.mentions) for _, file in read for one in file if one.mentions]:
            labels.check_found(labels.apply(marked))
        sets = [
            _compare(name, members, automatic, _Version(grain, denoise), labels)
            for name in (*SETS, None)
            if (members := [item for item in items if item.set == name])
        ]
    if not any(one.matched or one.between_annotators or one.vote_against_expert for one in sets):
        cause = f"no sentence of it is in {auto or db}" if automatic else "there is no store here, and no --auto FILE"
        raise FileError(paths[0], f"nothing to compare with: {cause}")
    report = AgreementReport(str(auto or db) if automatic else None, "ontonotes" if preset else None, superseded, sets)
    if html is not None:
        with staged_output(html, [db, *paths, *filter(None, (auto, expert))]) as draft:
            draft.write_text(report_html(report), "utf-8")
    return report


def _judgment_files(given: Sequence[PathArg], db: PathArg) -> list[PathArg]:
    """A sample's folder stands for its review page's judgments. A file given twice counts once."""
    paths: dict[Path, PathArg] = {}
    for path in given or [sample_folder(None, db)]:
        if (not given or Path(path).is_dir()) and not (path := Path(path, JUDGMENTS_FILE)).exists():
            raise FileError(path, "no judgments yet; run `kgannot sample` and `kgannot review`, or name files")
        paths.setdefault(Path(path).resolve(), path)
    return list(paths.values())


def _spellings(automatic: Automatic | None, labels: LabelMap) -> Spellings:
    domains = {kind.domain for kind in load_ontology().types.values() if kind.domain}
    names = [*map(str.upper, labels.renamed), *labels.renamed.values(), *(automatic.labels if automatic else ())]
    return Spellings.of(names, [*domains, *(automatic.domains if automatic else ())])


def _needs_preset(items: Iterable[Item], file: Automatic | None, grain: str) -> bool:
    """Whether people used OntoNotes' types and the automatic side has the four coarse ones."""
    used = {m.label for item in items for judgment in item.judgments.values() for m in judgment.mentions or ()}
    is_coarse = set(file.labels) <= set(COARSE_LABELS) if file else grain == "coarse"
    return is_coarse and "PERSON" in used and used <= {*PRESETS["ontonotes"], *COARSE_LABELS}


def _compare(
    name: str | None, items: list[Item], automatic: Automatic | None, outside: _Version, labels: LabelMap
) -> SetReport:
    version = outside if name is None else _Version("coarse", "none") if name == DOMAINS else _Version(*name.split("-"))
    keys = {item.key for item in items}
    found = automatic.find(keys, version.grain, version.denoise) if automatic else {}
    compared, exported, against_expert, judged_by = [], [], [], []
    undecided: Counter[bool] = Counter()
    tokens_judged = 0
    for item in (item for item in items if not item.is_ranking):
        sentence = found.get(item.key)
        sides = [
            *(Sentence(one.tokens, one.mentions or []) for one in item.judgments.values()),
            *filter(None, [sentence]),
        ]
        tokens, mentions = on_common_tokens([(side.tokens, side.mentions) for side in labels.apply(sides)])
        ours = mentions.pop() if sentence else None
        judged = dict(zip(item.judgments, mentions, strict=True))
        reference = judged.pop(EXPERT, None)
        if not judged:
            continue
        gold = vote(list(judged.values()), ours, len(tokens))
        undecided[ours is not None] += gold.undecided
        tokens_judged += len(tokens)
        judged_by.append((len(tokens), judged))
        if reference is not None:
            against_expert.append(Compared(tokens, reference, gold.mentions))
        if automatic and sentence and ours is not None:
            compared.append(Compared(tokens, gold.mentions, ours))
            exported += compared[-1:] * automatic.is_exported(sentence)
    types, domains = _ranked(items, found)
    return SetReport(
        name=name or "outside sentences",
        annotators=sorted({annotator for item in items for annotator in item.judgments} - {EXPERT}),
        sentences=len(keys),
        matched=len(found),
        tokens=tokens_judged,
        fell_back=undecided[True],
        by_plurality=undecided[False],
        spans=compare_spans(compared, exported) if compared else None,
        between_annotators=between_annotators(judged_by),
        vote_against_expert=estimate(against_expert) if against_expert else None,
        fine_types=compare_rankings(types) if types else None,
        domains=compare_rankings(domains) if domains else None,
    )


def _ranked(items: list[Item], found: dict[Key, Sentence]) -> tuple[list[tuple[str | None, list[str]]], ...]:
    """For fine types and for domains: each automatic label, with people's merged ranking."""
    types, domains = [], []
    has_domains = any(sentence.domain for sentence in found.values())
    for item in items:
        judgments = [judgment for annotator, judgment in item.judgments.items() if annotator != EXPERT]
        if not (item.is_ranking and judgments and (sentence := found.get(item.key))):
            continue
        ranking, first = borda([judgment.ranking or [] for judgment in judgments]), judgments[0]
        if first.span:
            asked = [Mention(*first.span, "")]
            _, (spans, mentions) = on_common_tokens([(first.tokens, asked), (sentence.tokens, sentence.mentions)])
            types.append((next((m.label for m in mentions if Mention(m.start, m.end, "") in spans), None), ranking))
        elif has_domains:
            domains.append((sentence.domain, ranking))
    return types, domains
