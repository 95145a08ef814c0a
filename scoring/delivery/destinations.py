"""Where messages go: mail, webhooks and chats, through apprise. Their URLs are secrets, and stay in this module."""

import hashlib
import logging
import re
import time
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from ...indexer.errors import BynameError

Format = Literal["html", "text", "chat"]  # chat: short, and harmless in any chat's markup
ROOMY = 32_768  # characters; services that take HTML of this length get the page
# A receiver that has not answered may yet accept, and would get a copy with each try. Apprise waits only 4 seconds.
ANSWER_SECONDS = 120
# What apprise logs may quote a URL or a server's answer, so only these words of it are passed on.
_CAUSES = re.compile(
    r"(?<=error=)[45]\d\d\b|connection refused|timed out|name or service not known|certificate verify failed"
    r"|authentication|not accepted|unreachable|wrong version number|starttls",
    re.I,
)


class Message(NamedTuple):
    subject: str
    body: str


class DeliveryError(BynameError):
    def __init__(self, message: str, unanswered: bool = False) -> None:
        super().__init__(message)
        self.unanswered = unanswered  # whether the message may have arrived all the same


class Destination:
    def __init__(self, url: str, number: int) -> None:
        import apprise
        from apprise.plugins.email import NotifyEmail

        logging.getLogger("apprise").propagate = False
        # No limit on the whole of a message: a long one goes to a chat in many parts, with pauses.
        asset = apprise.AppriseAsset(
            app_id="Byname", app_desc="Byname", app_url="", async_mode=False, service_timeout=0
        )
        service = apprise.Apprise.instantiate(url, asset=asset)
        if service is None:
            raise BynameError(
                f"Destination {number} of --send, or of its variable, is not a URL that apprise can send to."
                " Write it like mailtos://USER:PASSWORD@example.org or jsons://example.org/hook."
            )
        self.key = _key(url)
        self.name = f"destination {number} ({service.service_name})"
        roomy = service.body_maxlen >= ROOMY and service.title_maxlen > 0
        self.format: Format = "chat"
        if roomy and service.resolve_format() == apprise.NotifyFormat.HTML:
            self.format = "html"
        elif roomy and "bcc" in service.template_args:  # only mail takes blind copies
            self.format = "text"
        service.overflow_mode = apprise.OverflowMode.SPLIT if self.format == "chat" else apprise.OverflowMode.UPSTREAM
        service.optional = False  # or apprise would report a failure as a success
        if not re.search("[?&]rto=", url):
            service.socket_read_timeout = ANSWER_SECONDS
        if isinstance(service, NotifyEmail) and not re.search("[?&]cto=", url):
            service.socket_connect_timeout = ANSWER_SECONDS  # SMTP waits this long for each answer too
        self._service = service

    def send(self, message: Message) -> None:
        """Send all of it, in parts if the service takes only short messages, or raise `DeliveryError`."""
        import apprise

        # Apprise drops the lines past a service's limit, even when it splits.
        body = " ".join(message.body.split()) if self._service.body_max_line_count else message.body
        format = apprise.NotifyFormat.HTML if self.format == "html" else apprise.NotifyFormat.TEXT
        sender, began = apprise.Apprise(self._service), time.monotonic()
        with sender.notify(body, message.subject, body_format=format, log_level=logging.DEBUG) as result:
            if result:
                return
            causes = [cause.lower() for entry in result.logs() for cause in _CAUSES.findall(entry.message)]
        if time.monotonic() - began >= self._service.socket_read_timeout:
            raise DeliveryError(f"There was no answer in time from {self.name}. Check its server.", unanswered=True)
        cause = next((f": HTTP {cause}" if cause.isdigit() else f": {cause}" for cause in causes), "")
        raise DeliveryError(f"Could not deliver to {self.name}{cause}. Check its URL and its server.")


@lru_cache
def _key(url: str) -> str:
    """What is stored for a URL. It survives a new password, and is too slow to compute for guessing a token."""
    lasting = re.sub(r"^(\w+://[^:/@]*):[^/]*@|(?<=[?&])pass(?:word)?=[^&]*", r"\1", url)
    return hashlib.scrypt(lasting.encode(errors="replace"), salt=b"byname", n=2**14, r=8, p=1, dklen=8).hex()


def destinations(urls: str | Iterable[str]) -> list[Destination]:
    """Check them all before anything is sent. One that is given twice counts once."""
    urls = [urls] if isinstance(urls, str) else urls
    made = [Destination(url.strip(), number) for number, url in enumerate(urls, 1)]
    return list({each.key: each for each in made}.values())
