"""`byname updates`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..output.terminal import AsJson, note, print_json, say
from . import Since, Until, collection_of

if TYPE_CHECKING:
    from ...indexer.store.collection import Collection


def updates(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(help="Tracked entities; none for all changes.")] = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(min=0, help="How many changes, and claims; 0 for all.")] = 20,
    status: Annotated[str, typer.Option(help="What to list: open, accepted, dismissed or all.")] = "open",
    documents: Annotated[int, typer.Option(min=1, help="How many of the latest documents to read.")] = 2000,
    accept: Annotated[list[str] | None, typer.Option(metavar="ID", help="Accept an item. Can be repeated.")] = None,
    dismiss: Annotated[list[str] | None, typer.Option(metavar="ID", help="Dismiss an item. Can be repeated.")] = None,
    undo: Annotated[list[str] | None, typer.Option(metavar="ID", help="Make a decided item open again.")] = None,
    source: Annotated[str | None, typer.Option(metavar="DOCUMENT", help="With --accept, the one to cite.")] = None,
    format: Annotated[
        str, typer.Option(metavar="text|wikitext|quickstatements", help="The last two write what was accepted.")
    ] = "text",
    as_json: AsJson = False,
) -> None:
    """List what has changed, and what else the stream says that a page or description does not.

    Example: byname updates "Neil Young" --since 7d
    """
    from ...indexer.formats.times import seconds
    from ...scoring.updates.claims import decide_claim, find_updates
    from ..output.claims import claim_json, print_updates, updates_json, updates_notes

    if format not in ("text", "wikitext", "quickstatements"):
        raise typer.BadParameter(f"There is no format {format!r}. Choose text, wikitext or quickstatements.")
    if source and len(accept or []) != 1:
        raise typer.BadParameter("--source goes with one --accept.")
    collection = collection_of(context)
    asked = {"accepted": accept or [], "dismissed": dismiss or [], "open": undo or []}
    if any(asked.values()):
        if len(ids := [id for some in asked.values() for id in set(some)]) > len(set(ids)):
            raise typer.BadParameter("Give each claim to only one of --accept, --dismiss and --undo.")
        if not names or len(names) > 1:
            raise typer.BadParameter("Name the one entity whose items you decide.")
        claims = []
        for decided, some in asked.items():
            for id in some:
                cited = source if decided == "accepted" else None
                claims.append(
                    claim := decide_claim(collection, names[0], id, decided, source=cited, documents=documents)
                )
                if not as_json:
                    say(f"{claim.id} is {decided}: {claim.text}")
        if as_json:
            print_json({"claims": list(map(claim_json, claims))})
        return
    if format != "text":
        return _export(collection, names, seconds(since), seconds(until), format, as_json)
    found = find_updates(collection, names, since=since, until=until, limit=limit, status=status, documents=documents)
    print_json(updates_json(found)) if as_json else print_updates(found)
    updates_notes(found, status)


def _export(
    collection: "Collection", names: list[str] | None, since: int | None, until: int | None, format: str, as_json: bool
) -> None:
    from ...scoring.updates.claims import accepted
    from ..output.claims import wikitext
    from ..output.quickstatements import quickstatements

    items = accepted(collection, names, since=since, until=until)
    text, left_out = (wikitext(items), []) if format == "wikitext" else quickstatements(collection, items)
    print_json({format: text.splitlines(), "left_out": left_out}) if as_json else typer.echo(text, nl=False)
    for one in left_out:
        note(f"Left out {one.value} for {one.subject}: {one.reason}.")
    if not items:
        note("Nothing is accepted. Accept a change or a claim with --accept ID.")
