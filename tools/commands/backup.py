"""`byname index export` and `byname index import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..output.terminal import AsJson, print_json, say
from . import collection_of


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
        print_json(asdict(report))
    elif report.already:
        say(f"{collection.name} was already imported from this file. To undo later changes, drop it and import again.")
    else:
        say(f"Imported {sum(report.records.values()):,} records into {collection.name}.")
