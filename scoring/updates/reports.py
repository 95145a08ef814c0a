"""An entity's documents, read for the sentences that its page lacks."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...indexer.engine.client import Json
from ...indexer.formats.times import iso
from ...indexer.records import GARBAGE, Document, Entity
from ...indexer.store.collection import Collection, key_id
from ...retrieval.candidates import Candidate, candidate_of, during
from ...retrieval.identity.asking import form_queries
from ...retrieval.identity.corrections import read_corrections
from ...retrieval.identity.learning import open_linker
from ...retrieval.identity.linker import linked
from ...retrieval.identity.linking import Link
from ...retrieval.mentions.parsed_document import ParsedDocument
from ..feedback.ratings import Ratings
from ..stories.copies import sketch
from ..stream.hits import Verdict
from ..stream.methods import Pair
from ..stream.pairs import scored_hit, shown
from .novelty import NEW, Change, Known
from .statements import ABOUT, statements
from .worth import worth

DOCUMENTS = 2000  # read at one time: the latest
SENTENCES = 12_000  # held at one time
DOCUMENT_SENTENCES = 100
ID_DIGITS = 8  # after the time, which a whole day of documents may share
PAGE = 200
_NEWEST = [{"@timestamp": "desc"}, {"id": "desc"}]


class Report(NamedTuple):
    """One sentence of one document."""

    text: str
    document: Document  # without its body
    kind: str = ""
    weight: float = 0.0  # how much a curator would want it
    change: Change | None = None
    place: int = 0  # among the document's sentences; the title is 0
    before: str = ""  # the sentence that names the entity, if this one does not
    doubtful: bool = False  # whether the name may well be another bearer's
    sketch: bytes = b""  # of the document

    @property
    def id(self) -> str:
        """It holds the time, so that the sentence can be found again without reading the whole stream."""
        return f"{self.document.time % 2**64:x}{key_id(self.text)[:ID_DIGITS]}"


class Reader:
    """Reads for one entity, and counts what it leaves out."""

    def __init__(self, collection: Collection, entity: Entity) -> None:
        collection.refresh("stream")
        self.collection, self.entity = collection, entity
        self._linker = open_linker(collection, [entity])
        self._target = self._linker.targets[0]
        self._ratings = Ratings(read_corrections(collection, [entity.title]))
        self._queries = form_queries([self._target])
        self.known = Known(entity.profile, (variant.name for variant in self._target.variants))
        self.counts = Counter[str]()
        self.read_since: int | None = None  # the time of the earliest document read, if earlier ones are left

    def reports(
        self, since: int | None, until: int | None, documents: int = DOCUMENTS, ids: Sequence[str] = ()
    ) -> list[Report]:
        """In order of time. Reading goes back from the latest document, until a limit is reached."""
        filters = [*during(since, until), *([{"terms": {"id": list(ids)}}] if ids else [])]
        queries = [{"bool": {"filter": [query, *filters]}} for query in self._queries]
        found: list[Report] = []
        for read, (_, parsed, given) in enumerate(linked(self._linker, self._newest(queries, documents), 50)):
            if read == documents or len(found) >= SENTENCES * max(documents / DOCUMENTS, 1):
                total = sum(self.collection.engine.count(self.collection.index("stream"), each) for each in queries)
                self.counts["unread"], self.read_since = total - read, parsed.document.time + 1
                break
            for link in given.links:
                found += self._read(parsed, link)
        return sorted(found, key=lambda each: (each.document.time, each.document.id, each.place))

    def _newest(self, queries: list[Json], wanted: int) -> Iterator[Candidate]:
        engine, stream = self.collection.engine, self.collection.index("stream")
        body = {"sort": _NEWEST, "_source": {"excludes": ["folded", "vector"]}}
        scans: list[Iterable[Json]] = [
            engine.scan(stream, body | {"query": query}, min(wanted + 1, PAGE)) for query in queries
        ]
        for _, copies in groupby(heapq.merge(*scans, key=_place, reverse=True), _place):
            yield candidate_of(self.collection, next(copies))

    def _read(self, parsed: ParsedDocument, link: Link) -> list[Report]:
        document, folded = parsed.document._replace(body=""), sketch(parsed.bag)
        pair = Pair(document, "", folded, link, shown(parsed, link), [])
        rated = self._ratings.correction_for(scored_hit(pair, Verdict(GARBAGE, 1, []), ""))
        if rated.rating == GARBAGE if rated else link.aside or link.namesake:
            self.counts["garbage"] += 1
            return []
        self.counts["documents"] += 1
        doubtful, found = link.doubtful and not rated, []
        year = int(iso(document.time)[:4])
        titled = any(mention.start < parsed.body_start for mention in link.mentions)
        salience = 0.4 * titled + 0.6 * min(len(link.mentions) / 5, 1)
        for each in statements(parsed, link.mentions, self.entity):
            if each.part < ABOUT:
                self.counts["passing"] += 1
            elif len(found) == DOCUMENT_SENTENCES:
                self.counts["cut"] += 1
            elif (novelty := self.known.novelty(each.text)).score < NEW:
                self.counts["known"] += 1
            else:
                kind, weight = worth(each.text, self._target, novelty.change is not None, year)
                weight *= each.part * (0.6 + 0.2 * salience + 0.2 / max(each.place - 1, 1) ** 0.5)
                weight *= 0.6 if doubtful else 1
                found.append(
                    Report(each.text, document, kind, weight, novelty.change, each.place, each.before, doubtful, folded)
                )
        return found


def _place(hit: Json) -> list[object]:
    return hit["sort"]
