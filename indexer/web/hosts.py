"""Manners towards each host: its robots.txt (RFC 9309), a delay between requests, and the pauses that it asks for."""

import re
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from protego import Protego

from .. import limits
from .fetch import AGENT, PRIVATE, FetchError, fetch

HOSTS = 1_000  # that are remembered
WAIT_SECONDS = 30  # a request whose turn is further off is left for later
RULES_SECONDS = 86_400
FAILURE_SECONDS = 60  # the pause after a host has failed, unless it names one
WAITS = NO_TURN, ASKED_TO_PAUSE = "waiting for its turn", "the site asked for a pause"  # these are no failures

_AGENT_LINE = re.compile(r"\s*user[- ]?agent\b[\s:]*(\*(?![^\s#])|[a-z_-]*)", re.I)


class Pause(NamedTuple):
    """When a host may be asked again. Times are seconds since 1970, so that a later run can obey them."""

    next_turn: float = 0
    until: float = 0  # after a failure, or at the host's wish
    reason: str = ""

    @property
    def end(self) -> float:
        return max(self.next_turn, self.until)


@dataclass
class _Host:
    rules: dict[str, tuple[Protego, float]] = field(default_factory=dict)  # for each origin, with their expiry
    asking: threading.Lock = field(default_factory=threading.Lock)  # for robots.txt


def _name(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.hostname}:{parts.port}"  # http and https are one host


def _parse_rules(text: str) -> Protego:
    """RFC 9309 compares whole product tokens. Protego would take a group `by` for ours, and `byname/1.0` not."""
    lines = []
    for line in text.splitlines():
        if agent := _AGENT_LINE.match(line):
            line = f"User-agent: {agent[1] if agent[1].lower() in (AGENT, '*') else 'other'}"
        lines.append(line)
    return Protego.parse("\n".join(lines))


class Hosts:
    """Any number of threads may share this. Waiting for one host holds up no other."""

    def __init__(self, delay: float) -> None:
        self._delay, self._host = delay, lru_cache(HOSTS)(lambda name: _Host())
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._pauses: dict[str, Pause] = {}
        self._changed: set[str] = set()

    def close(self) -> None:
        """End all waiting."""
        self._closed.set()

    def restore(self, pauses: Mapping[str, Pause]) -> None:
        """Obey the pauses that another run has noted."""
        with self._lock:
            for name, pause in pauses.items():
                self._pauses[name] = max(pause, self._pauses.get(name, pause), key=lambda each: each.end)

    def changed_pauses(self) -> dict[str, Pause]:
        """Those that have begun or ended since the last call."""
        with self._lock:
            ended = {name: each for name, each in self._pauses.items() if each.end <= time.time()}
            changed = {name: self._pauses[name] for name in self._changed} | ended
            self._pauses = {name: each for name, each in self._pauses.items() if name not in ended}
            self._changed.clear()
        return changed

    def await_turn(self, url: str, source: str, via: list[str]) -> None:
        """Return when `url` may be asked for. Raise FetchError if it may not be, or not soon.

        `via` has the addresses that redirected to it. They share one turn, or a long delay would never let it through.
        """
        name = _name(url)
        needs_turn = name not in map(_name, via)
        if needs_turn:
            self._seconds_to_turn(url)  # before robots.txt is asked for in vain
        rules = self._rules(url, source)
        if not rules.can_fetch(url, AGENT):
            raise FetchError(url, "is forbidden by robots.txt.", "forbidden by robots.txt")
        if needs_turn:
            delay = min(max(self._delay, rules.crawl_delay(AGENT) or 0), limits.PAUSE_SECONDS)
            with self._lock:
                wait = self._seconds_to_turn(url)
                self._pauses[name] = self._pause_of(url)._replace(next_turn=time.time() + wait + delay)
                self._changed.add(name)
            self._closed.wait(wait)
        self._check(url)

    def note_failure(self, url: str, error: FetchError) -> None:
        """Leave a host alone if it is overloaded, or has asked for that."""
        if error.status in (429, 503) or (error.status and error.retry_after):
            self._pause(url, ASKED_TO_PAUSE, error)

    def _pause_of(self, url: str) -> Pause:
        return self._pauses.get(_name(url), Pause())

    def _seconds_to_turn(self, url: str) -> float:
        wait = max(self._pause_of(url).next_turn - time.time(), 0)
        if wait > WAIT_SECONDS:
            raise FetchError(url, "must wait for its turn.", NO_TURN, True, retry_after=wait - WAIT_SECONDS)
        return wait

    def _pause(self, url: str, reason: str, error: FetchError) -> None:
        seconds = FAILURE_SECONDS if error.retry_after is None else error.retry_after
        with self._lock:
            old = self._pause_of(url)
            self._pauses[_name(url)] = Pause(old.next_turn, max(old.until, time.time() + seconds), reason)
            self._changed.add(_name(url))

    def _check(self, url: str) -> None:
        if self._closed.is_set():
            raise FetchError(url, "was not asked for before the end.", "stopped", True)
        pause = self._pause_of(url)
        if (left := pause.until - time.time()) > 0:
            raise FetchError(url, f"must wait: {pause.reason}.", pause.reason, True, retry_after=left)

    def _rules(self, url: str, source: str) -> Protego:
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        with self._lock:  # or two threads could each make one
            host = self._host(_name(url))
        with host.asking:
            self._check(url)
            rules, expiry = host.rules.get(origin, (None, 0))
            if rules is None or expiry < time.monotonic():
                try:
                    fetched = fetch(f"{origin}/robots.txt", source=source, size=limits.ROBOTS_BYTES, cut=True)
                except FetchError as error:
                    if error.passing:  # rules that cannot be had forbid everything
                        self._pause(url, "robots.txt is unreachable", error)
                        self._check(url)
                    if error.passing or error.reason == PRIVATE:
                        raise
                    fetched = None  # a site without rules allows everything
                rules = _parse_rules(fetched.content.decode("utf-8-sig", "replace") if fetched else "")
                host.rules[origin] = rules, time.monotonic() + RULES_SECONDS
            return rules
