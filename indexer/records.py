"""The records that every stage takes and gives. Times are whole seconds since 1970, UTC."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

CLASSES = {-1: "garbage", 0: "neutral", 1: "relevant", 2: "central"}
GARBAGE, NEUTRAL, RELEVANT, CENTRAL = CLASSES
KINDS = PERSON, ORGANISATION, PLACE, OTHER = "person", "organisation", "place", "other"


class Document(NamedTuple):
    id: str
    time: int
    title: str = ""
    body: str = ""
    source: str = ""
    url: str = ""
    author: str = ""


class Variant(NamedTuple):
    """A name for an entity. A weak one, such as a bare surname, counts only where its context supports it."""

    name: str
    weight: float
    origin: str
    weak: bool = False
    adjective: bool = False


class Rival(NamedTuple):
    """Another bearer of one of an entity's names."""

    title: str
    description: str = ""


@dataclass
class Entity:
    title: str
    target_id: str = ""  # its name in a run file
    language: str = "en"
    basis: str = "title"  # what it was made from: "page", "description" or "title"
    kind: str = OTHER
    variants: list[Variant] = field(default_factory=list)  # as derived, before the edits below
    linked: list[str] = field(default_factory=list)  # related entities: the pages it links to,
    cited: list[str] = field(default_factory=list)  # and the names in its text
    profile: str = ""  # the plain text whose unigrams and bigrams describe it
    aliases: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)  # phrases within which its names are no mentions
    noun_class: str = ""  # finer than the kind, such as "company" or "team"
    roles: list[str] = field(default_factory=list)  # a person's titles and occupations
    rivals: list[Rival] = field(default_factory=list)
    allowed: list[str] = field(default_factory=list)  # the name keys of rivals that a user has struck out
    source_kind: str = ""  # the kind as Wikidata, an infobox or a table gives it
    stated_kind: str = ""  # the kind as a user has corrected it
    about: str = ""  # a description that a user has put before the page, or in place of an earlier one
    former: list[str] = field(default_factory=list)  # the titles that it was tracked under before
    derivation: int = 0  # of its names and terms; an entity of an earlier one is derived again
    digest: str = ""  # changes with anything above
    terms: list[str] = field(default_factory=list, repr=False)  # its profile as packed arrays, made when it is stored
    detailed: bool = field(default=True, repr=False)  # whether `linked`, `cited`, `profile` and `terms` have been read

    @property
    def person(self) -> bool:
        return self.kind == PERSON


class Topic(NamedTuple):
    """An entity that was asked for. `page` is the Wikipedia title to look up, if it can have one."""

    title: str
    target_id: str
    page: str | None
    description: str = ""
    kind: str = ""
    aliases: tuple[str, ...] = ()


class Page(NamedTuple):
    """A Wikipedia article, with what points to it."""

    title: str
    wikitext: str
    redirects: list[str]
    anchors: Counter[str]
    item: str = ""  # its Wikidata id
    parts: tuple[str, ...] = ()  # the titles that redirect to its sections


class Item(NamedTuple):
    """What Wikidata knows of an entity. The kind is empty where its statements do not tell."""

    kind: str = ""
    short_names: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    demonym: str = ""


class Judgment(NamedTuple):
    document: str
    entity: str
    rating: int


class Assertion(NamedTuple):
    """A row of a run. Rows of 2012 have no rating."""

    document: str
    entity: str
    confidence: int
    rating: int | None = None


class Sentence(NamedTuple):
    """`text` keeps the marks of `wiki-sentences`, as in `[Ada_Byron|she]`. `position` is its place in its source."""

    text: str
    persons: list[str]
    position: int


class Triple(NamedTuple):
    subject: str
    value: str
    score: int | None = None


class Skipped(NamedTuple):
    """What a reader gives in place of a record. A fault makes the command fail; an empty item does not."""

    reason: str
    fault: str = ""


@dataclass
class LoadReport:
    indexed: int = 0
    reasons: Counter[str] = field(default_factory=Counter)  # why records were skipped
    unchanged: int = 0  # files that were loaded before
    faults: list[str] = field(default_factory=list)  # the first hundred
    fault_count: int = 0
    replaced: int = 0  # of those indexed, the revisions
    unchanged_records: int = 0  # read, but stored already

    @property
    def skipped(self) -> int:
        return self.reasons.total()

    def skip(self, skipped: Skipped) -> None:
        self.reasons[skipped.reason] += 1
        if skipped.fault:
            self.fault(skipped.fault)

    def fault(self, message: str) -> None:
        self.fault_count += 1
        if len(self.faults) < 100:
            self.faults.append(message)
