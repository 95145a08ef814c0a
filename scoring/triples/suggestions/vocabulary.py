"""The values that can be suggested, and which of them say nothing new beside another."""

from collections import defaultdict
from pathlib import Path

from ....indexer.knowledge.facts import Fact, count_by, find_facts
from ....indexer.store.collection import Collection
from ....indexer.text.tokenizer import name_key
from ..learned.lexicon import fact_terms
from ..learned.value_names import read_list

OWN_VOCABULARY = 50  # values of a relation from files: with so many, a knowledge base has its own terms
_PROFESSIONS = Path(__file__).with_name("professions.txt")
_NATIONALITIES = Path(__file__).with_name("nationalities.txt")


def _shipped() -> list[Fact]:
    professions = {value for heading, values in read_list(_PROFESSIONS) for value in (heading, *values)}
    values = [Fact("", "profession", value) for value in sorted(professions - {""})]
    for country, words in read_list(_NATIONALITIES):
        values += [Fact("", "nationality", country, tuple(words))] if country else []
        values += [] if country else [Fact("", "nationality", value) for value in words]
    return values


def read_vocabulary(collection: Collection) -> dict[str, list[Fact]]:
    """For each relation, its values as facts without a subject: the collection's own, and then those that ship."""
    known: dict[str, dict[str, Fact]] = defaultdict(dict)
    for relation, _ in count_by(collection, "facts", "relation"):
        from_files = {"bool": {"filter": [{"term": {"relation": relation}}, {"term": {"origin": "file"}}]}}
        for value, _ in sorted(count_by(collection, "facts", "value", from_files), key=lambda each: -each[1]):
            known[relation].setdefault(name_key(value), Fact("", relation, value))
    closed = {relation for relation, values in known.items() if len(values) >= OWN_VOCABULARY}
    for fact in find_facts(collection, origin="wikidata"):
        known[fact.relation].setdefault(name_key(fact.value), Fact("", fact.relation, fact.value, fact.names))
    for value in _shipped():
        if value.relation not in closed:
            known[value.relation].setdefault(name_key(value.value), value)
    return {relation: list(values.values()) for relation, values in sorted(known.items())}


def _is_named(value: Fact, key: str) -> bool:
    return any(found[0] == f" {key}" for found in fact_terms(value).names.finditer(f" {key} "))


def _narrower(value: Fact) -> set[str]:
    listed = (values for heading, values in read_list(_PROFESSIONS) if _is_named(value, name_key(heading)))
    return {name_key(each) for values in listed for each in values}


def covers(fact: Fact, value: Fact) -> bool:
    """Whether the value is the fact in other words, or a mere generalisation of it: Writer, beside Novelist."""
    names = [name_key(name) for name in (fact.value, *fact.names)]
    return (
        fact_terms(value).names.search(f" {' 0 '.join(names)} ") is not None
        or _is_named(fact, name_key(value.value))
        or not _narrower(value).isdisjoint(names)
    )


def same_words(fact: Fact, value: Fact, text: str) -> bool:
    """Whether each word for the value in a folded text stands for the fact too, as "Slovak" does for two countries."""
    words, its_words = (set(fact_terms(each).names.findall(text)) for each in (value, fact))
    return bool(words) and words <= its_words
