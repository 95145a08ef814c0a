"""The routes for listing, deciding and exporting changes, claims and suggested facts."""

from starlette.responses import PlainTextResponse, Response

from ...scoring.reading.inbox import whole_number
from ...scoring.updates.items import OPEN
from .exporting import FORMATS, export
from .pages import Routes, Visit

routes = Routes()


@routes.page("claims")
def listing(visit: Visit) -> Response:
    curation, status = visit.inbox.curation, visit["status"] or OPEN
    start = max(whole_number(visit["start"] or "0"), 0)
    if visit["entity"]:
        page = curation.entity_page(visit["entity"], status, start)
    else:
        page = curation.entities_page(list(visit.overview.entities), status, start)
    if page.waiting:
        visit.parse([section.updates.entity for section in page.sections], page.documents)
    return visit.render("claims", page=page, status=status)


@routes.action("decide")
def decide(visit: Visit) -> Response:
    undo = visit.inbox.curation.decide(visit["entity"], visit["id"], visit["status"], visit["before"], visit["source"])
    return visit.done(f"It is now {visit['status']}.", undo)


@routes.action("decide-fact")
def decide_fact(visit: Visit) -> Response:
    undo = visit.inbox.curation.decide_fact(visit["entity"], visit["value"], visit["status"], visit["before"])
    return visit.done(f"{visit['value']} is now {visit['status']}.", undo)


@routes.page("accepted")
def accepted(visit: Visit) -> Response:
    titles, format = [visit["entity"]] if visit["entity"] else list(visit.overview.entities), visit["format"]
    text, left_out = export(visit.inbox.curation, titles, format)
    if visit["download"]:
        return PlainTextResponse(text, headers={"content-disposition": f'attachment; filename="{format}.txt"'})
    return visit.render("accepted", text=text, left_out=left_out, label=FORMATS[format])
