"""All that can be read about a person, as marked sentences with their sources: Wikipedia, a description, the stream."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple
from urllib.parse import quote

from ....indexer._util import batched
from ....indexer.formats.times import iso
from ....indexer.formats.topics import topic_of
from ....indexer.records import CENTRAL, PERSON, Entity, Sentence
from ....indexer.store.collection import Collection
from ....indexer.text.splitter import sentences
from ....indexer.text.titles import is_foreign_url, without_qualifier
from ....indexer.wikipedia.person_marks import MARK, mark_sentences, unmarked
from ....indexer.wikipedia.wikitext import WikiArticle
from ....retrieval.candidates import matching_queries
from ....retrieval.documents import find_documents
from ....retrieval.entities.describe import describe
from ....retrieval.identity.corrections import read_corrections
from ....retrieval.mentions.matcher import Mention
from ....retrieval.mentions.parsed_document import ParsedDocument
from ....retrieval.mentions.vocabulary import given_names
from ....retrieval.persons import person_sentences
from ...feedback.ratings import Ratings
from ...stream.hits import ORDERS, of_class
from ...stream.methods import method_named
from ...stream.replay import Replay
from ..learned.biography import MOST_SENTENCES, find_leads

WIKIPEDIA, DESCRIPTION, STREAM = "wikipedia", "description", "stream"
MOST_DOCUMENTS = 200  # the latest that name a person, and as many of the stored central hits
LONGEST_SENTENCE = 1500  # characters: what is longer is a table or a list
_APART = 1 << 40  # positions between two sources, so that no sentence seems to follow another source's
_BRACKETS = str.maketrans("[]", "()")
_PRONOUNS = (re.compile(r"\b(?:[Hh]e|[Hh]is)\b"), re.compile(r"\b(?:[Ss]he|[Hh]er)\b"))
_NAME = re.compile(r"\b(?:(?:Mr|Mrs|Ms|Dr|Sir)\.?|([A-Z][a-z]+)) (?=[A-Z])")
_RELATIVE = re.compile(r"\b(?:father|mother|son|daughter|brother|sister|wife|husband|partner|friend)\b")


class Quotation(NamedTuple):
    text: str
    source: str  # WIKIPEDIA, DESCRIPTION or STREAM
    url: str = ""  # empty if it is not known: `wiki-sentences` does not say which article a sentence is from
    document: str = ""  # a stream document's id
    time: str = ""


class Passage(NamedTuple):
    sentence: Sentence
    source: Quotation  # without text, unless the marked sentence has words that the source lacks

    def evidence(self) -> Quotation:
        return self.source._replace(text=self.source.text or unmarked(self.sentence.text))


@dataclass
class Person:
    title: str
    entity: Entity | None = None
    passages: list[Passage] = field(default_factory=list)
    cut: bool = False  # whether there is more text than was read

    @property
    def language(self) -> str:
        return self.entity.language if self.entity else "en"

    @property
    def on_wikipedia(self) -> bool:
        """Whether the title is that of the person's own article, and not just a name that someone there may bear."""
        return not self.entity or (self.entity.basis == "page" and not is_foreign_url(self.entity.target_id))

    @property
    def url(self) -> str:
        path = quote(self.title.replace(" ", "_"), safe="(),")
        return f"https://{self.language}.wikipedia.org/wiki/{path}" if self.on_wikipedia else ""

    def add(self, marked: str, source: Quotation, position: int) -> None:
        self.passages.append(Passage(Sentence(marked, [self.title], position), source))


def read_persons(collection: Collection, persons: Sequence[Person]) -> None:
    """Fill in their passages."""
    stored = dict(person_sentences(collection, [person.title for person in persons if person.on_wikipedia]))
    for person in persons:
        if person.entity:
            _read_profile(person, person.entity)
        _read_sentences(person, stored.get(person.title, []))
    if collection.engine.count(collection.index("stream")):
        _read_stream(collection, [person for person in persons if person.entity or person.passages])


def _mark(title: str, mention: str) -> str:
    return f"[{title.replace(' ', '_')}|{mention}]"


def _read_profile(person: Person, entity: Entity) -> None:
    page = entity.profile.removeprefix(entity.about).strip() if entity.basis == "page" else ""
    description = entity.about if page else entity.profile
    title, source = person.title, Quotation("", WIKIPEDIA, person.url)
    for marked in mark_sentences(title, WikiArticle([page], [], [], {}), {title: title}):
        person.add(marked, source, len(person.passages))
    own = list(mark_sentences(title, WikiArticle([description], [], [], {}), {title: title}))
    first, start = next(sentences(description), ""), _APART if page else 0
    if first and not (own and unmarked(own[0]) == unmarked(first.translate(_BRACKETS))):
        # A description often starts without a subject: "Norwegian composer".
        said = re.sub(r"^(?:An?|The) ", "", first.translate(_BRACKETS), flags=re.I)
        person.add(f"{_mark(title, without_qualifier(title))} is a {said}", Quotation(first, DESCRIPTION), start)
        start += 1
    for number, marked in enumerate(own):
        person.add(marked, Quotation("", DESCRIPTION), start + number)


def _read_sentences(person: Person, stored: list[Sentence]) -> None:
    start = end = next(iter(find_leads(person.title, stored)), len(stored))
    while end < len(stored) and (end == start or stored[end].position - stored[end - 1].position <= 2):
        end += 1
    known = {unmarked(passage.sentence.text) for passage in person.passages}
    offset = 2 * _APART if person.passages else 0
    # The lead and the sentences that run on from it are the person's own article.
    for url, some in ((person.url, stored[start:end]), ("", stored[:start] + stored[end:])):
        for sentence in some:
            if not known or unmarked(sentence.text) not in known:
                person.add(sentence.text, Quotation("", WIKIPEDIA, url), offset + sentence.position)
    person.cut = len(person.passages) > MOST_SENTENCES
    person.passages = sorted(person.passages[:MOST_SENTENCES], key=lambda passage: passage.sentence.position)


def _entity(person: Person) -> Entity:
    """A person who is not tracked is told from namesakes by Wikipedia's sentences."""
    text = " ".join(unmarked(passage.sentence.text) for passage in person.passages[:50])
    return person.entity or describe(topic_of(person.title), text, kind=PERSON)


def _latest_documents(collection: Collection, persons: Sequence[Person], entities: Sequence[Entity]) -> set[str]:
    latest = {"size": MOST_DOCUMENTS + 1, "_source": ["id"], "sort": ORDERS["newest"][:2]}
    named, central = [], []
    for entity in entities:
        names = [*entity.aliases, *(variant.name for variant in entity.variants if not variant.weak)]
        named.append({"bool": {"filter": matching_queries(names or [entity.title])[:1]}})
        central.append({"bool": {"filter": [{"term": {"entity": entity.title}}, of_class(CENTRAL)]}})
    ids = set()
    for kind, queries in (("stream", named), ("hits", central)):
        if not collection.engine.count(collection.index(kind)):
            continue
        answers = collection.engine.search_many(collection.index(kind), [latest | {"query": one} for one in queries])
        for person, answer in zip(persons, answers, strict=True):
            person.cut |= len(found := answer["hits"]["hits"]) > MOST_DOCUMENTS
            ids.update(hit["_source"]["id"] for hit in found[:MOST_DOCUMENTS])
    return ids


def _read_stream(collection: Collection, persons: Sequence[Person]) -> None:
    """The documents are scored for the occasion, so this needs no run, and obeys users' ratings."""
    entities = list(map(_entity, persons))
    if not persons or not (ids := _latest_documents(collection, persons, entities)):
        return
    by_title = {entity.title: person for entity, person in zip(entities, persons, strict=True)}
    replay = Replay(collection, method_named(None), entities)
    scored = replay.hits(Ratings(read_corrections(collection, by_title)), filters=[{"terms": {"id": sorted(ids)}}])
    central = {(hit.id, hit.entity) for hit, *_ in scored if hit.rating == CENTRAL and not hit.doubtful}
    pronouns = {person.title: _pronouns(person) for person in persons}
    documents = find_documents(collection, sorted({id for id, _ in central}))
    for batch in batched(map(ParsedDocument, documents), 200):
        for parsed, links in zip(batch, replay.linker.link(batch), strict=True):
            document = parsed.document
            source = Quotation("", STREAM, document.url, document.id, iso(document.time))
            for link in links:
                if (document.id, link.target.entity.title) in central:
                    person = by_title[link.target.entity.title]
                    for marked in mark_document(person.title, parsed, link.mentions, pronouns[person.title]):
                        person.add(marked, source, 3 * _APART + 1000 * len(person.passages))


def _pronouns(person: Person) -> Sequence[re.Pattern[str]]:
    """Those that the person's own text uses, or both sets if it has none."""
    marks = " ".join(mention for passage in person.passages[:50] for _, mention in MARK.findall(passage.sentence.text))
    uses = Counter({pattern: len(pattern.findall(marks)) for pattern in _PRONOUNS})
    return [pattern for pattern in _PRONOUNS if uses[pattern] == max(uses.values())]


def mark_document(
    title: str, parsed: ParsedDocument, mentions: Sequence[Mention], pronouns: Sequence[re.Pattern[str]] = _PRONOUNS
) -> Iterator[str]:
    """The sentences that mention the person. A first "She" does, after a sentence that is about nobody else."""
    text, sole_subject = parsed.text.translate(_BRACKETS), False
    for start, end in pairwise([0, *parsed.sentence_starts, len(text)]):
        spans = [(mention.start, mention.end) for mention in mentions if start <= mention.start < mention.end <= end]
        opening = next(filter(None, (pattern.match(text, start) for pattern in pronouns)), None)
        if sole_subject and opening and not spans:
            spans = [opening.span()]
        edges = [start, *chain.from_iterable(spans), end]
        pieces = [text[first:after] for first, after in pairwise(edges)]
        rest = " , ".join(pieces[::2])
        others = any(not given or given.lower() in given_names() for given in _NAME.findall(rest))
        sole_subject = bool(spans) and not others and not _RELATIVE.search(rest)
        if spans and end - start <= LONGEST_SENTENCE:
            marked = (_mark(title, piece) if number % 2 else piece for number, piece in enumerate(pieces))
            yield " ".join("".join(marked).split())
