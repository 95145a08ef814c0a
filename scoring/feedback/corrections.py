"""Users' verdicts on hits: rating a pair, taking that back, and marking hits as read."""

from collections.abc import Iterable

from ...indexer.engine.bulk import Bulk
from ...indexer.errors import BynameError
from ...indexer.records import Document
from ...indexer.store.collection import Collection, key_id
from ...retrieval.candidates import during
from ...retrieval.documents import find_document
from ...retrieval.entities.store import editing, require_entity
from ...retrieval.identity.corrections import Correction
from ..stories.copies import ECHO_SECONDS
from ..stream.hit_writer import HitWriter, write_marks
from ..stream.hits import Hit, ScoredHit, rating_of, scan_hits
from ..stream.methods import DEFAULT, METHODS, method_named
from ..stream.replay import Replay
from .ratings import Ratings, bare_hit


def require_document(collection: Collection, id: str) -> Document:
    if document := find_document(collection, id):
        return document
    raise BynameError(f"There is no document {id!r}. `byname search` and `byname stream hits` show ids.")


def stored_hit(collection: Collection, document_id: str, title: str) -> ScoredHit | None:
    key = key_id(document_id, title)
    record = collection.get("hits", [key]).get(key)
    return ScoredHit.of(record) if record else None


def score_document(replay: Replay, document: Document) -> ScoredHit | None:
    """The model's hit for a document, from a replay of one entity."""
    only = [] if replay.method.history else [{"term": {"id": document.id}}]  # a history needs the other documents
    hits = replay.hits(Ratings([]), document.time, document.time + 1, filters=only)
    return {each.hit.id: each for each in hits}.get(document.id)


def judge_hit(collection: Collection, document_id: str, entity: str, rating: int | str) -> Hit:
    """Set the class of a pair and of its echoes. Later runs keep it, and training learns from it."""
    rating, title = rating_of(rating), require_entity(collection, entity).title
    document = require_document(collection, document_id)
    bare = bare_hit(document, title)
    with collection.writing():
        before = _correct(collection, bare.hit.key, Correction(document.id, title, document.time, rating, bare.sketch))
        writer = HitWriter(collection)
        _rate_echoes(writer, bare.hit, before)
        scored = writer.ratings.apply(stored_hit(collection, document.id, title) or bare)
        writer.write([scored])
        collection.refresh("hits")
    return scored.hit


def undo_judgment(collection: Collection, document_id: str, entity: str) -> Hit | None:
    """Take a rating back, from its echoes too. Gives the pair's hit, or None if only the rating made it one."""
    tracked, document = require_entity(collection, entity), require_document(collection, document_id)
    pair = bare_hit(document, tracked.title).hit
    with collection.writing():
        stored = stored_hit(collection, document.id, tracked.title)
        # The hit is rewritten last, so one that is still judged shows an undo that was killed.
        if not collection.get("corrections", [pair.key]) and not (stored and stored.hit.judged):
            raise BynameError(
                f"{document.id!r} has no rating of its own for {pair.entity}, so there is nothing to undo."
                " `byname stream explain` says where its class comes from."
            )
        before = _correct(collection, pair.key, None)
        writer = HitWriter(collection)
        _rate_echoes(writer, pair, before)
        scored = stored if stored and stored.hit.method else None
        if stored and not stored.sketch:  # format 1 kept no verdict of the model beside a rating
            method = method_named(stored.hit.method if stored.hit.method in METHODS else DEFAULT)
            scored = score_document(Replay(collection, method, [tracked]), document)
            scored = scored and scored._replace(hit=scored.hit._replace(story=stored.hit.story, read=stored.hit.read))
        if scored:
            writer.write([scored])
        elif stored:
            writer.delete([stored.hit])
        collection.refresh("hits")
    return writer.ratings.apply(scored).hit if scored else None


def _correct(collection: Collection, key: str, correction: Correction | None) -> Correction | None:
    """Store or delete a pair's correction, and give the one that it had."""
    with editing(collection), Bulk(collection.engine) as bulk:
        before = collection.get("corrections", [key]).get(key)
        if correction:
            bulk.index(collection.create("corrections"), key, correction.stored())
        elif before:
            bulk.delete(collection.index("corrections"), key)
        bulk.flush()
        collection.refresh("corrections")
    return Correction.of(before) if before else None


def _rate_echoes(writer: HitWriter, pair: Hit, before: Correction | None) -> None:
    """Rewrite the other stored hits that a pair's rating bears on, or bore on before its document was revised."""
    collection = writer.collection
    with collection.in_turn("hits"):  # whoever writes after this has the new ratings
        collection.refresh("hits")
    for time in {pair.time, before.time if before else pair.time}:
        filters = [{"term": {"entity": pair.entity}}, *during(time - ECHO_SECONDS, time + ECHO_SECONDS + 1)]
        others = (each for each in scan_hits(collection, filters) if each.hit.id != pair.id and not each.hit.judged)
        writer.write([each for each in others if writer.ratings.apply(each) != each])


def mark_read(collection: Collection, pairs: Iterable[tuple[str, str]], read: bool = True) -> None:
    """Mark the hits of (document id, entity title) pairs as read, or as unread again."""
    with collection.writing():
        write_marks(collection, {pair: {"read": read} for pair in pairs})
