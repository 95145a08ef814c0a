"""Statements in the first syntax of QuickStatements: one a line, with tabs between its parts."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from urllib.parse import quote

from ...indexer.store.collection import Collection
from ...scoring.triples.suggestions.person_text import WIKIPEDIA
from ...scoring.triples.suggestions.wikidata_statements import LeftOut, WikidataStatement
from ...scoring.updates.items import Item
from ...scoring.updates.wikidata import change_statements

ENGLISH_WIKIPEDIA = "Q328"


def _url(url: str) -> str:
    """Blanks, quotes, bars and `/*` are all syntax there. Escaped, they are the same address."""
    return '"' + quote(url.strip(), safe=":/?#[]@!$&'()+,;=%", errors="replace") + '"'


def command(statement: WikidataStatement, retrieved: date) -> str:
    """The sources are P854 (reference URL), or P143 (imported from) and P4656 (import URL), and P813 (retrieved)."""
    parts, reference = [statement.item, statement.property, statement.value], statement.reference
    if reference.source != WIKIPEDIA:
        parts += ["S854", _url(reference.url)]
    else:
        parts += ["S143", ENGLISH_WIKIPEDIA] if statement.suggestion.wikipedia == "en" else []
        parts += ["S4656", _url(reference.url)] if reference.url else []
    return "\t".join([*parts, "S813", f"+{retrieved.isoformat()}T00:00:00Z/11"])


def quickstatements(collection: Collection, items: Iterable[Item]) -> tuple[str, list[LeftOut]]:
    """The commands for the changes among the items, and why each of the other changes is left out."""
    statements, left_out = change_statements(collection, items)
    retrieved = f"+{datetime.now(UTC).date().isoformat()}T00:00:00Z/11"
    lines = ("\t".join([*parts, "S854", _url(url), "S813", retrieved]) for parts, url in statements)
    return "".join(f"{line}\n" for line in lines), left_out
