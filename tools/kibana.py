"""A collection's data views, saved searches, charts and dashboard, and their import into Kibana."""

import json
import logging
import os
import ssl
import time
from dataclasses import replace
from typing import NamedTuple

import httpx

from ..indexer.engine.client import Address, Json
from ..indexer.engine.mappings import FIELDS
from ..indexer.errors import BynameError
from ..indexer.formats.times import DAY, HOUR, iso
from ..indexer.store.collection import Collection
from ..indexer.store.status import documents_by_hour

DEFAULT_URL = "http://127.0.0.1:5601"  # where docker-compose.yml puts it
TIME = "@timestamp"
RECENT = ("now-30d", "now")
# The format that each object is written in, which every Kibana 9 migrates to its own.
_FORMATS = {"index-pattern": "8.0.0", "search": "8.0.0", "lens": "8.9.0", "dashboard": "10.2.0"}

log = logging.getLogger("byname")


class Search(NamedTuple):
    title: str
    view: str  # the kind of index
    query: str  # KQL
    columns: list[str]
    sort: str


class Chart(NamedTuple):
    """Bars that count records along one field, stacked by another."""

    title: str
    view: str
    query: str
    along: str
    by: str = ""


class Installed(NamedTuple):
    objects: int
    dashboard: str  # its URL


VIEWS = ("hits", "stream", "facts")
SEARCHES = {
    "central": Search(
        "Central stories", "hits", "class : central and not echo : true", ["entity", "title", "confidence", "url"], TIME
    ),
    "corrected": Search("Corrected hits", "hits", "judged : true", ["entity", "class", "title"], TIME),
    "documents": Search("Documents", "stream", "", ["source", "title", "url"], TIME),
    "primary": Search("Primary facts", "facts", "score >= 5", ["subject", "relation", "value", "score"], "score"),
}
CHARTS = {
    "mentions": Chart("Mentions over time", "hits", "not class : garbage", TIME, "entity"),
    "stories": Chart("Central stories by entity", "hits", SEARCHES["central"].query, "entity"),
    "sources": Chart("Sources", "hits", "not class : garbage", "source", "class"),
    "scores": Chart("Fact scores", "facts", "", "score", "relation"),
}
# Rows of the dashboard.
LAYOUT = [["mentions"], ["stories", "sources"], ["central"], ["scores", "primary"]]


def saved_objects(collection: Collection, period: tuple[str, str] = RECENT) -> list[Json]:
    """Ids are fixed for each collection, so importing again replaces the objects."""

    def saved(kind: str, name: str, attributes: Json, references: list[Json]) -> Json:
        versions = {"coreMigrationVersion": "8.8.0", "typeMigrationVersion": _FORMATS[kind]}
        return {
            "type": kind,
            "id": collection.prefix + name,
            "attributes": attributes,
            "references": references,
        } | versions

    def reference(label: str, kind: str, name: str) -> Json:
        return {"name": label, "type": kind, "id": collection.prefix + name}

    def titled(title: str) -> Json:
        return {"title": f"{title} [Byname {collection.name}]", "description": ""}

    objects = []
    for kind in VIEWS:
        view = {"title": collection.index(kind), "name": f"Byname {collection.name} {kind}", "allowNoIndex": True}
        view |= {"timeFieldName": TIME} if TIME in FIELDS[kind] else {}
        view |= {"sourceFilters": json.dumps([{"value": "vector"}])} if kind == "stream" else {}
        objects.append(saved("index-pattern", kind, view, []))
    for name, search in SEARCHES.items():
        label = "kibanaSavedObjectMeta.searchSourceJSON.index"
        table = {"columns": search.columns, "sort": [[search.sort, "desc"]]} | _source(search.query, indexRefName=label)
        objects.append(
            saved("search", name, titled(search.title) | table, [reference(label, "index-pattern", search.view)])
        )
    for name, chart in CHARTS.items():
        view = reference("indexpattern-datasource-layer-bars", "index-pattern", chart.view)
        objects.append(saved("lens", name, titled(chart.title) | _lens(chart), [view]))
    panels = _panels()
    dashboard = {"panelsJSON": json.dumps(panels), "optionsJSON": json.dumps({"useMargins": True}), **_source("")}
    dashboard |= {"timeRestore": True, "timeFrom": period[0], "timeTo": period[1]}
    shown = [reference(f"{p['panelIndex']}:{p['panelRefName']}", p["type"], p["panelIndex"]) for p in panels]
    return [*objects, saved("dashboard", "dashboard", titled("Overview") | dashboard, shown)]


def _kql(query: str) -> Json:
    return {"language": "kuery", "query": query}


def _source(query: str, **more: str) -> Json:
    return {"kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps({"query": _kql(query), "filter": [], **more})}}


def _buckets(view: str, field: str) -> Json:
    """A Lens column: times by interval, numbers in their order, and words by their count."""
    kind = FIELDS[view][field]["type"]
    column = {"label": field, "customLabel": True, "sourceField": field, "isBucketed": True}
    if kind == "date":
        intervals = {"interval": "auto", "includeEmptyRows": True}
        return column | {
            "operationType": "date_histogram",
            "dataType": "date",
            "scale": "interval",
            "params": intervals,
        }
    order = {"orderBy": {"type": "column", "columnId": "count"}, "orderDirection": "desc"}
    if kind != "keyword":
        order = {"orderBy": {"type": "alphabetical"}, "orderDirection": "asc"}
    column |= {"operationType": "terms", "dataType": "string" if kind == "keyword" else "number", "scale": "ordinal"}
    return column | {"params": {"size": 10, "otherBucket": kind == "keyword", "missingBucket": False, **order}}


def _lens(chart: Chart) -> Json:
    columns = {name: _buckets(chart.view, field) for name, field in (("by", chart.by), ("along", chart.along)) if field}
    columns["count"] = {"label": chart.view, "customLabel": True, "sourceField": "___records___", "isBucketed": False}
    columns["count"] |= {"operationType": "count", "dataType": "number", "scale": "ratio"}
    bars = "bar_horizontal_stacked" if columns["along"]["dataType"] == "string" else "bar_stacked"
    layer = {"layerId": "bars", "layerType": "data", "seriesType": bars, "xAccessor": "along", "accessors": ["count"]}
    layer |= {"splitAccessor": "by"} if chart.by else {}
    table = {"columns": columns, "columnOrder": list(columns), "incompleteColumns": {}}
    legend = {"isVisible": True, "position": "right"}
    state = {
        "datasourceStates": {"formBased": {"layers": {"bars": table}}},
        "visualization": {"layers": [layer], "preferredSeriesType": bars, "legend": legend, "valueLabels": "hide"},
        "query": _kql(chart.query),
        "filters": [],
    }
    return {"visualizationType": "lnsXY", "state": state}


def _panels() -> list[Json]:
    return [
        {
            "type": "lens" if name in CHARTS else "search",
            "panelIndex": name,
            "panelRefName": f"panel_{name}",
            "gridData": {"i": name, "x": column * 48 // len(names), "y": row * 14, "w": 48 // len(names), "h": 14},
            "embeddableConfig": {},
        }
        for row, names in enumerate(LAYOUT)
        for column, name in enumerate(names)
    ]


def _period(collection: Collection) -> tuple[str, str]:
    """The dashboard opens on the last month, or on the whole stream if that is older."""
    hours = list(documents_by_hour(collection))
    if not hours or hours[-1] * HOUR > time.time() - 30 * DAY:
        return RECENT
    return iso(hours[0] * HOUR), iso((hours[-1] + 1) * HOUR)


def install(collection: Collection, url: str | None = None) -> Installed:
    """Import the collection's objects into the Kibana at `url`, with the credentials for the engine."""
    settings, url = collection.settings, url or os.environ.get("BYNAME_KIBANA_URL") or DEFAULT_URL
    kibana = Address(url, replace(settings, url=url), example="http://HOST:5601")
    login = kibana.headers or (Address(settings.url, settings).headers if settings.url else {})
    period = RECENT
    if settings.url:
        for kind in ("hits", "facts"):  # a panel on a missing index shows an error, not an empty chart
            collection.create(kind)
        period = _period(collection)
    else:
        log.warning("Kibana cannot read the local node. Load the collection into Elasticsearch, with --url.")
    objects = saved_objects(collection, period)
    renamed, dashboard = _import(kibana, login, objects), objects[-1]["id"]
    return Installed(len(objects), f"{kibana.urls[0]}/app/dashboards#/view/{renamed.get(dashboard, dashboard)}")


def _import(kibana: Address, login: dict[str, str], objects: list[Json]) -> dict[str, str]:
    """Import the objects, and give the new ids of those that Kibana renamed because another space has theirs."""
    url = kibana.urls[0]
    try:
        response = httpx.post(
            f"{url}/api/saved_objects/_import?overwrite=true",
            headers={"kbn-xsrf": "true", **login},
            files={"file": ("byname.ndjson", "\n".join(map(json.dumps, objects)), "application/ndjson")},
            verify=ssl.create_default_context(cafile=kibana.ca_file) if kibana.ca_file else True,
            trust_env=False,  # as for the engine: its password goes through no proxy
            timeout=httpx.Timeout(120, connect=5),
        )
    except (httpx.HTTPError, ssl.SSLError) as error:
        advice = "Name its certificate authority in BYNAME_CA_FILE" if "SSL" in str(error) else "Check that it runs"
        raise BynameError(f"Kibana at {url} cannot be reached. {advice}, and check --kibana-url.") from None
    if response.status_code in (401, 403):
        advice = "Check BYNAME_API_KEY or BYNAME_PASSWORD, and that the user may manage saved objects."
        raise BynameError(f"Kibana refused the credentials. {advice}")
    try:
        answer = dict(response.json())
    except (ValueError, TypeError):
        answer = {}
    if "success" not in answer:
        said = f"{response.status_code} {answer.get('message', '')}".strip()[:300]
        raise BynameError(
            f"{url} answered {said}, and imported nothing. Check --kibana-url, and that Kibana 9 is ready."
        )
    if not answer["success"]:  # this comes with status 200
        failed = ", ".join(f"{error['id']} ({error['error']['type']})" for error in answer.get("errors", []))
        raise BynameError(f"Kibana could not import: {failed}. Delete those saved objects there, and try again.")
    return {each["id"]: each["destinationId"] for each in answer.get("successResults", []) if "destinationId" in each}
