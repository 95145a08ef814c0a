"""The routes for listing, accepting and dismissing claims."""

from starlette.responses import Response

from ...scoring.reading.inbox import whole_number
from ...scoring.updates.claims import decide_claim
from ...scoring.updates.decisions import OPEN, check_status
from .pages import Routes, Visit

CLAIMS, DOCUMENTS = 25, 500  # on one entity's page, and read for it
ENTITIES, BEST, FEW_DOCUMENTS = 8, 3, 60  # on a page of all entities, claims for each, and read for each

routes = Routes()


@routes.page("claims")
def listing(visit: Visit) -> Response:
    status, start = check_status(visit["status"] or OPEN), max(whole_number(visit["start"] or "0"), 0)
    if visit["entity"]:
        found = visit.inbox.claims.updates(visit["entity"], DOCUMENTS, status)
        lists, following, total = [(found, found.claims[start : start + CLAIMS])], start + CLAIMS, found.total
    else:
        titles = list(visit.overview.entities)
        each = (visit.inbox.claims.updates(title, FEW_DOCUMENTS, status) for title in titles[start : start + ENTITIES])
        lists, following, total = [(found, found.claims[:BEST]) for found in each], start + ENTITIES, len(titles)
    return visit.render("claims", lists=lists, status=status, following=following if following < total else 0)


@routes.action("decide")
def decide(visit: Visit) -> Response:
    collection, title, before = visit.collection, visit["entity"], visit["before"]
    listed = visit.inbox.claims.updates(title, DOCUMENTS if visit["whole"] else FEW_DOCUMENTS, before).claims
    shown = next((claim for claim in listed if claim.id == visit["id"]), visit["id"])
    claim = decide_claim(collection, title, shown, visit["status"])

    def undo() -> None:
        decide_claim(collection, title, claim, before)

    return visit.done(f"The claim is {claim.status}.", undo)
