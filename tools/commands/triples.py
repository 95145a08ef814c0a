"""`byname triples`."""

from pathlib import Path
from typing import Annotated

import typer

from ...indexer.errors import BynameError
from ..output.terminal import AsJson, note, print_json, print_table, say
from . import Language, collection_of, group
from .suggestions import OnlyRelation, PersonTitle, judge, suggest

app = group("Rank each person's facts from 0 to 7, and suggest missing ones.")

Relation = Annotated[str | None, typer.Option(help="The relation. Default: a file's name up to its first dot.")]


@app.command()
def enrich(
    context: typer.Context,
    dump: Annotated[Path | None, typer.Option(metavar="FILE", help="Take the pages from a MediaWiki dump.")] = None,
    pages: Annotated[Path | None, typer.Option(metavar="FILE", help="Take them from rows of value and text.")] = None,
    relation: OnlyRelation = None,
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
        return print_json(report)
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
            return print_json(report)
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
        return print_json(report)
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
        print_json(report)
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
        return print_json(found)
    say(f"accuracy  {found.accuracy:.6f}  within 2 of the truth, of {found.triples:,} triples")
    say(f"asd       {found.asd:.6f}  average score difference: lower is better")
    say(f"tau       {found.tau:.6f}  Kendall's distance, over {found.persons:,} persons: lower is better")


@app.command()
def facts(
    context: typer.Context,
    name: PersonTitle,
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
        return print_json(ranked)
    for fact in ranked:
        say(f"{fact.score}  {fact.value} ({fact.relation})", bold=True)
        for sentence in fact.evidence:
            say(f"     {sentence}")


app.command()(suggest)
app.command()(judge)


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
    print_json(found) if as_json else print_table(("person", "cosine"), found)
