"""Telling the passwords and keys in an address from the parts that only say which feed is meant."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from .fetch import has_unclear_password, shown_url, without_password

_KEY_NAME = re.compile(
    r"key(?!word)|token|secret|pass|pwd|auth(?!or(?!i[sz]))|signature|credential|session|hash(?!tag)"
    r"|^(?:k|pw|sig|sid|jwt|code|access|api|app_?id)$",
    re.I,
)
_TOPIC_NAMES = {"q", "query", "search", "channel_id", "playlist_id"}  # their values may look random
_RUN = re.compile(r"[A-Za-z\d_-]{16,}")
_CHANGE = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")


class PublicAddress(NamedTuple):
    url: str
    left_out: list[str]  # what each part was, in words
    keys: list[str]  # the keys themselves


def public_address(url: str) -> PublicAddress:
    """Without its password, and without what is named like a key or looks like one. One in the path becomes KEY."""
    if has_unclear_password(url):
        return PublicAddress(shown_url(url), ["the password and the query"], [])
    left_out = ["the password"] if without_password(url) != url else []
    start, _, query = without_password(url).partition("?")
    scheme, _, rest = start.partition("//")
    host, slash, path = rest.partition("/")
    keys = [run for run in _RUN.findall(path) if _is_random(run)]
    for key in keys:
        path = path.replace(key, "KEY")
        left_out.append("a key in the path")
    kept = []
    for parameter in query.split("&") if query else ():
        name, equals, value = parameter.partition("=")
        if not _is_key(name, value):
            kept.append(parameter)
            continue
        left_out.append(f"{name}=" if equals and not _is_random(name) else "a key in the query")
        keys.append(unquote(value or name))
    query = "?" + "&".join(kept) if kept else ""
    return PublicAddress(f"{scheme}//{host}{slash}{path}{query}", left_out, keys)


def _is_key(name: str, value: str) -> bool:
    if name.lower() in _TOPIC_NAMES or "{name}" in value:
        return False
    text = unquote(f"{name} {value}")
    holds_address = "://" in text and bool(public_address(unquote(value)).left_out)
    return bool(_KEY_NAME.search(name)) or holds_address or any(map(_is_random, _RUN.findall(text)))


def _is_random(run: str) -> bool:
    """Words seldom change between small letters, capitals and digits."""
    return len(_CHANGE.findall(run)) >= 4 or re.search(r"\d{16}", run) is not None
