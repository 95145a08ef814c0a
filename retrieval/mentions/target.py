"""A tracked entity as something to look for: the forms of its name, and what the stream has shown about each."""

from functools import cached_property, lru_cache
from time import gmtime
from typing import NamedTuple

from ...indexer.records import Entity, Variant
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ..entities.proposals import PROPOSED, proposals
from ..entities.variants import active_variants, bare_form, distinct, is_a_name
from .matcher import Matcher
from .vocabulary import FIELD, PARTICLES

USUAL, UNPROVED, CONTESTED = STANDINGS = "usual", "unproved", "contested"
DEFINED = "defined"
# Documents: those of the sample that fitted and that did not, and those that a user has rated.
EXAMPLES = ("example", "counterexample", "confirmed", "garbage")


class Finding(NamedTuple):
    """Something that the stream has shown about an entity, and the hour from which it counts.

    The kind is a form's new standing, or DEFINED for an acronym that a document gave in brackets.
    One of EXAMPLES is named by a version and a document's id, with a blank between them.
    """

    kind: str
    name: str
    hour: int


class Target:
    """`forms` has the entity's variants, then the proposals, then the acronyms that the stream has defined."""

    def __init__(self, entity: Entity, paper: bool = False) -> None:
        self.entity = entity
        self.qualified = without_qualifier(entity.title) != entity.title
        own = [each for each in active_variants(entity, paper) if is_a_name(each, entity)]
        self.full_names = [each.name for each in own if not each.weak and not each.adjective]
        blocked = set(map(name_key, entity.blocked))
        full = (each.name for each in own if each.name in self.full_names and each.origin not in _LINKS)
        sources = list(dict.fromkeys(bare_form(name, entity.kind) for name in full))
        proposed = () if paper else (each for each in proposals(entity, sources) if name_key(each.name) not in blocked)
        self.forms = distinct([*own, *proposed])
        self.findings: list[Finding] = []
        self.past: list[Finding] = []  # the findings that it last looked back by
        self.seen: frozenset[str] = frozenset()  # the forms that the stream had by then
        self.taught: frozenset[str] = frozenset()  # the forms that count as usual at any hour, by hindsight
        self.sampled: dict[tuple[str, int], int] = {}  # for each form and year whose sample is full, its last time
        self._standings: dict[str, list[Finding]] = {}
        self._rests: dict[str, frozenset[str]] = {}

    def learn(self, findings: list[Finding]) -> None:
        """Take the findings, in which each form's are in order of time."""
        self.findings, self._standings = findings, {}
        for finding in findings:
            if finding.kind not in EXAMPLES:
                self._standings.setdefault(finding.name, []).append(finding)

    def look_back(self, findings: list[Finding]) -> None:
        """Learn the findings, and let each form that has turned out to be usual count in earlier documents too."""
        self.learn(findings)
        self.past = findings
        self.taught = frozenset(name for name, own in self._standings.items() if own[-1].kind in (USUAL, DEFINED))
        if defined := [Variant(name, 0.3, DEFINED, weak=True) for kind, name, _ in findings if kind == DEFINED]:
            self.forms = distinct([*self.forms, *defined])

    def takes(self, place: int, time: int) -> bool:
        """Whether the sample of the form at a place has room for a document."""
        form = self.forms[place]
        return form.origin != DEFINED and (
            not self.sampled or time <= self.sampled.get((form.name, year_of(time)), time)
        )

    def last_finding(self, name: str) -> Finding | None:
        return self._standings[name][-1] if name in self._standings else None

    def standing(self, form: Variant, hour: int, hindsight: bool = True) -> str:
        if hindsight and form.name in self.taught:
            return USUAL
        for kind, _, since in reversed(self._standings.get(form.name, ())):
            if since <= hour:
                return USUAL if kind == DEFINED else kind
        return USUAL if form.origin == "alias" else UNPROVED

    @property
    def variants(self) -> list[Variant]:
        """The names in use: the entity's own, and those that the stream has taught."""
        own = [each for each in self.forms if not is_proposed(each)]
        taught = (each for each in self.forms if is_proposed(each) and each.name in self.taught)
        return [*own, *(each._replace(weight=0.3, origin="stream") for each in taught)]

    def rest_of_name(self, form: Variant) -> frozenset[str]:
        """The words of its first full names that a form leaves out."""
        if form.name not in self._rests:
            self._rests[form.name] = self._rest_of_name(form)
        return self._rests[form.name]

    def _rest_of_name(self, form: Variant) -> frozenset[str]:
        own = name_key(form.name).split()
        words = (word for name in self.full_names[:2] for word in name_key(name).split())
        return (
            frozenset(word for word in words if len(word) > 2 and not any(each[:4] == word[:4] for each in own))
            - PARTICLES
        )

    @cached_property
    def words(self) -> frozenset[str]:
        """The words of its full names, and a person's initials."""
        words = [word for name in self.full_names for word in name_key(name).split()]
        return frozenset(words + [word[0] for word in words[:2] if self.entity.person])

    @cached_property
    def given(self) -> frozenset[str]:
        """The words that a person's full names open with."""
        names = [name_key(name).split() for name in self.full_names]
        return frozenset(name[0] for name in names if len(name) > 1 and self.entity.person)

    @cached_property
    def middles(self) -> frozenset[str]:
        """A person's middle initials."""
        names = (name_key(name).split() for name in self.full_names)
        return frozenset(name[1][0] for name in names if len(name) > 2 and name[2] != "jr")

    @cached_property
    def fields(self) -> frozenset[str]:
        """The fields of a person's occupations."""
        return frozenset(FIELD[role] for role in self.entity.roles if role in FIELD)

    @cached_property
    def others(self) -> Matcher | None:
        """The longer names that are not its own: the user's rules, and its rivals'."""
        if not self.entity.rivals and not self.entity.excluded:
            return None
        own = {name_key(form.name) for form in self.forms}
        rivals = (without_qualifier(rival.title) for rival in self.entity.rivals)
        return Matcher([*self.entity.excluded, *(name for name in rivals if name_key(name) not in own)])


_LINKS = ("redirect", "anchor")


@lru_cache(maxsize=1)  # documents come in order, and each asks many times
def year_of(time: int) -> int:
    return gmtime(time).tm_year


def is_proposed(form: Variant) -> bool:
    return form.origin in PROPOSED or form.origin == DEFINED
