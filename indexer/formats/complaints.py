"""Noticing that a service has sent a complaint, with status 200, in the place of a feed."""

import json
import re
from urllib.parse import unquote, urlsplit

from ..records import Document
from ..web.fetch import Fetched, FetchError, shown_url
from ..web.keys import public_address
from .detect import read_fetched
from .options import DEFAULTS, ReadOptions

COMPLAINT_BYTES = 10_000
QUOTED_CHARS = 200
_WANTS_A_PAUSE = re.compile(
    r"limit (?:your )?requests|rate.?limit|too many (?:requests|queries)|quota\b|slow down|try again|overloaded", re.I
)


def check_for_complaint(url: str, fetched: Fetched, options: ReadOptions = DEFAULTS) -> None:
    """Raise an error that quotes it. The error is passing if the service wants a pause.

    Any other complaint may be about one name of a search, so the other names are still asked for.
    """
    if len(fetched.content) > COMPLAINT_BYTES:
        return
    text = " ".join(fetched.content.decode("utf-8-sig", "replace").split())
    if text.startswith(("{", "[")):
        records = read_fetched(shown_url(url), fetched, options)
        if not _may_be_json_error(text) or any(isinstance(each, Document) for each in records):
            return
    elif not text or "<" in text or "\0" in text:
        return
    passing = _WANTS_A_PAUSE.search(text) is not None
    for secret in filter(None, [*public_address(url).keys, unquote(urlsplit(url).password or "")]):
        text = text.replace(secret, "…")  # services repeat a key that they refuse
    advice = "Try again later" if passing else "Check the address"
    raise FetchError(url, f"gave no feed, but answered {text[:QUOTED_CHARS]!r}. {advice}.", "no feed", passing, 200)


def _may_be_json_error(text: str) -> bool:
    """An object that says so, or one that has no list where items could be. Searches give `{}` for no result."""
    try:
        answer = json.loads(text)
    except (ValueError, RecursionError):
        return False
    if not answer or not isinstance(answer, dict):
        return False
    if answer.get("error") or answer.get("errors") or str(answer.get("status")).lower() == "error":
        return True
    return "[" not in re.sub(r'"(?:[^"\\]|\\.)*"', "", text)
