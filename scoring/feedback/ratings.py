"""What users' ratings do to hits, and to their copies."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ...indexer._util import batched
from ...indexer.engine.client import Json
from ...indexer.records import CENTRAL, CLASSES, GARBAGE, NEUTRAL, RELEVANT, Document
from ...indexer.store.collection import Collection
from ...retrieval.candidates import candidate_of
from ...retrieval.identity.corrections import Correction
from ...retrieval.mentions.parsed_document import ParsedDocument
from ..stories.copies import COPY_SECONDS, FEW_WORDS, SAME_TEXT, SAME_WORDS, SIZE, cosines, sketch
from ..stream.hits import Hit, ScoredHit, Verdict

_CONFIDENCE = {GARBAGE: 1, NEUTRAL: 100, RELEVANT: 400, CENTRAL: 1000}


class _Rated:
    """One entity's corrections, for finding the one whose document a hit copies."""

    def __init__(self) -> None:
        self.corrections: list[Correction] = []  # in order of time

    @cached_property
    def _arrays(self) -> tuple[list[int], bytes, np.ndarray]:
        sketches = b"".join(each.sketch for each in self.corrections)
        words = np.count_nonzero(np.frombuffer(sketches, np.int8).reshape(-1, SIZE), axis=1)
        return [each.time for each in self.corrections], sketches, np.where(words < FEW_WORDS, SAME_WORDS, SAME_TEXT)

    def nearest(self, time: int, sketch: bytes) -> Correction | None:
        times, sketches, least = self._arrays
        start, end = bisect_left(times, time - COPY_SECONDS), bisect_right(times, time + COPY_SECONDS)
        if start == end:
            return None
        likeness = cosines(sketches[start * SIZE : end * SIZE], sketch)
        copied = (likeness >= least[start:end]).nonzero()[0].tolist()
        best = max(copied, key=lambda at: (likeness[at], -abs(times[start + at] - time)), default=None)
        return None if best is None else self.corrections[start + best]


class Ratings:
    def __init__(self, corrections: Iterable[Correction]) -> None:
        self.by_pair = {(each.id, each.entity): each for each in corrections}
        self._by_entity: dict[str, _Rated] = defaultdict(_Rated)
        for each in sorted(self.by_pair.values(), key=lambda each: (each.time, each.id)):
            if each.sketch:
                self._by_entity[each.entity].corrections.append(each)

    def correction_for(self, scored: ScoredHit) -> Correction | None:
        """The pair's own correction, or else that of the likest document that it copies."""
        hit = scored.hit
        if own := self.by_pair.get((hit.id, hit.entity)):
            return own
        rated = self._by_entity.get(hit.entity)
        return rated.nearest(hit.time, scored.sketch) if rated and scored.sketch else None

    def apply(self, scored: ScoredHit) -> ScoredHit:
        """The hit as users see it: with their rating of it or of a copy, and else with the model's verdict."""
        hit, verdict, correction = scored.hit, scored.computed, self.correction_for(scored)
        judged, doubted = False, hit.doubtful or scored.doubt_lifted
        if correction:
            judged, reason = correction.id == hit.id, f"judged {CLASSES[correction.rating]} by a user"
            reason = reason if judged else f"nearly the same text as {correction.id}, which was {reason}"
            verdict = Verdict(correction.rating, _CONFIDENCE[correction.rating], [reason])
        doubtful = doubted and not correction
        if (hit.rating, hit.confidence, hit.reasons) == verdict and (hit.judged, hit.doubtful) == (judged, doubtful):
            return scored
        hit = hit._replace(**verdict._asdict(), judged=judged, doubtful=doubtful)
        return scored._replace(hit=hit, doubt_lifted=doubted and not doubtful)

    def bare_hits(self, collection: Collection, titles: Iterable[str], filters: Sequence[Json]) -> Iterator[ScoredHit]:
        """A hit for each rated pair of these entities, to stand where the method finds none."""
        wanted = set(titles)
        for pairs in batched((pair for pair in self.by_pair if pair[1] in wanted), 5000):
            query = {"bool": {"filter": [{"terms": {"id": sorted({id for id, _ in pairs})}}, *filters]}}
            found = collection.engine.scan(collection.index("stream"), {"query": query})
            candidates = {each.document.id: each for each in (candidate_of(collection, hit) for hit in found)}
            for id, title in pairs:
                if id in candidates:
                    yield bare_hit(candidates[id].document, title, candidates[id].origin)


def bare_hit(document: Document, title: str, origin: str = "") -> ScoredHit:
    parsed, verdict = ParsedDocument(document), Verdict(GARBAGE, 1, [])
    hit = Hit(
        document.id, title, document.time, GARBAGE, 1, document.title, document.source, document.url, [],
        parsed.snippet([])[0], [], 1.0, document.id, "", author=document.author, title_marks=[], snippet_marks=[],
    )  # fmt: skip
    return ScoredHit(hit, verdict, sketch(parsed.bag), origin)
