"""`byname sources`."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from ..output.terminal import AsJson, fail_on, note, print_json, print_table, say
from . import collection_of, group

if TYPE_CHECKING:
    from ...indexer.sources.manage import Source

app = group("Choose the feeds, folders and searches that `stream watch` follows.")


@app.command()
def add(
    context: typer.Context,
    locations: Annotated[
        list[str],
        typer.Argument(metavar="URL|PATH|OPML...", help="Feeds, sites, URLs with {name}, OPML files, folders, files."),
    ],
    every: Annotated[
        str | None,
        typer.Option(metavar="PAUSE", help="Such as 30s, 15m or 2h. Default: 15m; 1h with {name}; 1m for a path."),
    ] = None,
    full_text: Annotated[
        bool | None,
        typer.Option("--full-text/--no-full-text", help="Fetch the article behind each teaser, as is the default."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Store sources with the collection. Adding one again changes the settings that you give.

    Example: byname sources add subscriptions.opml https://example.org/feed.xml --every 15m
    """
    from ...indexer.sources.manage import add_sources, every_text

    report = add_sources(collection_of(context), locations, every, full_text)
    if as_json:
        print_json({"added": [source.as_json() for source in report.added], "faults": report.faults})
    else:
        for source in report.added:
            say(f"Added {source.title}: {source.location}, every {every_text(source.every)}.")
    if any(source.kind == "search" for source in report.added):
        note("A source with {name} tells its service the name of every entity that you track.")
    fail_on(report.faults)


@app.command("list")
def list_(context: typer.Context, as_json: AsJson = False) -> None:
    """Show each source and its health.

    Example: byname sources list
    """
    from ...indexer.sources.manage import list_sources

    sources = list_sources(collection_of(context))
    if as_json:
        return print_json([source.as_json() for source in sources])
    if not sources:
        return say("No source is stored. Add one with `byname sources add URL`.")
    headings = (
        "Id",
        "Source",
        "Every",
        "Health",
        "Polled",
        "New item",
        "Next",
        "Items",
        "Articles",
        "Teasers",
        "Location",
    )
    print_table(headings, map(_row, sources))
    for source in sources:
        if source.health.last_error:
            say(f"{source.id}: {source.health.last_error}")
        if source.health.teasers:
            say(f"{source.id}: The last teaser that was kept: {source.health.last_article_error}")


def _row(source: "Source") -> list[object]:
    from ...indexer.sources.manage import every_text

    health, now = source.health, time.time()
    state = f"failed {health.failures}x" if health.failures else "ok" if health.last_poll else "new"
    past = [f"{_span(now - at)} ago" if at else "never" for at in (health.last_poll, health.last_new_item)]
    due = f"in {_span(health.next_poll - now)}" if health.next_poll and health.next_poll > now else "due"
    counts = [f"{count:,}" for count in (health.items, health.articles, health.teasers)]
    return [source.id, source.title[:40], every_text(source.every), state, *past, due, *counts, source.location]


def _span(seconds: float) -> str:
    size, unit = next((each for each in ((86400, "d"), (3600, "h"), (60, "m")) if seconds >= each[0]), (1, "s"))
    return f"{max(seconds, 0) // size:.0f}{unit}"


@app.command()
def remove(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Ids, locations or titles.")],
    as_json: AsJson = False,
) -> None:
    """Stop following sources. Their documents and hits stay.

    Example: byname sources remove https://example.org/feed.xml
    """
    from ...indexer.sources.manage import remove_sources

    removed = remove_sources(collection_of(context), names)
    if as_json:
        return print_json({"removed": [source.as_json() for source in removed]})
    for source in removed:
        say(f"Removed {source.title}: {source.location}.")


@app.command()
def export(
    context: typer.Context,
    with_secrets: Annotated[
        bool, typer.Option("--with-secrets", help="Write whole addresses, with their passwords and keys.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print the feeds and searches as OPML, without their passwords and keys.

    Example: byname sources export
    """
    from ...indexer.sources.manage import export_sources

    text = export_sources(collection_of(context), with_secrets)
    print_json({"opml": text}) if as_json else typer.echo(text.encode(), nl=False)
