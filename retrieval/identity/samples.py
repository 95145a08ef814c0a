"""What the stream shows about an entity's forms: a sample of each one's documents, and the findings drawn from it.

A form's sample is each year's first documents with it. That is bounded, and is the same in whatever order the documents
were loaded. Each finding counts from the hour after its last document.
"""

from bisect import insort
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...indexer.formats.times import HOUR
from ...indexer.text.tokenizer import name_key
from ..mentions.target import CONTESTED, DEFINED, UNPROVED, USUAL, Finding, Target, year_of
from .bearer import NAMESAKE

PER_YEAR = 60
MOST_EXAMPLES = 300
# How a document has a form: alone, with the full name or without; only within the full name; within another
# person's name; or as no name of its own, such as in lower case.
BOTH, OPEN, FULL, OTHER, UNNAMED = "both", "open", "full", "other", "unnamed"
UNNAMED_WEIGHT = 0.1
LEAST_ALONE = 3  # documents in which a usual form must have stood alone
# The share of its documents that are the entity's, from which a form takes a standing, and at which it leaves it.
USUAL_FROM, USUAL_UNTIL = 0.5, 0.35
CONTESTED_FROM, CONTESTED_UNTIL = 0.25, 0.35


class Observed(NamedTuple):
    time: int
    id: str
    how: str
    support: float  # the chance that the form is the entity's there
    detail: str = ""  # the version of the text, or the acronym that it gives for a full name


class Sample:
    """One form's documents in order, and its changes of standing."""

    def __init__(self, name: str, observed: Iterable[Observed] = ()) -> None:
        self.name = name
        self._take(observed)

    def _take(self, observed: Iterable[Observed]) -> None:
        self.observed: list[Observed] = []
        self.findings: list[Finding] = []
        self.ends: dict[int, int] = {}  # the last time of each year that is full
        self.weight = self.support = 0.0
        self.alone = self._year = self._in_year = 0
        for each in observed:
            self._append(each)

    @property
    def share(self) -> float:
        """Of its documents, those that are the entity's. One imagined document of even chance keeps it modest."""
        return (self.support + 0.4) / (self.weight + 1)

    def add(self, observed: Observed) -> None:
        if not self.observed or observed[:2] > self.observed[-1][:2]:
            self._append(observed)
        elif observed not in self.observed:
            others = [each for each in self.observed if each.id != observed.id]
            insort(others, observed)
            self._take(others)

    def _append(self, observed: Observed) -> None:
        if (year := year_of(observed.time)) in self.ends:
            return
        self._year, self._in_year = year, self._in_year + 1 if year == self._year else 1
        if self._in_year == PER_YEAR:
            self.ends[year] = observed.time
        self.observed.append(observed)
        self.weight += UNNAMED_WEIGHT if observed.how == UNNAMED else 1
        self.support += observed.support
        self.alone += observed.how in (BOTH, OPEN)
        before = self.findings[-1].kind if self.findings else UNPROVED
        if self.alone >= LEAST_ALONE and self.share >= (USUAL_UNTIL if before == USUAL else USUAL_FROM):
            standing = USUAL
        elif self.share < (CONTESTED_UNTIL if before == CONTESTED else CONTESTED_FROM):
            standing = CONTESTED
        else:
            standing = UNPROVED
        if standing != before:
            self.findings.append(Finding(standing, self.name, observed.time // HOUR + 1))


def findings(target: Target, samples: dict[str, Sample], rated: Sequence[Finding], shared: bool) -> list[Finding]:
    """`rated` are the examples that a user gave. With `shared`, others are known to bear the title's name."""
    defined = {} if target.entity.person else _definitions(target, samples)
    aliases = target.entity.aliases
    standings = [
        each
        for name, sample in samples.items()
        for each in sample.findings
        if (name not in defined or each.hour < defined[name].hour) and name not in aliases
    ]
    return [*standings, *defined.values(), *rated, *_examples(target, samples, rated, shared)]


def _definitions(target: Target, samples: dict[str, Sample]) -> dict[str, Finding]:
    given = (each for name in target.full_names if name in samples for each in samples[name].observed if each.detail)
    found: dict[str, Finding] = {}
    for each in sorted(given):
        key = name_key(each.detail)
        name = next((form.name for form in target.forms if name_key(form.name) == key), each.detail)
        if key not in map(name_key, target.entity.blocked):
            found.setdefault(name, Finding(DEFINED, name, each.time // HOUR + 1))
    return found


def _examples(target: Target, samples: dict[str, Sample], rated: Sequence[Finding], shared: bool) -> list[Finding]:
    """The unrated documents that later ones are compared with: for a person's shared name, or after a garbage rating."""
    if any(each.kind == "garbage" for each in rated):
        # What the user left alone up to the last correction is right; after it, the linker's errors would teach it.
        names, last = [each.name for each in target.variants], max(each.hour for each in rated)
    elif shared and target.entity.person:
        names, last = target.full_names, float("inf")
    else:
        return []
    taken = {each.name.partition(" ")[2] for each in rated}
    examples = {}
    for each in sorted(each for name in names if name in samples for each in samples[name].observed):
        if each.how in (OPEN, FULL) and each.id not in taken and each.time // HOUR < last:
            kind = "example" if each.support >= NAMESAKE else "counterexample"
            examples[each.id] = Finding(kind, f"{each.detail} {each.id}", each.time // HOUR + 1)
    return list(examples.values())[:MOST_EXAMPLES]
