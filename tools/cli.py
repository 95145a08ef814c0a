"""The `byname` command: global options, the groups of commands, and how failures are shown."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..indexer.errors import BynameError
from ..indexer.progress import report_progress_to
from ..indexer.workers import few_collections
from .commands import (
    compare,
    demo,
    digest,
    download,
    engine,
    entities,
    index,
    kibana,
    search,
    serve,
    sources,
    stream,
    triples,
    updates,
)
from .output import terminal

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(demo.demo)
app.command()(search.search)
app.command()(search.show)
app.command()(search.timeline)
app.command()(compare.compare)
app.command()(updates.updates)
app.command()(digest.digest)
app.command()(serve.serve)
app.add_typer(index.app, name="index")
app.add_typer(entities.app, name="entities")
app.add_typer(sources.app, name="sources")
app.add_typer(stream.app, name="stream")
app.add_typer(triples.app, name="triples")
app.add_typer(engine.app, name="engine")
app.add_typer(kibana.app, name="kibana")
app.add_typer(download.app, name="download")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        terminal.say(f"byname {version('byname')}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    url: Annotated[str | None, typer.Option(help="The cluster's nodes, with commas. Default: the local node.")] = None,
    home: Annotated[Path | None, typer.Option(help="The folder for models and the local node.")] = None,
    collection: Annotated[str | None, typer.Option(help="A separate set of indices and models.")] = None,
    shards: Annotated[
        int | None, typer.Option(help="Shards for each new stream or sentence index. Default: 1.")
    ] = None,
    replicas: Annotated[int | None, typer.Option(help="Replicas for each new index. Default: 1 on a cluster.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the documents worth citing for an entity, and rank its facts.

    Each option can also be set as BYNAME_URL, BYNAME_HOME and so on. To log in, set BYNAME_API_KEY, or BYNAME_USER
    and BYNAME_PASSWORD; for a private certificate authority, BYNAME_CA_FILE.

    Example: byname demo
    """
    context.obj = {"url": url, "home": home, "collection": collection, "shards": shards, "replicas": replicas}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a name's letters is no reason to fail
    log = logging.getLogger("byname")
    log.addHandler(terminal.Notes())
    log.setLevel(logging.INFO)
    log.propagate = False
    if sys.stderr.isatty():
        report_progress_to(terminal.progress_bar)
    try:
        with few_collections():
            app(prog_name="byname")
    except BynameError as error:
        terminal.note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        terminal.note(f"Error: {error.filename or 'input or output failed'}: {error.strerror or error}.")
        sys.exit(1)
    except SystemExit as ending:
        if ending.code == 130:  # Ctrl-C: do not wait for the requests in flight
            terminal.note("Interrupted. Run the same command again to go on.")
            sys.stdout.flush()
            os._exit(130)
        raise
