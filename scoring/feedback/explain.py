"""`stream explain`: why a pair got its class, or no hit at all."""

from typing import NamedTuple

from ...indexer.engine.client import Json
from ...indexer.formats.times import iso
from ...indexer.records import CLASSES, Document, Variant
from ...indexer.store.collection import Collection
from ...retrieval.entities.store import require_entity
from ...retrieval.identity.bearer import DOUBTFUL, NAMESAKE
from ...retrieval.identity.corrections import Correction, read_corrections
from ...retrieval.identity.linker import ExactLinker, Linker
from ...retrieval.identity.linking import Link, Sighting
from ...retrieval.mentions.matcher import Mention
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.target import is_proposed
from ..stream.hits import Hit, Verdict
from ..stream.methods import DEFAULT, method_named
from ..stream.replay import Replay
from ..stream.salience.model import CENTRAL_ABOVE, RELEVANT_ABOVE
from .corrections import require_document, score_document, stored_hit
from .near_misses import NearMiss, near_misses
from .ratings import Ratings, bare_hit

AROUND = 5  # words on each side of a place
_COMPARED = ("time", "rating", "confidence", "reasons", "mentions", "method", "judged", "doubtful")


class Place(NamedTuple):
    """Where the words of a name stand, and how they were taken."""

    text: str
    name: str  # the variant that found them
    field: str  # title or body
    start: int  # characters, within that field
    end: int
    context: str
    taken: str  # sure, possible (a short name with nothing against it), doubtful, or ruled out
    note: str


class Explanation(NamedTuple):
    document: Document  # without its body
    entity: str
    method: str
    summary: str
    hit: Hit | None  # what a run would store now
    names: list[Variant]  # those in use
    places: list[Place]
    near_misses: list[NearMiss]  # only where no place counts
    identity: float | None  # None where the method weighs none, or no place counts
    identity_note: str
    verdict: Verdict | None  # the model's own
    cutoffs: dict[str, float]
    correction: Correction | None  # of this document, or of one that it copies
    story: str  # the id of the story's earliest document; known once the hit is stored
    stored: Hit | None
    state: str  # of the stored hit: current, missing or outdated
    mend: str  # the command that makes it current

    def as_json(self) -> Json:
        document, verdict, correction = self.document, self.verdict, self.correction
        fields = self._asdict()
        del fields["document"]
        return {
            "id": document.id, "time": iso(document.time), "title": document.title,
            "class": self.hit and CLASSES[self.hit.rating], "confidence": self.hit and self.hit.confidence, **fields,
            **{name: [each._asdict() for each in fields[name]] for name in ("names", "places", "near_misses")},
            "hit": self.hit and self.hit.as_json(),
            "stored": self.stored and self.stored.as_json(),
            "verdict": verdict
            and {"class": CLASSES[verdict.rating], "confidence": verdict.confidence, "reasons": verdict.reasons},
            "correction": correction
            and {"id": correction.id, "class": CLASSES[correction.rating], "echo": correction.id != document.id},
        }  # fmt: skip


def explain_pair(collection: Collection, document_id: str, entity: str, method: str | None = None) -> Explanation:
    """Score one pair afresh, and say how each step went. It stores no hit."""
    chosen, tracked = method_named(method), require_entity(collection, entity)
    document, replay = require_document(collection, document_id), Replay(collection, chosen, [tracked])
    parsed, (target,) = ParsedDocument(document), replay.linker.targets
    link = next(iter(replay.linker.link([parsed])[0]), None)
    uses, exact = _uses(replay.linker, link, parsed), isinstance(replay.linker, ExactLinker)
    counted = link if link and not link.aside else None
    misses = [] if counted else near_misses(target, parsed, [mention for mention, _, _ in uses])

    ratings, computed = Ratings(read_corrections(collection, [tracked.title])), score_document(replay, document)
    scored = computed or (
        bare_hit(document, tracked.title) if (document.id, tracked.title) in ratings.by_pair else None
    )
    hit = ratings.apply(scored).hit if scored else None
    stored = found.hit if (found := stored_hit(collection, document.id, tracked.title)) else None
    if hit and stored:
        hit = hit._replace(story=stored.story, echo=stored.echo, read=stored.read)
    state = _state(hit, stored)

    cutoffs = {"central": CENTRAL_ABOVE, "relevant": RELEVANT_ABOVE, "namesake": NAMESAKE, "doubtful": DOUBTFUL}
    return Explanation(
        document=document._replace(body=""),
        entity=tracked.title,
        method=chosen.name,
        summary=_summary(hit, link, misses),
        hit=hit,
        names=target.variants,
        places=[_place(*use, target.forms[use[0].name], parsed) for use in uses],
        near_misses=misses,
        identity=round(counted.identity, 3) if counted and not exact else None,
        identity_note=counted.note if counted else "",
        verdict=computed.computed if computed else None,
        cutoffs={"relevant": 500} if exact else cutoffs,
        correction=ratings.correction_for(scored) if scored else None,
        story=stored.story if stored else "",
        stored=stored,
        state=state,
        mend="" if state == "current" else "byname stream run" + f" --method {chosen.name}" * (chosen.name != DEFAULT),
    )


def _uses(linker: Linker, link: Link | None, parsed: ParsedDocument) -> list[tuple[Mention, str, str]]:
    """Each place with the words of a name, how it was taken, and what speaks against it."""
    if link is None:
        return []
    if isinstance(linker, ExactLinker):
        return [(mention, "sure", "") for mention in link.mentions]
    bearer, usages = linker.bearers[link.target], linker.spotter.spot(parsed)[link.target]
    sighting, uses = Sighting(bearer, usages, parsed), []
    for use, full in sighting.uses:
        mention, usage = use.mention, sighting.usages[use.mention.name]
        if mention not in link.mentions and is_proposed(link.target.forms[mention.name]):
            continue
        if use.ruled_out or (link.aside and not link.identity) or mention not in link.mentions:
            uses.append((mention, "ruled out", use.ruled_out or f"short for “{usage.bearer}”"))
        elif note := bearer.objection(
            bearer.best_use([use], usage, parsed, full and mention.after - mention.first > 1), usage, parsed
        ):
            uses.append((mention, "doubtful", note))
        else:
            uses.append((mention, "sure" if full else "possible", ""))
    return uses


def _place(mention: Mention, taken: str, note: str, variant: Variant, parsed: ParsedDocument) -> Place:
    field, shift = ("title", 0) if mention.start < parsed.body_start else ("body", parsed.body_start)
    sentence = parsed.sentence(mention.first)
    after = max(min(mention.after + AROUND, sentence.stop), mention.after)
    context = parsed.span(max(mention.first - AROUND, sentence.start), after)
    text = parsed.text[mention.start : mention.end]
    return Place(text, variant.name, field, mention.start - shift, mention.end - shift, context, taken, note)


def _state(hit: Hit | None, stored: Hit | None) -> str:
    if hit and stored:
        return "current" if all(getattr(hit, name) == getattr(stored, name) for name in _COMPARED) else "outdated"
    return "missing" if hit else "outdated" if stored else "current"


def _summary(hit: Hit | None, link: Link | None, misses: list[NearMiss]) -> str:
    if hit:
        reasons = ": " + "; ".join(hit.reasons) if hit.reasons else ""
        doubt = f" It is doubtful: {link.note}." if hit.doubtful and link else ""
        return f"{CLASSES[hit.rating].capitalize()}, with confidence {hit.confidence}{reasons}.{doubt}"
    if link:
        return f"No hit. The words of a name are there, but were set aside: {link.note}."
    nearest = f" The nearest is “{misses[0].text}”: {misses[0].note}." if misses else ""
    return f"No hit. None of the entity's names is in the document.{nearest}"
