"""`byname compare`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..output.terminal import AsJson, note, print_json
from . import Since, Until, collection_of
from .hits import Least


def compare(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Tracked entities.")],
    since: Since = None,
    until: Until = None,
    by: Annotated[Literal["day", "week"] | None, typer.Option(help="Default: day, or week beyond 45 days.")] = None,
    least: Least = "neutral",
    format: Annotated[Literal["table", "csv"], typer.Option(help="How to print it.")] = "table",
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it as a page with a chart.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare entities: their stories and outlets by day or week, and the stories that they share.

    Example: byname compare "Neil Young" "Joni Mitchell" --since 30d --html both.html
    """
    from ...indexer.formats.files import write_whole
    from ...scoring.reading import comparisons
    from ..output.comparison import comparison_csv, comparison_json, comparison_page, print_comparison

    found = comparisons.compare(collection_of(context), names, since=since, until=until, by=by, least=least)
    if html:
        with write_whole(html) as page:
            page.write(comparison_page(found).encode())
        note(f"Wrote {html}.")
    if as_json:
        print_json(comparison_json(found))
    elif format == "csv":
        typer.echo(comparison_csv(found).encode(), nl=False)
    else:
        print_comparison(found)
    for text in found.notes:
        note(text)
    if not any(each.stories for each in found.entities):
        note("No story names them. Widen --since or --until, or load more with `byname index stream PATH`.")
