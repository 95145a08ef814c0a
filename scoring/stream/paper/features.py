"""The features of the KBA paper's section 3.1 and Figure 1. `docs/papers.md` gives our reading of each."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from itertools import accumulate
from statistics import pstdev

import numpy as np

from ....indexer.engine.client import MAX_HITS, Json
from ....indexer.formats.times import HOUR
from ....indexer.records import Document
from ....indexer.store.collection import Collection
from ....indexer.store.status import documents_by_hour
from ....retrieval.candidates import matching_queries, scoring_queries
from ....retrieval.identity.linking import Link
from ....retrieval.mentions.matcher import Mention
from ....retrieval.mentions.parsed_document import ParsedDocument, phrase_ids
from ....retrieval.mentions.spotter import Spotter
from ....retrieval.mentions.target import Target
from ....retrieval.mentions.term_vectors import Bag, count_bag, joined
from ..history import Timeline
from ..methods import Pair

SUMMARY_WORDS = 50
TENTHS = tuple(f"count_mention_in_{tenth}_{tenth + 10}%_document" for tenth in range(0, 100, 10))
PAPER_FEATURES = (
    "count_documents_in_day", "count_documents_in_queue", "avg_documents_in_queue", "std_dev_documents_in_queue",
    "previous_with_mention_in_queue", "count_mentions_in_previous_titles", "count_mentions_in_previous_documents",
    "count_mention_in_previous_summaries",
    "count_mentions_in_current_title", "count_mention_in_document", "count_sentence_with_mention", "stat_mention",
    *TENTHS,
    "cosine_similarity_1g", "cosine_similarity_2g", "bigram_freq_as_1", "trigram_freq_as_1",
    "count_related_linked", "count_related_cited", "overallcount_related_entities_mention", "count_related_in_title",
    "terrier_score",
)  # fmt: skip


def ngram_bags(parsed: ParsedDocument) -> tuple[Bag, Bag]:
    return count_bag(parsed.terms), count_bag(joined(parsed.terms[:-1], parsed.terms[1:]))


def _continuations(parsed: ParsedDocument, mentions: list[Mention]) -> list[tuple[str, ...]]:
    """The one word, and the two words, after each mention."""
    following = (parsed.words[mention.after : mention.after + 2] for mention in mentions)
    return [tuple(words[:length]) for words in following for length in range(1, len(words) + 1)]


class PaperDescriber:
    def __init__(self, collection: Collection) -> None:
        self._entities: dict[Target, _EntityDescriber] = {}
        self._tfidf = TfIdf(collection)

    def describe(self, parsed: ParsedDocument, link: Link) -> list[float]:
        if link.target not in self._entities:
            self._entities[link.target] = _EntityDescriber(link.target)
        features = self._entities[link.target].describe(parsed, link.mentions)
        self._entities[link.target].note(parsed, link.mentions)
        return features

    def complete(self, pairs: list[Pair]) -> None:
        scores = self._tfidf.scores([(pair.target, pair.document.id, pair.document.time) for pair in pairs])
        for pair, score in zip(pairs, scores, strict=True):
            pair.features[-1] = score


class _EntityDescriber:
    """Describes one entity's candidates, which must come in order of time."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.timeline = Timeline(4)  # documents; mentions in titles, bodies and summaries

    @cached_property
    def page(self) -> tuple[tuple[Bag, Bag], Counter[tuple[str, ...]], list[np.ndarray]]:
        entity = self.target.entity
        page = ParsedDocument(Document("", 0, "", entity.profile))
        mentions = Spotter([self.target]).matches(page).get(self.target, [])
        own = phrase_ids([variant.name for variant in self.target.variants])
        related = [np.setdiff1d(phrase_ids(names), own) for names in (entity.linked, entity.cited)]
        return ngram_bags(page), Counter(_continuations(page, mentions)), related

    def note(self, parsed: ParsedDocument, mentions: list[Mention]) -> None:
        places = [mention.first - parsed.title_words for mention in mentions]
        in_title, in_summary = sum(place < 0 for place in places), sum(0 <= place < SUMMARY_WORDS for place in places)
        self.timeline.add(parsed.document.time // HOUR, (1, in_title, len(places) - in_title, in_summary))

    def describe(self, parsed: ParsedDocument, mentions: list[Mention]) -> list[float]:
        """The values of PAPER_FEATURES. The last, which the engine gives, is left 0."""
        today, *before = days = self.timeline.days(parsed.document.time // HOUR)
        documents = [day[0] for day in days]
        time = [today[0], sum(documents), sum(documents) / 7, pstdev(documents), sum(day[0] > 0 for day in before)]
        time += (sum(day[kind] for day in before) for kind in (1, 2, 3))

        length = max(len(parsed) - parsed.title_words, 1)
        body = [mention for mention in mentions if mention.first >= parsed.title_words]
        tenths = Counter(10 * (mention.first - parsed.title_words) // length for mention in body)
        sentences = {bisect_right(parsed.sentence_starts, mention.start) for mention in body}
        content = [len(mentions) - len(body), len(body), len(sentences), len(mentions) / len(parsed)]
        content += (tenths[tenth] for tenth in range(10))

        bags, continuations, related = self.page
        content += (own.cosine(page) for own, page in zip(ngram_bags(parsed), bags, strict=True))
        shared = _continuations(parsed, mentions)
        content += (sum(continuations[words] for words in shared if len(words) == size) for size in (1, 2))

        ids, starts = parsed.phrases
        linked, cited = (np.isin(ids, names) for names in related)
        either = np.unique(starts[linked | cited])
        return [*time, *content, linked.sum(), cited.sum(), len(either), (either < parsed.title_words).sum(), 0.0]


class TfIdf:
    """The engine's tf for the variants, times an idf from the hours before the document."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._all = self._running([None])
        self._named: dict[Target, tuple[list[int], list[int]]] = {}

    def _running(self, queries: list[Json] | list[None]) -> tuple[list[int], list[int]]:
        counts = sum((Counter(documents_by_hour(self.collection, query)) for query in queries), Counter[int]())
        hours = sorted(counts)
        return hours, [0, *accumulate(counts[hour] for hour in hours)]

    def _idf(self, target: Target, time: int) -> float:
        if target not in self._named:
            self._named[target] = self._running(matching_queries(variant.name for variant in target.variants))
        total, named = (totals[bisect_left(hours, time // HOUR)] for hours, totals in (self._all, self._named[target]))
        return math.log(1 + (total + 1) / (named + 1))

    def scores(self, pairs: list[tuple[Target, str, int]]) -> list[float]:
        """For each (target, document id, time). At most MAX_HITS of them."""
        ids: dict[Target, list[str]] = {}
        for target, id, _ in pairs:
            ids.setdefault(target, []).append(id)
        asked = [(target, query) for target in ids for query in scoring_queries(target.variants)]
        bodies = [
            {
                "query": {"bool": {"must": query, "filter": {"terms": {"id": ids[target]}}}},
                "size": min(len(ids[target]), MAX_HITS), "_source": False, "docvalue_fields": ["id"],
            }
            for target, query in asked
        ]  # fmt: skip
        tf: Counter[tuple[Target, str]] = Counter()
        answers = self.collection.engine.search_many(self.collection.index("stream"), bodies)
        for (target, _), answer in zip(asked, answers, strict=True):
            for hit in answer["hits"]["hits"]:
                tf[target, hit["fields"]["id"][0]] += hit["_score"]
        return [round(tf[target, id] * self._idf(target, time), 5) for target, id, time in pairs]
