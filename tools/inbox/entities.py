"""The routes for showing, adding, editing and removing entities."""

from datetime import date, timedelta

from starlette.responses import Response

from ...indexer.errors import BynameError
from ...retrieval.entities.edits import edit_entity
from ...retrieval.entities.preview import name_matches, used_names
from ...retrieval.entities.store import remove_entities, require_entity, tracked_entities
from ...retrieval.identity.suggestions import review_names
from ...scoring.reading.dossiers import dossier
from ...scoring.tracking import add_entities
from ..output.dossier import dossier_values
from ..output.suggested_names import proof
from .pages import Routes, Visit

COUNTED_NAMES = 30  # of an entity, how many are looked up in the documents

routes = Routes()


@routes.page("entities")
def listing(visit: Visit) -> Response:
    if not visit.working:  # a watch may have loaded more
        visit.inbox.review()
    entities = tracked_entities(visit.collection, profiles=False)
    return visit.render("entities", entities=entities, suggested=visit.inbox.suggested)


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
    if found.waiting:
        visit.parse([found.title])
    links = {}
    for period in found.timeline:
        until = date.fromisoformat(period.start) + timedelta(found.period_days)
        links[period.start] = visit.inbox.url("all", entity=found.title, since=period.start, until=until)
    return visit.render("entity", **dossier_values(found), bar_links=links)


@routes.page("edit")
def edit_form(visit: Visit) -> Response:
    entity = require_entity(visit.collection, visit["entity"])
    review = review_names(visit.collection, entity.title)[entity.title]
    names = [(variant, proof(entity, variant, review)) for variant in used_names(entity, review.learned)]
    matches = name_matches(visit.collection, [entity], COUNTED_NAMES, review.learned)
    return visit.render("edit", entity=entity, names=names, matches=matches, review=review)


@routes.action("edit", edit_form)
def edit(visit: Visit) -> Response:
    fields = ("aliases", "blocked", "not_in", "allowed")
    lists = {name: [visit.form[name]] if name in visit.form else [] for name in fields}
    entity = edit_entity(
        visit.collection, visit["entity"], **lists, kind=visit.form.get("kind"), about=visit.form.get("about")
    )
    answered = {(entity.title, name) for name in (*entity.aliases, *entity.blocked)}
    visit.inbox.suggested = [each for each in visit.inbox.suggested if (each.entity, each.name) not in answered]
    visit.inbox.catch_up()
    return visit.done("Saved.", to=visit.back if "back" in visit.form else visit.inbox.url("edit", entity=entity.title))


@routes.action("remove-entity")
def remove(visit: Visit) -> Response:
    (title,) = remove_entities(visit.collection, [visit["entity"]])
    visit.inbox.catch_up()
    return visit.done(f"No longer following {title}.", to=visit.inbox.url("entities"))
