"""The commands. Each parses options, calls the library and prints; each imports the library only when it runs."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ...indexer.store.collection import Collection

Since = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="From this time on: 24h, 7d, yesterday, ISO 8601 or a KBA hour name, in UTC."),
]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Before this time.")]
DayFirst = Annotated[
    bool | None,
    typer.Option("--day-first/--month-first", help="How to read 01/02/2024 in a file where no date settles it."),
]
Language = Annotated[str, typer.Option(help="Which Wikipedia to ask, such as en or de.")]


def group(help: str) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None)


def collection_of(context: typer.Context, name: str | None = None) -> "Collection":
    """The collection that the global options name."""
    from ...indexer.store.collection import Collection

    options = dict(context.obj)
    chosen = options.pop("collection")
    return Collection(name or chosen, **options)
