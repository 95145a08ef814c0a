"""`byname stream`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...indexer.errors import BynameError
from ...indexer.settings import Part
from ..output.terminal import AsJson, note, print_json, print_table, say
from . import DayFirst, Since, Until, collection_of, group
from .evaluate import evaluate
from .hits import Least, Method, explain, hits, judge

app = group("Find the documents worth citing for the tracked entities.")


@app.command()
def train(
    context: typer.Context,
    judgments: Annotated[
        Path | None, typer.Argument(help="Official judgments, or document, entity and rating.")
    ] = None,
    until: Until = None,
    method: Method = None,
    reset: Annotated[bool, typer.Option("--reset", help="Forget this collection's model. Corrections stay.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fit this collection's model on judgments, and on the corrections made with `stream judge`.

    Example: byname stream train judgments.tsv --until 2012-01-01
    """
    from ...scoring.stream.train import reset_model, train_stream

    if reset:
        if judgments or until:
            raise BynameError("--reset trains nothing, so it takes no judgments and no --until. Train afterwards.")
        had_one = reset_model(collection_of(context), method)
        done = "Forgot this collection's model. `byname stream run` scores the stored hits again."
        return print_json({"reset": had_one}) if as_json else say(done if had_one else "There is no model to forget.")
    report = train_stream(collection_of(context), judgments, until=until, method=method)
    for line in report.notes:
        note(line)
    if as_json:
        return print_json(asdict(report))
    classes = ", ".join(f"{count:,} {name}" for name, count in report.classes.items())
    if report.replaced:
        say(f"Trained {report.method} on {report.pairs:,} pairs: {classes}. The new model is in use.")
    else:
        say(f"The model in use stays: training {report.method} on {report.pairs:,} pairs ({classes}) did not beat it.")
    say(f"{report.unused:,} judged pairs were past --until, of untracked entities, or not retrieved.")
    if report.replaced:
        print_table(("Feature", "Importance"), list(report.importances.items())[:10])


@app.command()
def run(
    context: typer.Context,
    since: Since = None,
    until: Until = None,
    method: Method = None,
    scoring: Annotated[
        Literal["all", "yes"], typer.Option(help="Keep every document, or only relevant and central.")
    ] = "all",
    output: Annotated[Path | None, typer.Option(metavar="RUN", help="Write a TREC run here; .gz compresses.")] = None,
    team: Annotated[str, typer.Option(help="The run's team id.")] = "byname",
    system: Annotated[str | None, typer.Option(help="The run's system id. Default: the method.")] = None,
    part: Annotated[str, typer.Option(metavar="I/N", help="Score only this client's share of the entities.")] = "1/1",
    as_json: AsJson = False,
) -> None:
    """Classify the stream for every tracked entity, store the hits, and write a TREC run.

    Example: byname stream run --since 2012-01-01 --output run.txt
    """
    from ...scoring.stream.run import run_stream

    report = run_stream(
        collection_of(context), since=since, until=until, method=method, scoring=scoring,
        output=output, team=team, system=system, part=Part.parse(part),
    )  # fmt: skip
    if as_json:
        print_json(vars(report))
    else:
        classes = "".join(f", {count:,} {name}" for name, count in sorted(report.classes.items()))
        stored = f"Stored {report.hits:,} hits for {report.entities:,} entities{classes}"
        say(f"{stored}; {report.echoes:,} continue a story.")
    for reason, count in report.skipped.items():
        note(f"Left out {count:,} pairs: each {reason}.")
    if report.doubtful:
        note(f"Doubtful hits: {report.doubtful:,}. List them with `byname stream hits --doubtful`.")
    if aside := report.classes["garbage"] + report.skipped.total():
        count = f"{aside:,}" if scoring == "all" else "those about something else"  # "yes" also leaves out neutral ones
        note(f"Pairs set aside: {count}. List them, with the reasons, with `byname stream hits --set-aside`.")
    elif not report.hits:
        note("No document of this period names a tracked entity. See `byname index status` and `byname entities list`.")


@app.command()
def watch(
    context: typer.Context,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH...]", help="Folders, files or feed URLs. Default: the stored sources."),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Look once and exit, as for cron.")] = False,
    interval: Annotated[
        float | None,
        typer.Option(
            min=0.1, help="Seconds between looks. Default: 120 with a URL, else 2; a stored source has its own."
        ),
    ] = None,
    method: Method = None,
    least: Least = "neutral",
    day_first: DayFirst = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=HEADING", help="Which column is which, as for `index stream`.")
    ] = None,
    send: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", envvar="BYNAME_WATCH_SEND", help="Also send changes and central hits to this URL."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines on a terminal too.")] = False,
) -> None:
    """Follow the stored sources, or these paths, and print each new hit once: as JSON Lines, unless on a terminal.

    Example: byname stream watch https://example.org/feed.xml --once
    """
    from ...indexer.formats.options import parse_columns
    from ...indexer.web.fetch import is_url
    from ...scoring.stream.watch import watch_stream
    from ..output.hits import hit_line

    options = {"once": once, "interval": interval, "method": method, "least": least, "day_first": day_first}
    collection = collection_of(context)
    if sys.stderr.isatty() and any(map(is_url, paths or ())):
        note("A feed that is named here gives only its own text. For whole articles, store it: `byname sources add`.")
    if send:
        from ...scoring.delivery.sending import Alerts
        from ..output.digest import render

        options["sender"] = Alerts(collection, send, render)
    for hit in watch_stream(collection, paths or None, **options, columns=parse_columns(column or [])):
        if as_json or not sys.stdout.isatty():
            print_json(hit.as_json())
        else:
            say(hit_line(hit))


app.command()(hits)
app.command()(explain)
app.command(context_settings={"ignore_unknown_options": True})(judge)  # so that -1 is a rating
app.command()(evaluate)
