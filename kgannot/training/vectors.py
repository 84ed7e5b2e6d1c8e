"""Word vectors: read from GloVe, word2vec and fastText text files, or learned from text."""

import gzip
import hashlib
import logging
import zlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgannot.errors import FileError, needs_extra
from kgannot.files import PathArg, cache_folder, staged_output
from kgannot.text.language import Language

# Such files list the commonest words first. Beyond these, only the corpus's own words are kept.
_COMMONEST_WORDS = 200_000
_LEARNING = {
    "vector_size": 100,
    "sg": 1,
    "window": 3,
    "min_count": 3,
    "negative": 5,
    "bucket": 500_000,
    "min_n": 4,
    "max_n": 5,
}
_TOKENS_SEEN = 20_000_000  # over all epochs


class Vectors(NamedTuple):
    words: list[str]  # in lower case
    values: NDArray[np.float32]


def read_vectors(path: PathArg, language: Language, wanted: Collection[str] = ()) -> Vectors:
    rows: dict[str, NDArray[np.float32]] = {}
    width = 0
    for number, line in enumerate(_lines(Path(path)), 1):
        if not width:
            cells = line.split()
            if not cells or (len(cells) == 2 and "".join(cells).isdigit()):
                continue  # word2vec and fastText start with their shape.
            width = len(cells) - 1
        word = language.lower(line.partition(" ")[0].partition("\t")[0])
        if word.strip() and word not in rows and (len(rows) < _COMMONEST_WORDS or word in wanted):
            try:
                words, *numbers = line.rstrip().replace("\t", " ").rsplit(" ", width)
                values = np.array(numbers, np.float32)
                if len(values) != width or not width or not np.isfinite(values).all():
                    raise ValueError
            except ValueError:
                raise FileError(path, f"needs a word and {width or 'its'} numbers on each line", number) from None
            if " " not in words:  # A few GloVe entries are phrases.
                rows[word] = values
    if not rows:
        raise FileError(path, "holds no word vector")
    return Vectors(list(rows), np.stack(list(rows.values())))


def _lines(path: Path) -> Iterator[str]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", newline="\n") as lines:
            yield from lines
    except UnicodeError:
        raise FileError(path, "is not UTF-8 text; a binary model must be saved as text (.vec) first") from None
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(path, getattr(error, "strerror", None) or "the archive is cut off or damaged") from None


def learn_vectors(lines: Sequence[str]) -> Path:
    """fastText vectors for lines of words with spaces between, as a text file that is kept for later runs."""
    digest = hashlib.sha256("\n".join([repr(_LEARNING), *lines]).encode()).hexdigest()[:32]
    path = cache_folder("vectors") / f"{digest}.vec"
    if not path.exists():
        with needs_extra("train"):
            from gensim.models import FastText
        logging.getLogger("kgannot").info("Learning word vectors from the stored articles, once; this takes minutes.")
        sentences = [line.split(" ") for line in lines]
        epochs = min(10, max(2, _TOKENS_SEEN // sum(map(len, sentences))))
        # One thread, since the result of several differs from run to run.
        model = FastText(sentences, epochs=epochs, workers=1, seed=0, **_LEARNING)
        with staged_output(path) as draft:
            model.wv.save_word2vec_format(str(draft))
    return path
