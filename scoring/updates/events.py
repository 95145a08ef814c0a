"""Grouping the sentences that report one event."""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from ...indexer.formats.times import DAY
from ..stories.copies import FEW_WORDS, SAME_TEXT, SAME_WORDS, SIZE, cosines
from ..stories.story import outlet
from .novelty import Known, replaced
from .reports import Report
from .wording import DATE, DENIAL, EVENT, NAME, NUMBER, Term, terms

SAME = 0.5  # the cosine from which two sentences report one event
SAME_EVENT = 0.25  # the same, where both have a word for that event
SAME_NAMES = 0.2  # the same, where they also share a name and are two days apart at most
REPEATED = 0.8  # the same, where more than SECONDS lie between them
SECONDS = 7 * DAY
WORDINGS = 4  # a sentence is compared with an event's first few, so that no chain of likenesses leads elsewhere
RECENT = 60  # wordings that are looked at for each term
COPIED_WORDS = 8  # two writers do not hit on one sentence of this length
SOURCES = 200


class _Wording(NamedTuple):
    report: Report
    terms: list[Term]
    vector: dict[str, float]
    event: int = -1

    def of_kind(self, kind: str) -> set[str]:
        return {term.key for term in self.terms if term.kind == kind}


def group_events(reports: Sequence[Report], known: Known, seeds: Sequence[Sequence[Report]] = ()) -> list[list[Report]]:
    """Reports must come in order of time. The first groups are those of the `seeds`: what joins each of them."""
    said = {each.text: known.said(each.text) for some in (reports, *seeds) for each in some}
    spread = Counter(key for own in said.values() for key in {term.key for term in own})
    events: list[list[Report]] = [[] for _ in seeds]
    wordings: list[_Wording] = []
    counts, by_text = Counter[int](), dict[str, int]()
    recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=RECENT))
    seeded: dict[str, list[int]] = defaultdict(list)

    def worded(report: Report) -> _Wording:
        # The 200 keeps the weights nearly even where there are few sentences, all of one event.
        weights = {t.key: t.weight * math.log((len(said) + 200) / spread[t.key]) for t in said[report.text]}
        norm = math.hypot(*weights.values()) or 1
        return _Wording(report, said[report.text], {key: weight / norm for key, weight in weights.items()})

    def remember(wording: _Wording, index: dict[str, deque[int]] | dict[str, list[int]]) -> None:
        counts[wording.event] += 1
        for key in wording.vector:
            index[key].append(len(wordings))
        wordings.append(wording)

    for event, seed in enumerate(seeds):
        for place, report in enumerate(seed):
            by_text[report.text] = event
            if place < WORDINGS:
                remember(worded(report)._replace(event=event), seeded)
    for report in reports:
        if report.text not in by_text:
            wording, likeness = worded(report), defaultdict[int, float](float)
            for key, weight in wording.vector.items():
                for number in (*seeded.get(key, ()), *recent[key]):
                    likeness[number] += weight * wordings[number].vector[key]
            near = sorted((-cosine, number) for number, cosine in likeness.items() if cosine >= SAME_NAMES / 4)
            fitting = (wordings[n].event for cosine, n in near[:20] if _one_event(wording, wordings[n], -cosine))
            event = by_text[report.text] = next(fitting, len(events))
            if event == len(events):
                events.append([])
            if counts[event] < WORDINGS:
                remember(wording._replace(event=event), recent)
        events[by_text[report.text]].append(report)
    return events


def _one_event(one: _Wording, other: _Wording, cosine: float) -> bool:
    apart = abs(one.report.document.time - other.report.document.time)
    if apart > SECONDS and cosine < REPEATED:
        return False
    if _own_death(one) and _own_death(other):
        return True
    events = one.of_kind(EVENT), other.of_kind(EVENT)
    kind = one.report.kind if one.report.kind == other.report.kind else ""
    shared = bool(events[0] & events[1]) or kind in ("appointment", "departure")  # told in many ways
    headline = one.report.document.id == other.report.document.id and other.report.place == 0 < one.report.place < 3
    least = SAME_EVENT if headline or (shared and kind) else SAME
    if shared and one.of_kind(NAME) & other.of_kind(NAME) and apart < 2 * DAY:
        least = SAME_NAMES
    if cosine < least or (all(events) and not shared and cosine < REPEATED):
        return False
    rests = [each.vector.keys() - (events[0] & events[1]) for each in (one, other)]
    unrelated = all(rests) and not rests[0] & rests[1] and not headline
    if unrelated or (kind == "appointment" and not _one_post(one, other)):
        return False
    if one.of_kind(DENIAL) != other.of_kind(DENIAL):
        return False
    if (one.report.change or other.report.change) and _new_details(one) != _new_details(other):
        return False
    for detail in (NAME, NUMBER, DATE):
        own, its = one.of_kind(detail), other.of_kind(detail)
        if own and its and not own & its:
            return False
    return not replaced(one.terms, other.terms)[1]


def _one_post(one: _Wording, other: _Wording) -> bool:
    """The post is what follows the verb. "Prime minister" and "minister of defence" share too little."""
    shares = []
    for wording, against in ((one, other), (other, one)):
        post = [term.key for term in dropwhile(lambda term: term.kind != EVENT, wording.terms)][1:4]
        shares.append(sum(key in against.vector for key in post) / len(post) if post else 1)
    return min(shares) > 0 and max(shares) > 0.5


def _own_death(wording: _Wording) -> bool:
    """A person dies once, whatever the reports differ in. "Quill's driver died" is another death."""
    keys = [term.key for term in wording.terms]
    if wording.report.kind != "death" or "die" not in keys:
        return False
    before = wording.terms[: keys.index("die")]
    others = any(term.written.lower() in ("killed", "murdered", "deaths") for term in wording.terms)
    return not before or not (others or re.search(r"\w['’]s \w+ (?:\w+ )?(?:die|dead)", wording.report.text))


def _new_details(wording: _Wording) -> set[str]:
    change = wording.report.change
    return {term.key for written in change.now for term in terms(written)} if change else set()


def independent(reports: Sequence[Report]) -> list[Report]:
    """The first report of each outlet, but for copies of an earlier one's sentence or story."""
    firsts: list[Report] = []
    outlets, texts, sketches = set[str](), set[str](), bytearray()
    for report in reports:
        name = outlet(report.document).lower() or report.document.id
        if name not in outlets and len(firsts) < SOURCES:
            copied = report.text in texts and len(report.text.split()) >= COPIED_WORDS
            least = SAME_WORDS if SIZE - report.sketch.count(0) < FEW_WORDS else SAME_TEXT
            if not (copied or (sketches and report.sketch and cosines(sketches, report.sketch).max() >= least)):
                firsts.append(report)
                outlets.add(name)
        if len(texts) < SOURCES and report.text not in texts:
            texts.add(report.text)
            sketches += report.sketch
    return firsts
