"""The routes for listing, adding, removing and fetching sources."""

import tempfile
from pathlib import Path

from starlette.responses import Response

from ...indexer.errors import BynameError
from ...indexer.sources.manage import (
    SourcesReport,
    add_sources,
    every_text,
    export_sources,
    list_sources,
    remove_sources,
)
from .pages import Routes, Visit, counted

FAULTS = 5  # that are spelt out

routes = Routes()


@routes.page("sources")
def listing(visit: Visit) -> Response:
    sources = sorted(list_sources(visit.collection), key=lambda source: not source.health.last_error)
    return visit.render("sources", sources=sources, every_text=every_text)


@routes.action("sources", listing)
def add(visit: Visit) -> Response:
    if not visit["address"].strip():
        raise BynameError("Give the address of a feed or a site.")
    return _added(visit, add_sources(visit.collection, visit["address"].strip(), full_text=not visit["teasers"]))


@routes.action("opml", listing)
def upload(visit: Visit) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload.opml")  # by this name it is read as OPML, and never stored as a source itself
        path.write_bytes(visit.files.get("file", b""))
        report = add_sources(visit.collection, path)
    report.faults = [fault.replace(str(path), "The file") for fault in report.faults]
    return _added(visit, report)


def _added(visit: Visit, report: SourcesReport) -> Response:
    added = f"Added {counted(len(report.added), 'source')}."
    if report.added:
        visit.inbox.fetch()
    if faults := report.faults:
        more = [f"And {len(faults) - FAULTS:,} more like these."] * (len(faults) > FAULTS)
        raise BynameError(" ".join([added] * bool(report.added) + faults[:FAULTS] + more))
    return visit.done(added, to=visit.inbox.url("sources"))


@routes.page("opml")
def export(visit: Visit) -> Response:
    attachment = {"content-disposition": 'attachment; filename="byname.opml"'}
    text = export_sources(visit.collection, with_secrets=visit["secrets"] == "yes")
    return Response(text, headers=attachment, media_type="text/x-opml")


@routes.action("remove-source", listing)
def remove(visit: Visit) -> Response:
    (source,) = remove_sources(visit.collection, visit["id"])
    return visit.done(f"Removed {source.title}. Its articles stay.", to=visit.inbox.url("sources"))


@routes.action("fetch")
def fetch(visit: Visit) -> Response:
    if not list_sources(visit.collection):
        return visit.done("Add a source first.", to=visit.inbox.url("sources"))
    visit.inbox.fetch()
    return visit.done()
