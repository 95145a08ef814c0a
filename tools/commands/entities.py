"""`byname entities`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..output.terminal import AsJson, fail_on, note, print_json, say
from . import Language, collection_of, group

if TYPE_CHECKING:
    from ...indexer.records import Entity
    from ...indexer.store.collection import Collection

app = group("Choose the entities to track, and correct their names.")

Aliases = Annotated[list[str] | None, typer.Option("--alias", metavar="NAME", help="Another name. Can be repeated.")]
Kind = Annotated[str | None, typer.Option(metavar="KIND", help="What it is: person, organisation, place or other.")]
About = Annotated[str | None, typer.Option(metavar="TEXT", help="A sentence or two that describe the entity.")]
Dump = Annotated[Path | None, typer.Option(help="A MediaWiki dump to take the pages from.")]

FEW = 20  # entities; more are only listed
FIRST_NAMES, ALL_NAMES = 12, 500  # of each entity, how many are looked up in the documents


def _print_names(collection: "Collection", entities: "list[Entity]", as_json: bool, whole: bool = False) -> None:
    from ...retrieval.entities.preview import name_matches
    from ...retrieval.identity.suggestions import review_names
    from ..output.entities import print_entities

    reviews = review_names(collection, [entity.title for entity in entities])
    learned = [name for review in reviews.values() for name in review.learned]
    matches = name_matches(collection, entities, ALL_NAMES if whole else FIRST_NAMES, learned)
    print_entities(entities, as_json, reviews, matches, whole)


@app.command()
def add(
    context: typer.Context,
    titles: Annotated[list[str] | None, typer.Argument(metavar="[TITLE]...", help="Wikipedia titles or URLs.")] = None,
    topics: Annotated[
        Path | None,
        typer.Option(help="A list of titles, a KBA topics file, or a table with title, description, kind and aliases."),
    ] = None,
    dump: Dump = None,
    description: Annotated[
        Path | None, typer.Option(help="A text file that describes the entity; with no TITLE, a table.")
    ] = None,
    about: About = None,
    kind: Kind = None,
    alias: Aliases = None,
    language: Language = "en",
    title_only: Annotated[bool, typer.Option("--title-only", help="Track the names as typed; ask no one.")] = False,
    as_json: AsJson = False,
) -> None:
    """Track entities. Wikipedia and Wikidata are asked about those without a dump or a description.

    Example: byname entities add "Neil Young"
    """
    from ...scoring.tracking import add_entities
    from ..output.entities import print_entities

    collection = collection_of(context)
    sources = {"topics": topics, "dump": dump, "description": description, "about": about, "kind": kind}
    added = add_entities(
        collection, titles or [], **sources, aliases=alias or [], language=language, title_only=title_only
    )
    if len(added.entities) <= FEW:
        _print_names(collection, added.entities, as_json)
    else:
        print_entities(added.entities, as_json, {})
        note("`byname entities show NAME` shows what an entity's names would match.")
    if added.facts:
        note(f"Took {added.facts} facts from Wikidata. `byname show NAME` ranks them.")
    fail_on(added.faults)


@app.command()
def refresh(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: every entity.")] = None,
    dump: Dump = None,
    as_json: AsJson = False,
) -> None:
    """Read the entities' pages again, so that `updates` leaves out what they have taken up. Edits are kept.

    Example: byname entities refresh "Neil Young"
    """
    from ...retrieval.entities.store import one_of
    from ...scoring.tracking import refresh_entities

    done = refresh_entities(collection_of(context), names or [], dump=dump)
    changed = [entity.title for entity in done.changed]
    if as_json:
        print_json(vars(done) | {"changed": changed})
    else:
        for title in changed:
            say(f"Changed: {title}")
        say(f"Pages changed: {len(changed):,}. Unchanged: {len(done.unchanged):,}.")
    if done.without_page:
        note(f"There is no page to read for {one_of(done.without_page)}. `entities edit --about` sets a description.")
    if done.missing:
        note(f"No page was found for {one_of(done.missing)}, so the text from before is kept.")
    fail_on(done.faults)
    if names and done.missing:
        raise typer.Exit(1)


@app.command("list")
def list_(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Only this entity, as `entities show` gives it.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the tracked entities with their names, and the forms that the stream suggests.

    Example: byname entities list --json
    """
    from ...retrieval.entities.store import tracked_entities
    from ...retrieval.identity.suggestions import review_names
    from ..output.entities import print_entities

    if name is not None:
        return show(context, name, as_json)
    collection = collection_of(context)
    entities = tracked_entities(collection, profiles=False)
    print_entities(entities, as_json, review_names(collection))
    if not entities:
        note("No entity is tracked. Add one with `byname entities add NAME`.")


@app.command()
def show(context: typer.Context, name: str, as_json: AsJson = False) -> None:
    """Show an entity's kind, rivals and rules, what its names would match, and the forms that the stream suggests.

    Example: byname entities show "Neil Young"
    """
    from ...retrieval.entities.store import require_entity

    collection = collection_of(context)
    _print_names(collection, [require_entity(collection, name)], as_json, whole=True)


@app.command()
def edit(
    context: typer.Context,
    name: str,
    alias: Aliases = None,
    block: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A variant never to use.")] = None,
    not_in: Annotated[
        list[str] | None, typer.Option(metavar="PHRASE", help="A phrase within which its names are no mentions.")
    ] = None,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="PHRASE", help="Take back a --not-in, or strike out a rival.")
    ] = None,
    kind: Kind = None,
    about: About = None,
    as_json: AsJson = False,
) -> None:
    """Correct an entity's names, kind or description. Edits outlast adding it again, and count from the next run.

    Example: byname entities edit "Neil Young" --alias Shakey --not-in "Neil Young Archives"
    """
    from ...retrieval.entities.edits import edit_entity

    collection = collection_of(context)
    entity = edit_entity(
        collection, name, alias or [], block or [], not_in=not_in or [], allowed=allow or [], kind=kind, about=about
    )
    _print_names(collection, [entity], as_json)


@app.command()
def remove(
    context: typer.Context, names: Annotated[list[str], typer.Argument(metavar="NAME...")], as_json: AsJson = False
) -> None:
    """Stop tracking entities, and delete their hits.

    Example: byname entities remove "Neil Young"
    """
    from ...retrieval.entities.store import remove_entities

    removed = remove_entities(collection_of(context), names)
    print_json({"removed": removed}) if as_json else say(f"Removed {', '.join(removed)}.")
