"""Finding the newest complete dumps on dumps.wikimedia.org or a mirror of it."""

import re
from contextlib import suppress
from typing import Annotated

import msgspec

from kgannot.fetch.client import Client, FetchError, NotFound

_PLAIN_NAME = r"\A\w[\w.-]*\Z"  # A server must not choose where we write.
_ARTICLE_JOBS = ("articlesmultistreamdumprecombine", "articlesmultistreamdump", "articlesdumprecombine", "articlesdump")


class DumpFile(msgspec.Struct, frozen=True):
    folder: str  # on any mirror; it holds the date
    name: Annotated[str, msgspec.Meta(pattern=_PLAIN_NAME)]
    size: int
    checksum: str  # SHA-1 or SHA-256

    def url(self, mirror: str) -> str:
        return f"{mirror}/{self.folder}/{self.name}"


class _File(msgspec.Struct):
    size: int = 0
    sha1: str = ""


class _Job(msgspec.Struct):
    status: str
    files: dict[str, _File] = {}


class _Status(msgspec.Struct):
    jobs: dict[str, _Job]


def newest_articles(client: Client, mirror: str, wiki: str) -> list[DumpFile]:
    exports = f"other/mediawiki_content_current/{wiki}"
    dated = [
        (date.replace("-", ""), f"{root}/{date}") for root in (wiki, exports) for date in _dates(client, mirror, root)
    ]
    for _, folder in sorted(dated, reverse=True):
        with suppress(NotFound):  # The files that list checksums appear only when a dump is complete.
            if folder.startswith(exports):
                files = _listed(client, mirror, f"{folder}/xml/bzip2", "SHA256SUMS", r".*\.xml\.bz2")
            else:
                files = _finished_articles(client, mirror, folder)
            if files:
                return files
    raise FetchError(f"{mirror}/{wiki}/", "has no complete dump of articles")


def newest_graph(client: Client, mirror: str, suffix: str) -> list[DumpFile]:
    root = "wikidatawiki/entities"
    for date in sorted(_dates(client, mirror, root), reverse=True):
        with suppress(NotFound):
            sums, name = f"wikidata-{date}-sha1sums.txt", rf"wikidata-{date}-all\.json\.{suffix}"
            if files := _listed(client, mirror, f"{root}/{date}", sums, name):
                return files
    raise FetchError(f"{mirror}/{root}/", "has no complete JSON dump")


def _dates(client: Client, mirror: str, folder: str) -> set[str]:
    try:
        return set(
            re.findall(r"""href=["'](?:[^"']*/)?(\d{4}-?\d\d-?\d\d)/?["']""", client.text(f"{mirror}/{folder}/"))
        )
    except NotFound:
        return set()


def _listed(client: Client, mirror: str, folder: str, sums: str, wanted: str) -> list[DumpFile]:
    lines = re.findall(r"(?m)^([0-9a-f]{64}|[0-9a-f]{40}) +\*?(?:\./)?(\S+)", client.text(f"{mirror}/{folder}/{sums}"))
    return [
        DumpFile(folder, name, client.size(f"{mirror}/{folder}/{name}"), checksum)
        for checksum, name in lines
        if re.fullmatch(wanted, name) and re.match(_PLAIN_NAME, name)
    ]


def _finished_articles(client: Client, mirror: str, folder: str) -> list[DumpFile]:
    url = f"{mirror}/{folder}/dumpstatus.json"
    try:
        jobs = msgspec.json.decode(client.text(url), type=_Status).jobs
    except msgspec.DecodeError as error:
        raise FetchError(url, f"is not a dump's status: {error}") from None
    for job in (jobs[name] for name in _ARTICLE_JOBS if name in jobs and jobs[name].status == "done"):
        files = {name: file for name, file in job.files.items() if ".xml" in name and re.match(_PLAIN_NAME, name)}
        if files and all(file.sha1 for file in files.values()):
            return [DumpFile(folder, name, file.size, file.sha1) for name, file in sorted(files.items())]
    return []
