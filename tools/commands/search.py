"""`byname search`, `byname show` and `byname timeline`."""

from pathlib import Path
from typing import Annotated

import typer

from ..output.terminal import AsJson, note, print_json
from . import Since, Until, collection_of


def search(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="Any name, or a tracked entity's title.")],
    since: Since = None,
    until: Until = None,
    source: Annotated[str | None, typer.Option(help="Only this source, such as news.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many documents; 0 for all.")] = 10,
    namesakes: Annotated[bool, typer.Option("--all", help="Keep what is set aside too, and say why it is.")] = False,
    with_words: Annotated[
        list[str] | None, typer.Option("--with", metavar="WORDS", help="Only documents with all of these words.")
    ] = None,
    without_words: Annotated[
        list[str] | None, typer.Option("--without", metavar="WORDS", help="Only documents with none of these words.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find documents that mention a name: any name as a phrase, a tracked entity by its variants.

    Example: byname search "Neil Young" --since 2012-01-01
    """
    from ...retrieval.entities.store import one_of
    from ...retrieval.searching import search
    from ..output.search import print_results

    collection = collection_of(context)
    results = search(
        collection,
        name,
        since=since,
        until=until,
        source=source,
        limit=limit,
        namesakes=namesakes,
        with_words=with_words or (),
        without_words=without_words or (),
    )
    print_json(results) if as_json else print_results(results)
    if results.tracked:
        note(f"Searched for the phrase. {one_of(results.tracked)} is tracked: give that title for all its names.")
    if results.namesakes:
        note(f"Passed over {results.namesakes:,} documents that seem to be about someone else. --all shows them.")
    elif not results.hits and not collection.engine.count(collection.index("stream")):
        note(f"The collection {collection.name} has no documents. Load some with `byname index stream PATH`.")
    elif not results.hits:
        advice = "Widen --since, --until or --source." if since or until or source else "Try another spelling."
        advice = "Give fewer words to --with or --without." if with_words or without_words else advice
        note(f"No document mentions {name!r}. {advice} `byname index status` shows what is loaded.")


def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A tracked entity, or a person of the knowledge base.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it as one self-contained page.")] = None,
    stories: Annotated[int, typer.Option(min=0, help="How many stories the timeline has.")] = 10,
    since: Since = None,
    as_json: AsJson = False,
) -> None:
    """Show everything known about an entity: its timeline, related names, ranked facts and own names.

    Example: byname show "Neil Young" --html young.html
    """
    from ...indexer.formats.files import write_whole
    from ...scoring.reading.dossiers import dossier
    from ..output.dossier import dossier_json, dossier_page, print_dossier

    found = dossier(collection_of(context), name, stories, since)
    if html:
        with write_whole(html) as page:
            page.write(dossier_page(found).encode())
        note(f"Wrote {html}.")
    print_json(dossier_json(found)) if as_json else print_dossier(found)
    if not found.documents and since:
        note("No document since then is about this entity. Widen --since.")
    elif not found.documents:
        note("No document in the stream is about this entity. Load more with `byname index stream PATH`.")
    for each in found.notes:
        note(each)


def timeline(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A tracked entity.")],
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(min=0, help="How many stories; 0 for all.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Tell what happened to an entity: a period's most important stories, in order of time.

    Example: byname timeline "Neil Young" --since 30d
    """
    from ...scoring.reading.timelines import timeline
    from ..output.timeline import print_timeline, timeline_json

    found = timeline(collection_of(context), name, since, until, limit)
    print_json(timeline_json(found)) if as_json else print_timeline(found)
    for each in found.notes:
        note(each)
    if not found.total:
        advice = "Widen --since or --until." if since or until else "Load more with `byname index stream PATH`."
        note(f"No document is about this entity. {advice}")
