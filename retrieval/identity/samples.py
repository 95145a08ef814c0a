"""What the stream shows about an entity's forms: a sample of each one's documents, and the findings drawn from it.

A form's sample is each year's first documents with it. That is bounded, and is the same in whatever order the documents
were loaded. Each finding counts from the hour after its last document.
"""

import math
from bisect import insort
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...indexer.formats.times import HOUR
from ...indexer.text.tokenizer import name_key
from ..mentions.target import CONTESTED, DEFINED, UNPROVED, USUAL, Finding, Target, year_of

PER_YEAR, SURNAMES = 60, 15  # documents; fewer for a person's short name, whose bearer they mostly state
MOST_EXAMPLES = 300
FITTED = -0.2  # the evidence from which a document is taken for an example of the entity
# How a document has a form: alone, with the full name or without; only within the full name; within another
# person's name; within any other name; or in lower case.
BOTH, OPEN, FULL, OTHER, WITHIN, LOWER = "both", "open", "full", "other", "within", "lower"
_WEIGHTS = {WITHIN: 0.4, LOWER: 0.05}  # these say little of what the form means where it stands alone
CLEAR = 3.0  # log odds: the most that one document proves
PRIOR_DOCUMENTS = 2.0  # what a form's shape counts as
LIKELY = 0.25
LEAST_ALONE = 3  # documents in which a usual form must have stood alone
# The share of its documents that are the entity's, from which a form takes a standing, and at which it leaves it.
USUAL_FROM, USUAL_UNTIL = 0.5, 0.42
CONTESTED_FROM, CONTESTED_UNTIL = 0.25, 0.35


class Observed(NamedTuple):
    time: int
    id: str
    how: str
    evidence: float = 0.0  # in log odds, that the form is the entity's there
    detail: str = ""  # the version of the text, or the acronym that it gives for a full name


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-min(max(odds, -30), 30)))


class Sample:
    """One form's documents in order, and its changes of standing."""

    def __init__(
        self,
        name: str,
        odds: float,
        most: float,
        personal: bool,
        observed: Iterable[Observed] = (),
        size: int | None = None,
    ) -> None:
        """`odds` are the form's by its shape, before any document. A context adds `most` to them at best."""
        self.name, self._odds, self._most, self._personal = name, odds, most, personal
        self._size = min(size or PER_YEAR, PER_YEAR)
        self._take(observed)

    def _take(self, observed: Iterable[Observed]) -> None:
        self.observed: list[Observed] = []
        self.findings: list[Finding] = []
        self.ends: dict[int, int] = {}  # the last time of each year that is full
        self._weight, self._own = PRIOR_DOCUMENTS, PRIOR_DOCUMENTS * chance(self._odds)
        self._evidence = 0.0
        self.alone = self._year = self._in_year = 0
        for each in observed:
            self._append(each)

    @property
    def share(self) -> float:
        """Of its documents, those in which the form means the entity."""
        return self._own / self._weight

    @property
    def likely(self) -> bool:
        return self.alone >= 2 and self.share >= LIKELY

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
        if self._in_year == self._size:
            self.ends[year] = observed.time
        self.observed.append(observed)
        weight = _WEIGHTS.get(observed.how, 1.0)
        if observed.how not in (OTHER, WITHIN, LOWER):
            # A person's context is telling, so each document may build on the last. A firm's fits its neighbours too.
            odds = math.log((self._own + 0.1) / (self._weight - self._own + 0.1)) if self._personal else self._odds
            self._own += chance(odds + min(observed.evidence, self._most if observed.how == OPEN else CLEAR))
        self._weight += weight
        self._evidence += -CLEAR if observed.how == OTHER else observed.evidence
        self.alone += observed.how in (BOTH, OPEN)
        before = self.findings[-1].kind if self.findings else UNPROVED
        share = self.share
        # A surname is likely by its shape alone, so the documents must not be against it.
        borne_out = self.alone >= LEAST_ALONE and (self._evidence >= 0 or not self._personal)
        if borne_out and share >= (USUAL_UNTIL if before == USUAL else USUAL_FROM):
            standing = USUAL
        elif share < (CONTESTED_UNTIL if before == CONTESTED else CONTESTED_FROM):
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
    """The unrated documents to compare later ones with: for a person's shared name, or after a garbage rating."""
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
            kind = "example" if each.evidence > FITTED else "counterexample"
            examples[each.id] = Finding(kind, f"{each.detail} {each.id}", each.time // HOUR + 1)
    return list(examples.values())[:MOST_EXAMPLES]
