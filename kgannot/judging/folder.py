"""A sample's folder. It is replaced only while no one has worked in it."""

import hashlib
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from kgannot.errors import FileError
from kgannot.judging.sheets import write_sheet
from kgannot.judging.tasks import FORMAT_VERSION, TASKS_FILE, Task
from kgannot.judging.tools import write_doccano, write_label_studio

_MANIFEST = "sample.json"
_WRITERS = {"sheets/{}.csv": write_sheet, "label-studio/{}.json": write_label_studio, "doccano/{}.jsonl": write_doccano}


class _Manifest(msgspec.Struct):
    kgannot_sample_format: int
    settings: dict[str, int | str]
    files: dict[str, str]  # their digests, as written


def check_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise FileError(folder, "is a file, and a sample is a folder")
    try:
        written = msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest).files
    except (OSError, msgspec.DecodeError):
        written = {}
    for name, digest in _digests(folder):
        if written.get(name) != digest and not (written and name == _MANIFEST):
            raise FileError(folder / name, "may hold someone's work, so this folder stays as it is; give another -o")


def write_sample(folder: Path, sets: Mapping[str, Sequence[Task]], settings: dict[str, int | str]) -> None:
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".kgannot-", dir=folder.parent) as scratch:
        draft = Path(scratch, "new")
        for pattern, write in _WRITERS.items():
            (draft / pattern).parent.mkdir(parents=True)
            for name, tasks in sets.items():
                write(tasks, draft / pattern.format(name))
        (draft / TASKS_FILE).write_bytes(msgspec.json.Encoder().encode_lines(t for s in sets.values() for t in s))
        manifest = _Manifest(FORMAT_VERSION, settings, dict(_digests(draft)))
        (draft / _MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        check_replaceable(folder)  # again, since training took a while
        folder.mkdir(exist_ok=True)
        for path in list(draft.iterdir()):
            if (folder / path.name).exists():
                (folder / path.name).rename(Path(scratch, path.name))
            path.rename(folder / path.name)


def _digests(folder: Path) -> Iterator[tuple[str, str]]:
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            yield path.relative_to(folder).as_posix(), hashlib.file_digest(file, "sha256").hexdigest()
