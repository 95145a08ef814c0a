"""`byname stream evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ..output.terminal import AsJson, note, print_json, print_table, say
from . import Since, collection_of


def evaluate(
    context: typer.Context,
    run: Annotated[Path, typer.Argument(help="A TREC KBA run.")],
    judgments: Annotated[Path, typer.Argument(help="Official judgments, or rows of document, entity and rating.")],
    since: Since = None,
    include_relevant: Annotated[
        bool, typer.Option("--include-relevant", help="Count relevant documents as positive, not only central ones.")
    ] = False,
    rules: Annotated[int, typer.Option(metavar="2012|2014", help="Which year's scorer to follow.")] = 2012,
    step: Annotated[int, typer.Option(help="The distance between the confidence cutoffs that are tried.")] = 50,
    any_up: Annotated[
        bool, typer.Option("--any-up", help="Where judgments of a pair differ, take the highest, not the lowest.")
    ] = False,
    entities: Annotated[Path | None, typer.Option(metavar="FILE", help="Score only these: a list, or topics.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score a run by the official measures: F1 and scaled utility at the best confidence cutoff.

    A KBA id carries its time. With --since, other ids are dated by the collection; nothing else needs the engine.

    Example: byname stream evaluate run.txt judgments.tsv --since 2012-03-12
    """
    from ...indexer.formats.runs import read_judgments, read_run
    from ...indexer.formats.topics import read_topics
    from ...scoring.stream import measures

    def time_of(ids: set[str]) -> dict[str, int]:
        from ...retrieval.documents import document_times

        return document_times(collection_of(context), ids)

    found = measures.evaluate(
        read_run(run),
        read_judgments(judgments),
        rules=rules,
        since=since,
        include_relevant=include_relevant,
        step=step,
        any_up=any_up,
        entities=[topic.target_id for topic in read_topics(entities)] if entities else None,
        time_of=time_of,
    )
    for reason, count in found.left_out.items():
        note(f"Left out {count:,} {reason}.")
    if as_json:
        return print_json(found)
    print_table(("entity", "TP", "FP", "FN", "P", "R", "F1", "SU"), found.entities)
    say()
    say(f"F1 {found.f1:.4f} at cutoff {found.cutoff} (P {found.precision:.4f}, R {found.recall:.4f})", bold=True)
    say(f"SU {found.su:.4f} at cutoff {found.su_cutoff}", bold=True)
    say(f"Rules of {rules}, {len(found.entities):,} entities, {found.pairs:,} judged pairs.")
