"""Ad hoc retrieval: any name as a phrase, a tracked entity by its variants."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..indexer.engine.client import Json
from ..indexer.errors import BynameError
from ..indexer.formats.times import When, iso, seconds
from ..indexer.records import CLASSES, GARBAGE, Entity, Variant
from ..indexer.store.collection import Collection
from ..indexer.text.titles import check_name, clean_title
from .candidates import candidate_of, during, matching_queries, scoring_queries
from .entities.store import find_entity_or_bearers
from .mentions.matcher import Matcher, Mention, longest, spellings
from .mentions.parsed_document import ParsedDocument

PAGE = 500
BY_SCORE = [{"_score": "desc"}, {"@timestamp": "desc"}, {"id": "asc"}]


class _Found(NamedTuple):
    mentions: list[Mention]
    identity: float | None = None
    rejected: bool = False
    note: str = ""


Judge = Callable[[ParsedDocument], _Found | None]


@dataclass
class Result:
    id: str
    time: str
    title: str
    score: float
    mentions: list[str]
    snippet: str
    source: str
    url: str
    identity: float | None  # for a tracked entity
    title_marks: list[tuple[int, int]]  # the offsets of the mentions
    snippet_marks: list[tuple[int, int]]
    note: str = ""  # why it may not be about the tracked entity


@dataclass
class Results:
    entity: str | None = None  # the tracked entity that the name stands for
    total: int = 0  # an upper bound, unless exact
    total_exact: bool = True
    namesakes: int = 0  # documents passed over as being about someone else
    hits: list[Result] = field(default_factory=list)
    tracked: list[str] = field(default_factory=list)  # for a phrase, the tracked entities that go by it


def search(
    collection: Collection,
    name: str,
    *,
    since: When = None,
    until: When = None,
    source: str | None = None,
    limit: int = 10,
    namesakes: bool = False,
    with_words: str | Iterable[str] = (),
    without_words: str | Iterable[str] = (),
) -> Results:
    """The best `limit` documents that mention a name, or all of them for 0.

    For a tracked entity only the documents about that one are kept, unless `namesakes` is set.
    A document must have all of `with_words` and none of `without_words`. Words in double quotes are one phrase.
    """
    if limit < 0:
        raise BynameError("The limit must be 0 (everything) or more.")
    filters = during(seconds(since), seconds(until))
    filters += [{"term": {"source": {"value": source, "case_insensitive": True}}}] if source else []
    filters += _word_queries(with_words)
    filters += [{"bool": {"must_not": query}} for query in _word_queries(without_words)]
    name, engine, stream = check_name(name), collection.engine, collection.index("stream")

    entity, bearers = find_entity_or_bearers(collection, name)
    queries, judge = _for_entity(collection, entity) if entity else _for_phrase(name)
    asked = [{"bool": {"must": query, "filter": filters}} if filters else query for query in queries]
    firsts = engine.search_many(stream, [_first_page(each, limit) for each in asked])
    results = Results(entity and entity.title, tracked=bearers)
    totals = [first["hits"]["total"]["value"] for first in firsts]
    rankings = [_ranked(collection, query, first) for query, first in zip(asked, firsts, strict=True)]
    seen: set[str] = set()
    for hit in heapq.merge(*rankings, key=lambda hit: -hit["_score"]):
        if hit["_id"] in seen:
            continue
        seen.add(hit["_id"])
        parsed = ParsedDocument(candidate_of(collection, hit).document)
        found = judge(parsed)
        if found and found.rejected and not namesakes:
            results.namesakes += 1
        elif found:
            results.hits.append(_result(parsed, found, hit["_score"]))
            if len(results.hits) == limit:
                break
    else:
        totals = [len(seen)]
    unseen = sum(totals) - len(seen)
    results.total, results.total_exact = len(results.hits) + unseen, not unseen
    return results


def _word_queries(words: str | Iterable[str]) -> list[Json]:
    """One for each word or quoted phrase."""
    queries = []
    for text in [words] if isinstance(words, str) else words:
        terms = [quoted or word for quoted, word in re.findall(r'["“]([^"“”]+)["”]|([^\s,]+)', check_name(text))]
        found = [{"bool": {"should": some}} for term in terms if (some := matching_queries([term]))]
        if text.strip() and not found:
            raise BynameError(f"{text!r} has no letters or digits, so it cannot narrow a search.")
        queries += found
    return queries


def _for_phrase(name: str) -> tuple[list[Json], Judge]:
    name = clean_title(name)
    if not spellings(name):
        raise BynameError(f"{name!r} has no letters or digits, so it cannot be searched for.")
    matcher = Matcher([name])

    def judge(parsed: ParsedDocument) -> _Found | None:
        return _Found(mentions) if (mentions := longest(matcher.find(parsed))) else None

    return scoring_queries([Variant(name, 1.0, "title")]), judge


def _for_entity(collection: Collection, entity: Entity) -> tuple[list[Json], Judge]:
    from .identity.asking import form_queries
    from .identity.corrections import read_corrections
    from .identity.learning import open_linker

    linker = open_linker(collection, [entity])
    ratings = {each.id: each.rating for each in read_corrections(collection, [entity.title])}

    def judge(parsed: ParsedDocument) -> _Found | None:
        for link in linker.link([parsed])[0]:
            if (rating := ratings.get(parsed.document.id)) is None:
                return _Found(link.mentions, round(link.identity, 3), link.namesake, link.note)
            garbage = rating == GARBAGE
            return _Found(link.mentions, float(not garbage), garbage, f"judged {CLASSES[rating]} by a user" * garbage)
        return None

    # The forms that are not in use may still count in some documents, and those come last.
    (target,) = linker.targets
    others = [{"constant_score": {"filter": query, "boost": 0.001}} for query in form_queries([target], in_use=False)]
    return [*scoring_queries(target.variants), *others], judge


def _first_page(query: Json, limit: int) -> Json:
    return {"query": query, "size": min(limit + 1, PAGE) if limit else PAGE, "track_total_hits": True}


def _ranked(collection: Collection, query: Json, first: Json) -> Iterator[Json]:
    """Hits by falling score. The first answer is usually enough; if it is used up, the rest come with repeats."""
    yield from first["hits"]["hits"]
    if len(first["hits"]["hits"]) < first["hits"]["total"]["value"]:
        body = {"query": query, "sort": BY_SCORE}
        for hit in collection.engine.scan(collection.index("stream"), body, PAGE):
            yield hit | {"_score": hit["sort"][0]}


def _result(parsed: ParsedDocument, found: _Found, score: float) -> Result:
    document, (snippet, marks) = parsed.document, parsed.snippet(found.mentions)
    return Result(
        document.id, iso(document.time), document.title, score, parsed.written(found.mentions), snippet,
        document.source, document.url, found.identity, parsed.title_marks(found.mentions), marks, found.note,
    )  # fmt: skip
