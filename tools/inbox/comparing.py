"""The route for comparing entities."""

from starlette.responses import Response

from ...scoring.reading.comparisons import compare
from ..output.comparison import comparison_csv, comparison_json
from .pages import Routes, Visit

routes = Routes()


def _names(visit: Visit) -> list[str]:
    """The form numbers its fields: name1, name2 and so on."""
    return [value for field, value in visit.query.items() if field.startswith("name") and value]


def form(visit: Visit) -> Response:
    return visit.render("compare", names=_names(visit))


@routes.page("compare", form)
def comparison(visit: Visit) -> Response:
    if not _names(visit):
        return form(visit)
    since, until = visit["since"] or None, visit["until"] or None
    found = compare(visit.collection, _names(visit), since=since, until=until, by=visit["by"], update=False)
    if visit["format"] == "csv":
        download = {"content-disposition": 'attachment; filename="comparison.csv"'}
        return Response(comparison_csv(found), headers=download, media_type="text/csv")
    return visit.render("compare", names=[each.title for each in found.entities], **comparison_json(found))
