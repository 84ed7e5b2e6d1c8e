"""HTTP by Wikimedia's rules: say who is asking, one call at a time, and wait when told to."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import count
from typing import Any

import httpx
import msgspec

from kgannot import __version__
from kgannot.errors import KgannotError

SECONDS_BETWEEN_CALLS = 0.3  # 200 calls a minute
FIRST_WAIT_SECONDS = 2.0
_ATTEMPTS = 8
_LONGEST_WAIT_SECONDS = 3600
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")


class FetchError(KgannotError):
    def __init__(self, url: str, cause: str) -> None:
        super().__init__(f"{url}: {cause}")


class NotFound(FetchError):
    pass


class _TryAgain(Exception):
    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.seconds = _seconds(retry_after)


class Client:
    def __init__(self, contact: str | None) -> None:
        if not contact or not re.fullmatch(r"[ -~]*(?:\S@\S|https?://\S|[Uu]ser:\S)[ -~]*", contact):
            raise KgannotError(
                "Wikimedia asks who is fetching: give --contact with your email address or web page, in ASCII,"
                " or set KGANNOT_CONTACT"
            )
        agent = f"kgannot/{__version__} ({contact}) httpx/{httpx.__version__}"
        self.http = httpx.Client(headers={"User-Agent": agent}, timeout=60, follow_redirects=True)
        self._last_call = 0.0

    def text(self, url: str) -> str:
        for attempt in count(1):
            with self._retrying(url, attempt):
                return _checked(url, self.http.get(url)).text
        raise AssertionError

    def size(self, url: str) -> int:
        for attempt in count(1):
            with self._retrying(url, attempt):
                response = _checked(url, self.http.head(url, headers={"Accept-Encoding": "identity"}))
                if not response.headers.get("Content-Length", "").isdecimal():
                    raise FetchError(url, "the server does not say how large this file is")
                return int(response.headers["Content-Length"])
        raise AssertionError

    def call(self, url: str, **parameters: Any) -> dict[str, Any]:
        """One call of a MediaWiki API. Fifty long titles do not fit in an address, so those go in the body."""
        parameters |= {"format": "json", "formatversion": 2, "maxlag": 5}
        for attempt in count(1):
            time.sleep(max(0.0, self._last_call + SECONDS_BETWEEN_CALLS - time.monotonic()))
            self._last_call = time.monotonic()
            with self._retrying(url, attempt):
                is_long = len(str(httpx.QueryParams(parameters))) > 4000
                response = self.http.post(url, data=parameters) if is_long else self.http.get(url, params=parameters)
                try:
                    reply = msgspec.json.decode(_checked(url, response).content, type=dict[str, Any])
                except msgspec.DecodeError:
                    raise FetchError(url, "does not answer as a MediaWiki API does") from None
                if error := reply.get("error"):
                    cause = f"the API answers {error.get('code')}: {error.get('info')}"
                    if str(error.get("code")).startswith(_PASSING_ERRORS):
                        raise _TryAgain(cause, response.headers.get("Retry-After", ""))
                    raise FetchError(url, cause)
                return reply
        raise AssertionError

    def query(self, url: str, **parameters: Any) -> Iterator[dict[str, Any]]:
        """Each part of a query's answer."""
        onward: dict[str, Any] | None = {}
        while onward is not None:
            reply = self.call(url, action="query", **parameters, **onward)
            yield reply.get("query", {})
            if (following := reply.get("continue")) == onward:
                raise FetchError(url, "the API's list does not go on")
            onward = following

    def stream(self, url: str, size: int, start: int = 0) -> Iterator[bytes]:
        """The file's bytes from `start`, each of them once, through dropped connections and ignored ranges."""
        attempt = 0
        while start < size:
            headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
            with self._retrying(url, attempt := attempt + 1), self.http.stream("GET", url, headers=headers) as response:
                sent = re.match(r"bytes (\d+)-", _checked(url, response).headers.get("Content-Range", ""))
                position = int(sent[1]) if sent and response.status_code == 206 else 0
                if position > start:
                    raise FetchError(url, "the server sends another part of the file than was asked for")
                for chunk in response.iter_raw():
                    position += len(chunk)
                    if position > size:
                        raise FetchError(url, f"is larger than the {size:,} bytes that were announced")
                    if position > start:
                        yield chunk[start - position :]
                        start, attempt = position, 0
                if start < size:
                    raise _TryAgain("the file ends early")

    @contextmanager
    def _retrying(self, url: str, attempt: int) -> Iterator[None]:
        """Swallows a fault that may pass, after waiting."""
        try:
            yield
        except (httpx.UnsupportedProtocol, httpx.InvalidURL, httpx.TooManyRedirects) as error:
            raise FetchError(url, f"is no usable address: {error}") from None
        except (httpx.RequestError, _TryAgain) as error:
            seconds = max(getattr(error, "seconds", 0), FIRST_WAIT_SECONDS * 2 ** (attempt - 1))
            # With no network at all, waiting for minutes helps no one.
            attempts = 3 if isinstance(error, httpx.ConnectError | httpx.ProxyError) else _ATTEMPTS
            if attempt >= attempts or seconds > _LONGEST_WAIT_SECONDS:
                raise FetchError(url, f"{error}; the same command goes on from here later") from None
            logging.getLogger("kgannot").info("%s: %s; trying again in %.0f s.", url, error, seconds)
            time.sleep(seconds)


def _checked(url: str, response: httpx.Response) -> httpx.Response:
    status = f"HTTP {response.status_code}"
    if response.status_code in _PASSING_STATUSES:
        raise _TryAgain(status, response.headers.get("Retry-After", ""))
    if response.status_code == 403:
        raise FetchError(url, f"{status}: the server refuses us; check that --contact is a real address")
    if not response.is_success:
        raise (NotFound if response.status_code == 404 else FetchError)(url, f"{status} {response.reason_phrase}")
    return response


def _seconds(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
