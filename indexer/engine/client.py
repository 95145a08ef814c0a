"""Requests to the engine: retries, whole answers, and paging through hits and buckets."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import orjson

from .._util import batched
from ..errors import EngineError
from ..settings import Settings
from . import node
from .dialects import DIMENSIONS, Address, Elasticsearch, Json, OpenSearch, Vector, is_passing, refusal

__all__ = ["DIMENSIONS", "MAX_HITS", "Address", "Engine", "Json", "Vector", "cosine_of", "is_passing", "refusal"]

MAX_HITS = 10_000  # for one request, and candidates for one kNN query
BUCKETS = 10_000  # in one answer
KEEP_ALIVE = "15m"
CLOSED_TOO = {"expand_wildcards": "open,closed"}  # or a pattern would pass over a closed index in silence
_LONGEST_LISTS = {"ids": 10_000, "terms": 65_536}
_READS = ("/_search", "/_count", OpenSearch.snapshot_path, Elasticsearch.snapshot_path)


def _shortfall(path: str, answer: Json) -> EngineError | None:
    """What is wrong with an answer that came with status 200. Every answer passes through here."""
    if "error" in answer:
        return refusal(answer.get("status", 500), answer)
    if path.endswith("/_mget"):
        errors = (record["error"] for record in answer.get("docs", []) if "error" in record)
        if error := next((error for error in errors if error["type"] != "index_not_found_exception"), None):
            return refusal(503, {"error": error})
    # A write that names its result is done, whatever became of the replicas.
    shards = {} if "result" in answer else answer.get("_shards", {})
    # Only a read needs every shard that it counts: a refresh also counts replicas that have no node.
    missing = path.endswith(_READS) and shards.get("successful", 0) < shards.get("total", 0)
    late = answer.get("timed_out") or answer.get("acknowledged") is False
    failures = shards.get("failures") or answer.get("failures")
    if not (late or missing or failures or shards.get("failed")):
        return None
    reason = (failures or [{}])[0].get("reason")
    cause = f" ({str(reason.get('reason'))[:200]})" if isinstance(reason, dict) else ""
    what = f"The request {'timed out' if late else 'failed'} on some shards{cause}."
    return EngineError(f"{what} Check the cluster's health, then try again.", 503)


def _short_lists(query: Any) -> Any:
    """The same query, with each `ids` or `terms` list that is longer than an engine takes cut into several."""
    if isinstance(query, list) and query and isinstance(query[0], dict):
        return [_short_lists(clause) for clause in query]
    if not isinstance(query, dict):
        return query
    for kind, most in _LONGEST_LISTS.items():
        for field, values in query[kind].items() if isinstance(query.get(kind), dict) else ():
            if isinstance(values, list | tuple) and len(values) > most:
                return {"bool": {"should": [{kind: query[kind] | {field: some}} for some in batched(values, most)]}}
    return {key: _short_lists(value) for key, value in query.items()}


def _within_limits(body: Json) -> Json:
    return body | {"query": _short_lists(body["query"])} if "query" in body else body


class Engine:
    """A connection to the engine that `settings` names, or to the home's local node."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self.patience = settings, settings.patience
        self.address = self._address_of(settings.url or node.start_node(settings.home).url)
        self._dialect: OpenSearch | Elasticsearch = OpenSearch(self.address)
        about = self._greet()
        self.version: str = about["version"]["number"]
        self.cluster_id: str = about["cluster_uuid"]
        if about["version"].get("distribution") != "opensearch":
            self._dialect = Elasticsearch(self.address, about["version"])
        self.name, self.serverless = self._dialect.name, self._dialect.serverless
        self.vector_mapping, self.vector_settings = self._dialect.vector_mapping, self._dialect.vector_settings
        self.pack, self.unpack = self._dialect.pack, self._dialect.unpack

    def _address_of(self, url: str) -> Address:
        """The home's own node gets its secret, unless the user gave credentials."""
        address = Address(url, self._settings)
        without_credentials = len(address.urls) == 1 and not address.headers
        if without_credentials and (secret := node.authorization_for(self._settings.home, address.urls[0])):
            address.headers["authorization"] = secret
        return address

    def _greet(self) -> Json:
        """Ask each node once, so that a wrong URL fails at once."""
        failure = None
        for _ in self.address.urls:
            try:
                about = self._dialect.send("GET", "/", {}, None, "application/json")
            except EngineError as error:
                failure = error
                continue
            if isinstance(about, dict) and "cluster_uuid" in about:
                return about
        raise failure or refusal(200, None)

    def pauses(self) -> Iterator[None]:
        """One item for each try, with growing pauses between, until the patience is spent."""
        yield
        deadline, pause = time.monotonic() + self.patience, 0.05
        while time.monotonic() < deadline:
            time.sleep(pause)
            pause = min(pause * 2, 2.0)
            yield

    def request(self, method: str, path: str, body: Json | bytes | None = None, /, **params: Any) -> Json:
        """Send JSON, or NDJSON as bytes. Every request of ours is safe to repeat, so passing faults are waited out."""
        content_type = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        content = orjson.dumps(body) if isinstance(body, dict) else body
        params = {name: str(value).lower() if isinstance(value, bool) else value for name, value in params.items()}
        if "filter_path" in params and path.endswith(_READS):
            params["filter_path"] += ",_shards,timed_out"
        failure = EngineError("")
        for _ in self.pauses():
            dialect = self._dialect
            try:
                answer = dialect.send(method, path, params, content, content_type)
            except EngineError as error:
                failure = error
                if is_passing(error) or error.status == 401:
                    self._follow_local_node()
                if error.status == 401 and self._dialect is not dialect:
                    continue
            else:
                if not (shortfall := _shortfall(path, answer)):
                    return answer
                failure = shortfall
                if path.endswith(dialect.snapshot_path) and dialect.snapshot_key in answer:
                    self._close(answer[dialect.snapshot_key])  # it holds a context on each shard that did answer
            if not is_passing(failure):
                break
        raise failure

    def _follow_local_node(self) -> None:
        """A restarted node has a new secret, and another port if its own was not yet free."""
        local = node.running_node(self._settings.home)
        if not local or (self._settings.url and [local.url] != self.address.urls):
            return
        address = self._address_of(self._settings.url or local.url)
        if (address.urls, address.headers) != (self.address.urls, self.address.headers):
            self.address, self._dialect = address, OpenSearch(address)

    def search(self, index: str, body: Json, **params: Any) -> Json:
        """A whole answer or an error, never a partial one. An index that does not exist is empty."""
        path, body = f"/{index}/_search", _within_limits(body)
        params["allow_partial_search_results"] = False
        try:
            return self.request("POST", path, body, **CLOSED_TOO, **params)
        except EngineError as error:
            if error.kind != "index_not_found_exception":
                raise
        return self.request("POST", path, body, ignore_unavailable=True, **params)  # which ignores a closed one too

    def search_many(self, index: str | Sequence[str], bodies: Sequence[Json]) -> list[Json]:
        """Several searches in one request: of one index, or each of its own."""
        if not bodies:
            return []
        indices = [index] * len(bodies) if isinstance(index, str) else index
        headers = (orjson.dumps({"index": each} | CLOSED_TOO) for each in indices)
        searches = (orjson.dumps(_within_limits(body)) for body in bodies)
        lines = b"".join(b"%b\n%b\n" % pair for pair in zip(headers, searches, strict=True))
        answers = self.request("POST", "/_msearch", lines)["responses"]
        for number, answer in enumerate(answers):
            if _shortfall("/_search", answer):  # alone, it is retried or fails with its cause
                answers[number] = self.search(indices[number], bodies[number])
        return answers

    def count(self, index: str, query: Json | None = None) -> int:
        body = {"query": query or {"match_all": {}}, "size": 0, "track_total_hits": True}
        return self.search(index, body)["hits"]["total"]["value"]

    def buckets(self, index: str, source: Json, query: Json | None = None) -> Iterator[tuple[Any, int]]:
        """Each key of a source, such as `{"terms": {"field": "hour"}}`, with its count. In order, however many."""
        composite: Json = {"size": BUCKETS, "sources": [{"key": source}]}
        while True:
            body = {"size": 0, "query": query or {"match_all": {}}, "aggs": {"all": {"composite": composite}}}
            found = self.search(index, body).get("aggregations", {}).get("all", {"buckets": []})
            yield from ((bucket["key"]["key"], bucket["doc_count"]) for bucket in found["buckets"])
            if len(found["buckets"]) < BUCKETS:
                return
            composite["after"] = found["after_key"]

    def pages(self, index: str, body: Json, size: int = 2000) -> Iterator[list[Json]]:
        """Every hit, however many. `body["sort"]` must end in a unique field; without it the order is arbitrary.

        A node allows few open contexts, and a point in time takes one for each shard. So sorted pages use none,
        and see what is written meanwhile; the others use one on a single index at a time.
        """
        body = {**body, "size": size, "track_total_hits": False}
        if "sort" in body:
            yield from self._sorted_pages(index, body)
            return
        # Most answers fit one page.
        hits = self.search(index, body | {"sort": ["_doc"]})["hits"]["hits"]
        if len(hits) < size:
            yield from [hits] if hits else []
        elif "*" in index or "," in index:
            for each, _ in list(self.buckets(index, {"terms": {"field": "_index"}}, body.get("query"))):
                yield from self.pages(each, body, size)
        else:
            opened = self.request("POST", f"/{index}{self._dialect.snapshot_path}", keep_alive=KEEP_ALIVE)
            snapshot = {"id": opened[self._dialect.snapshot_key], "keep_alive": KEEP_ALIVE}
            try:
                yield from self._sorted_pages("", body | {"pit": snapshot, "sort": [{"_shard_doc": "asc"}]})
            finally:
                self._close(snapshot["id"])

    def _sorted_pages(self, index: str, body: Json) -> Iterator[list[Json]]:
        while True:
            if "pit" in body:
                answer = self.request("POST", "/_search", _within_limits(body), allow_partial_search_results=False)
                body["pit"]["id"] = answer.get("pit_id", body["pit"]["id"])
            else:
                answer = self.search(index, body)
            if hits := answer["hits"]["hits"]:
                body = body | {"search_after": hits[-1]["sort"]}
            full = len(hits) == body["size"]
            yield from [hits] if hits else []
            if not full:
                return

    def _close(self, snapshot: str) -> None:
        closing = orjson.dumps(self._dialect.closing(snapshot))
        with suppress(EngineError):  # it expires anyway
            self._dialect.send("DELETE", self._dialect.snapshot_path, {}, closing, "application/json")

    def scan(self, index: str, body: Json, size: int = 2000) -> Iterator[Json]:
        for page in self.pages(index, body, size):
            yield from page

    def nearest(self, vector: Vector, filters: list[Json], k: int) -> Json:
        """A search body for the `k` exact nearest by cosine. The filters must admit only documents with a vector."""
        if not 1 <= k <= MAX_HITS:
            raise EngineError(f"The engine finds from 1 to {MAX_HITS:,} nearest vectors at a time, not {k:,}.", 400)
        length = np.linalg.norm(vector)
        if not 0 < length < np.inf:
            raise EngineError("A vector without a direction has no cosine. Run `byname triples embed` again.", 400)
        unit = (vector / length).tolist()
        return {"query": self._dialect.nearest(unit, filters, k), "size": k, "track_total_hits": False}


def cosine_of(hit: Json) -> float:
    return 2 * hit["_score"] - 1
