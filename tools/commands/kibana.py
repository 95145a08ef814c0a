"""`byname kibana`."""

from typing import Annotated

import typer

from ..output.terminal import AsJson, print_json, say
from . import collection_of, group

app = group("Explore a collection in Kibana.")


@app.command()
def install(
    context: typer.Context,
    kibana_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Also BYNAME_KIBANA_URL. Default: port 5601 of this machine.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Create the collection's data views, saved searches and dashboard, or replace them.

    It logs in with the credentials for the engine.

    Example: byname kibana install
    """
    from .. import kibana

    installed = kibana.install(collection_of(context), kibana_url)
    if as_json:
        return print_json(installed)
    say(f"Installed {installed.objects} objects. The dashboard: {installed.dashboard}")
