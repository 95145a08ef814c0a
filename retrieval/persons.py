"""A person's text, and the persons who stand for a value."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..indexer.knowledge.facts import Fact, count_by, find_facts
from ..indexer.records import Sentence
from ..indexer.store.collection import Collection, key_id
from ..indexer.text.titles import clean_title, without_qualifier
from ..indexer.text.tokenizer import Words
from ..indexer.wikipedia.person_marks import MARK

MOST_PERSONS = 5000  # for one value, as in the paper
BATCH_PERSONS = 10_000
BATCH_SENTENCES = 100_000  # what is in memory at once, unless one person has more


def sentence_counts(collection: Collection, persons: Iterable[str] | None = None) -> dict[str, int]:
    """How many sentences mark each of these persons, or each person at all. Those with none are left out."""
    if persons is None:
        return dict(count_by(collection, "sentences", "persons"))
    names, counts = sorted(set(persons)), {}
    for start in range(0, len(names), BATCH_PERSONS):
        batch = names[start : start + BATCH_PERSONS]
        terms = {"terms": {"field": "persons", "include": batch, "size": len(batch)}}
        body = {"size": 0, "query": {"terms": {"persons": batch}}, "aggs": {"persons": terms}}
        found = collection.engine.search(collection.index("sentences"), body).get("aggregations", {})
        counts |= {bucket["key"]: bucket["doc_count"] for bucket in found.get("persons", {}).get("buckets", [])}
    return counts


def person_sentences(
    collection: Collection, persons: Iterable[str] | None = None
) -> Iterator[tuple[str, list[Sentence]]]:
    """Each of these persons who has sentences, by name, with them in the order of their source. Default: everyone."""
    batch: list[str] = []
    size = 0
    for person, count in sorted(sentence_counts(collection, persons).items()):
        if batch and (size + count > BATCH_SENTENCES or len(batch) == BATCH_PERSONS):
            yield from _fetch(collection, batch)
            batch, size = [], 0
        batch.append(person)
        size += count
    if batch:
        yield from _fetch(collection, batch)


def _fetch(collection: Collection, persons: list[str]) -> Iterator[tuple[str, list[Sentence]]]:
    found: dict[str, list[Sentence]] = {person: [] for person in persons}
    body = {"query": {"terms": {"persons": persons}}, "_source": {"excludes": ["vector"]}}
    for hit in collection.engine.scan(collection.index("sentences"), body, 10_000):
        record = hit["_source"]
        sentence = Sentence(record["text"], record["persons"], record["position"])
        for person in sentence.persons:
            if person in found:
                found[person].append(sentence)
    for person, sentences in found.items():
        yield person, sorted(sentences, key=lambda sentence: (sentence.position, sentence.text))


def words_without_name(person: str, text: str) -> list[str]:
    """The paper's text for a person: lower-cased, with stop words, and without the person's mentions or name."""
    text = MARK.sub(lambda mark: " " if clean_title(mark[1]) == person else mark[2], text)
    name = set(Words(" ".join(word for word in without_qualifier(person).split() if not word.islower())).words)
    return [word for word in Words(text).words if word not in name]


def person_words(person: str, sentences: Sequence[Sentence]) -> list[str]:
    return words_without_name(person, "\n".join(sentence.text for sentence in sentences))


def by_person(facts: Iterable[Fact]) -> dict[tuple[str, str], list[Fact]]:
    """The facts of each subject and relation, without repeats and in the order of their values."""
    groups: dict[tuple[str, str], dict[str, Fact]] = defaultdict(dict)
    for fact in facts:
        groups[fact.subject, fact.relation].setdefault(fact.value.casefold(), fact)
    return {key: [group[value] for value in sorted(group)] for key, group in groups.items()}


def with_other_values(collection: Collection, facts: Sequence[Fact]) -> list[list[Fact]]:
    """The facts by subject and relation, together with the stored ones: a score is relative to all of them."""
    asked = by_person(facts)
    subjects = sorted({subject for subject, _ in asked})
    batches = (subjects[start : start + BATCH_PERSONS] for start in range(0, len(subjects), BATCH_PERSONS))
    stored = [fact for batch in batches for fact in find_facts(collection, subject=batch) if fact[:2] in asked]
    return list(by_person([*stored, *facts]).values())


def single_valued(facts: Iterable[Fact], most: int = MOST_PERSONS, seed: int = 0) -> dict[tuple[str, str], list[str]]:
    """For each relation and value, the persons who have no other value: at most `most`, chosen by the seed."""
    persons: dict[tuple[str, str], list[str]] = defaultdict(list)
    for first, *others in by_person(facts).values():
        if not others:
            persons[first.relation, first.value].append(first.subject)
    return {key: sample(persons[key], most, seed) for key in sorted(persons)}


def sample(persons: Iterable[str], most: int, seed: int = 0) -> list[str]:
    """A choice that depends on the seed, and not on the order in which the persons come."""
    return sorted(persons, key=lambda person: key_id(str(seed), person))[:most]
