"""The commands of `byname triples` that suggest facts and decide on them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...indexer.errors import BynameError
from ..output.terminal import AsJson, note, print_json, say
from . import collection_of

if TYPE_CHECKING:
    from ...indexer.store.collection import Collection
    from ...scoring.triples.suggestions.suggest import Suggestion, Suggestions

OnlyRelation = Annotated[str | None, typer.Option(help="Only the values of this relation.")]
PersonTitle = Annotated[str, typer.Argument(help="A person's Wikipedia title.")]


def suggest(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME...", help="Persons' Wikipedia titles.")] = None,
    names_file: Annotated[
        Path | None, typer.Option("--names", "--topics", metavar="FILE", help="More persons, one a line.")
    ] = None,
    relation: OnlyRelation = None,
    limit: Annotated[int, typer.Option(min=0, help="Suggestions for one person, or 0 for all.")] = 10,
    min_score: Annotated[int, typer.Option(min=0, max=7, help="Below 4, a value is only hinted at, or no news.")] = 4,
    value: Annotated[list[str] | None, typer.Option(help="Only this value, whatever its score.")] = None,
    accepted: Annotated[bool, typer.Option("--accepted", help="Only what `triples judge` has accepted.")] = False,
    format: Annotated[
        str, typer.Option(metavar="text|quickstatements", help="The second writes commands for Wikidata.")
    ] = "text",
    as_json: AsJson = False,
) -> None:
    """Suggest facts that a person's text supports and the knowledge base lacks, each with its evidence.

    Example: byname triples suggest "Neil Young" --relation profession
    """
    from ...indexer.formats.topics import read_topics
    from ...scoring import suggest_facts

    if format not in ("text", "quickstatements"):
        raise BynameError(f"There is no format {format!r}. Choose text or quickstatements.")
    names = [*(names or []), *(topic.title for topic in (read_topics(names_file) if names_file else []))]
    if not names:
        raise BynameError("Name a person, or give --names FILE.")
    collection = collection_of(context)
    report = suggest_facts(collection, names, relation, limit, min_score, values=value or [], accepted=accepted)
    answer = {"facts": [_suggestion_json(one) for one in report.facts], **_counts(report)}
    if format == "quickstatements":
        answer |= _write_statements(collection, report, as_json)
    elif not as_json:
        for one in report.facts:
            remark = f", no news beside {one.covered_by}" if one.covered_by else ""
            remark += ", accepted" if one.accepted else ""
            say(f"{one.score}  {one.subject}: {one.value} ({one.relation}{remark})", bold=True)
            for evidence in one.evidence:
                say(f"     {evidence.text} [{evidence.url or evidence.document or evidence.source}]")
    if as_json:
        print_json(answer)
    _note_left_out(report, min_score)


def _suggestion_json(one: "Suggestion") -> dict[str, object]:
    """`evidence` is sentences, as in `triples facts`, and `sources` says where each is from."""
    sources = [{name: cell for name, cell in each._asdict().items() if name != "text"} for each in one.evidence]
    return one._asdict() | {"evidence": [each.text for each in one.evidence], "sources": sources}


def _counts(report: "Suggestions") -> dict[str, int]:
    found = {name: held for name, held in vars(report).items() if name != "facts"}
    return {name: len(held) if isinstance(held, list) else held for name, held in found.items()}


def _write_statements(collection: "Collection", report: "Suggestions", as_json: bool) -> dict[str, object]:
    from datetime import UTC, datetime

    from ...scoring.triples.suggestions.wikidata_statements import wikidata_statements
    from ..output.quickstatements import command

    statements, left_out = wikidata_statements(collection, report.facts)
    commands = [command(statement, datetime.now(UTC).date()) for statement in statements]
    for line in () if as_json else commands:
        typer.echo(line)
    for one in left_out:
        note(f"Left out {one.value} for {one.subject}: {one.reason}.")
    return {"quickstatements": commands, "left_out": left_out}


def _note_left_out(report: "Suggestions", min_score: int) -> None:
    if not report.facts:
        note("There is nothing to suggest.")
    for titles, what in (
        (report.without_text, "No text for {}: {}. Check the title, or get text with `byname entities add`."),
        (report.not_persons, "Skipped {} that are not persons: {}. `byname entities edit --kind` corrects that."),
        (report.partly_read, "For {}, only the latest documents or the first sentences were read: {}."),
    ):
        if titles:
            shown = [*titles[:20], "…"] if len(titles) > 20 else titles
            note(what.format(f"{len(titles):,} of the names", "; ".join(shown)))
    for count, what in (
        (report.below_score, f"score below {min_score}. --min-score 0 shows them"),
        (report.over_limit, "over the limit. --limit 0 shows them"),
        (report.dismissed, "dismissed. `byname triples judge --undo` brings one back"),
    ):
        if count:
            note(f"Not shown, {count:,}: {what}.")


def judge(
    context: typer.Context,
    name: PersonTitle,
    value: Annotated[str, typer.Argument(help="A suggested value, such as Composer.")],
    decision: Annotated[str | None, typer.Argument(metavar="accepted|dismissed")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the decision back.")] = False,
    as_json: AsJson = False,
) -> None:
    """Accept or dismiss a suggestion. A dismissed one is not shown again. The facts stay as they are.

    Example: byname triples judge "Neil Young" Guitarist accepted
    """
    from ...scoring.triples.suggestions.suggest import judge_suggestion

    if undo == bool(decision):
        raise BynameError("Give either a decision, accepted or dismissed, or --undo.")
    title = judge_suggestion(collection_of(context), name, value, decision)
    if as_json:
        return print_json({"subject": title, "value": value, "decision": decision})
    say(f"{value} for {title} is {decision or 'undecided'}.")
