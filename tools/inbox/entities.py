"""The routes for showing, adding, editing and removing entities."""

from starlette.responses import Response

from ...indexer.errors import BynameError
from ...retrieval.entities.preview import evidence, name_matches, used_names
from ...retrieval.entities.store import edit_entity, remove_entities, require_entity, tracked_entities
from ...scoring.reading.dossiers import dossier
from ...scoring.tracking import add_entities
from ..output.dossier import dossier_values
from .pages import Routes, Visit

COUNTED_NAMES = 30  # of an entity, how many are looked up in the documents

routes = Routes()


@routes.page("entities")
def listing(visit: Visit) -> Response:
    return visit.render("entities", entities=tracked_entities(visit.collection, profiles=False))


@routes.action("entities", listing)
def add(visit: Visit) -> Response:
    added = add_entities(
        visit.collection, visit["title"], about=visit["about"].strip() or None, kind=visit["kind"],
        title_only=not visit["wikipedia"],
    )  # fmt: skip
    if added.faults:
        raise BynameError(" ".join(added.faults))
    visit.inbox.catch_up()
    title = added.entities[0].title
    return visit.done(f"Following {title}. Check its names below.", to=visit.inbox.url("edit", entity=title))


@routes.page("entity")
def show(visit: Visit) -> Response:
    found = dossier(visit.collection, visit["entity"], since=visit["since"] or None, afresh=False)
    return visit.render("entity", **dossier_values(found))


@routes.page("edit")
def edit_form(visit: Visit) -> Response:
    entity = require_entity(visit.collection, visit["entity"])
    names = [(variant, evidence(entity, variant)) for variant in used_names(entity)]
    return visit.render(
        "edit", entity=entity, names=names, matches=name_matches(visit.collection, [entity], COUNTED_NAMES)
    )


@routes.action("edit", edit_form)
def edit(visit: Visit) -> Response:
    fields = ("aliases", "blocked", "not_in", "allowed")
    lists = {name: [visit.form[name]] if name in visit.form else [] for name in fields}
    entity = edit_entity(
        visit.collection, visit["entity"], **lists, kind=visit.form.get("kind"), about=visit.form.get("about")
    )
    visit.inbox.catch_up()
    return visit.done("Saved.", to=visit.inbox.url("edit", entity=entity.title))


@routes.action("remove-entity")
def remove(visit: Visit) -> Response:
    (title,) = remove_entities(visit.collection, [visit["entity"]])
    visit.inbox.catch_up()
    return visit.done(f"No longer following {title}.", to=visit.inbox.url("entities"))
