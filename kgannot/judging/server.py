"""The review page's server. It listens on loopback only, and never opens the store."""

import threading
import webbrowser
from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

import msgspec

from kgannot.corpus import COARSE_LABELS, Mention
from kgannot.errors import KgannotError
from kgannot.files import PathArg
from kgannot.judging.log import append_judgment, read_log
from kgannot.judging.tasks import DOMAINS, JUDGMENTS_FILE, Judgment, Spellings, item_name, read_tasks, sample_folder
from kgannot.ontology.tables import load_ontology
from kgannot.options import DEFAULT_STORE

_PAGE = Path(__file__).with_name("page")
_FILES = {
    "/": ("review.html", "text/html"),
    "/review.js": ("review.js", "text/javascript"),
    "/review.css": ("review.css", "text/css"),
}
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_MAX_REQUEST_BYTES = 1 << 16
_Name = Annotated[str, msgspec.Meta(pattern=r"\S", max_length=100)]


class _Answer(msgspec.Struct):
    annotator: _Name
    item: str
    mentions: list[Mention] | None = None
    ranking: list[_Name] | None = None


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, folder: Path, port: int) -> None:
        self.tasks = {task.item: task for task in read_tasks(folder)}
        self.log, self._lock = folder / JUDGMENTS_FILE, threading.Lock()
        domains = {kind.domain for kind in load_ontology().types.values() if kind.domain}
        types: set[str] = set()
        for task in self.tasks.values():
            (domains if task.set == DOMAINS else types).update(task.options or ())
        self._suggestions = {"types": sorted(types), "domains": sorted(domains)}
        self._spellings = Spellings.of(types, domains)
        self.state("")  # A log that cannot be read should stop us now.
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise KgannotError(f"cannot listen on port {port}: {error.strerror}; give another --port") from None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def state(self, annotator: str) -> dict[str, Any]:
        """All tasks, with this annotator's answers and no one else's."""
        with self._lock:
            judgments = read_log(self.log) if self.log.exists() else []
        answers = {
            item_name(judgment.set, judgment.id, judgment.span): judgment.ranking or judgment.mentions
            for judgment in judgments
            if judgment.annotator == annotator
        }
        names = sorted({judgment.annotator for judgment in judgments})
        return {
            "tasks": self.tasks,
            "answers": answers,
            "annotators": names,
            "labels": COARSE_LABELS,
            **self._suggestions,
        }

    def save(self, answer: _Answer) -> None:
        if not (task := self.tasks.get(answer.item)) or (task.mentions is None) != (answer.mentions is None):
            raise ValueError("this sample has no such task; reload the page")
        choices = (f"new:{choice}" for choice in answer.ranking or ())
        judgment = Judgment(
            annotator=answer.annotator,
            set=task.set,
            id=task.id,
            tokens=task.tokens,
            mentions=answer.mentions
            and [Mention(m.start, m.end, self._spellings.label(m.label)) for m in answer.mentions],
            span=task.span,
            ranking=self._spellings.ranking(choices, task.options or (), of_domains=task.set == DOMAINS) or None,
            time=datetime.now(UTC).isoformat(timespec="microseconds"),
        )
        with self._lock:
            append_judgment(self.log, judgment)


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if not self._is_our_page():
            self._reply(HTTPStatus.FORBIDDEN)
        elif address.path == "/state":
            state = self.server.state(parse_qs(address.query).get("annotator", [""])[0])
            self._reply(HTTPStatus.OK, msgspec.json.encode(state), "application/json")
        elif address.path in _FILES:
            name, kind = _FILES[address.path]
            self._reply(HTTPStatus.OK, (_PAGE / name).read_bytes(), kind)
        else:
            self._reply(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        size = self.headers.get("Content-Length", "")
        if not self._is_our_page() or self.headers.get_content_type() != "application/json":
            self._reply(HTTPStatus.FORBIDDEN)
        elif self.path != "/judgments" or not size.isdecimal() or int(size) > _MAX_REQUEST_BYTES:
            self._reply(HTTPStatus.BAD_REQUEST)
        else:
            try:
                self.server.save(msgspec.json.decode(self.rfile.read(int(size)), type=_Answer))
            except (ValueError, msgspec.DecodeError) as error:
                self._reply(HTTPStatus.BAD_REQUEST, str(error).encode())
            except OSError as error:
                self._reply(HTTPStatus.INSUFFICIENT_STORAGE, f"{self.server.log}: {error.strerror}".encode())
            else:
                self._reply(HTTPStatus.OK)

    def _is_our_page(self) -> bool:
        """Another site in the same browser must neither read nor write. The port is free, for SSH tunnels."""
        host = self.headers.get("Host", "")
        is_local = host.partition(":")[0] in ("127.0.0.1", "localhost")
        return is_local and self.headers.get("Origin") in (None, f"http://{host}")

    def _reply(self, status: HTTPStatus, body: bytes = b"", kind: str = "text/plain") -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", _POLICY)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def review(
    folder: PathArg | None = None,
    *,
    port: int = 0,
    browser: bool = True,
    db: PathArg = DEFAULT_STORE,
    on_start: Callable[[ReviewServer], object] | None = None,
) -> None:
    """Serve a sample's page until interrupted. `db` only says where the default sample lies."""
    with ReviewServer(sample_folder(folder, db), port) as server:
        if on_start:
            on_start(server)
        if browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
