"""The ids of documents that bring none, or one that is unique only in their own feed."""

import re

from ..store.collection import key_id

_LOCAL_GUID = re.compile(r"(.+@)[0-9a-f]{8}", re.S)
_CONTENT_HASH = re.compile(r"[0-9a-f]{24}")


def feed_item_id(guid: str, link: str, feed_link: str, source: str, title: str, body: str) -> str:
    if guid and ":" not in guid:  # a guid like "17" is unique only in its own feed
        return f"{guid}@{key_id(feed_link, source)[:8]}"
    return guid or link or key_id(title, body)


def row_id(id: str, url: str, time: int, title: str, body: str) -> str:
    if id:
        return id
    is_address = re.search(r"[./:]", url) and not re.fullmatch(r"#?n[./]a\.?|\W+", url, re.I)
    return url if is_address else key_id(str(time), title, body)


def id_stem(id: str) -> str:
    """The part of an id that stays when its feed is renamed."""
    found = "@" in id and _LOCAL_GUID.fullmatch(id)
    return found[1] if found else id


def is_derived(id: str, url: str) -> bool:
    """Whether a reader may have made the id, so that a better reader could make another."""
    return id == url or id_stem(id) != id or _CONTENT_HASH.fullmatch(id) is not None
