"""What the items of feeds and of exports have in common: several texts, doubtful dates and relative links."""

import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from itertools import pairwise
from urllib.parse import urljoin

from ..web.fetch import is_url, without_password
from .times import DAY, UNDATED, AmbiguousDate, FileDates, TimeError

FIRST_SEEN = "Such items are dated when they are first seen."
ORDER_MEND = "Add --day-first or --month-first."

# How publishers end an excerpt. The word before the mark may be cut short.
_CUT = re.compile(
    r"\[?(?:…|\.\.\.)\]?\s*(?:\[\+?\d+ chars\]|(?:Continue reading|Read more).{0,200}|The post .+ first on .+)?$"
    r"|The post .+ appeared first on .+$"
)

log = logging.getLogger("byname")


class Warnings:
    """Logs each kind of warning once for a file."""

    def __init__(self, name: str) -> None:
        self._name, self._given = name, set[str]()

    def __call__(self, kind: str, message: str) -> None:
        if kind not in self._given:
            self._given.add(kind)
            log.warning("%s: %s", self._name, message)


def feed_time(written: Iterable[str], dates: FileDates, warn: Warnings) -> int:
    """The first of an item's dates that can be read. A feed cannot be mended by its reader, so the item is kept."""
    for text in written:
        try:
            if abs(time := dates.parse(text)) > DAY:
                return time
            cause = f"{text!r} stands for a missing date."
        except TimeError as error:
            cause = f"{error}. {ORDER_MEND}" if isinstance(error, AmbiguousDate) else f"{error}."
        warn("date", f"{cause} Such items go by another date of theirs, or else by when they are first seen.")
    return UNDATED


def absolute(link: str, *bases: str) -> str:
    """A link, resolved against the first of the bases that is a web address."""
    if link and not is_url(link) and (base := next(filter(is_url, bases), "")):
        with suppress(ValueError):
            return urljoin(without_password(base).partition("?")[0], link)
    return link


def joined(texts: Iterable[str]) -> str:
    """One body from a summary, an article and captions. Any may hold the only mention: only repeats are left out."""
    kept = list(dict.fromkeys(filter(None, texts)))
    if len(kept) > 1:
        for whole in sorted(kept, key=len, reverse=True)[:3]:
            if whole in kept:
                repeats = _repeats(whole)
                kept = [text for text in kept if text is whole or not repeats(text)]
    return "\n\n".join(kept)


def _repeats(whole: str) -> Callable[[str], bool]:
    """Tells an excerpt of `whole`, or a copy that lacks a caption here and there."""
    words = whole.split()
    spaced, vocabulary = f" {' '.join(words)} ", set(words)
    pairs = cache(lambda: set(pairwise(words)))

    def repeats(text: str) -> bool:
        cut = _CUT.search(text, max(0, len(text) - 500))
        own = text[: cut.start() if cut else None].split()
        if not vocabulary.issuperset(own[:-1]):
            return False
        if f" {' '.join(own)}{'' if cut else ' '}" in spaced:
            return True
        return len(own) > 50 and own[-1] in vocabulary and len(set(pairwise(own)) - pairs()) < len(own) / 20

    return repeats
