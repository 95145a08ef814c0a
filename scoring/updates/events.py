"""Grouping the sentences that report one change, or that say one thing."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from functools import lru_cache

from ...indexer.formats.times import DAY
from ..stories.copies import FEW_WORDS, SAME_TEXT, SAME_WORDS, SIZE, cosines
from ..stories.story import outlet
from .reports import Report
from .statements import Event
from .wording import NAME, NUMBER, terms

SAME = 0.6  # the share of their words from which two sentences say one thing
SAME_IN_STORY = 0.4
MONTH = 30 * DAY
RAREST = 3  # words by which a sentence is looked up
RECENT = 8  # claims that are looked at for each of them, and for its story
COPIED_WORDS = 8  # two writers do not hit on one sentence of this length
SOURCES = 50


def alike(one: Report, other: Report) -> bool:
    """Whether they have much the same words, and neither has a name or figure in place of the other's."""
    shared = len(one.words & other.words)
    least = SAME_IN_STORY if one.story and one.story == other.story else SAME
    if shared**2 < least**2 * len(one.words) * len(other.words) or not shared:
        return one.text == other.text
    if shared == 1 and one.words != other.words:
        return False
    return not (one.details - other.words and other.details - one.words)


def same_claim(one: Report, other: Report) -> bool:
    return one.negated == other.negated and alike(one, other) and _corrected(one) == _corrected(other)


def _corrected(report: Report) -> list[str]:
    return report.change.now if report.change else []


def group_claims(reports: Sequence[Report]) -> list[list[Report]]:
    """A sentence is compared with a claim's first, so that no chain of likenesses leads elsewhere."""
    spread = Counter(word for report in reports for word in report.words)
    groups: list[list[Report]] = []
    by_text: dict[str, list[Report]] = {}
    recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=RECENT))
    for report in reports:
        if report.text not in by_text:
            shared = sorted((spread[word], word) for word in report.words if spread[word] > 1)
            keys = [report.story, *(word for _, word in shared[:RAREST])]
            near = sorted({number for key in keys for number in recent[key]})
            group = next((groups[number] for number in near if same_claim(groups[number][0], report)), [])
            if not group:
                for key in (report.story, *report.words):
                    recent[key].append(len(groups))
                groups.append(group)
            by_text[report.text] = group
        by_text[report.text].append(report)
    return groups


def event_of(report: Report) -> Event:
    assert report.event
    return report.event


@lru_cache(maxsize=1 << 14)
def _value(value: str) -> tuple[set[str], set[str]]:
    """The keys of its words, and of the names and numbers among them."""
    found = terms(f"the {value}")
    return {term.key for term in found}, {term.key for term in found if term.kind in (NAME, NUMBER)}


def _month(event: Event) -> int:
    return int(event.date[:4]) * 12 + int(event.date[5:7])


def same_change(one: Report, other: Report) -> bool:
    first, second = event_of(one), event_of(other)
    if first.kind != second.kind or first.kind == "death":
        return first.kind == second.kind
    if first.status == second.status == "happened" and abs(_month(first) - _month(second)) > 2:
        return False
    (words, names), (its_words, its_names) = _value(first.value), _value(second.value)
    apart = abs(one.document.time - other.document.time)
    if not words or not its_words:
        return apart < MONTH
    if names - its_words and its_names - words:
        return False
    if first.kind == "departure" and apart < 3 * DAY:  # one resignation ends posts of several names
        return True
    return len(words & its_words) > min(len(words), len(its_words)) / 2 and apart < 6 * MONTH


def group_changes(reports: Sequence[Report]) -> tuple[list[list[Report]], list[Report]]:
    """The reports of each change. Then the pairs that contradict each other in something else than its status."""
    groups: list[list[Report]] = []
    leaders: list[Report] = []  # each group's first report with a value
    disputed: list[Report] = []
    for report in reports:
        number = next((n for n in reversed(range(len(groups))) if same_change(leaders[n], report)), len(groups))
        if number == len(groups):
            groups.append([])
            leaders.append(report)
        opposed = (each for each in groups[number] if each.negated != report.negated and alike(each, report))
        if earlier := next((each for each in opposed if event_of(each).status == event_of(report).status), None):
            disputed += [earlier._replace(event=None), report._replace(event=None)]
            continue
        groups[number].append(report)
        if not event_of(leaders[number]).value and event_of(report).value:
            leaders[number] = report
    return groups, disputed


def independent(reports: Sequence[Report]) -> list[Report]:
    """The first report of each outlet, but for copies of an earlier one's sentence or story."""
    if len(reports) == 1:
        return list(reports)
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
