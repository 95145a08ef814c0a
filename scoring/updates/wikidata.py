"""Changes as statements for Wikidata. Nothing is guessed, and nothing is sent there."""

import re
from collections.abc import Iterable

from ...indexer.formats.times import iso
from ...indexer.store.collection import Collection
from ...indexer.wikidata import person_items
from ...indexer.wikidata_posts import AWARD, POSITION, TEAM, has_statement, named_items
from ...retrieval.entities.store import require_entity
from ..triples.suggestions.wikidata_statements import LeftOut
from .items import HAPPENED, Change, Item

DEATH = "P570"
# The properties that a change's value may have, and the qualifier for its date: start, end, or point in time.
_KINDS = {
    "appointment": ((POSITION, TEAM), "P580"),
    "departure": ((POSITION, TEAM), "P582"),
    "award": ((AWARD,), "P585"),
}


def change_statements(
    collection: Collection, items: Iterable[Item]
) -> tuple[list[tuple[list[str], str]], list[LeftOut]]:
    """The parts and the reference URL of each change whose items are certain, and why each other one is left out."""
    statements, left_out = [], []
    for change in (each for each in items if isinstance(each, Change)):
        parts = _parts(collection, change)
        if isinstance(parts, str):
            left_out.append(LeftOut(change.entity, change.value or change.kind, parts))
        else:
            statements.append((parts, change.first.document.url))
    return statements, left_out


def _parts(collection: Collection, change: Change) -> list[str] | str:
    """Or what stands in the way."""
    home, entity = collection.settings.home, require_entity(collection, change.entity)
    if change.status != HAPPENED:
        return f"it is {change.status}"
    if change.kind not in ("death", *_KINDS):
        return "only deaths, appointments, departures and awards have a Wikidata property"
    if not re.match(r"https?://[^/\s]", change.first.document.url):
        return "its source has no web address"
    if entity.basis != "page":
        return "the entity is tracked without a Wikipedia page, so an item of that name may be a namesake's"
    if not (person := person_items(home, [entity.title], entity.language).get(entity.title)):
        return "no human's item has an article with exactly this title"
    if change.kind == "death":
        stated = has_statement(home, person.id, DEATH)
        return f"{person.id} has a date of death already" if stated else [person.id, DEATH, _time(change)]
    properties, qualifier = _KINDS[change.kind]
    found = named_items(home, re.sub(r"(?i)^the ", "", change.value), properties) if change.value else []
    if len(found) != 1:
        return "several items share that name" if found else "Wikidata has no office, team or award of that name"
    if has_statement(home, person.id, *found[0], qualifier):
        return f"{person.id} has that statement already"
    return [person.id, *found[0], qualifier, _time(change)]


def _time(change: Change) -> str:
    """A report's own day may not be the event's, and "in 2019" or "in March" is stored as a first day."""
    year, month, day = change.date.split("-")
    if change.date == f"{year}-01-01":
        return f"+{year}-00-00T00:00:00Z/9"
    if day == "01" or change.date in {iso(each.document.time)[:10] for each in change.current[:1]}:
        return f"+{year}-{month}-00T00:00:00Z/10"
    return f"+{change.date}T00:00:00Z/11"
