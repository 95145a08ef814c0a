"""The contract of an engine. Each test runs on the engine itself, and through Elasticsearch's client and dialect."""

import base64
import json
import ssl
import subprocess

import numpy as np
import pytest
import standins
from recorder import Recorder
from standins import Reply

from byname.indexer.engine import client, node
from byname.indexer.engine.bulk import Bulk
from byname.indexer.engine.client import DIMENSIONS, MAX_HITS, cosine_of
from byname.indexer.engine.mappings import FIELDS, FORMAT
from byname.indexer.errors import BynameError, EngineError
from byname.indexer.store.collection import Collection
from byname.indexer.store.state import Records

MANY = MAX_HITS + 500
VECTORS = np.random.default_rng(0).normal(size=(300, DIMENSIONS)).astype(np.float32) * 3
SECRET = "s3cr@t/pass"


@pytest.fixture(scope="module")
def engine(module_collection):
    return module_collection().engine


@pytest.fixture(scope="module", params=["direct", "recorded"])
def filled(request, engine, module_collection):
    """More documents than one answer holds, in two months of two shards each, and persons with vectors."""
    with Recorder(engine) as recorder:
        collection = module_collection(shards=2, **({"url": recorder.url} if request.param == "recorded" else {}))
        with Bulk(collection.engine) as bulk:
            for number in range(MANY):
                record = {"id": f"{number:05}", "@timestamp": 10**12 + number // 7, "source": f"s{number % 3}"}
                bulk.index(collection.create("stream", f"2012-0{1 + number % 2}"), record["id"], record)
            for number, vector in enumerate(VECTORS):
                record = {"title": str(number), "training": f"t{number % 2}", "vector": collection.engine.pack(vector)}
                bulk.index(collection.create("entities"), str(number), record)
            bulk.index(collection.create("entities"), "plain", {"title": "without a vector"})
        collection.refresh()
        yield collection
        if request.param == "recorded":
            assert collection.engine.name == "Elasticsearch"
            assert recorder.violations == []
            assert recorder.calls.count("open_point_in_time") == recorder.calls.count("close_point_in_time")


def test_every_hit_comes_once_past_the_window(filled):
    hits = filled.engine.scan(filled.index("stream"), {"_source": False}, 4000)
    assert sorted(hit["_id"] for hit in hits) == [f"{number:05}" for number in range(MANY)]


def test_sorted_hits_keep_their_order(filled):
    body = {"_source": False, "sort": [{"@timestamp": "desc"}, {"id": "asc"}]}
    hits = list(filled.engine.scan(filled.index("stream"), body, 4000))
    assert [int(hit["_id"]) for hit in hits] == sorted(range(MANY), key=lambda number: (-(number // 7), number))


@pytest.mark.parametrize("order", [{}, {"sort": ["id"]}])
@pytest.mark.parametrize("count", [0, 9, 10, 11, 20])
def test_answers_around_the_size_of_a_page(filled, order, count):
    body = {"query": {"range": {"id": {"lt": f"{count:05}"}}}, **order}
    assert sorted(int(hit["_id"]) for hit in filled.engine.scan(filled.index("stream"), body, 10)) == [*range(count)]


def test_counts_are_exact_and_a_missing_index_is_empty(filled):
    assert filled.engine.count(filled.index("stream")) == MANY
    assert filled.engine.count(filled.index("absent")) == 0
    assert list(filled.engine.scan(filled.index("absent"), {})) == []
    assert filled.get("absent", ["a"]) == {}


@pytest.mark.parametrize("k", [5, MAX_HITS])
def test_cosines_are_numpys_and_the_filter_comes_first(filled, k):
    target = VECTORS[0] - VECTORS[2]
    body = filled.engine.nearest(target, [{"term": {"training": "t0"}}], k)
    hits = filled.engine.search(filled.index("entities"), body | {"_source": False})["hits"]["hits"]
    cosines = VECTORS @ target / np.linalg.norm(VECTORS, axis=1) / np.linalg.norm(target)
    nearest = sorted(range(0, len(VECTORS), 2), key=lambda number: -cosines[number])[:k]
    assert [int(hit["_id"]) for hit in hits] == nearest
    assert [cosine_of(hit) for hit in hits] == pytest.approx(cosines[nearest], abs=1e-5)


@pytest.mark.parametrize(("vector", "k"), [(VECTORS[0], 0), (VECTORS[0], MAX_HITS + 1), (VECTORS[0] * 0, 1)])
def test_an_impossible_search_for_neighbours_is_refused_alike(filled, vector, k):
    with pytest.raises(EngineError):
        filled.engine.nearest(vector, [], k)


def test_a_vector_survives_an_update_bit_for_bit(filled):
    with Bulk(filled.engine) as bulk:
        bulk.update(filled.index("entities"), "7", {"kind": "person"})
    stored = filled.get("entities", ["7", "absent"])
    assert list(stored) == ["7"]
    assert np.array_equal(filled.engine.unpack(stored["7"]["vector"]), VECTORS[7])


def test_bulk_writes_apply_in_order(filled):
    index = filled.create("facts")
    with Bulk(filled.engine) as bulk:
        bulk.index(index, "a", {"subject": "Zoë 北京\n", "score": 1})
        bulk.update(index, "a", {"score": 2})
        bulk.update(index, "passed over", {"score": 3})
        bulk.update(index, "made", {"score": 4}, upsert=True)
        bulk.index(index, "gone", {"score": 5})
        bulk.delete(index, "gone")
    expected = {"a": {"subject": "Zoë 北京\n", "score": 2}, "made": {"score": 4}}
    assert filled.get("facts", ["a", "passed over", "made", "gone"]) == expected


@pytest.mark.parametrize("kind", FIELDS)
def test_each_mapping_is_accepted_and_strict(filled, kind):
    index = filled.create(kind, "2012-01" if kind == "stream" else "")
    assert index in filled.indices()
    with pytest.raises(EngineError, match="strict_dynamic_mapping"), Bulk(filled.engine) as bulk:
        bulk.index(index, "x", {"undeclared": 1})


def test_many_searches_answer_in_order_and_one_bad_one_is_an_error(filled):
    bodies = [{"query": {"term": {"id": id}}} for id in ("00003", "none", "00001")]
    answers = filled.engine.search_many(filled.index("stream"), bodies)
    assert [[hit["_id"] for hit in answer["hits"]["hits"]] for answer in answers] == [["00003"], [], ["00001"]]
    with pytest.raises(EngineError, match=r"400.*window is too large") as refused:
        filled.engine.search_many(filled.index("stream"), [*bodies, {"size": MAX_HITS + 1}])
    assert refused.value.kind == "illegal_argument_exception"


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/x/_search/point_in_time", None),
        ("POST", "/x/_pit", None),
        ("DELETE", "/_pit", {"pit_id": ["x"]}),
        ("POST", "/x/_search", {"search_pipeline": "x"}),
        ("POST", "/x/_search", {"sort": ["_id"]}),
        ("POST", "/x/_search", {"query": {"bool": {"filter": [{"neural": {}}]}}}),
        ("POST", "/x/_search", {"query": {"knn": {"vector": {"vector": [1.0], "k": 1}}}}),
        ("POST", "/x/_search", {"query": {"match_phrase": {"body": {"query": "x", "fuzziness": 1}}}}),
        ("POST", "/x/_search", {"aggs": {"a": {"terms": {"field": "x", "limit": 1}}}}),
        ("POST", "/_search", {"pit": {"id": "x"}, "sort": ["id"], "search_after": ["a"]}),
        ("POST", "/x/_search", {"query": {"ids": {"values": ["a"] * 10_001}}}),
        ("POST", "/x/_search", {"query": {"terms": {"id": ["a"] * 65_537}}}),
        ("POST", "/x/_search", {"query": {"bool": {"should": [{"match_phrase": {"body": "a b c"}}] * 342}}}),
        ("POST", "/x/_search", {"query": {"prefix": {"id": {"value": "a", "fuzziness": 1}}}}),
        ("POST", "/_mget", {"ids": ["1"]}),
        ("POST", "/_mget", {"docs": [{"_id": "1"}]}),
        ("POST", "/x/_delete_by_query", {"query": {"neural": {}}}),
        ("PUT", "/x/_doc/1", {"a": 1}),
        ("PUT", "/x/_mapping", {"properties": {"vector": {"type": "knn_vector"}}}),
        ("PUT", "/x", {"settings": {"index": {"number_of_shards": 1}}}),
        ("PUT", "/x", {"mappings": {"properties": {"vector": {"type": "knn_vector"}}}}),
        ("POST", "/_bulk", b'{"index":{"_index":"x","_id":"1"}}\n{"vector":[0,0]}\n'),
    ],
)
def test_the_recorder_refuses_what_elasticsearch_would(engine, home, method, path, body):
    params = {"if_seq_no": 1} if "/_doc/" in path else {}
    with Recorder(engine, flavor="serverless") as recorder, pytest.raises(EngineError, match="400"):
        Collection(url=recorder.url, home=home).engine.request(method, path, body, **params)
    assert len(recorder.violations) == 1


def test_the_recorder_passes_on_reads_by_id_and_deletions_by_query(engine, new_collection):
    with Recorder(engine) as recorder:
        collection = new_collection(url=recorder.url)
        index, ask = collection.create("hits"), collection.engine
        ask.request("PUT", f"/{index}/_doc/1", {"id": "1", "title": "One"}, refresh=True)
        (found,) = ask.request("POST", "/_mget", {"docs": [{"_index": index, "_id": "1"}]})["docs"]
        assert found["_source"] == {"id": "1", "title": "One"}
        (found,) = ask.request("POST", f"/{index}/_mget", {"ids": ["1"]}, _source_includes="title")["docs"]
        assert found["_source"] == {"title": "One"}
        body = {"query": {"ids": {"values": ["1"]}}}
        assert (
            ask.request("POST", f"/{index}/_delete_by_query", body, conflicts="proceed", refresh=True)["deleted"] == 1
        )
    assert recorder.violations == []


def test_a_phrase_needs_positions_and_hit_titles_have_them(engine, new_collection):
    with Recorder(engine) as recorder:
        collection = new_collection(url=recorder.url)
        index, ask = collection.create("hits"), collection.engine
        ask.request("PUT", f"/{index}/_mapping", {"_meta": {"byname_format": FORMAT}})
        ask.request("PUT", f"/{index}/_mapping", {"properties": {"bare": {"type": "text", "index_options": "docs"}}})
        assert ask.count(index, {"match_phrase": {"title": "two words"}}) == 0
        with pytest.raises(EngineError, match="bare has no positions"):
            ask.count(index, {"match_phrase": {"bare": "two words"}})


def test_serverless_takes_every_index_whatever_version_it_reports(engine, new_collection):
    with Recorder(engine, version="8.11.0", flavor="serverless") as recorder:
        collection = new_collection(url=recorder.url)
        made = [collection.create("stream", "2012-01"), collection.create("facts")]
        assert set(made) <= set(collection.indices())


def test_conditional_writes_and_prefixes(filled):
    for expected in (1, 2):
        assert Records("test", int).change(filled, lambda old: (old or 0) + 1) == expected
    assert filled.engine.count(filled.index("stream"), {"prefix": {"id": "0001"}}) == 10


def test_lists_longer_than_an_engine_takes(filled):
    ids, stream = [f"{number:05}" for number in range(70_000, 2, -1)], filled.index("stream")
    assert filled.engine.count(stream, {"terms": {"id": ids}}) == MANY - 3
    (others,) = filled.engine.search_many(stream, [{"query": {"bool": {"must_not": [{"ids": {"values": ids}}]}}}])
    assert sorted(hit["_id"] for hit in others["hits"]["hits"]) == ["00000", "00001", "00002"]


def test_buckets_come_whole_and_in_order(filled, monkeypatch):
    monkeypatch.setattr(client, "BUCKETS", 2)
    sources = {"terms": {"field": "source"}}
    assert list(filled.engine.buckets(filled.index("stream"), sources)) == [(f"s{n}", MANY // 3) for n in range(3)]
    assert list(filled.engine.buckets(filled.index("absent"), sources)) == []


def test_a_point_in_time_spans_one_index_and_sorted_pages_need_none(engine, filled, home):
    with Recorder(engine) as recorder:
        ask = Collection(filled.name, url=recorder.url, home=home).engine
        assert len(list(ask.scan(filled.index("stream"), {"_source": False, "sort": ["id"]}, 4000))) == MANY
        assert "open_point_in_time" not in recorder.calls
        assert len(list(ask.scan(filled.index("stream"), {"_source": False}, 4000))) == MANY
    assert [call[:4] for call in recorder.calls if "point_in_time" in call] == ["open", "clos"] * 2
    assert not any("*" in request.path for request in recorder.requests if request.path.endswith("_pit"))


@pytest.mark.parametrize("ending", ["/_pit", "/_refresh", "/_search"])
def test_a_failed_shard_is_asked_again_or_is_an_error(engine, filled, home, ending):
    def read(patience):
        collection = Collection(filled.name, url=recorder.url, home=home, patience=patience)
        collection.refresh("entities")
        return len(list(collection.engine.scan(filled.index("entities"), {"_source": False}, 200)))

    with Recorder(engine) as recorder:
        recorder.failed[ending] = 2
        assert (read(30), recorder.failed[ending]) == (len(VECTORS) + 1, 0)
        recorder.failed[ending] = 10**6
        with pytest.raises(EngineError, match="on some shards"):
            read(0.1)
    assert recorder.calls.count("open_point_in_time") == recorder.calls.count("close_point_in_time")


def test_an_unreadable_record_is_not_taken_for_a_missing_one(engine, filled, home):
    with Recorder(engine) as recorder:
        ask = Collection(filled.name, url=recorder.url, home=home).engine
        failed = {"docs": [{"_id": "7", "error": {"type": "no_shard_available_action_exception", "reason": "none"}}]}
        recorder.faults.append(Reply(failed, headers={"x-elastic-product": "Elasticsearch"}))
        assert ask.request("POST", f"/{filled.index('entities')}/_mget", {"ids": ["7"]})["docs"][0]["found"]


@pytest.mark.parametrize(("version", "setting"), [("9.1.0", None), ("9.2.0", False), ("10.0.0-SNAPSHOT", False)])
def test_vectors_are_exact_and_kept_in_the_source(engine, new_collection, version, setting):
    with Recorder(engine, version=version) as recorder:
        new_collection(url=recorder.url).create("values")
    definition = json.loads(recorder.requests[-1].body)
    assert definition["settings"]["index"].get("mapping.exclude_source_vectors") is setting
    assert definition["mappings"]["properties"]["vector"]["index_options"] == {"type": "flat"}


def test_elasticsearch_8_is_refused(engine, home):
    with Recorder(engine, version="8.19.0") as recorder, pytest.raises(EngineError, match="needs version 9"):
        Collection(url=recorder.url, home=home).indices()


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


@pytest.mark.parametrize(
    ("login", "settings", "header"),
    [
        ("", {"api_key": "a2V5\n", "password": "unused"}, "ApiKey a2V5"),
        ("", {"api_key": "", "user": "ada", "password": SECRET}, basic("ada", SECRET)),
        ("ada:s3cr%40t%2Fpass@", {"api_key": ""}, basic("ada", SECRET)),
    ],
)
def test_logging_in(engine, home, login, settings, header):
    with Recorder(engine, authorization=header) as recorder:
        collection = Collection("empty", url=recorder.url.replace("//", f"//{login}"), home=home, **settings)
        assert collection.indices() == []
    assert "s3cr" not in f"{collection!r} {collection.settings!r} {collection.engine.address}"


class Guarded(standins.Server):
    """The door of a local node."""

    def __init__(self, secret):
        super().__init__()
        self.node = node.Node("", self._server.server_port, secret=secret)

    def answer(self, request):
        if request.headers.get("authorization") != self.node.authorization:
            return Reply({}, 401)
        return Reply({"cluster_uuid": self.node.secret, "version": {"number": "3.5.0", "distribution": "opensearch"}})


@pytest.mark.parametrize("named", [False, True])
def test_the_homes_node_gets_its_secret_and_no_other_server_does(tmp_path, monkeypatch, named):
    def connect(url, password=""):
        return client.Engine(Collection(url=url, home=tmp_path, api_key="", password=password).settings)

    with Guarded("first") as own, Guarded("other") as other:
        monkeypatch.setattr(node, "running_node", lambda home: own.node)
        monkeypatch.setattr(node, "start_node", lambda home: own.node)
        engine = connect(own.url if named else None)
        own.node.secret = "restarted"
        assert engine.request("GET", "/")["cluster_uuid"] == "restarted"
        for url, password in ((other.url, ""), (f"{other.url},{other.url}", ""), (own.url, "the user's")):
            with pytest.raises(EngineError, match="refused the credentials"):
                connect(url, password)
    assert not any("authorization" in request.headers for request in other.requests)


def test_secrets_appear_in_no_output(engine, byname):
    with Recorder(engine, authorization=basic("ada", SECRET)) as recorder:
        url = recorder.url.replace("//", "//ada:s3cr%40t%2Fpass@")
        right = byname("engine", "status", "--json", BYNAME_URL=url, BYNAME_API_KEY="")
        wrong = byname("index", "status", status=1, BYNAME_URL=recorder.url, BYNAME_API_KEY=SECRET)
    gone = byname("index", "status", status=1, BYNAME_URL=url)
    unparsed = byname("index", "status", status=1, BYNAME_URL=recorder.url.replace("//", f"//ada:{SECRET}@"))
    assert json.loads(right.stdout)["url"] == recorder.url
    assert "refused the credentials" in wrong.stderr
    assert "does not answer" in gone.stderr
    assert "must look like" in unparsed.stderr
    assert not any("s3cr" in run.stdout + run.stderr for run in (right, wrong, gone, unparsed))


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Self-signed certificates for loopback, as (file, server context)."""

    def make(name, address):
        file = folder / name
        command = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -days 1"
        command += " -addext keyUsage=digitalSignature,keyCertSign"
        files = ["-keyout", f"{file}.key", "-out", file, "-addext", f"subjectAltName=IP:{address}"]
        subprocess.run(["openssl", *command.split(), *files], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file, f"{file}.key")
        return file, context

    folder = tmp_path_factory.mktemp("certificates")
    return {"ours": make("ours", "127.0.0.1"), "other": make("other", "127.0.0.2")}


def test_a_private_certificate_authority(engine, home, certificates):
    ca_file, context = certificates["ours"]
    with Recorder(engine, tls=context) as recorder:
        assert Collection("empty", url=recorder.url, home=home, ca_file=ca_file).indices() == []
    assert "indices.get_mapping" in recorder.calls


@pytest.mark.parametrize(("served", "trusted"), [("ours", None), ("ours", "other"), ("other", "other")])
def test_a_wrong_certificate_gets_no_request(home, certificates, served, trusted):
    ca_file = trusted and certificates[trusted][0]
    with standins.Server(certificates[served][1]) as server, pytest.raises(EngineError, match="BYNAME_CA_FILE"):
        Collection(url=server.url, home=home, ca_file=ca_file, password=SECRET).indices()
    assert server.requests == []


def test_a_ca_file_that_is_missing_or_no_certificate(home, certificates, tmp_path):
    (tmp_path / "text").write_text("not a certificate")
    for name in ("absent", "text"):
        with standins.Server(certificates["ours"][1]) as server, pytest.raises(EngineError, match="BYNAME_CA_FILE"):
            Collection(url=server.url, home=home, ca_file=tmp_path / name).indices()


@pytest.mark.parametrize("reply", [Reply("<html>Kibana</html>"), Reply({"name": "other"}), Reply("No", 404), Reply([])])
def test_a_url_of_something_else(home, reply):
    with standins.Server() as server, pytest.raises(EngineError, match="not as a search engine"):
        server.faults.append(reply)
        Collection(url=server.url, home=home).indices()


@pytest.mark.parametrize("url", ["localhost:9200", "ftp://localhost", "http://", "http://localhost:port"])
def test_what_is_no_url(home, url):
    with pytest.raises(BynameError, match="must look like"):
        Collection(url=url, home=home).indices()


@pytest.mark.parametrize("front", [standins.Proxy, Recorder])
def test_a_dead_node_in_the_list_is_passed_over(engine, url, home, front):
    with standins.Server() as gone:
        pass
    with front(engine if front is Recorder else url) as alive:
        collection = Collection("empty", url=f"{gone.url},{alive.url}", home=home)
        assert [collection.indices() for _ in range(4)] == [[]] * 4
