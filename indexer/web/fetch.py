"""The one HTTP fetcher, with limits on size, redirects and total time. Any number of threads may call it."""

import re
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from .. import limits
from ..errors import InputError

if TYPE_CHECKING:
    import ssl

    import httpx


AGENT = "byname"  # our name in robots.txt
PRIVATE = "private address"
ENCODE_PASSWORD = "In a password, write / as %2F, ? as %3F and # as %23. Write @ as %40, except before the host."

_HOST_AND_PORT = re.compile(r"(?:.*@(?=.*\.|localhost|\[))?(?:[^:@]+|\[.*\])(?::\d{1,5})?")
_LOCAL_HOST = re.compile(r"(?:localhost|\d+(?:\.\d+){3}|\[[^@]*\])(?::\d{1,5})?")
_ORDINARY_AT = re.compile(r"/@|\?[\w.\[\]-]+=.*")  # as in /@user/feed and ?mail=me@example.org
_setting_up = threading.Lock()


class FetchError(InputError):
    """`reason` is a short phrase to count by. `status` is 0 without an answer. `retry_after` is in seconds."""

    def __init__(
        self,
        url: str,
        cause: str,
        reason: str,
        passing: bool = False,
        status: int = 0,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(shown_url(url), cause)
        self.reason, self.passing, self.status, self.retry_after = reason, passing, status, retry_after


class Fetched(NamedTuple):
    content: bytes
    headers: Mapping[str, str]  # with names in lower case
    url: str  # after redirects, and without a password
    etag: str = ""
    modified: str = ""

    @property
    def charset(self) -> str:
        """The encoding that the server names, if any."""
        from email.message import Message

        message = Message()
        message["content-type"] = self.headers.get("content-type", "")
        return message.get_content_charset("")


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def shown_url(url: str) -> str:
    """Without the password or the query, where private feeds keep their key."""
    scheme, authority, rest = _parts(url)
    if not has_unclear_password(url):
        return scheme + authority.rpartition("@")[2] + rest.partition("?")[0]
    hidden, _, after = rest.rpartition("@")
    return f"{scheme}…" if "?" in hidden else f"{scheme}…@{after.partition('?')[0]}"  # after a ?, keys may follow


def without_password(url: str) -> str:
    return re.sub(r"^([^/]*//)[^/?#]*@", r"\1", url)


def has_unclear_password(url: str) -> bool:
    """Whether what stands for the host may be the start of a password with a /, ? or # that was not encoded."""
    _, authority, rest = _parts(url)
    if ":" not in authority or "@" not in rest or _LOCAL_HOST.fullmatch(authority):
        return False
    return not _HOST_AND_PORT.fullmatch(authority) or "@" in _ORDINARY_AT.sub("", rest)


def _parts(url: str) -> tuple[str, str, str]:
    """The scheme, the user and host, and the rest. Unlike `urlsplit`, this takes any text."""
    return re.findall(r"(?is)^(\s*(?:[a-z][a-z\d+.-]*:)+//)?([^/?#]*)(.*)", url)[0]


def fetch(
    url: str,
    etag: str = "",
    modified: str = "",
    *,
    source: str | None = None,
    size: int | None = None,
    cut: bool = False,
    html_only: bool = False,
    before: Callable[[str], None] | None = None,
) -> Fetched | None:
    """Ask conditionally. None means that nothing has changed.

    Only the host and port of `source`, by default `url` itself, may be private. An answer of over `size` bytes is
    refused, or else `cut`. With `html_only`, an answer of another type is refused before its body is read.
    `before` is called with the address of each request, and may wait or raise.
    """
    import asyncio

    import httpx

    from .addresses import GuardedTransport, PrivateAddress

    headers = {"User-Agent": f"{AGENT} (feed reader)", "Accept-Encoding": "gzip"}
    headers |= {name: value for name, value in (("If-None-Match", etag), ("If-Modified-Since", modified)) if value}
    answer: Future[Fetched | None] = Future()
    with _setting_up:  # or each of the first threads would load them
        certificates = _certificates()

    async def get() -> Fetched | None:
        transport = GuardedTransport(url if source is None else source, certificates)
        async with httpx.AsyncClient(transport=transport, timeout=limits.SILENCE_SECONDS) as client:
            given = httpx.URL(url)
            request = client.build_request("GET", without_password(url), headers=headers)
            if given.userinfo:  # as a header, because httpx logs each address
                request = next(httpx.BasicAuth(given.username, given.password).auth_flow(request))
            for _ in range(limits.REDIRECTS + 1):  # httpx would read each redirect's body, however long
                if before:
                    before(str(request.url))
                response = await client.send(request, stream=True)
                try:
                    if response.next_request is None:
                        return await _read(url, response, size or limits.WHOLE_FILE_BYTES, cut, html_only)
                    request = response.next_request
                finally:
                    await response.aclose()
        cause = f"redirects more than {limits.REDIRECTS} times. Check the address."
        raise FetchError(url, cause, "too many redirects", status=302)

    def work() -> None:
        # A socket's timeout starts again with each byte. Only cancelling bounds the whole exchange.
        try:
            answer.set_result(asyncio.run(asyncio.wait_for(get(), limits.FETCH_SECONDS)))
        except Exception as error:
            answer.set_exception(error)

    # In a thread, because the caller may be in an event loop already, and a name lookup cannot be cancelled.
    threading.Thread(target=work, daemon=True).start()
    try:
        return answer.result(limits.FETCH_SECONDS)
    except TimeoutError:
        raise FetchError(url, f"took over {limits.FETCH_SECONDS} s. Try again later.", "too slow", True) from None
    except PrivateAddress as error:
        cause = f"leads to {error}, which is not public. If you trust that address, give it as the source."
        raise FetchError(url, cause, PRIVATE) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError, zlib.error, ExceptionGroup) as error:
        cause = f"cannot be fetched ({str(error) or type(error).__name__}). Check the address and the network."
        if has_unclear_password(url):  # the error may quote a part of it as the host or port
            cause = f"cannot be fetched. {ENCODE_PASSWORD}"
        passing = not isinstance(error, httpx.InvalidURL | ValueError)
        raise FetchError(url, cause, "no answer" if passing else "no web address", passing) from None


@cache
def _certificates() -> "ssl.SSLContext":
    import httpx

    return httpx.create_ssl_context()


async def _read(url: str, response: "httpx.Response", size: int, cut: bool, html_only: bool) -> Fetched | None:
    status, headers = response.status_code, dict(response.headers)
    if status == 304:
        return None
    if status != 200:
        passing = status in (408, 425, 429) or status >= 500
        cause = f"answered {status}. {'Try again later' if passing else 'Check the address'}."
        raise FetchError(url, cause, f"answered {status}", passing, status, _retry_after(headers))
    if html_only and "html" not in (headers.get("content-type") or "html").lower():
        raise FetchError(url, "is not a web page.", "not a web page", status=status)
    encoding = headers.get("content-encoding", "").lower()
    if re.search(",|br|zstd", encoding):
        cause = "is compressed in a way that was not asked for. Save it, and load the file."
        raise FetchError(url, cause, "unknown compression", status=status)

    def check_size(length: int) -> None:
        if length > size and not cut:
            raise FetchError(url, f"is larger than {size // limits.MIB} MiB, the limit.", "too large", status=status)

    def expand(window_bits: int) -> None:
        check_size(sum(map(len, _expanded(content, window_bits, size))))  # measured first, so a bomb is never held
        content[:] = b"".join(_expanded(content, window_bits, size))

    check_size(int(headers.get("content-length", 0)))
    content = bytearray()
    try:
        async for block in response.aiter_raw():  # httpx would expand a block without bound
            content += block
            if len(content) > size:
                break
        check_size(len(content))
        if encoding == "deflate":  # with zlib's header or without
            expand(15 if content.startswith(b"x") else -15)
        for _ in range(2):  # as the encoding, and as feed.xml.gz
            if content.startswith(b"\x1f\x8b"):
                expand(31)
        del content[size:]
        final = without_password(str(response.url))
        return Fetched(bytes(content), headers, final, headers.get("etag", ""), headers.get("last-modified", ""))
    finally:
        content.clear()  # an error keeps this frame alive until the garbage collector runs


def _expanded(content: bytearray, window_bits: int, size: int) -> Iterator[bytes]:
    """Small blocks, until they are all given or come to more than `size` bytes."""
    expander, piece = zlib.decompressobj(window_bits), 1024  # which expands to 1 MiB at most
    for start in range(0, len(content), piece):
        yield (block := expander.decompress(content[start : start + piece]))
        size -= len(block)
        if size < 0 or expander.eof:
            return


def _retry_after(headers: Mapping[str, str]) -> float | None:
    from email.utils import mktime_tz, parsedate_tz

    text = headers.get("retry-after", "").strip()
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(text)
        return min(max(mktime_tz(date) - time.time() if date else int(text), 0), limits.PAUSE_SECONDS)
    return None
