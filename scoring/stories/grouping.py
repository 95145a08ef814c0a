"""Grouping documents into stories, in one pass in order of time. docs/stories.md gives the rule.

A document's story depends only on the few days before it. So the pass can be taken up anywhere, from stored hits.
"""

from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from ...indexer.formats.times import DAY, HOUR
from ...indexer.records import GARBAGE
from ...indexer.text.tokenizer import Words
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.term_vectors import Terms, term_ids, tfidf_bag
from ..stream.hits import ScoredHit

# Further down, a report retells the days before. Reading on would join a new event to the story of an old one.
LEAD_WORDS, GIST_TERMS = 200, 40
HEADLINE_TIMES = 2  # how often a word of the headline is counted
LIKENESS = 0.16  # the least mean likeness to a story's reports
BEYOND_NAMES = 0.05  # how much of the cosine with one of them must come from other words than the entities' names
HALF_LIFE = 18 * HOUR
WINDOW, MEMORY = 3 * DAY, 4000  # how far a document looks back, in seconds and in reports

_SCALE = 255  # weights are whole numbers, so that sums are exact in any order
_GIST = np.dtype([("term", "<u4"), ("weight", "u1")])


def gist(parsed: ParsedDocument) -> bytes:
    """The weightiest terms of the headline and the opening."""
    headline, opening = parsed.terms[: parsed.title_words], parsed.terms[: parsed.title_words + LEAD_WORDS]
    bag = tfidf_bag(np.concatenate([opening, *[headline] * (HEADLINE_TIMES - 1)])).heaviest(GIST_TERMS)
    packed = np.empty(len(bag.terms), _GIST)
    packed["term"], packed["weight"] = _short(bag.terms), np.rint(bag.weights * _SCALE)
    return packed.tobytes()


def _short(terms: Terms) -> Terms:
    return terms >> np.uint64(32)


@lru_cache(maxsize=10_000)
def _name_terms(name: str) -> list[int]:
    return _short(term_ids(Words(name))).tolist()


class Report(NamedTuple):
    """What the pass remembers of a document."""

    time: int
    story: str
    gist: bytes
    entities: list[str]


@dataclass
class _OpenStory:
    number: int
    size: int = 0
    entities: Counter[str] = field(default_factory=Counter)


class SinglePass:
    """Documents must come in order of time and id, after the `earlier` reports."""

    def __init__(self, earlier: Iterable[Report] = ()) -> None:
        self._reports: deque[Report] = deque()
        self._times, self._story_numbers = array("q"), array("q")  # of those reports
        self._forgotten = 0
        self._postings: dict[int, array[int]] = defaultdict(lambda: array("I"))  # by term: report, weight, report...
        self._stories: dict[str, _OpenStory] = {}
        self._numbers = count()
        for report in earlier:
            self._remember(report)

    def group(self, document: Sequence[ScoredHit]) -> list[ScoredHit]:
        """One document's hits, with their story."""
        first = document[0].hit
        while self._reports and (self._times[0] < first.time - WINDOW or len(self._reports) > MEMORY):
            self._forget_oldest()
        telling = [each for each in document if each.gist and each.computed.rating != GARBAGE]
        if not telling:  # hits of earlier releases have no gist, and keep their stories until they are scored again
            return [each if each.hit.method and not each.gist else _in(each, first.id, False) for each in document]
        names = {term for each in telling for name in each.hit.mentions for term in _name_terms(name)}
        story = self._likest(first.time, telling[0].gist, names) or first.id
        told = self._stories[story].entities if story in self._stories else Counter[str]()
        hits = [_in(each, story, told[each.hit.entity] > 0) for each in document]
        self._remember(Report(first.time, story, telling[0].gist, [each.hit.entity for each in telling]))
        return hits

    def _likest(self, time: int, gist: bytes, names: set[int]) -> str | None:
        """Of the stories that are like enough, the one with the most likeness in all."""
        shared = [(term, weight) for term, weight in np.frombuffer(gist, _GIST).tolist() if term in self._postings]
        beyond_names = self._products([each for each in shared if each[0] not in names])
        products = beyond_names + self._products([each for each in shared if each[0] in names])
        likeness = np.rint(products * np.exp2((np.array(self._times) - time) / HALF_LIFE))
        least, numbers = LIKENESS * _SCALE**2, np.array(self._story_numbers)
        near = (likeness >= least).nonzero()[0]  # a story's mean is no higher than its best report
        totals = {}
        for number, place in dict(zip(numbers[near].tolist(), near.tolist(), strict=True)).items():
            story, members = self._reports[place].story, numbers == number
            total = likeness[members].sum()
            if total >= least * self._stories[story].size and beyond_names[members].max() >= BEYOND_NAMES * _SCALE**2:
                totals[story] = total
        return max(totals, key=lambda story: (totals[story], story), default=None)

    def _products(self, terms: list[tuple[int, int]]) -> np.ndarray:
        """Of weighted terms with each remembered report."""
        postings = [self._postings[term] for term, _ in terms]
        reports, weights = np.frombuffer(b"".join(postings), np.uint32).reshape(-1, 2).T
        own = np.array([weight for _, weight in terms], float).repeat([len(each) // 2 for each in postings])
        return np.bincount(reports - self._forgotten, weights * own, len(self._reports))

    def _remember(self, report: Report) -> None:
        number = self._forgotten + len(self._reports)
        for term, weight in np.frombuffer(report.gist, _GIST).tolist():
            self._postings[term].fromlist([number, weight])
        story = self._stories.setdefault(report.story, _OpenStory(next(self._numbers)))
        story.size += 1
        story.entities.update(report.entities)
        self._reports.append(report)
        self._times.append(report.time)
        self._story_numbers.append(story.number)

    def _forget_oldest(self) -> None:
        report = self._reports.popleft()
        self._forgotten += 1
        del self._times[0], self._story_numbers[0]
        for term in np.frombuffer(report.gist, _GIST)["term"].tolist():
            del self._postings[term][:2]
            if not self._postings[term]:
                del self._postings[term]
        story = self._stories[report.story]
        story.size -= 1
        story.entities.subtract(report.entities)
        if not story.size:
            del self._stories[report.story]


def _in(scored: ScoredHit, story: str, echo: bool) -> ScoredHit:
    if (scored.hit.story, scored.hit.echo) == (story, echo):
        return scored
    return scored._replace(hit=scored.hit._replace(story=story, echo=echo))


def grouped(scored_hits: Iterable[ScoredHit]) -> Iterator[ScoredHit]:
    """Hits that were scored for the occasion, with their stories. They must come in order of time and id."""
    stories = SinglePass()
    for _, document in groupby(scored_hits, lambda each: each.hit.id):
        yield from stories.group(list(document))
