"""`byname download`."""

from pathlib import Path
from typing import Annotated

import typer

from ..output.terminal import AsJson, fail_on, print_json, say
from . import group

app = group("Fetch official data.")


@app.command()
def wsdm2017(
    folder: Annotated[Path, typer.Argument(help="Where to put the files.")] = Path("wsdm2017"),
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this file. Can be repeated.")] = None,
    mirror: Annotated[
        str | None, typer.Option("--from", metavar="URL", help="A mirror's folder. Also BYNAME_WSDM_URL.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the triple scoring data of the WSDM Cup 2017, about 4.2 GB.

    Files that are already there are kept, and an interrupted download goes on where it stopped.

    Example: byname download wsdm2017 --only profession.train
    """
    from ..download import download_wsdm2017

    report = download_wsdm2017(folder, only or (), mirror)
    if as_json:
        print_json({"folder": folder, **vars(report)})
    else:
        size = sum(report.fetched.values()) / 1e6
        say(
            f"Fetched {len(report.fetched)} files ({size:,.1f} MB) into {folder}. Already there: {len(report.present)}."
        )
    fail_on(report.faults)
