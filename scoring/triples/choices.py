"""Checking what a user has chosen: one of a few names, or a relation."""

from collections.abc import Iterable

from ...indexer.errors import BynameError
from ...indexer.formats.wsdm import relation_name
from ...indexer.knowledge.facts import Fact, find_facts
from ...indexer.store.collection import Collection


def check_choice(option: str, given: Iterable[str], known: Iterable[str]) -> None:
    for name in given:
        if name not in known:
            raise BynameError(f"There is no {option} {name!r}. Choose from {', '.join(known)}.")


def require_facts(collection: Collection, relation: str | None) -> list[Fact]:
    """The facts of one relation, or of all. They and the sentences are refreshed first, so none is missed."""
    collection.refresh("facts", "sentences")
    facts = list(find_facts(collection, relation=relation_name(relation)) if relation else find_facts(collection))
    if not facts:
        raise BynameError(f"The collection has no {relation or 'stored'} facts. Run `byname index facts` first.")
    return facts
