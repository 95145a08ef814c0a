"""`byname triples`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...indexer.errors import BynameError
from ..output.terminal import AsJson, note, print_json, print_table, say
from . import Language, collection_of, group

if TYPE_CHECKING:
    from ...indexer.store.collection import Collection
    from ...scoring.triples.suggestions.suggest import Suggestion, Suggestions

app = group("Rank each person's facts from 0 to 7, and suggest missing ones.")

Relation = Annotated[str | None, typer.Option(help="The relation. Default: a file's name up to its first dot.")]


@app.command()
def enrich(
    context: typer.Context,
    dump: Annotated[Path | None, typer.Option(metavar="FILE", help="Take the pages from a MediaWiki dump.")] = None,
    pages: Annotated[Path | None, typer.Option(metavar="FILE", help="Take them from rows of value and text.")] = None,
    relation: Annotated[str | None, typer.Option(help="Only the values of this relation.")] = None,
    fewer_than: Annotated[int, typer.Option(min=1, help="Enrich values with fewer single-valued persons.")] = 100,
    limit: Annotated[int, typer.Option(min=1, help="Pages for one value.")] = 200,
    language: Language = "en",
    as_json: AsJson = False,
) -> None:
    """Get more text for values with few persons: from Wikipedia's search, unless a file is given.

    Example: byname triples enrich --pages profession-pages
    """
    from ...scoring import triples

    report = triples.enrich(collection_of(context), dump, pages, relation, language, fewer_than, limit)
    if as_json:
        return print_json(asdict(report))
    say(f"Stored {report.pages:,} pages for {report.enriched:,} of the {report.rare:,} values with few persons.")
    if report.pages:
        note("Run `byname triples embed` to use them.")
    elif report.rare:
        note("No page is about any of those values. Try another source: --pages, --dump, or Wikipedia with neither.")


@app.command()
def embed(
    context: typer.Context,
    recipe: Annotated[str, typer.Option(metavar="fast|paper", help="The training's settings.")] = "fast",
    model: Annotated[str, typer.Option(metavar="dbow|dm-mean|dm-concat", help="The kind of doc2vec.")] = "dbow",
    fill: Annotated[
        list[str] | None,
        typer.Option(metavar="sentences|stream", help="Also give vectors to those that a tracked entity needs."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="With --fill: to all of them.")] = False,
    keep_model: Annotated[bool, typer.Option("--keep-model", help="Do not train again: only fill.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="For the training and the choice of persons.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Train doc2vec on the sentences, and store the vectors of persons and the centroids of values.

    Example: byname triples embed --fill sentences
    """
    from ...scoring import triples

    collection, fill = collection_of(context), fill or []
    if everything and not fill:
        raise BynameError("--all needs --fill sentences or --fill stream.")
    if keep_model:
        filled = triples.fill_vectors(collection, fill, everything)
        if as_json:
            return print_json({"filled": filled})
    else:
        report = triples.embed(collection, recipe, model, fill, everything, seed)
        if as_json:
            return print_json(asdict(report))
        say(f"Embedded {report.persons:,} persons and {report.pages:,} pages; {report.values:,} values have centroids.")
        if report.without_words:
            note(f"No vector for {report.without_words:,} persons: their text has no known word.")
        if report.without_centroid:
            note(f"No centroid for {report.without_centroid:,} values: `byname triples enrich` gets text for them.")
        filled = report.filled
    if fill or keep_model or any(filled.values()):
        say("New vectors: " + ", ".join(f"{kind} {count:,}" for kind, count in filled.items()) + ".")
    if not everything and not all(filled[kind] for kind in fill):
        note("Only what a tracked entity needs, and has no vector yet, is filled. Add --all for the rest.")


@app.command()
def train(
    context: typer.Context,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Rows of name, value and a score to 7.")
    ] = None,
    relation: Relation = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the model here, and leave the collection's alone.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default model.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fit the learned scorer on your labels. It replaces the default model for this collection.

    Example: byname triples train profession.train nationality.train
    """
    from ...scoring import triples

    if reset == bool(files):
        raise BynameError("Give either files of labels, or --reset.")
    if not files:
        deleted = triples.reset_model(collection_of(context))
        return print_json({"reset": deleted}) if as_json else say("The default model is in use.")
    report = triples.train(collection_of(context), files, relation, output)
    if as_json:
        return print_json(asdict(report))
    vectors = "with" if report.with_vectors else "without"
    say(f"Trained on {report.triples:,} triples of {report.persons:,} persons, {vectors} vectors.")
    if report.without_text:
        note(f"{report.without_text:,} of the persons have no text.")


@app.command()
def score(
    context: typer.Context,
    inputs: Annotated[
        list[Path] | None, typer.Option("-i", "--input", metavar="FILE", help="Triples to score. Default: all facts.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="DIR", help="Where the runs go.")] = None,
    method: Annotated[
        str, typer.Option(metavar="learned|cossim|logreg", help="The last two are the paper's.")
    ] = "learned",
    mapping: Annotated[
        str | None, typer.Option(metavar="lin|log|range", help="For the paper's methods. Default: lin.")
    ] = None,
    clip: Annotated[bool, typer.Option("--clip", help="Keep scores within 2 to 5, which favours accuracy.")] = False,
    relation: Relation = None,
    as_json: AsJson = False,
) -> None:
    """Score triples from 0 to 7, and store the scores of those that are facts of the collection.

    Example: byname triples score -i profession.test -o runs
    """
    from ...scoring import triples

    if not inputs:
        report = triples.score_facts(collection_of(context), method, mapping, clip, relation, output)
    elif output:
        report = triples.score_files(collection_of(context), inputs, output, method, mapping, clip, relation)
    else:
        raise BynameError("Name a folder for the scored files with -o DIR.")
    if as_json:
        print_json({"scored": report.scored, "fallbacks": report.fallbacks, "files": report.files})
    else:
        written = f" Wrote {', '.join(map(str, report.files))}." if report.files else ""
        say(f"Scored {report.scored:,} triples.{written}")
    for reason, count in report.fallbacks.most_common():
        note(f"Used the fallback for {count:,}: {reason}.")


@app.command()
def evaluate(
    run: Annotated[Path, typer.Argument(help="Scored triples.")],
    truth: Annotated[Path, typer.Argument(help="The same triples with their true scores.")],
    as_json: AsJson = False,
) -> None:
    """Measure a run as the WSDM Cup did. Needs no engine.

    Example: byname triples evaluate runs/profession.train profession.train
    """
    from ...scoring import triples

    found = triples.evaluate(run, truth)
    if as_json:
        return print_json(found._asdict())
    say(f"accuracy  {found.accuracy:.6f}  within 2 of the truth, of {found.triples:,} triples")
    say(f"asd       {found.asd:.6f}  average score difference: lower is better")
    say(f"tau       {found.tau:.6f}  Kendall's distance, over {found.persons:,} persons: lower is better")


@app.command()
def facts(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A person's Wikipedia title.")],
    as_json: AsJson = False,
) -> None:
    """Rank one person's facts, each with the sentences that support it. The person need not be tracked.

    Example: byname triples facts "Neil Young"
    """
    from ...indexer.text.titles import check_name
    from ...scoring import triples

    ranked = triples.rank_facts(collection_of(context), check_name(name))
    if not ranked:
        note(f"No facts have the subject {name!r}. Get some with `byname entities add` or `byname index facts`.")
    if as_json:
        return print_json([fact._asdict() for fact in ranked])
    for fact in ranked:
        say(f"{fact.score}  {fact.value} ({fact.relation})", bold=True)
        for sentence in fact.evidence:
            say(f"     {sentence}")


@app.command()
def suggest(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME...", help="Persons' Wikipedia titles.")] = None,
    names_file: Annotated[
        Path | None, typer.Option("--names", "--topics", metavar="FILE", help="More persons, one a line.")
    ] = None,
    relation: Annotated[str | None, typer.Option(help="Only the values of this relation.")] = None,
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
            remark = f", no news beside {one.covered_by}" * bool(one.covered_by) + ", accepted" * one.accepted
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
    return {"quickstatements": commands, "left_out": [one._asdict() for one in left_out]}


def _note_left_out(report: "Suggestions", min_score: int) -> None:
    if not report.facts:
        note("There is nothing to suggest.")
    for titles, what in (
        (report.without_text, "No text for {}: {}. Check the title, or get text with `byname entities add`."),
        (report.not_persons, "Skipped {} that are not persons: {}. `byname entities edit --kind` corrects that."),
        (report.partly_read, "For {}, only the latest documents or the first sentences were read: {}."),
    ):
        if titles:
            note(what.format(f"{len(titles):,} of the names", "; ".join(titles[:20]) + "; …" * (len(titles) > 20)))
    for count, what in (
        (report.below_score, f"score below {min_score}. --min-score 0 shows them"),
        (report.over_limit, "over the limit. --limit 0 shows them"),
        (report.dismissed, "dismissed. `byname triples judge --undo` brings one back"),
    ):
        if count:
            note(f"Not shown, {count:,}: {what}.")


@app.command()
def judge(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A person's Wikipedia title.")],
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


@app.command()
def top(
    context: typer.Context,
    relation: Annotated[str, typer.Argument(help="Such as profession.")],
    value: Annotated[str, typer.Argument(help="Such as Novelist.")],
    limit: Annotated[int, typer.Option(help="How many persons.")] = 10,
    as_json: AsJson = False,
) -> None:
    """List the persons whose text is nearest to a value.

    Example: byname triples top profession Novelist
    """
    from ...scoring import triples

    found = triples.top_persons(collection_of(context), relation, value, limit)
    print_json([one._asdict() for one in found]) if as_json else print_table(("person", "cosine"), found)
