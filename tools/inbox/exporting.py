"""All that a curator has accepted, as text for a page or for Wikidata."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ...indexer.errors import BynameError
from ...indexer.store.collection import Collection
from ...retrieval.documents import find_documents
from ...scoring.reading.curation import Curation
from ...scoring.triples.suggestions.suggest import Suggestion
from ...scoring.triples.suggestions.wikidata_statements import LeftOut, wikidata_statements
from ...scoring.updates.claims import accepted
from ...scoring.updates.decisions import ACCEPTED
from ..output.citations import cite_news, wiki_text
from ..output.claims import wikitext
from ..output.quickstatements import command, quickstatements

FORMATS = {"wikitext": "Wikitext", "quickstatements": "QuickStatements"}


def export(curation: Curation, titles: Sequence[str], format: str) -> tuple[str, list[LeftOut]]:
    """The text, and why any item is left out of it."""
    if format not in FORMATS:
        raise BynameError(f"There is no format {format!r}. Choose {' or '.join(FORMATS)}.")
    collection = curation.collection
    items, facts = accepted(collection, titles), curation.facts(titles, ACCEPTED)
    if format == "wikitext":
        text, left_out = _facts_wikitext(collection, facts)
        return wikitext(items) + text, left_out
    text, left_out = quickstatements(collection, items)
    statements, facts_left_out = wikidata_statements(collection, facts)
    text += "".join(f"{command(each, datetime.now(UTC).date())}\n" for each in statements)
    return text, left_out + facts_left_out


def _facts_wikitext(collection: Collection, facts: Sequence[Suggestion]) -> tuple[str, list[LeftOut]]:
    ids = {each.document for fact in facts for each in fact.evidence if each.document}
    documents = {document.id: document for document in find_documents(collection, ids)}
    lines, left_out = [], []
    for fact in facts:
        if cited := next((documents[each.document] for each in fact.evidence if each.document in documents), None):
            said = wiki_text(f"{fact.subject}, {fact.relation}: {fact.value}")
            lines.append(f"* {said}<ref>{cite_news(cited)}</ref>\n")
        else:
            left_out.append(LeftOut(fact.subject, fact.value, "no article of the stream is evidence for it"))
    return "".join(["== Facts ==\n", *lines] if lines else []), left_out
