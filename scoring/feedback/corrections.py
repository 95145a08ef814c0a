"""Users' verdicts on hits: rating a pair or a story, taking that back, and marking hits as read."""

from collections.abc import Iterable

from ...indexer.engine.bulk import Bulk
from ...indexer.errors import BynameError
from ...indexer.records import Document, Entity
from ...indexer.store.collection import Collection, key_id
from ...retrieval.candidates import during
from ...retrieval.documents import find_document
from ...retrieval.entities.store import editing, require_entity
from ...retrieval.identity.corrections import Correction
from ..stories.copies import COPY_SECONDS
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
    """Set the class of a pair and of its copies. Later runs keep it, and training learns from it."""
    rating, title = rating_of(rating), require_entity(collection, entity).title
    return _judge(collection, [require_document(collection, document_id)], title, rating)[0]


def judge_story(collection: Collection, story_id: str, entity: str, rating: int | str) -> list[Hit]:
    """Rate each report that a story has for an entity. A later one may bring news, so it keeps its own class."""
    rating, title = rating_of(rating), require_entity(collection, entity).title
    ids = [hit.id for hit in _story_hits(collection, story_id, title)]
    return _judge(collection, [require_document(collection, id) for id in ids], title, rating)


def undo_judgment(collection: Collection, document_id: str, entity: str) -> Hit | None:
    """Take a rating back, from its copies too. Gives the pair's hit, or None if only the rating made it one."""
    tracked, document = require_entity(collection, entity), require_document(collection, document_id)
    if not _rated(collection, [document.id], tracked.title):
        raise BynameError(
            f"{document.id!r} has no rating of its own for {tracked.title}, so there is nothing to undo."
            " `byname stream explain` says where its class comes from."
        )
    return next(iter(_undo(collection, [document], tracked)), None)


def undo_story(collection: Collection, story_id: str, entity: str) -> list[Hit]:
    """Take back the ratings of a story's reports for an entity. Gives those that are still hits."""
    tracked = require_entity(collection, entity)
    ids = _rated(collection, [hit.id for hit in _story_hits(collection, story_id, tracked.title)], tracked.title)
    if not ids:
        raise BynameError(f"The story {story_id!r} has no rating for {tracked.title}, so there is nothing to undo.")
    return _undo(collection, [require_document(collection, id) for id in ids], tracked)


def story_of(collection: Collection, document_id: str, entity: str) -> str:
    title = require_entity(collection, entity).title
    if stored := stored_hit(collection, require_document(collection, document_id).id, title):
        return stored.hit.story
    raise BynameError(f"{document_id!r} has no stored hit for {title}, so it is in no story. Rate it alone.")


def _story_hits(collection: Collection, story_id: str, title: str) -> list[Hit]:
    collection.refresh("hits")
    filters = [{"term": {"story": story_id}}, {"term": {"entity": title}}]
    if hits := [each.hit for each in scan_hits(collection, filters)]:
        return hits
    raise BynameError(f"There is no story {story_id!r} for {title}. `byname stream hits --json` shows stories' ids.")


def _rated(collection: Collection, ids: list[str], title: str) -> list[str]:
    """The hit is rewritten last, so one that is still judged shows an undo that was killed."""
    keys = {key_id(id, title): id for id in ids}
    corrections, hits = collection.get("corrections", list(keys)), collection.get("hits", list(keys))
    return [id for key, id in keys.items() if key in corrections or hits.get(key, {}).get("judged")]


def _judge(collection: Collection, documents: list[Document], title: str, rating: int) -> list[Hit]:
    bare = [bare_hit(document, title) for document in documents]
    corrections = {each.hit.id: Correction(each.hit.id, title, each.hit.time, rating, each.sketch) for each in bare}
    with collection.writing():
        writer = _correct(collection, title, documents, corrections)
        scored = [writer.ratings.apply(stored_hit(collection, each.hit.id, title) or each) for each in bare]
        writer.write(scored)
        collection.refresh("hits")
        if times := [each.hit.time for each in scored if not each.hit.method]:  # they join their documents' stories
            writer.regroup(min(times), max(times) + 1)
            scored = [stored_hit(collection, each.hit.id, title) or each for each in scored]
    return [each.hit for each in scored]


def _undo(collection: Collection, documents: list[Document], entity: Entity) -> list[Hit]:
    hits = []
    with collection.writing():
        writer = _correct(collection, entity.title, documents, {})
        for document in documents:
            if not (stored := stored_hit(collection, document.id, entity.title)):
                continue
            scored = stored if stored.hit.method else None
            if not stored.sketch:  # format 1 kept no verdict of the model beside a rating
                method = method_named(stored.hit.method if stored.hit.method in METHODS else DEFAULT)
                scored = score_document(Replay(collection, method, [entity]), document)
            if scored:
                scored = scored._replace(
                    hit=scored.hit._replace(story=stored.hit.story, echo=stored.hit.echo, read=stored.hit.read)
                )
                writer.write([scored])
                hits.append(writer.ratings.apply(scored).hit)
            else:
                writer.delete([stored.hit])
        collection.refresh("hits")
    return hits


def _correct(collection: Collection, title: str, documents: list[Document], new: dict[str, Correction]) -> HitWriter:
    """Replace the documents' corrections with the `new` ones, by id, and rewrite the hits of their copies."""
    keys = {document.id: key_id(document.id, title) for document in documents}
    with editing(collection), Bulk(collection.engine) as bulk:
        before = collection.get("corrections", list(keys.values()))
        for id, key in keys.items():
            if id in new:
                bulk.index(collection.create("corrections"), key, new[id].stored())
            elif key in before:
                bulk.delete(collection.index("corrections"), key)
        bulk.flush()
        collection.refresh("corrections")
    writer = HitWriter(collection)
    with collection.in_turn("hits"):  # whoever writes after this has the new ratings
        collection.refresh("hits")
    # A revised document may have had another time when it was rated.
    times = [each.time for each in (*documents, *map(Correction.of, before.values()))]
    filters = [{"term": {"entity": title}}, *during(min(times) - COPY_SECONDS, max(times) + COPY_SECONDS + 1)]
    others = (each for each in scan_hits(collection, filters) if each.hit.id not in keys and not each.hit.judged)
    writer.write([each for each in others if writer.ratings.apply(each) != each])
    return writer


def mark_read(collection: Collection, pairs: Iterable[tuple[str, str]], read: bool = True) -> None:
    """Mark the hits of (document id, entity title) pairs as read, or as unread again."""
    with collection.writing():
        write_marks(collection, {pair: {"read": read} for pair in pairs})
