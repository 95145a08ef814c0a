"""`byname digest`."""

from functools import partial
from typing import Annotated, Literal

import typer

from ...indexer.errors import BynameError
from ..output.terminal import AsJson, note, print_json
from . import Since, Until, collection_of
from .hits import Least


def digest(
    context: typer.Context,
    stray: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    since: Since = None,
    until: Until = None,
    entity: Annotated[str | None, typer.Option(metavar="NAME", help="Only this entity's stories.")] = None,
    least: Least = "relevant",
    limit: Annotated[int, typer.Option(min=0, help="So many stories in full; 0 for all. The rest get headlines.")] = 20,
    format: Annotated[
        Literal["text", "html"] | None, typer.Option(help="How to print it. Default: text, unless it is sent.")
    ] = None,
    send: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", envvar="BYNAME_SEND", help="Deliver it to this apprise URL. May be repeated."),
    ] = None,
    no_send: Annotated[bool, typer.Option("--no-send", help="Only print it, even if BYNAME_SEND is set.")] = False,
    send_empty: Annotated[bool, typer.Option("--send-empty", help="Send it even if it has no story.")] = False,
    mark: Annotated[bool, typer.Option("--mark", help="Count the printed digest as delivered.")] = False,
    reasons: Annotated[bool, typer.Option("--reasons", help="Add the model's reasons to each story.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give the stories that have come since the last delivered digest, or those of a period, most important first.

    Example: byname digest --since 24h --format html
    """
    from ...scoring.delivery.sending import mark_delivered, send_digest
    from ...scoring.reading.digests import make_digest
    from ..output.digest import digest_json, digest_page, print_digest, render
    from ..output.digest_words import tally

    if stray:  # the parser's own message would quote it, and it may be a URL with a secret
        raise BynameError("`digest` takes only options. Give each URL its own --send, and a name with --entity.")
    collection, urls = collection_of(context), [] if no_send else send or []
    options = {"since": since, "until": until, "entity": entity, "least": least, "limit": limit}
    rendering = partial(render, reasons=reasons)
    deliveries = send_digest(collection, urls, rendering, send_empty=send_empty, **options) if urls else []
    made = deliveries[0].digest if deliveries else make_digest(collection, **options)
    if as_json:
        outcomes = [
            {
                "destination": each.destination,
                "changes": len(each.digest.changes),
                "stories": len(each.digest.entries),
                "sent": each.sent,
                "error": each.error,
            }
            for each in deliveries
        ]
        print_json(digest_json(made) | {"deliveries": outcomes})
    elif format == "html":
        typer.echo(digest_page(made, reasons).encode())
    elif format or mark or not deliveries:
        print_digest(made, reasons)
    if mark:
        mark_delivered(collection, made)
    for each in deliveries:
        if each.error:
            note(f"Error: {each.error} Its stories will be in its next digest.")
        else:
            note(f"{tally(each.digest)}: {'sent' if each.sent else 'nothing was sent'} to {each.destination}.")
    if any(each.error for each in deliveries):
        raise typer.Exit(1)
