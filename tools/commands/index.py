"""`byname index`."""

from pathlib import Path
from typing import Annotated

import typer

from ...indexer.errors import BynameError
from ...indexer.settings import Part
from ..output.terminal import AsJson, print_json, print_load, say
from . import DayFirst, collection_of, group

app = group("Load documents, sentences and facts.")


@app.command()
def stream(
    context: typer.Context,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders or feed URLs.")],
    part: Annotated[str, typer.Option(metavar="I/N", help="Load only this client's share of the hours.")] = "1/1",
    day_first: DayFirst = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADING", help="The column or key that holds a field, such as body=maintext."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Load hourly KBA folders, chunks, JSON Lines, CSV or TSV with a header, and RSS or Atom feeds.

    Files that are already loaded are passed over, so an interrupted load can be run again.

    Example: byname index stream corpus/ https://example.org/feed.xml
    """
    from ...indexer.formats.options import parse_columns
    from ...indexer.loading.stream import index_stream

    columns = parse_columns(column)
    report = index_stream(collection_of(context), paths, part=Part.parse(part), day_first=day_first, columns=columns)
    print_load(report, "documents", as_json)


@app.command()
def sentences(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="wiki-sentences files or MediaWiki dumps.")],
    as_json: AsJson = False,
) -> None:
    """Load Wikipedia sentences that mark persons, or derive them from a dump.

    Example: byname index sentences wiki-sentences
    """
    from ...indexer.knowledge.sentences import index_sentences

    print_load(index_sentences(collection_of(context), paths), "sentences", as_json)


@app.command()
def facts(
    context: typer.Context,
    relation: Annotated[str, typer.Argument(help="Such as profession or nationality.")],
    path: Annotated[Path, typer.Argument(help="A .kb file: a name and a value on each row.")],
    as_json: AsJson = False,
) -> None:
    """Load the facts of one relation.

    Example: byname index facts profession profession.kb
    """
    from ...indexer.knowledge.facts import index_facts

    print_load(index_facts(collection_of(context), relation, path), "facts", as_json)


@app.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Count what the collection holds, and show the hours that the stream covers and its gaps.

    Example: byname index status
    """
    from ...indexer.store.status import index_status

    collection = collection_of(context)
    found = index_status(collection)
    if as_json:
        return print_json(found)
    say(f"Collection {collection.name}", bold=True)
    for name in ("documents", "sentences", "facts", "entities", "hits"):
        say(f"  {name:<10}{getattr(found, name):>13,}")
    if not found.documents:
        return say("The stream is empty. Load it with `byname index stream PATH`.")
    missing = sum(gap.hours for gap in found.gaps)
    say(f"Hours {found.first_hour} to {found.last_hour}: {found.hours:,} with documents, {missing:,} without.")
    longest = sorted(found.gaps, key=lambda gap: -gap.hours)[:10]
    if longest:
        say(f"Gaps ({len(longest)} longest of {len(found.gaps):,}):")
    for gap in sorted(longest, key=lambda gap: gap.first):
        say(f"  {gap.first} to {gap.last}  {gap.hours:>6,} h")


@app.command()
def prune(
    context: typer.Context,
    before: Annotated[str, typer.Option(metavar="TIME", help="Only documents dated before this: 90d, or ISO 8601.")],
    yes: Annotated[bool, typer.Option("--yes", help="Delete them. Without it, they are only shown.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete old documents that name no tracked entity and have no rating, mark or decision.

    They are not loaded again, and an entity that is added later will not find them.

    Example: byname index prune --before 90d
    """
    from ...indexer.formats.times import iso
    from ...scoring.stream.pruning import prune_stream

    report = prune_stream(collection_of(context), before, delete=yes)
    if as_json:
        return print_json(vars(report) | {"before": iso(report.before), "dry_run": not yes})
    done = "Deleted" if yes else "Would delete"
    say(f"{done} {report.deleted:,} of the {report.deleted + report.kept:,} documents before {iso(report.before)}.")
    for source, count in report.sources.most_common(10):
        say(f"  {count:>11,}  {source or '(no source)'}")
    if report.latest:
        say("The latest of them:")
    for headline in report.latest:
        say(f"  {headline}")
    if report.deleted and not yes:
        say("Nothing was deleted. Add --yes to do it.")


@app.command()
def drop(
    context: typer.Context,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete the collection: its documents, entities, hits, corrections and models.

    Example: byname --collection old index drop --yes
    """
    collection = collection_of(context)
    if not yes:
        raise BynameError(f"This deletes the whole collection {collection.name}. Add --yes to do it.")
    dropped = collection.drop()
    print_json({"dropped": dropped}) if as_json else say(f"Dropped {collection.name}: {len(dropped)} indices.")


@app.command()
def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Where to write. A name that ends in .gz compresses it.")],
    as_json: AsJson = False,
) -> None:
    """Write the whole collection to a file, with its corrections, vectors and models.

    Example: byname index export news.jsonl.gz
    """
    from ...indexer.store.backup import export_collection

    collection = collection_of(context)
    report = export_collection(collection, file)
    if as_json:
        return print_json({"records": report.records})
    say(f"Exported {sum(report.records.values()):,} records of {collection.name} to {file}.")


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file that `byname index export` wrote.")],
    as_json: AsJson = False,
) -> None:
    """Fill an empty collection from an export. An interrupted import can be run again.

    Example: byname --collection restored index import news.jsonl.gz
    """
    from ...indexer.store.backup import import_collection

    collection = collection_of(context)
    report = import_collection(collection, file)
    if as_json:
        print_json(report)
    elif report.already:
        say(f"{collection.name} was already imported from this file. To undo later changes, drop it and import again.")
    else:
        say(f"Imported {sum(report.records.values()):,} records into {collection.name}.")
