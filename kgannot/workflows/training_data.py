"""What a training run reads: sentences, a gazetteer and word vectors, from files or else from the store.

The store's modules are imported only when it is used, so that training on files runs where there is no DuckDB.
"""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path

from kgannot.corpus import Sentence
from kgannot.errors import KgannotError
from kgannot.files import PathArg
from kgannot.gazetteer.entries import Entry
from kgannot.ner.features import word_views
from kgannot.text.language import Language, get_language, language_codes
from kgannot.training.vectors import learn_vectors

_DEV_SHARE, _MAX_DEV_SENTENCES = 0.1, 2000
_MIN_VECTOR_TOKENS, _MAX_VECTOR_TOKENS = 300_000, 10_000_000
_VECTOR_TEXT = """
SELECT tokenized FROM sentences
WHERE md5_number_lower(title) % (SELECT 1 + sum(len(tokens)) // getvariable('limit') FROM sentences) = 0
ORDER BY md5(title), position"""


def stored_sentences(db: PathArg, grain: str) -> list[Sentence]:
    from kgannot.export.run import sentences

    return list(sentences(grain=grain, db=db))


def stored_language(db: PathArg) -> Language:
    from kgannot.store.connection import read_store
    from kgannot.store.stages import store_language

    with read_store(db) as store:
        return store_language(store)


def stored_entries(db: PathArg, default_types: str) -> list[Entry]:
    from kgannot.gazetteer.build import stored_gazetteer

    return stored_gazetteer(db, default_types)[0]


def stored_vectors(db: PathArg, language: Language) -> Path | None:
    """Vectors learned from the crawled articles, if they are enough to learn from."""
    from kgannot.store.connection import read_store

    with read_store(db) as store:
        lines = [line.split(" ") for (line,) in store.rows(_VECTOR_TEXT, limit=_MAX_VECTOR_TOKENS)]
    if sum(map(len, lines)) < _MIN_VECTOR_TOKENS:
        return None
    stems = {word: word_views(word, language)[0] for word in set(chain.from_iterable(lines))}
    return learn_vectors([" ".join(map(stems.__getitem__, line)) for line in lines])


def guess_language(sentences: Sequence[Sentence]) -> Language:
    tokens = list(islice(chain.from_iterable(sentence.tokens for sentence in sentences), 20_000))
    languages = map(get_language, ("tr", *language_codes()))  # Turkish wins a tie.
    return max(languages, key=lambda language: sum(token in language.function_words for token in tokens))


def shuffled(sentences: Sequence[Sentence]) -> list[Sentence]:
    """In a fixed order that looks random, with each article's sentences together."""
    return sorted(sentences, key=lambda s: blake2b((s.title or " ".join(s.tokens)).encode(), digest_size=8).digest())


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Train and dev sentences that share no article."""
    if len(sentences) < 2:
        raise KgannotError("training needs at least two sentences, or a --dev file")
    ordered = shuffled(sentences)
    cut = size = max(1, min(_MAX_DEV_SENTENCES, round(_DEV_SHARE * len(ordered))))
    while cut < len(ordered) and ordered[cut].title and ordered[cut].title == ordered[cut - 1].title:
        cut += 1
    cut = cut if cut <= len(ordered) // 2 else size  # One article may be nearly all there is.
    return ordered[cut:], ordered[:cut]
