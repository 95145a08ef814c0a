"""The commands of `byname stream` that list, explain and correct hits."""

import sys
from typing import Annotated, Literal

import typer

from ...indexer.errors import BynameError
from ..output.terminal import AsJson, note, print_json, say
from . import Since, Until, collection_of

Method = Annotated[
    str | None, typer.Option(metavar="M", help="salience (the default), paper-forest or paper-committee.")
]
Least = Annotated[str, typer.Option("--min-class", metavar="CLASS", help="garbage, neutral, relevant or central.")]
DocumentId = Annotated[str, typer.Argument(help="The document's id.")]


def hits(
    context: typer.Context,
    entity: Annotated[str | None, typer.Option(metavar="NAME", help="Only this entity's.")] = None,
    since: Since = None,
    until: Until = None,
    least: Least = "garbage",
    doubtful: Annotated[
        bool | None, typer.Option(help="Only the hits that may be about another bearer of the name, or only the rest.")
    ] = None,
    aside: Annotated[
        bool, typer.Option("--set-aside", help="List what was taken to be about something else, with the reasons.")
    ] = False,
    echoes: Annotated[bool, typer.Option(help="With --no-echoes, only the first hit of each story.")] = True,
    order: Annotated[
        Literal["time", "newest", "confidence"] | None,
        typer.Option("--sort", help="Default: time, and with --set-aside newest."),
    ] = None,
    offset: Annotated[int, typer.Option(min=0, help="Pass over so many.")] = 0,
    limit: Annotated[int, typer.Option(min=0, help="At most so many; 0 for all.")] = 0,
    format: Annotated[
        Literal["table", "jsonl", "csv", "atom"] | None, typer.Option(help="Default: table on a terminal, else jsonl.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the stored hits or what was set aside, or export them.

    Example: byname stream hits --min-class central --format csv
    """
    from ...scoring.stream.hits import read_hits
    from ..output.hits import write_hits

    collection = collection_of(context)
    if aside:
        from ...scoring.feedback.aside import set_aside

        if least != "garbage" or doubtful is not None or not echoes or order not in (None, "newest"):
            raise BynameError(
                "--set-aside lists all that was set aside, newest first."
                " Leave out --min-class, --doubtful, --no-echoes and --sort."
            )
        found = set_aside(collection, entity, since, until, limit, offset)
        nothing = "Nothing was set aside. Check --entity and --since too."
    else:
        found = read_hits(
            collection, entity, since=since, until=until, least=least, echoes=echoes, doubtful=doubtful,
            order=order or "time", offset=offset, limit=limit,
        )  # fmt: skip
        nothing = f"No stored hit {'is doubtful' if doubtful else 'fits'}. `byname stream run` makes hits;"
        nothing += " check --entity, --since and --min-class too."
    chosen = "json" if as_json else format or ("table" if sys.stdout.isatty() else "jsonl")
    if not write_hits(found, chosen, sys.stdout.buffer, collection.name):
        note(nothing)


def explain(
    context: typer.Context, document: DocumentId, entity: str, method: Method = None, as_json: AsJson = False
) -> None:
    """Say why a document got its class for an entity, or no hit at all. It needs no run.

    Example: byname stream explain story-17 "Neil Young"
    """
    from ...scoring.feedback.explain import explain_pair
    from ..output.explanation import print_explanation

    explanation = explain_pair(collection_of(context), document, entity, method)
    print_json(explanation.as_json()) if as_json else print_explanation(explanation)


def judge(
    context: typer.Context,
    document: DocumentId,
    entity: str,
    rating: Annotated[str | None, typer.Argument(help="garbage, neutral, relevant or central; or -1 to 2.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the pair's rating back.")] = False,
    story: Annotated[bool, typer.Option("--story", help="Apply it to all reports of the document's story.")] = False,
    as_json: AsJson = False,
) -> None:
    """Correct a hit and its copies, or its story. Later runs keep the correction, and `stream train` learns from it.

    Example: byname stream judge story-17 "Neil Young" garbage
    """
    from ...scoring.feedback.corrections import judge_hit, judge_story, story_of, undo_judgment, undo_story
    from ..output.hits import class_label

    if undo == (rating is not None):
        raise BynameError("Give either a rating (garbage, neutral, relevant or central) or --undo.")
    collection = collection_of(context)
    if story:
        id = story_of(collection, document, entity)
        rated = undo_story(collection, id, entity) if rating is None else judge_story(collection, id, entity, rating)
        if as_json:
            return print_json([hit.as_json() for hit in rated])
        say(f"The rating {'is taken back from' if undo else 'applies to'} the whole story, as far as it has come.")
        for hit in rated:
            say(f"  {hit.id} is now {class_label(hit)} for {hit.entity}.")
        return
    if rating is None:
        hit = undo_judgment(collection, document, entity)
    else:
        hit = judge_hit(collection, document, entity, rating)
    if as_json:
        print_json(hit.as_json() if hit else {"id": document, "entity": entity, "class": None})
    elif hit:
        say(f"{hit.id} is now {class_label(hit)} for {hit.entity}{': ' + '; '.join(hit.reasons) if undo else ''}.")
    else:
        say(f"Without the rating, {document} has no stored hit for {entity}. `byname stream explain` says why.")
