"""The way to a Wikimedia API: cached, throttled, and loud about errors that come with status 200."""

import gzip
import hashlib
import logging
import os
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx
import orjson

from .._util import batched, private_folder
from ..engine.dialects import Json
from ..errors import BynameError
from ..formats.files import write_whole
from ..formats.times import DAY

BATCH = 50  # pages or items in one request
CACHE_SECONDS = DAY
PAUSE = 0.35  # Wikimedia allows a client that names its operator 200 requests a minute
ANONYMOUS_PAUSE = 6.1  # and any other client 10
TRIES = 5
LONGEST_WAIT = 120
_PASSING_CODES = ("maxlag", "ratelimited", "readonly", "internal_api_error", "cirrussearch-too-busy")
_WITHOUT_IT = "Without it, `entities add` can take --dump or --description, and `triples enrich` --dump or --pages."

log = logging.getLogger("byname")


class WikimediaError(BynameError):
    """The service could not be reached, or refused. `code` is the API's name for the refusal."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def _contact() -> str:
    return " ".join(os.environ.get("BYNAME_CONTACT", "").split()).encode("ascii", "backslashreplace").decode()


@cache
def _advise_contact() -> None:
    log.warning(
        "Wikimedia allows a client without a contact 10 requests a minute. Set BYNAME_CONTACT to your email address."
    )


def check_language(language: str) -> str:
    if not re.fullmatch(r"[a-z]{2,12}(-[a-z]{1,12}){0,2}", language := language.strip().lower()):
        raise BynameError(f"{language!r} is not a Wikipedia's language code. Use one such as en, de or zh-yue.")
    return language


def user_agent() -> str:
    """Wikimedia wants the operator's contact: a project's address would make all its users share one quota."""
    return f"Byname/{version('byname')} ({_contact() or 'no contact given'}) httpx/{httpx.__version__}"


def batches(ids: list[Any]) -> Iterator[str]:
    return ("|".join(map(str, batch)) for batch in batched(ids, BATCH))


@cache
def _swept(folder: Path) -> Path:
    for file in folder.glob("*.gz"):
        with suppress(OSError):
            if _expired(file):
                file.unlink()
    return folder


def _expired(file: Path) -> bool:
    return time.time() - file.stat().st_mtime > CACHE_SECONDS


class Api(httpx.BaseTransport):
    """One wiki's `api.php`, or the one that `BYNAME_<NAME>_URL` names. It is also a transport for wikipedia-api."""

    _next_request = 0.0  # for all wikis together, as the quota is

    def __init__(self, home: Path, name: str, endpoint: str, **always: Any) -> None:
        self.name, self.always = name, {"format": "json", **always}
        setting = f"BYNAME_{name.upper()}_URL"
        try:
            self.endpoint = httpx.URL(os.environ.get(setting) or endpoint)
            if self.endpoint.scheme not in ("http", "https"):
                raise httpx.InvalidURL("no scheme")
        except httpx.InvalidURL:
            raise BynameError(f"{setting} must look like {endpoint}.") from None
        limited = self.endpoint.host.endswith((".wikipedia.org", ".wikidata.org"))
        self.pause = (PAUSE if _contact() else ANONYMOUS_PAUSE) if limited else 0.0
        self.folder = _swept(private_folder(Path(home, "wikimedia")))

    @cached_property
    def _client(self) -> httpx.Client:
        # A client without a transport of its own obeys HTTPS_PROXY and the like. wikipedia-api's does not.
        timeout = httpx.Timeout(60, connect=5)
        return httpx.Client(headers={"user-agent": user_agent()}, timeout=timeout, follow_redirects=True)

    def get(self, **params: Any) -> Json:
        url = self.endpoint.copy_merge_params(self.always | params)
        file = self.folder / f"{hashlib.blake2b(str(url).encode(), digest_size=16).hexdigest()}.gz"
        with suppress(OSError, EOFError, ValueError, zlib.error):  # absent or damaged: ask again
            if not _expired(file):
                return orjson.loads(gzip.decompress(file.read_bytes()))
        answer = self._ask(url)
        with write_whole(file) as stored:
            stored.write(orjson.dumps(answer))
        return answer

    def pages(self, **params: Any) -> Iterator[Json]:
        """The pages of a query, through all its continuations. A page can come several times, a part each time."""
        onward: Json | None = {}
        while onward is not None:
            answer = self.get(action="query", formatversion=2, **params, **onward)
            yield from answer.get("query", {}).get("pages", [])
            if answer.get("continue") == onward:
                raise WikimediaError(f"{self.name} keeps sending the same part of its answer. Try again later.")
            onward = answer.get("continue")

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        return httpx.Response(200, json=self.get(**request.url.params))

    def _ask(self, url: httpx.URL) -> Json:
        attempt = 0
        while True:
            response = self._send(url)
            answer = _json_of(response)
            error = answer["error"] if isinstance(answer.get("error"), dict) else {}
            code = str(error.get("code", ""))
            if response.status_code == 200 and answer and "error" not in answer:
                return answer
            cause = f"{code}: {error.get('info')}"[:200] if error else f"status {response.status_code}"
            if response.status_code != 429 and response.status_code < 500 and not code.startswith(_PASSING_CODES):
                said = f"refused the request ({cause})" if error else f"did not answer as a wiki's API ({cause})"
                raise self._failure(said, response.status_code, code)
            asked = response.headers.get("retry-after", "")
            wait = int(asked) if re.fullmatch(r"[0-9]{1,9}", asked) else 2**attempt
            if wait > LONGEST_WAIT or (attempt := attempt + 1) == TRIES:
                raise self._failure(f"is busy ({cause}), so try again later", response.status_code, code)
            log.info("%s is busy (%s). Waiting %d s.", self.name, cause, wait)
            time.sleep(wait)

    def _send(self, url: httpx.URL) -> httpx.Response:
        if self.pause == ANONYMOUS_PAUSE:
            _advise_contact()
        time.sleep(max(0.0, Api._next_request - time.monotonic()))
        try:
            return self._client.get(url)
        except httpx.HTTPError as error:
            raise self._failure(
                f"cannot be reached ({str(error) or type(error).__name__}), so check the network"
            ) from None
        finally:
            Api._next_request = time.monotonic() + self.pause

    def _failure(self, what: str, status: int = 0, code: str = "") -> WikimediaError:
        anonymous = status in (403, 429) and not _contact()
        advice = " Set BYNAME_CONTACT to your email address: Wikimedia limits clients without one." * anonymous
        return WikimediaError(f"{self.name} at {self.endpoint.netloc.decode()} {what}.{advice} {_WITHOUT_IT}", code)


def _json_of(response: httpx.Response) -> Json:
    with suppress(orjson.JSONDecodeError):
        if isinstance(answer := orjson.loads(response.content), dict):
            return answer
    return {}
