import json
import re
from pathlib import Path

import pytest
import standins
from standins import Reply

from byname.indexer.engine.bulk import Bulk
from byname.indexer.engine.mappings import FIELDS
from byname.indexer.errors import BynameError
from byname.indexer.store.collection import Collection
from byname.tools import kibana

MANUAL = (Path(__file__).parents[2] / "docs/kibana.md").read_text()
DOCUMENTED = re.findall(r"^\| (hits|stream|facts) \| `([^`]+ [^`]+)` \|", MANUAL, re.M)
OBJECTS = kibana.saved_objects(Collection("news"))
WHEN = {"@timestamp": "2012-03-14T08:30:00Z"}
# Every query should find the first record of its view, and not the second.
RECORDS = {
    "hits": [
        {"entity": "Mara Quill", "class": "central", "confidence": 800, "echo": False, "judged": True, **WHEN}
        | {"title": "Quill wins the Prize", "source": "news"},
        {"entity": "Mara Quill", "class": "garbage", "confidence": 900, "title": "Prize", "source": "social", **WHEN},
    ],
    "stream": [
        {"body": "She won the Lantern Prize.", "hour": "2012-03-14-08", **WHEN},
        {"body": "A prize lantern.", "hour": "2012-03-15-08", "@timestamp": "2012-03-15T08:00:00Z"},
    ],
    "facts": [
        {"subject": "Mara Quill", "relation": "profession", "value": "Novelist", "score": 5},
        {"subject": "Ilse Varga", "relation": "profession", "value": "Novelist", "score": 4},
    ],
}


def of_type(kind):
    return [pytest.param(saved, id=saved["id"]) for saved in OBJECTS if saved["type"] == kind]


def view_of(saved):
    return saved["references"][0]["id"].removeprefix("byname.news.")


def equivalent(view, kql):
    """What Kibana makes of KQL, for the part of it that is used here: clauses joined by `and`."""
    clauses = {"filter": [], "must_not": []}
    for clause in kql.split(" and ") if kql else ():
        negated, field, operator, value = re.fullmatch(r'(not )?(\S+) (:|>=) ("[^"]+"|\w+)', clause).groups()
        assert FIELDS[view][field].get("index", True)
        if operator == ">=":
            assert FIELDS[view][field]["type"] in ("integer", "float")
            query = {"range": {field: {"gte": value}}}
        else:
            query = {"match_phrase" if value[0] == '"' else "match": {field: value.strip('"')}}
        clauses["must_not" if negated else "filter"].append(query)
    return {"bool": clauses}


@pytest.fixture(scope="module")
def filled(module_collection):
    collection = module_collection()
    with Bulk(collection.engine) as bulk:
        for kind, records in RECORDS.items():
            for number, record in enumerate(records):
                bulk.index(collection.create(kind, "2012-03" if kind == "stream" else ""), str(number), record)
    collection.refresh()
    return collection


def found(collection, view, kql, **body):
    answer = collection.engine.search(collection.index(view), {"query": equivalent(view, kql), **body})
    return sorted(hit["_id"] for hit in answer["hits"]["hits"]), answer.get("aggregations")


def test_each_documented_query_finds_what_it_says(filled):
    assert len(DOCUMENTED) == 7
    assert {kql: found(filled, view, kql)[0] for view, kql in DOCUMENTED} == {kql: ["0"] for _, kql in DOCUMENTED}


@pytest.mark.parametrize("saved", of_type("search"))
def test_a_saved_search_names_real_fields_and_runs(filled, saved):
    view, attributes = view_of(saved), saved["attributes"]
    kql = json.loads(attributes["kibanaSavedObjectMeta"]["searchSourceJSON"])["query"]["query"]
    assert set(attributes["columns"]) <= set(FIELDS[view])
    ids, _ = found(filled, view, kql, sort=[dict([key]) for key in attributes["sort"]])
    assert ids == (["0"] if kql else ["0", "1"])


@pytest.mark.parametrize("saved", of_type("lens"))
def test_a_chart_names_fields_of_the_right_type_and_has_bars(filled, saved):
    view, state = view_of(saved), saved["attributes"]["state"]
    (layer,) = state["visualization"]["layers"]
    columns = state["datasourceStates"]["formBased"]["layers"][layer["layerId"]]["columns"]
    assert saved["references"][0]["name"].endswith(f"-layer-{layer['layerId']}")
    assert {layer["xAccessor"], layer.get("splitAccessor", "along"), *layer["accessors"]} == set(columns)
    for column in filter(lambda column: column["isBucketed"], columns.values()):
        field, operation = column["sourceField"], column["operationType"]
        assert (
            FIELDS[view][field]["type"]
            == {"string": "keyword", "number": "integer", "date": "date"}[column["dataType"]]
        )
        bars = {operation: {"field": field} | ({"fixed_interval": "1d"} if operation == "date_histogram" else {})}
        assert found(filled, view, state["query"]["query"], aggs={"bars": bars})[1]["bars"]["buckets"]


@pytest.mark.parametrize("saved", of_type("index-pattern"))
def test_a_data_view_has_a_time_field_only_where_there_is_one(saved):
    kind = saved["id"].removeprefix("byname.news.")
    assert saved["attributes"]["title"] == Collection("news").index(kind)
    dates = [name for name, mapping in FIELDS[kind].items() if mapping["type"] == "date"]
    assert saved["attributes"].get("timeFieldName") == next(iter(dates), None)


def test_the_documented_fields_exist():
    views = []
    for named, fields in re.findall(r"^\|([^|]*)\| (`.*?`) \|", MANUAL.split("## Fields")[1].split("##")[0], re.M):
        views = re.findall(r"\w+", named) or views
        assert all(field in FIELDS[view] for view in views for field in re.findall("`(.*?)`", fields))
    assert views == ["facts"]


@pytest.fixture
def server():
    with standins.Kibana() as server:
        yield server


def test_installing_twice_gives_one_set_that_opens_on_the_streams_period(filled, server, command_for):
    for _ in range(2):
        installed = command_for(filled).json("kibana", "install", BYNAME_KIBANA_URL=f"{server.url}/s/desk/")
    assert installed["objects"] == len(server.objects) == len(OBJECTS)
    assert installed["dashboard"] == f"{server.url}/s/desk/app/dashboards#/view/{filled.prefix}dashboard"
    dashboard = server.objects["dashboard", f"{filled.prefix}dashboard"]
    period = dashboard["attributes"]["timeFrom"], dashboard["attributes"]["timeTo"]
    assert period == ("2012-03-14T08:00:00Z", "2012-03-15T09:00:00Z")
    panels = json.loads(dashboard["attributes"]["panelsJSON"])
    assert [r["name"].split(":")[1] for r in dashboard["references"]] == [panel["panelRefName"] for panel in panels]


def test_the_address_for_a_second_space_names_that_spaces_dashboard(server, tmp_path):
    for space in ("", "/s/desk", "/s/desk"):
        address = kibana.install(Collection(home=tmp_path), server.url + space).dashboard
        assert server.spaces["dashboard", address.rpartition("/")[2]] == space
    assert len(server.objects) == 2 * len(OBJECTS)


def test_it_logs_in_and_starts_no_local_node(server, tmp_path, caplog):
    server.authorization = "ApiKey a2V5"
    with pytest.raises(BynameError, match="refused the credentials") as refused:
        kibana.install(Collection(home=tmp_path, api_key="s3cret"), server.url)
    assert "s3cret" not in str(refused.value)
    assert kibana.install(Collection(home=tmp_path, api_key="a2V5"), server.url).objects == len(server.objects)
    assert "cannot read the local node" in caplog.text
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply({"success": False, "errors": [{"id": "x", "error": {"type": "unknown"}}]}), r"import: x \(unknown\)"),
        (Reply("Kibana server is not ready yet", 503), "answered 503, and imported nothing"),
        (Reply("<html>Log in</html>"), "answered 200, and imported nothing"),
        (Reply({"success": True}, cut_at=1), "cannot be reached"),
    ],
)
def test_a_failed_import_is_an_error(server, tmp_path, reply, message):
    server.faults.append(reply)
    with pytest.raises(BynameError, match=message):
        kibana.install(Collection(home=tmp_path), server.url)
