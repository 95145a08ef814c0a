"""Changes and claims, for the terminal, as JSON and as wikitext."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...indexer.engine.client import Json
from ...indexer.formats.times import iso
from ...scoring.updates.items import OPEN, Change, Item
from .citations import cite_news, wiki_text
from .terminal import note, say

if TYPE_CHECKING:
    from ...scoring.updates.claims import Updates


def citation(claim: Item) -> str:
    return cite_news(claim.first.document._replace(body=claim.text))


def wikitext(items: Iterable[Item]) -> str:
    """Each entity's sentences under its title, with their references."""
    lines, entity = [], None
    for item in items:
        if item.entity != entity:
            lines.append(f"== {wiki_text(entity := item.entity)} ==")
        lines.append(f"* {wiki_text(item.text)}<ref>{citation(item)}</ref>")
    return "".join(f"{line}\n" for line in lines)


def claim_json(claim: Item) -> Json:
    first, document = claim.first, claim.first.document
    fields = {
        "id": claim.id,
        "entity": claim.entity,
        "text": claim.text,
        "documents": claim.documents,
        "status": claim.decision,
        "decision": claim.decision,
        "kind": claim.kind,
        "score": claim.score,
        "time": iso(document.time),
        "title": document.title,
        "url": document.url,
        "sources": claim.sources,
        "citation": citation(claim),
        "change": first.change and first.change._asdict(),
        "before": first.before,
        "doubtful": first.doubtful,
    }
    if isinstance(claim, Change):
        history = [each._asdict() for each in claim.history]
        fields |= {"value": claim.value, "date": claim.date, "status": claim.status, "history": history}
    return fields


def updates_json(found: "Updates") -> Json:
    read_since = None if found.read_since is None else iso(found.read_since)
    changes, claims = list(map(claim_json, found.changes)), list(map(claim_json, found.claims))
    return vars(found) | {"changes": changes, "claims": claims, "read_since": read_since}


def support(claim: Item) -> str:
    """When it was first reported, and by whom."""
    documents, more = len(claim.documents), len(claim.sources) - 3
    parts = [iso(claim.first.document.time)[:10], ", ".join(claim.sources[:3]) + f" and {more} more" * (more > 0)]
    parts += [f"{len(claim.sources)} independent sources"] * (len(claim.sources) > 1)
    parts += [f"{documents:,} documents"] * (documents > 1) + ["may be about a namesake"] * claim.first.doubtful
    return " · ".join(parts)


def difference(claim: Item) -> str:
    change = claim.first.change
    return f"{', '.join(change.now)}, where the page has {', '.join(change.was)}: {change.known}" if change else ""


def print_claim(claim: Item, indent: str = "") -> None:
    if isinstance(claim, Change):
        what = f"{claim.kind}, {claim.value}" if claim.value else claim.kind
        say(f"{indent}{claim.date}  {claim.entity}: {what} ({claim.status})", bold=True)
        say(f"{indent}  {claim.text}")
        for each in claim.history:
            say(f"{indent}  Earlier, {each.status} on {each.date}: {each.text}", fg="yellow")
    else:
        say(indent + claim.text, bold=True)
    if claim.first.before:
        say(f"{indent}  After: {claim.first.before}")
    if claim.first.change:
        say(f"{indent}  It has {difference(claim)}", fg="yellow")
    status = "" if claim.decision == OPEN else f" · {claim.decision}"
    say(f"{indent}  {claim.id} · {claim.kind} · {support(claim)}{status}", dim=True)


def print_updates(found: "Updates") -> None:
    for claim in (*found.changes, *found.claims):
        if not (found.entity or isinstance(claim, Change)):
            say(claim.entity, dim=True)
        print_claim(claim)
        say(f"  {citation(claim)}", dim=True)
        say()


def updates_notes(found: "Updates", status: str) -> None:
    """What was read, and what was left out."""
    kind, about = "" if status == "all" else f" {status}", found.entity or "the entities"
    if not (found.documents or found.total or found.total_changes):
        note(f"No document of the period is about {about}. `byname index status` shows what is loaded.")
    else:
        counted = f"New{kind} changes: {found.total_changes:,}. Other claims: {found.total:,}."
        if len(found.claims) < found.total or len(found.changes) < found.total_changes:
            counted += " --limit 0 shows all."
        note(f"Documents about {about}: {found.documents:,}. {counted}")
    left_out = {
        "sentences that the page has": found.known,
        "passing mentions": found.passing,
        "changes dated before --since": found.earlier,
        "documents about something else": found.garbage,
        "items of another --status": found.other_status,
    }
    if any(left_out.values()):
        note("Left out: " + "; ".join(f"{what}: {count:,}" for what, count in left_out.items() if count) + ".")
    if found.read_since is not None:
        note(f"Older documents not read: {found.unread:,}. Give --until {iso(found.read_since)}, or more --documents.")
