"""What each of an entity's names would match among the documents that are loaded."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...indexer.engine.client import Json
from ...indexer.loading.stream_store import document_of
from ...indexer.records import Entity, Variant
from ...indexer.store.collection import Collection
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ..candidates import scoring_queries
from ..mentions.matcher import Matcher
from ..mentions.parsed_document import ParsedDocument
from ..mentions.vocabulary import ordinary_words
from .variants import active_variants, is_a_name

NO_CONTEXT, IN_CONTEXT, UNUSED = "needs no context", "judged in context", "not used"
LEARNED_ORIGIN, LEARNED = "stream", "learned from the stream"
_EXAMPLES = 3  # read for each name, since the engine ignores capitals and punctuation


class Matches(NamedTuple):
    documents: int  # those that have the name's words, whoever is meant
    example: str


def evidence(entity: Entity, variant: Variant) -> str:
    """In plain words, how much the name proves."""
    if variant.origin == LEARNED_ORIGIN:
        return LEARNED
    if not is_a_name(variant, entity):
        return UNUSED
    key, name = name_key(variant.name), without_qualifier(entity.title)
    shared = name != entity.title and (entity.person or key == name_key(name))
    ordinary = key in ordinary_words() and not variant.name.isupper()
    return IN_CONTEXT if variant.weak or variant.adjective or shared or ordinary else NO_CONTEXT


def used_names(entity: Entity, learned: Iterable[Variant] = ()) -> list[Variant]:
    """The names that are looked for. Links and redirects come last, because a page can have hundreds."""
    used = [variant for variant in active_variants(entity) if is_a_name(variant, entity)] + list(learned)
    return sorted(used, key=lambda variant: variant.origin in ("redirect", "anchor") and variant.weight < 0.05)


def name_matches(
    collection: Collection, entities: Sequence[Entity], most: int, learned: Iterable[Variant] = ()
) -> dict[str, Matches]:
    """For the first `most` names of each entity, and for the `learned` ones."""
    own = (variant for entity in entities for variant in used_names(entity)[:most])
    return find_matches(collection, [variant.name for variant in (*own, *learned)])


def find_matches(collection: Collection, names: Iterable[str]) -> dict[str, Matches]:
    """In one request."""
    queries = {name: query for name in names for query in scoring_queries([Variant(name, 1.0, "title")])[:1]}
    options = {"size": _EXAMPLES, "track_total_hits": True, "_source": {"excludes": ["folded", "vector"]}}
    bodies = [{"query": query, **options} for query in queries.values()]
    answers = collection.engine.search_many(collection.index("stream"), bodies)
    return {
        name: Matches(answer["hits"]["total"]["value"], _example(name, answer["hits"]["hits"]))
        for name, answer in zip(queries, answers, strict=True)
    }


def _example(name: str, hits: list[Json]) -> str:
    """A headline with the name, or else a snippet. One that spells it as the name is spelt is best."""
    matcher, examples = Matcher([name]), list[str]()
    for hit in hits:
        parsed = ParsedDocument(document_of(hit["_source"]))
        if mentions := matcher.find(parsed):
            examples.append(parsed.document.title if parsed.title_marks(mentions) else parsed.snippet(mentions)[0])
    return " ".join(max(examples, key=lambda example: name in example, default="").split())
