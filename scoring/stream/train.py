"""Fitting a stream model to judgments and users' corrections."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...indexer.errors import BynameError
from ...indexer.formats.files import PathLike
from ...indexer.formats.runs import read_judgments, run_token
from ...indexer.formats.times import When, seconds
from ...indexer.records import CLASSES, Entity, Judgment
from ...indexer.store.collection import Collection
from ...indexer.store.model_store import delete_model, read_model, write_model
from ...indexer.text.titles import title_key
from ...retrieval.entities.store import entity_keys
from ...retrieval.identity.corrections import read_corrections
from .methods import Label, Pair, method_named, model_name
from .replay import Replay, entities_to_score


@dataclass
class TrainReport:
    method: str
    pairs: int
    classes: dict[str, int]
    corrections: int  # among the pairs
    unused: int  # judged pairs that are too late, of an untracked entity, or not retrieved
    importances: dict[str, float]
    notes: list[str]
    replaced: bool = True  # whether the new model is now in use


Labels = dict[tuple[str, str], int]


def labels_of(judgments: Iterable[Judgment], entities: list[Entity]) -> Labels:
    """Each judged (document, title) with its lowest rating, as the official scorers take it."""
    titles = {key: entity.title for entity in entities for key in entity_keys(entity)}
    labels: Labels = {}
    for document, entity, rating in judgments:
        pair = run_token(document), titles.get(title_key(entity), entity)
        labels[pair] = min(rating, labels.get(pair, rating))
    return labels


def label_key(pair: Pair) -> tuple[str, str]:
    return run_token(pair.document.id), pair.target.entity.title


def train_stream(
    collection: Collection, judgments: PathLike | None = None, *, until: When = None, method: str | None = None
) -> TrainReport:
    """Fit a model on the judged pairs before `until`, and make it the collection's model for that method."""
    chosen, end = method_named(method), seconds(until)
    judged = read_judgments(judgments) if judgments else []
    entities = entities_to_score(collection)
    corrections = read_corrections(collection)
    corrected = labels_of((Judgment(each.id, each.entity, each.rating) for each in corrections), entities)
    first = {each.entity: each.time for each in reversed(corrections)}
    last = {each.entity: each.time for each in corrections}
    sampled = labels_of(judged, entities)
    labels = sampled | corrected
    if not labels:
        raise BynameError("There is nothing to learn from. Give a judgments file, or use `byname stream judge`.")
    named = {title for _, title in labels}
    with collection.writing(f"stream train {chosen.name}"):
        replay = Replay(collection, chosen, [each for each in entities if each.title in named])
        given = [
            Label(pair, labels.get(key), key in sampled)
            for pair in replay.pairs(end)
            if (key := label_key(pair)) in labels or first.get(key[1], 1) <= pair.document.time <= last.get(key[1], 0)
        ]
        pairs = [label.pair for label in given if label.rating is not None]
        if not pairs:
            raise BynameError(
                f"None of the {len(labels):,} judged pairs was retrieved. Check that their documents are indexed and"
                " come before --until, and that their entities are tracked."
            )
        ratings, by_user = [labels[label_key(pair)] for pair in pairs], [label_key(pair) in corrected for pair in pairs]
        stored = read_model(collection, model_name(chosen))
        if model := chosen.fit(stored, given):
            write_model(collection, model_name(chosen), *model.stored())
    notes = list(model.notes) if model else ["A new model would be no better on these labels, so the one in use stays."]
    if unused := len(corrected) - sum(by_user):
        notes.append(f"{unused} corrections are past --until or not retrieved.")
    importances = dict(sorted((model or chosen.model(stored)).importances.items(), key=lambda item: -item[1]))
    classes = {name: ratings.count(rating) for rating, name in CLASSES.items()}
    unused = len(labels) - len(pairs)
    return TrainReport(chosen.name, len(pairs), classes, sum(by_user), unused, importances, notes, model is not None)


def reset_model(collection: Collection, method: str | None = None) -> bool:
    """Forget the collection's own model for a method, and say whether it had one. Corrections stay."""
    with collection.writing():
        return delete_model(collection, model_name(method_named(method)))
