"""What a user should know of an entity's names: those learned, those likely but unproved, and the nearest misses."""

from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.records import CLASSES, GARBAGE, Variant
from ...indexer.store.collection import Collection
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ..documents import find_documents
from ..entities.preview import LEARNED_ORIGIN, find_matches
from ..entities.store import require_entity, tracked_entities
from ..mentions.parsed_document import ParsedDocument
from ..mentions.target import Target, is_proposed
from .learning import Learning
from .samples import BOTH, OPEN, Sample

MOST = 3  # suggested forms for an entity, and as many of its forms that came closest
TRIED = 20  # documents
UNPROVED, SET_ASIDE, SPELLING = "not shown to be its name", "seems to mean something else there", "a near spelling"


class Suggestion(NamedTuple):
    """A form that the stream has, and that may be the entity's name."""

    entity: str
    name: str
    documents: int  # those that say it
    at_least: bool  # whether counting stopped there
    example: str  # a headline
    reason: str = UNPROVED  # why it brings no hits


class NameReview(NamedTuple):
    learned: dict[Variant, int]  # each with the number of sampled documents in which it stands alone
    suggested: list[Suggestion]
    closest: list[Suggestion]  # only for an entity without hits


def review_names(collection: Collection, names: str | Iterable[str] | None = None) -> dict[str, NameReview]:
    """By title, for the named entities. With no names it is for all, and leaves out what came closest.

    It reads only the documents that the entities' samples lack, so it is quick after scoring.
    """
    if names is None:
        entities = tracked_entities(collection, profiles=False)
    else:
        found = (require_entity(collection, name) for name in ([names] if isinstance(names, str) else names))
        entities = list({entity.title: entity for entity in found}.values())
    if not entities:
        return {}
    learning = Learning(collection, entities, everyone=names is None)
    learning.catch_up()
    reviews: dict[str, NameReview] = {}
    without_hits: list[Target] = []
    for target in learning.linker.targets:
        samples = {form: sample for form in target.forms if (sample := learning.sample(target, form.name))}
        reviews[target.entity.title] = review = _review(target, samples)
        if names is not None and not _has_hits(learning, target, samples):
            review.closest.extend(islice(_closest(target, samples, review.suggested), MOST))
            without_hits.append(target)
    _add_headlines(collection, [some for review in reviews.values() for some in (review.suggested, review.closest)])
    for target in without_hits:
        reviews[target.entity.title].closest[:0] = _near_spellings(collection, target)
    return reviews


def best_suggestions(reviews: dict[str, NameReview]) -> list[Suggestion]:
    """Those of all entities, the most often said first."""
    return sorted((each for review in reviews.values() for each in review.suggested), key=lambda each: -each.documents)


def _review(target: Target, samples: dict[Variant, Sample]) -> NameReview:
    alone = {form.name: sample.alone for form, sample in samples.items()}
    learned = {each: alone.get(each.name, 0) for each in target.variants if each.origin == LEARNED_ORIGIN}
    unproved = (sample for form, sample in samples.items() if is_proposed(form) and form.name not in target.taught)
    likely = sorted((sample for sample in unproved if sample.likely), key=_promise, reverse=True)
    return NameReview(learned, [_suggestion(target, sample, UNPROVED) for sample in likely[:MOST]], [])


def _promise(sample: Sample) -> float:
    """About how many of its documents are the entity's."""
    return sample.share * sample.alone


def _suggestion(target: Target, sample: Sample, reason: str) -> Suggestion:
    """The example is a document's id, until `_add_headlines` replaces it. One without the full name tells most."""
    best = max(sample.observed, key=lambda each: (each.how == OPEN, each.how == BOTH, each.evidence))
    documents = sample.alone if reason == UNPROVED else len(sample.observed)
    return Suggestion(target.entity.title, sample.name, documents, bool(sample.ends), best.id, reason)


def _add_headlines(collection: Collection, lists: list[list[Suggestion]]) -> None:
    headlines: dict[str, str] = {}
    for ids in batched({each.example for some in lists for each in some}, 5000):
        body = {"query": {"terms": {"id": ids}}, "_source": ["id", "title"]}
        for hit in collection.engine.scan(collection.index("stream"), body, 10_000):
            headlines[hit["_source"]["id"]] = " ".join(hit["_source"].get("title", "").split())
    for some in lists:
        some[:] = [each._replace(example=headlines.get(each.example, "")) for each in some]


def _has_hits(learning: Learning, target: Target, samples: dict[Variant, Sample]) -> bool:
    """Without a stored hit, its best sampled documents are tried, since nothing may have been scored yet."""
    collection = learning.collection
    own = {"filter": {"term": {"entity": target.entity.title}}, "must_not": {"term": {"class": CLASSES[GARBAGE]}}}
    if collection.engine.count(collection.index("hits"), {"bool": own}):
        return True
    best = nlargest(TRIED, (each for sample in samples.values() for each in sample.observed), lambda x: x.evidence)
    documents = list(map(ParsedDocument, find_documents(collection, {each.id for each in best})))
    links = (link for some in learning.linker.link(documents) for link in some)
    return any(link.target is target and not link.aside and not link.namesake for link in links)


def _closest(target: Target, samples: dict[Variant, Sample], suggested: list[Suggestion]) -> Iterator[Suggestion]:
    taken = {each.name for each in suggested}
    for form, sample in sorted(samples.items(), key=lambda item: -_promise(item[1])):
        if form.name not in taken and not is_proposed(form):
            yield _suggestion(target, sample, SET_ASIDE)
        elif form.name not in taken and sample.alone:
            yield _suggestion(target, sample, UNPROVED)


def _near_spellings(collection: Collection, target: Target) -> list[Suggestion]:
    """The title with one word, or all, spelt as the stream spells them, where documents have that."""
    title = target.entity.title
    words = name_key(without_qualifier(title)).split()
    asked = {"term": {"field": "body", "suggest_mode": "always", "min_word_length": 3, "max_term_freq": 1_000_000}}
    body = {"size": 0, "suggest": {str(place): {"text": word, **asked} for place, word in enumerate(words)}}
    answers = collection.engine.search(collection.index("stream"), body).get("suggest", {})
    options = {int(at): [each["text"] for entry in own for each in entry["options"]] for at, own in answers.items()}
    respelt = [[*words[:at], other, *words[at + 1 :]] for at, others in options.items() for other in others]
    respelt.append([(options.get(at) or [word])[0] for at, word in enumerate(words)])
    names = [" ".join(each).title() for each in respelt]
    known = {name_key(name) for name in (*target.entity.blocked, *(form.name for form in target.forms))}
    matches = find_matches(collection, [name for name in names if name_key(name) not in known])
    near = [Suggestion(title, name, each.documents, False, each.example, SPELLING) for name, each in matches.items()]
    return [each for each in near if each.example][:1]
