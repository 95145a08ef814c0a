"""Deleting old documents that nobody follows.

No hit, sample or claim rests on such a document, so the default method has nothing to score again. Its tombstone is
written before it is deleted, so a kill cannot let it come back.
"""

from collections import Counter
from dataclasses import dataclass, field

from ...indexer import progress
from ...indexer.engine.bulk import Bulk
from ...indexer.engine.client import Json
from ...indexer.errors import BynameError
from ...indexer.formats.times import DAY, When, seconds
from ...indexer.loading.loads import current_position
from ...indexer.loading.revisions import StoredDocument
from ...indexer.loading.stream_store import stored_of, write_tombstone
from ...indexer.sources.subscriptions import waiting_teasers
from ...indexer.store.collection import Collection
from ...retrieval.candidates import IN_TIME_ORDER, during
from ...retrieval.entities.store import edit_stamp, tracked_entities
from ...retrieval.identity.learning import Learning
from ...retrieval.mentions.matcher import Matcher
from ...retrieval.mentions.parsed_document import ParsedDocument
from ..updates.decisions import DECISIONS
from .checkpoints import forget_checkpoint
from .hits import all_of, none_of
from .methods import METHODS, method_named

AT_ONCE = 2000  # documents
LATEST = 5  # headlines in a report


@dataclass
class PruneReport:
    before: int
    deleted: int = 0  # or that would be
    kept: int = 0  # of the documents before that time
    sources: Counter[str] = field(default_factory=Counter)  # of the deleted documents
    latest: list[str] = field(default_factory=list)  # the headlines of the last of them


def prune_stream(collection: Collection, before: When, *, delete: bool = False) -> PruneReport:
    """Find the documents before a time that name no tracked entity and have no rating, mark or decision.

    Only with `delete` are they deleted. They are then never loaded again.
    """
    end = seconds(before)
    if end is None:
        raise BynameError("Give the time before which to prune, such as 90d.")
    report, stream = PruneReport(end), collection.index("stream")
    with collection.writing("index prune" if delete else ""):
        stamp, position = edit_stamp(collection), current_position(collection)
        collection.refresh()
        followed, sampled = _names_and_samples(collection)
        names, held = Matcher(sorted(followed)), sampled | _held(collection)
        old = all_of(*during(None, end))
        settled = all_of(old, none_of(position.later()))  # what is being loaded or revised meanwhile stays
        body = {"query": settled, "sort": IN_TIME_ORDER, "_source": {"excludes": ["vector", "folded"]}}
        total = collection.engine.count(stream, old)
        with progress.task("Documents", total) as advance:
            for page in collection.engine.pages(stream, body, AT_ONCE):
                batch = list(map(stored_of, page))
                kept = held | _with_records(collection, [each.document.id for each in batch])
                others = (each for each in batch if each.document.id not in kept)
                unwanted = [each for each in others if not names.find(ParsedDocument(each.document))]
                report.deleted += _delete(collection, unwanted, settled, stamp) if delete else len(unwanted)
                report.sources.update(each.document.source for each in unwanted)
                headlines = [(each.document.title or each.document.body)[:100] for each in unwanted[-LATEST:]]
                report.latest = (report.latest + headlines)[-LATEST:]
                advance(len(page))
        report.kept = total - report.deleted
    return report


def _names_and_samples(collection: Collection) -> tuple[set[str], set[str]]:
    """Every name of a tracked entity, also a blocked, learned or likely one; and the ids of the sampled documents."""
    learning = Learning(collection, tracked_entities(collection, profiles=False), everyone=True)
    learning.catch_up()
    names, ids = set[str](), set[str]()
    for target in learning.linker.targets:
        samples = [sample for form in target.forms if (sample := learning.sample(target, form.name))]
        names.update(variant.name for variant in (*target.variants, *target.entity.variants))
        names.update(sample.name for sample in samples if sample.likely)
        ids.update(each.id for sample in samples for each in sample.observed)
    return names, ids


def _held(collection: Collection) -> set[str]:
    """The ids of the documents that a decided claim cites, and of teasers whose article may still come."""
    decisions = (decision for record in DECISIONS.all(collection).values() for decision in record.values())
    cited = {report["document"]["id"] for decision in decisions for report in decision["reports"]}
    return cited | {teaser.document.id for teaser in waiting_teasers(collection).values()}


def _with_records(collection: Collection, ids: list[str]) -> set[str]:
    """Those with a hit, a rating or a mark, even for an entity that is no longer tracked."""
    indices = map(collection.index, ("hits", "corrections", "marks"))
    found = (collection.engine.buckets(index, {"terms": {"field": "id"}}, {"terms": {"id": ids}}) for index in indices)
    return {id for buckets in found for id, _ in buckets}


def _delete(collection: Collection, documents: list[StoredDocument], settled: Json, stamp: str) -> int:
    if not documents:
        return 0
    with collection.in_turn("scoring", seconds=7 * DAY), collection.in_turn("entities"):
        if edit_stamp(collection) != stamp:
            raise BynameError("An entity or a rating has changed during the prune. Run the command again.")
        counting = [name for name in METHODS if method_named(name).history]
        if collection.engine.count(collection.index("hits"), {"terms": {"method": counting}}):
            forget_checkpoint(collection)  # the idf of the paper's methods counts every document
        with Bulk(collection.engine) as bulk:
            for each in documents:
                write_tombstone(collection, bulk, each.document, each.keys)
        collection.refresh("tombstones")
        # By query, because the engine then passes over a document that has been revised since it was read.
        query = all_of(settled, {"terms": {"id": [each.document.id for each in documents]}})
        path = f"/{collection.index('stream')}/_delete_by_query"
        return collection.engine.request("POST", path, {"query": query}, conflicts="proceed", refresh=True)["deleted"]
