"""Suggestions as statements for Wikidata. Nothing is guessed, and nothing is sent there."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ....indexer.store.collection import Collection
from ....indexer.wikidata import RELATIONS, person_items, value_items
from .person_text import STREAM, WIKIPEDIA, Quotation
from .suggest import Suggestion


class WikidataStatement(NamedTuple):
    suggestion: Suggestion
    item: str
    property: str
    value: str
    reference: Quotation


class LeftOut(NamedTuple):
    subject: str
    value: str
    reason: str


def _reference(suggestion: Suggestion) -> Quotation | None:
    """A document is a better source than Wikipedia. A user's description is none."""
    documents = (one for one in suggestion.evidence if one.source == STREAM and re.match(r"https?://[^/\s]", one.url))
    return next(documents, None) or next((one for one in suggestion.evidence if one.source == WIKIPEDIA), None)


def wikidata_statements(
    collection: Collection, suggestions: Sequence[Suggestion]
) -> tuple[list[WikidataStatement], list[LeftOut]]:
    """The statements of those suggestions whose items are certain, and why each of the others is left out."""
    home, titles = collection.settings.home, defaultdict(set)
    for one in suggestions:
        if one.wikipedia and one.relation in RELATIONS:
            titles[one.wikipedia].add(one.subject)
    persons = {language: person_items(home, some, language) for language, some in titles.items()}
    items_of = cache(lambda relation, value: value_items(home, relation, value))
    statements: dict[tuple[str, str, str], WikidataStatement] = {}

    def add(one: Suggestion) -> str:
        """Gives what stands in the way, if anything does."""
        if one.relation not in RELATIONS:
            return f"only {' and '.join(RELATIONS)} have a Wikidata property"
        if not one.wikipedia:
            return "the person is tracked without a Wikipedia page, so an item of that name may be a namesake's"
        if not (person := persons[one.wikipedia].get(one.subject)):
            return "no human's item has an article with exactly this title"
        if not (reference := _reference(one)):
            return "no evidence is from Wikipedia or has a web address"
        if len(items := items_of(one.relation, one.value)) != 1:
            return f"{' and '.join(items)} share that name" if items else f"Wikidata has no {one.relation} of that name"
        if (one.relation, items[0]) in person.stated:
            return f"{person.id} has that statement already"
        key = person.id, RELATIONS[one.relation], items[0]
        if key in statements:
            return f"it is the same item as {statements[key].suggestion.value}"
        statements[key] = WikidataStatement(one, *key, reference)
        return ""

    left_out = [LeftOut(one.subject, one.value, reason) for one in suggestions if (reason := add(one))]
    return list(statements.values()), left_out
