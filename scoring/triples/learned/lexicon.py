"""What a knowledge base and its text say about each value, learned without labels: trigger words and statistics."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ....indexer import progress
from ....indexer.knowledge.facts import Fact, find_facts
from ....indexer.knowledge.value_pages import stored_pages
from ....indexer.store.collection import Collection
from ....indexer.text.tokenizer import Words, name_key
from ....indexer.wikipedia.person_marks import MARK
from ....retrieval.persons import by_person, person_sentences, sample
from .biography import MOST_SENTENCES, Text, read_person
from .value_names import ValueNames, names_of

TRIGGERS = 100  # words for one value
MOST_PERSONS = 1000  # single-valued ones for one value, and as many others
LEAST_TEXTS = 3  # that use a word, for it to be a trigger of their value
LEAST_PLAIN = 0.4  # of those texts must use it as a plain word, and not only in names
PRIOR_PERSONS = 5  # how many persons the relation's average counts for, in each rate

_NAME = re.compile(r"\b[A-ZÀ-Þ][\w-]*(?: \w{1,3} [A-ZÀ-Þ][\w-]*)*")  # with particles: "Ludwig van Beethoven"
_PLACE = re.compile(r"\bin ([^\W\d]\w+)\b(?! ?['’]s| [A-Z])")


class LexiconEntry(NamedTuple):
    triggers: dict[str, float]  # the largest parts of its TF-IDF centroid, less the average of all values
    holders: int
    sole: float  # the share of its holders who have no other value
    named: float  # the share of its multi-valued holders whose lead names it
    first: float  # and whose lead names it before their other values


def is_place(relation: str) -> bool:
    return relation in ("nationality", "citizenship", "country")


def is_possession(relation: str) -> bool:
    """An award or an instrument is nothing that a person is, so any clause can hint at one: "X took up the oud"."""
    return relation not in ("profession", "occupation") and not is_place(relation)


def fact_terms(fact: Fact) -> ValueNames:
    return names_of(fact.value, fact.names, is_place(fact.relation))


@dataclass
class Lexicon:
    entries: dict[str, dict[str, LexiconEntry]]  # by relation, and by the folded value
    idf: dict[str, float]  # of the trigger words

    def entry(self, fact: Fact) -> LexiconEntry | None:
        """The value's own, or that of another name for it, or of its last word: a "stage actor" is an actor."""
        known, key = self.entries.get(fact.relation, {}), name_key(fact.value)
        keys = [key, *map(name_key, fact.names), *([] if is_place(fact.relation) else key.split()[-1:])]
        return next((known[key] for key in keys if key in known), None)

    @cached_property
    def averages(self) -> dict[str, LexiconEntry]:
        """For each relation, what stands in for a value that is not known."""
        averages = {}
        for relation, known in self.entries.items():
            columns = zip(*(entry[1:] for entry in known.values()), strict=True)
            averages[relation] = LexiconEntry({}, *(sorted(column)[len(column) // 2] for column in columns))
        return averages

    def weights(self, counts: Mapping[str, int]) -> dict[str, float]:
        """The TF-IDF vector of a text's trigger words, of length 1."""
        weights = {word: (1 + math.log(count)) * self.idf[word] for word, count in counts.items() if word in self.idf}
        length = math.hypot(*weights.values()) or 1
        return {word: weight / length for word, weight in weights.items()}


def dot(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(one[word] * other[word] for word in sorted(one.keys() & other.keys()))


def lead_places(text: Text, facts: Sequence[Fact]) -> list[int | None]:
    """Where the lead names each value, if it does. "Film director and producer" names the film producer too."""
    places = []
    for terms in map(fact_terms, facts):
        found = terms.names.search(text.lead)
        if not found and all(f" {word} " in text.lead for word in terms.words[:-1]):
            found = terms.head.search(text.lead)
        places.append(found.start() if found else None)
    return places


class _Tally:
    """The counts behind one value's entry."""

    def __init__(self) -> None:
        self.holders = self.sole = self.leads = self.named = self.first = self.texts = 0
        self.weights: dict[str, float] = defaultdict(float)
        self.users: Counter[str] = Counter()
        self.plain_users: Counter[str] = Counter()

    def add_text(self, counts: Counter[str], plain: set[str]) -> None:
        length = math.hypot(*(1 + math.log(count) for count in counts.values()))
        for word, count in counts.items():
            self.weights[word] += (1 + math.log(count)) / length
        self.users.update(counts.keys())
        self.plain_users.update(counts.keys() & plain)
        self.texts += 1


def _plain_words(text: str, folded: str, fact: Fact) -> set[str]:
    """The words that a text uses other than in names, which capitals show. The model must know no person.

    The value's own names are kept, and for a country so are places: "in Vienna".
    """
    text = MARK.sub(r"\2", text)
    kept = [word for word in set(_NAME.sub(" ", text).split()) if not word[0].isupper()]
    if is_place(fact.relation):
        kept += _PLACE.findall(text)
    return {*Words(" ".join(kept)).words, *"".join(fact_terms(fact).names.findall(folded)).split()}


def learn_lexicon(collection: Collection, leave_out: Iterable[str] = ()) -> Lexicon:
    """`leave_out` are the persons with labels, who must look to the scorer as new persons will."""
    left_out = set(leave_out)
    groups = [group for (subject, _), group in by_person(find_facts(collection)).items() if subject not in left_out]
    tallies: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
    holders: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    facts_of: dict[str, list[list[Fact]]] = defaultdict(list)
    for group in groups:
        facts_of[group[0].subject].append(group)
        for fact in group:
            tally = tallies[fact.relation, name_key(fact.value)]
            tally.holders += 1
            tally.sole += len(group) == 1
            holders[fact.relation, fact.value, len(group) == 1].append(fact.subject)
    chosen = {person for persons in holders.values() for person in sample(persons, MOST_PERSONS)}

    users: Counter[str] = Counter()
    texts = 0
    with progress.task("Persons read") as advance:
        for person, sentences in person_sentences(collection, chosen):
            text = read_person(person, sentences)
            users.update(text.counts.keys())
            texts += 1
            for group in facts_of[person]:
                its = [tallies[fact.relation, name_key(fact.value)] for fact in group]
                if len(group) > 1:
                    _count_lead(text, group, its)
                elif text.counts:
                    written = " ".join(sentence.text for sentence in sentences[:MOST_SENTENCES])
                    its[0].add_text(text.counts, _plain_words(written, text.whole, group[0]))
            advance(1)
    for _, page in stored_pages(collection):
        if (key := (page.relation, name_key(page.value))) in tallies and (words := Words(page.text).words):
            plain = _plain_words(page.text, f" {' '.join(words)} ", Fact("", page.relation, page.value))
            tallies[key].add_text(Counter(words), plain)
    idf = {
        word: math.log(texts / count)
        for word, count in users.items()
        if count >= LEAST_TEXTS and word.isalpha() and len(word) > 1
    }
    entries = {
        relation: _entries({key: tally for (its, key), tally in tallies.items() if its == relation}, idf)
        for relation in sorted({relation for relation, _ in tallies})
    }
    triggers = {word for known in entries.values() for entry in known.values() for word in entry.triggers}
    return Lexicon(entries, {word: round(idf[word], 2) for word in sorted(triggers)})


def _count_lead(text: Text, group: Sequence[Fact], tallies: Sequence[_Tally]) -> None:
    if text.lead:
        places = lead_places(text, group)
        earliest = min((place for place in places if place is not None), default=-1)
        for tally, place in zip(tallies, places, strict=True):
            tally.leads += 1
            tally.named += place is not None
            tally.first += place == earliest


def _entries(tallies: Mapping[str, _Tally], idf: Mapping[str, float]) -> dict[str, LexiconEntry]:
    def rate(tally: _Tally, part: str, whole: str) -> float:
        average = (totals[part] + 1) / (totals[whole] + 2)
        return round((getattr(tally, part) + PRIOR_PERSONS * average) / (getattr(tally, whole) + PRIOR_PERSONS), 3)

    totals = {
        name: sum(getattr(tally, name) for tally in tallies.values())
        for name in ("holders", "sole", "leads", "named", "first")
    }
    common: dict[str, float] = defaultdict(float)
    described = [tally for tally in tallies.values() if tally.texts]
    for tally in described:
        for word, weight in tally.weights.items():
            common[word] += weight / tally.texts / len(described)
    entries = {}
    for key, tally in sorted(tallies.items()):
        excess = {
            word: (weight / tally.texts - common[word]) * idf[word]
            for word, weight in tally.weights.items()
            if tally.plain_users[word] >= max(LEAST_TEXTS, LEAST_PLAIN * tally.users[word]) and word in idf
        }
        best = [word for word in sorted(excess, key=lambda word: (-excess[word], word))[:TRIGGERS] if excess[word] > 0]
        length = math.hypot(*(excess[word] for word in best))
        rates = rate(tally, "sole", "holders"), rate(tally, "named", "leads"), rate(tally, "first", "leads")
        entries[key] = LexiconEntry({word: round(excess[word] / length, 3) for word in best}, tally.holders, *rates)
    return entries
