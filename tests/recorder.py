"""A loopback server that the real `elasticsearch` client takes for Elasticsearch 9.

It checks each request against Elastic's API specification, and has the real engine answer it. If that is OpenSearch,
it translates what differs: the media types, vectors, the kNN query and the point in time.

The names of endpoints, parameters, queries, aggregations and field types are checked against the installed client,
whose methods and `elasticsearch.dsl` classes are generated from the specification. The rules that a signature cannot
state are spelled out below, each with its source.
"""

import base64
import inspect
import json
import re
from functools import cache
from operator import attrgetter
from types import SimpleNamespace
from urllib.parse import unquote

import elasticsearch
import numpy as np
from elasticsearch.dsl import aggs, field, query, types
from standins import Proxy, Reply

from byname.indexer.engine.dialects import OpenSearch

VERSION = "9.5.7"
_MEDIA = "application/vnd.elasticsearch+{}; compatible-with=9"
_ENDPOINTS = {
    "GET /": "info",
    "POST /_bulk": "bulk",
    "POST /_mget": "mget",
    "POST /_msearch": "msearch",
    "POST /_search": "search",
    "DELETE /_pit": "close_point_in_time",
    "PUT /INDEX": "indices.create",
    "DELETE /INDEX": "indices.delete",
    "POST /INDEX/_delete_by_query": "delete_by_query",
    "GET /INDEX/_mapping": "indices.get_mapping",
    "PUT /INDEX/_mapping": "indices.put_mapping",
    "PUT /INDEX/_doc/ID": "index",
    "POST /INDEX/_mget": "mget",
    "POST /INDEX/_pit": "open_point_in_time",
    "POST /INDEX/_refresh": "indices.refresh",
    "POST /INDEX/_search": "search",
    "PUT /INDEX/_settings": "indices.put_settings",
}
# The reference's page on Serverless index settings, as far as it concerns us. The server's IndexSettings also
# opens `mapping.exclude_source_vectors` to Serverless.
_SERVERLESS_SETTINGS = ("refresh_interval", "analysis", "similarity", "codec", "blocks", "sort", "mapping")
_BULK_ACTIONS = {"index": set(), "create": set(), "delete": set(), "update": {"retry_on_conflict"}}


class Violation(Exception):
    pass


def require(condition, message):
    if not condition:
        raise Violation(message)


class _Rehearsal(elasticsearch.Elasticsearch):
    """A client that gives back what it would have sent."""

    def perform_request(self, method, path, *, params=None, headers=None, body=None, **_):
        return SimpleNamespace(path=path, params=params or {}, headers=headers or {}, body=body)


_CLIENT = _Rehearsal("http://rehearsal.invalid:9200")


@cache
def _parameters(function):
    return {name.removesuffix("_") for name in inspect.signature(function).parameters} - {"self", "args", "kwargs"}


def _check_names(given, known, what):
    require(not (unknown := set(given) - set(known)), f"{what} has no {sorted(unknown)}")


def _dsl_class(family, name):
    require(name in family._classes, f"there is no {family._type_name} called {name}")
    return family._classes[name]


def _listed(value):
    return value if isinstance(value, list) else [value]


def check_endpoint(name, index, params, body, id=None):
    """The client's method must take every parameter and body field, and put each where we put it."""
    method = attrgetter(name)(_CLIENT)
    given = {**params, **({"index": index} if index else {}), **({"id": id} if id else {})}
    if name in ("bulk", "msearch"):
        given["operations" if name == "bulk" else "searches"] = [{}]
    elif name == "indices.put_settings":
        given["settings"] = body
    elif name == "index":
        given["document"] = body
    else:
        given |= body
    _check_names([key.removeprefix("_") for key in given], _parameters(method), name)
    try:
        sent = method(**given)
    except (TypeError, ValueError) as error:
        raise Violation(f"{name}: {error}") from None
    _check_names(params, sent.params, f"the query string of {name}")
    if isinstance(body, dict):
        _check_names(body, sent.body or (), f"the body of {name}")
    return sent


def check_query(clause):
    require(len(clause) == 1, f"a query has one type, not {list(clause)}")
    ((name, options),) = clause.items()
    kind = _dsl_class(query.Query, name)
    known = _parameters(kind.__init__)
    if "_field" in known:  # as in {"term": {FIELD: value or options}}
        fields = options.keys() - {"boost", "_name"}
        require(len(fields) == 1, f"{name} takes one field")
        value, detailed = options[fields.pop()], getattr(types, f"{kind.__name__}Query", None)
        if name == "range":  # 9.0 removed `from` and `to`
            _check_names(value, ("gt", "gte", "lt", "lte", "format", "time_zone", "boost", "_name"), name)
        elif isinstance(value, dict) and detailed:
            _check_names(value, _parameters(detailed.__init__), name)
        require(name != "terms" or len(value) <= 65_536, "terms takes 65,536 values")  # index.max_terms_count
        return
    require(name != "ids" or len(options["values"]) <= 10_000, "ids takes 10,000 values")  # IdsQueryBuilder
    _check_names(options, known, name)
    for key, definition in kind._param_defs.items():
        for inner in _listed(options.get(key, [])) if definition["type"] == "query" else ():
            check_query(inner)
    if name == "knn":  # the reference's page on the knn query
        require(1 <= options["k"] <= options["num_candidates"] <= 10_000, "knn needs k <= num_candidates <= 10000")
        _check_vector(options["query_vector"])


def _leaves(clause):
    """The name and options of each query that holds no others."""
    ((name, options),) = clause.items()
    keys = [key for key, kind in _dsl_class(query.Query, name)._param_defs.items() if kind["type"] == "query"]
    if not keys:
        yield name, options
    for key in keys:
        for inner in _listed(options.get(key, [])):
            yield from _leaves(inner)


def _texts(name, options):
    """Each field that a full-text query searches, with the number of words and whether they are a phrase."""
    if name == "multi_match":
        texts, phrase = dict.fromkeys(options["fields"], options), options.get("type") == "phrase"
    else:
        texts, phrase = options if name in ("match", "match_phrase") else {}, name == "match_phrase"
    for target, text in texts.items():
        yield target, len(str(text["query"] if isinstance(text, dict) else text).split()), phrase


def check_clauses(clause, fields):
    """`fields` holds the mapping of each field of the index that is searched."""
    clauses = 0
    for leaf in _leaves(clause):
        texts = list(_texts(*leaf))
        clauses += sum(words for _, words, _ in texts) or 1  # MaxClauseCountQueryVisitor counts a phrase's words
        for target, words, phrase in texts:
            bare = fields.get(target, {}).get("index_options") in ("docs", "freqs")
            require(not (phrase and words > 1 and bare), f"{target} has no positions")  # TextFieldMapper
    require(clauses <= 1024, f"{clauses} clauses are more than the lowest limit, 1,024")


def _check_vector(vector):
    # DenseVectorProperty.ts: an array of floats, and under cosine not of magnitude zero.
    require(isinstance(vector, list) and all(isinstance(x, float | int) for x in vector), "a vector is a float array")
    require(any(vector), "the cosine similarity does not allow a zero vector")


def check_aggregations(named):
    for aggregation in named.values():
        for name, options in aggregation.items():
            if name in ("aggs", "aggregations"):
                check_aggregations(options)
            elif name == "filter":
                check_query(options)
            else:
                _check_names(options, _parameters(_dsl_class(aggs.Agg, name).__init__), name)
                require(options.get("field") != "_id", "_id has no field data")  # the reference's page on _id
                for source in options.get("sources", []):
                    check_aggregations(source)
                filters = options.get("filters", [])
                for inner in filters.values() if isinstance(filters, dict) else filters:
                    check_query(inner)


def check_search(body, index, fields):
    check_endpoint("search", index, {}, body)
    check_query(body.get("query", {"match_all": {}}))
    check_clauses(body.get("query", {"match_all": {}}), fields)
    check_aggregations(body.get("aggs", {}))
    order = [key if isinstance(key, str) else next(iter(key)) for key in _listed(body.get("sort", []))]
    # The reference's pages on _id and on paging, and the server's SearchAfterBuilder.
    require("_id" not in order, "_id has no field data")
    require(not (index and "pit" in body), "a search with a point in time names no index")
    require("pit" in body or "_shard_doc" not in order, "_shard_doc needs a point in time")
    if "search_after" in body:
        tiebreaker = "pit" in body and "_shard_doc" not in order
        require(len(body["search_after"]) == len(order) + tiebreaker, "search_after needs a value for each sort key")


def check_mget(body, index):
    """The specification's mget Operation, and the server's MultiGetRequest.validate."""
    require(body.get("docs") or body.get("ids"), "no documents to get")
    require(index or "ids" not in body, "ids needs an index in the path")
    for wanted in body.get("docs", []):
        _check_names(wanted, ("_id", "_index", "_source", "routing", "stored_fields", "version", "version_type"), "doc")
        require("_id" in wanted and (index or "_index" in wanted), "each of docs needs an id and an index")


def check_mappings(mappings):
    _check_names(mappings, _parameters(_CLIENT.indices.put_mapping) | {"_meta", "_source"}, "a mapping")
    for name, options in mappings.get("properties", {}).items():
        _check_names(options, _parameters(_dsl_class(field.Field, options["type"]).__init__) | {"type"}, name)
        if options["type"] == "dense_vector":  # DenseVectorProperty.ts
            require(options["dims"] <= 4096, "a vector has at most 4096 dimensions")
            require(options.get("index", True) or not {"similarity", "index_options"} & set(options), "needs an index")
            _check_names(options.get("index_options", {}), _parameters(types.DenseVectorIndexOptions.__init__), name)


def _records(lines):
    """The records and partial records of a bulk request."""
    lines = iter(lines)
    for line in lines:
        ((action, about),) = line.items()
        require(action in _BULK_ACTIONS, f"there is no bulk action called {action}")
        _check_names(about, {"_index", "_id"} | _BULK_ACTIONS[action], action)
        if action == "update":
            _check_names(update := next(lines), _parameters(_CLIENT.update), action)
            yield update.get("doc", {})
        elif action != "delete":
            yield next(lines)


class Recorder(Proxy):
    """`calls` lists the client's methods that the requests matched; `violations`, what Elasticsearch would refuse.

    It stands in front of an `Engine`. With `authorization`, it wants that header of its clients.
    """

    def __init__(self, engine, authorization=None, tls=None, version=VERSION, flavor="default"):
        super().__init__(engine.address.urls[0], tls)
        self.engine, self.authorization, self.version = engine, authorization, version
        self.translating = engine.name == "OpenSearch"
        self.flavor, self.calls, self.violations = flavor, [], []

    def forward(self, request):
        headers = {"x-elastic-product": "Elasticsearch", "content-type": _MEDIA.format("json")}
        if self.authorization and request.headers.get("authorization") != self.authorization:
            error = {"type": "security_exception", "reason": "unable to authenticate"}
            return Reply({"error": error, "status": 401}, 401, headers)
        try:
            name, body = self._check(request)
        except Violation as violation:
            self.violations.append(f"{request.method} {request.path}: {violation}")
            return Reply({"error": {"type": "illegal_argument_exception", "reason": str(violation)}}, 400, headers)
        self.calls.append(name)
        if self.translating:
            request, body = self._translate(name, request, body)
        several = isinstance(body, list)
        content = "".join(f"{json.dumps(line)}\n" for line in body) if several else json.dumps(body) if body else ""
        sent = {"content-type": "application/x-ndjson" if several else "application/json"} | self.engine.address.headers
        reply = super().forward(request._replace(headers=sent, body=content.encode()))
        if name == "info":
            reply.body["version"] = {"number": self.version, "build_flavor": self.flavor}
        elif self.translating:
            _unpack_vectors(reply.body)
            if name == "open_point_in_time" and reply.status == 200:
                reply.body["id"] = reply.body.pop("pit_id")
        return reply._replace(headers=headers)

    def _check(self, request):
        index = re.match(r"/([^_/][^/]*)?", request.path)[1]
        path, _, id = (request.path.replace(index, "INDEX", 1) if index else request.path).partition("/_doc/")
        name = _ENDPOINTS.get(f"{request.method} {path}{'/_doc/ID' if id else ''}")
        require(name, "the recorder knows no such endpoint")
        several = name in ("bulk", "msearch")
        require(not several or request.body.endswith(b"\n"), "the last line must end with a newline")
        body = list(map(json.loads, request.body.splitlines())) if several else json.loads(request.body or "{}")
        sent = check_endpoint(name, index, request.params, body, id)
        require(unquote(sent.path) == request.path, f"the client would have called {sent.path}")
        if name != "info":  # which is asked before the engine is known
            require(request.headers.get("accept") == _MEDIA.format("json"), "not sent by the client for version 9")
            media = _MEDIA.format("x-ndjson" if several else "json")
            require(not request.body or request.headers.get("content-type") == media, f"the body is not {media}")
        if name == "search":
            check_search(body, index, self._fields(index, body))
        elif name == "msearch":
            for header, search in zip(body[::2], body[1::2], strict=True):
                check_endpoint("search", header["index"], {k: v for k, v in header.items() if k != "index"}, {})
                check_search(search, header["index"], self._fields(header["index"], search))
        elif name == "mget":
            check_mget(body, index)
        elif name == "delete_by_query":  # DeleteByQueryRequest.validate, and the reference's page on it
            require("query" in body, "delete_by_query needs a query")
            require(request.params.get("refresh") != "wait_for", "delete_by_query cannot wait for a refresh")
            check_query(body["query"])
            check_clauses(body["query"], self._fields(index, body))
        elif name == "indices.create":
            check_mappings(body.get("mappings", {}))
            settings = body.get("settings", {})
            if self.flavor == "serverless":
                names = (name.removeprefix("index.").split(".")[0] for name in settings.get("index", settings))
                _check_names(names, _SERVERLESS_SETTINGS, "Serverless")
        elif name == "indices.put_mapping":
            check_mappings(body)
        elif name == "index":  # IndexRequest.validate
            given = request.params
            require(("if_seq_no" in given) == ("if_primary_term" in given), "if_seq_no goes with if_primary_term")
            require(given.get("op_type") != "create" or "if_seq_no" not in given, "create compares with nothing")
        elif name == "bulk":
            for record in _records(body):
                if record.get("vector") is not None:
                    _check_vector(record["vector"])
        return name, body

    def _fields(self, index, search):
        """The mappings that a search with a phrase depends on."""
        if not index or "phrase" not in json.dumps(search):
            return {}
        found = self.engine.request("GET", f"/{index}/_mapping", ignore_unavailable=True).values()
        return {name: each for about in found for name, each in about["mappings"].get("properties", {}).items()}

    def _translate(self, name, request, body):
        if name == "open_point_in_time":
            request = request._replace(target=request.target.replace("/_pit", "/_search/point_in_time"))
        elif name == "close_point_in_time":
            request, body = request._replace(target="/_search/point_in_time"), {"pit_id": [body["id"]]}
        elif name == "indices.create" and "vector" in body.get("mappings", {}).get("properties", {}):
            body["mappings"]["properties"]["vector"] = OpenSearch.vector_mapping
            body["settings"]["index"].pop("mapping.exclude_source_vectors", None)
        elif name == "indices.put_mapping" and "vector" in body.get("properties", {}):
            body["properties"]["vector"] = OpenSearch.vector_mapping
        elif name == "bulk":
            for record in _records(body):
                if record.get("vector") is not None:
                    record["vector"] = self.engine.pack(np.array(record["vector"]))
        elif name in ("search", "msearch"):
            for search in _listed(body):
                if knn := search.get("query", {}).get("knn"):
                    filters = [*_listed(knn.get("filter", [])), {"exists": {"field": knn["field"]}}]
                    k = min(knn["k"], search.get("size", 10))
                    search |= self.engine.nearest(np.array(knn["query_vector"]), filters, k or 1) | {"size": k}
        return request, body


def _unpack_vectors(answer):
    for part in answer.get("responses", [answer]):
        for hit in part.get("docs") or part.get("hits", {}).get("hits", []):
            if packed := hit.get("_source", {}).get("vector"):
                hit["_source"]["vector"] = np.frombuffer(base64.b64decode(packed), "<f4").tolist()
