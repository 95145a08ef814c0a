"""The sentences about an entity in its hits. A document is parsed once, and the result is stored."""

from collections import Counter
from collections.abc import Collection as Ids
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...indexer import progress
from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.records import GARBAGE, NEUTRAL, Document, Entity
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.state import Progress
from ...retrieval.candidates import Candidate, during
from ...retrieval.documents import document_versions, find_documents
from ...retrieval.identity.learning import open_linker
from ...retrieval.identity.linker import linked
from ..stories.comment import is_comment
from ..stream.hits import ORDERS, Hit, ScoredHit, all_of, of_class, scan_hits
from .novelty import NEW, Difference, Known
from .statements import VERSION, Event, Statement, statements
from .wording import DENIAL, DETAILS

DOCUMENTS = 2000  # read at one time: the latest
PASSING = 0.15  # the weight under which a sentence only names the entity
FACT = 0.3  # and that under which it is comment
AT_ONCE = 50  # documents that are parsed and stored together
ID_DIGITS = 8  # after the time, which a whole day of documents may share


class Report(NamedTuple):
    """One sentence of one document."""

    text: str
    document: Document  # without its body
    weight: float = 0.0  # how much a curator would want it
    change: Difference | None = None
    place: int = 0  # among the document's sentences; the title is 0
    before: str = ""  # the sentence that names the entity, if this one does not
    doubtful: bool = False  # whether the name may well be another bearer's
    negated: bool = False
    event: Event | None = None  # a sentence with several events gives a report for each
    new: bool = True  # whether the page lacks its words
    words: frozenset[str] = frozenset()  # the keys of its terms
    details: frozenset[str] = frozenset()  # those of its names, numbers and dates
    story: str = ""
    sketch: bytes = b""  # of the document
    comment: bool = False  # whether it or its document gives a view, and not a fact

    @property
    def id(self) -> str:
        """It holds the time, so that the sentence can be found again without reading the whole stream."""
        digest = key_id(self.text, self.event.kind, self.event.value) if self.event else key_id(self.text)
        return f"{self.document.time % 2**64:x}{digest[:ID_DIGITS]}"


class Compared(NamedTuple):
    """A sentence beside the entity's page."""

    new: bool
    change: Difference | None
    words: str
    details: str


class Parsed(NamedTuple):
    version: str  # of the document, the entity's names and the grammar
    statements: list[Statement]
    page: str = ""  # the digest of the entity that they were compared with
    compared: Sequence[Compared] = ()


PARSED = Progress("parsed", Parsed)  # by entity and document


def compare(known: Known, text: str) -> Compared:
    novelty, said = known.novelty(text), [term for term in known.said(text) if term.kind != DENIAL]
    details = " ".join(term.key for term in said if term.kind in DETAILS)
    return Compared(novelty.score >= NEW, novelty.change, " ".join(term.key for term in said), details)


class Reader:
    """Reads for one entity, and counts what it leaves out. `parse` may be the ids of the only documents to parse."""

    def __init__(self, collection: Collection, entity: Entity, parse: bool | Ids[str] = True) -> None:
        collection.refresh("stream")
        collection.refresh("hits")
        self.collection, self.entity, self._parse = collection, entity, parse
        self._names = [entity.title, *entity.aliases, *(variant.name for variant in entity.variants)]
        self.known = Known(entity.profile, self._names)
        self.counts = Counter[str]()
        self.read_since: int | None = None  # if earlier documents are left, the `until` that reads on

    def period(self, since: int | None, until: int | None, documents: int = DOCUMENTS) -> list[ScoredHit]:
        """The latest hits of a period, counted."""
        latest, filters = self.hits(during(since, until), documents + 1), [self._own(), *during(since, until)]
        hits = latest[:documents]
        by_class = {"terms": {"field": "class"}}
        classes = dict(self.collection.engine.buckets(self.collection.index("hits"), by_class, all_of(*filters)))
        self.counts.update(documents=len(hits), garbage=classes.pop("garbage", 0))
        if len(latest) > documents:
            self.counts["unread"], self.read_since = sum(classes.values()) - documents, latest[-1].hit.time + 1
        return hits

    def hits(self, filters: list[Json], documents: int = DOCUMENTS) -> list[ScoredHit]:
        """Latest first."""
        filters = [self._own(), of_class(GARBAGE + 1), *filters]
        return list(islice(scan_hits(self.collection, filters, ORDERS["newest"]), documents))

    def _own(self) -> Json:
        return {"term": {"entity": self.entity.title}}

    def reports(self, hits: Sequence[ScoredHit]) -> list[Report]:
        """In order of time."""
        parsed = self._parsed([each.hit.id for each in hits])
        self.counts["passing"] += sum(_is_passing(each) for one in parsed.values() for each in one.statements)
        ordered = sorted(hits, key=lambda each: (each.hit.time, each.hit.id))
        return [report for each in ordered if each.hit.id in parsed for report in _reports(each, parsed[each.hit.id])]

    def _parsed(self, ids: list[str]) -> dict[str, Parsed]:
        entity, keys = self.entity, {id: key_id(self.entity.title, id) for id in ids}
        basis = key_id(str(VERSION), entity.kind, *entity.aliases, "", *entity.blocked, "", *entity.excluded)
        versions = {id: f"{basis} {load}" for id, (_, load) in document_versions(self.collection, ids).items()}
        stored = PARSED.read(self.collection, keys.values())
        found = {id: one for id in versions if (one := stored.get(keys[id])) and one.version == versions[id]}

        def store(some: dict[str, Parsed]) -> None:
            for id, one in some.items():
                compared = [compare(self.known, each.text) for each in one.statements]
                found[id] = one._replace(page=entity.digest, compared=compared)
            PARSED.write(self.collection, {keys[id]: found[id] for id in some})

        store({id: one for id, one in found.items() if one.page != entity.digest})
        missing = [id for id in versions if id not in found]
        wanted = missing if self._parse is True else [id for id in missing if id in (self._parse or ())]
        self.counts["waiting"] += len(missing) - len(wanted)
        for batch in self._statements(wanted) if wanted else ():
            store({id: Parsed(versions[id], said) for id, said in batch.items()})
        return found

    def _statements(self, ids: list[str]) -> Iterator[dict[str, list[Statement]]]:
        linker = open_linker(self.collection, [self.entity])
        with progress.task("Parsing", len(ids)) as advance:
            for batch in batched(ids, AT_ONCE):
                candidates = [Candidate(document, "", "") for document in find_documents(self.collection, batch)]
                documents = [
                    (parsed, [mention for link in given.links for mention in link.mentions])
                    for _, parsed, given in linked(linker, candidates)
                ]
                said = statements(documents, self.entity)
                yield {each.document.id: own for each, own in zip(candidates, said, strict=True)}
                advance(len(batch))


def _reports(scored: ScoredHit, parsed: Parsed) -> Iterator[Report]:
    hit = scored.hit
    document, discusses = Document(hit.id, hit.time, hit.title, "", hit.source, hit.url, hit.author), is_comment(hit)
    for said, compared in zip(parsed.statements, parsed.compared, strict=True):
        if _is_passing(said):
            continue
        words, details = frozenset(compared.words.split()), frozenset(compared.details.split())
        weight, comment = _weight(hit, said), discusses or said.weight < FACT
        for event in said.events or [None]:
            yield Report(
                said.text, document, weight, compared.change, said.place, said.before, hit.doubtful, said.negated,
                event, compared.new, words, details, hit.story, scored.sketch, comment,
            )  # fmt: skip


def _is_passing(said: Statement) -> bool:
    return said.weight < PASSING and not said.events


def _weight(hit: Hit, said: Statement) -> float:
    """Highest for the lead of a document that is surely and mainly about the entity. A headline is too clipped."""
    weight = said.weight * (0.6 + 0.2 * (hit.rating - NEUTRAL))
    weight *= 0.5 + 0.5 / said.place**0.5 if said.place else 0.6
    if not hit.title_marks:
        weight *= 0.8
    return weight * 0.6 if hit.doubtful else weight
