"""The fields of each kind of index. Every field is declared, and named to read well in Kibana."""

from ..text.tokenizer import ANALYSIS
from .client import Engine, Json

FORMAT = 3

_KEYWORD = {"type": "keyword"}
_DATE = {"type": "date"}
_SHOWN = {"type": "keyword", "index": False, "doc_values": False}
_STORED = {"type": "object", "enabled": False}  # kept in `_source`, never searched
_WORDS = {"type": "text", "analyzer": "words", "similarity": "tf"}
_INTEGER = {"type": "integer"}
_FLOAT = {"type": "float"}
_FLAG = {"type": "boolean"}

# The tf part of TF-IDF. The engine's idf would depend on later hours and on sharding.
_TF = {"type": "scripted", "script": {"source": "return query.boost * Math.sqrt(doc.freq / doc.length);"}}

FIELDS: dict[str, dict[str, Json]] = {
    "stream": {
        "id": _KEYWORD,
        "@timestamp": _DATE,
        "hour": _KEYWORD,
        "source": _KEYWORD,
        "url": _SHOWN,
        "title": _WORDS,
        "body": _WORDS,
        "folded": _WORDS,  # only in documents with loose accents, which the analyser cannot fold
        "author": _SHOWN,
        "load": {"type": "long"},  # the number of the load that last wrote it
        "origin": _KEYWORD,  # the file or feed that it last came from
        "revised": _FLAG,  # whether it replaced an earlier version
        "keys": {"type": "keyword", "doc_values": False},  # digests by which the loader knows its versions
    },
    "sentences": {
        "text": {"type": "text", "index": False},  # a sentence is found by the persons that it marks
        "persons": _KEYWORD,
        "position": {"type": "long", "index": False, "doc_values": False},
        "article": _KEYWORD,  # only in the sentences of a person who was added by name
    },
    "entities": {
        "kind": _KEYWORD,  # "tracked" or "person"
        "title": _KEYWORD,
        "keys": _KEYWORD,  # what it can be looked up by
        "entity": _STORED,
        "profile": {"type": "text", "index": False},
    },
    "values": {
        "relation": _KEYWORD,
        "value": _KEYWORD,
        "support": _INTEGER,  # the single-valued persons and the pages behind the centroid
        "describes": _KEYWORD,  # a page from `triples enrich` has these two fields, and no others
        "page": _STORED,
    },
    "facts": {
        "subject": _KEYWORD,
        "relation": _KEYWORD,
        "value": _KEYWORD,
        "names": _SHOWN,  # other words for the value, such as a country's demonym
        "origin": _KEYWORD,  # "file" or "wikidata"
        "score": _INTEGER,
        "method": _KEYWORD,
    },
    "hits": {
        "id": _KEYWORD,
        "@timestamp": _DATE,
        "entity": _KEYWORD,
        "class": _KEYWORD,
        "confidence": _INTEGER,
        "identity": _FLOAT,
        "story": _KEYWORD,
        "echo": _FLAG,
        "judged": _FLAG,
        "method": _KEYWORD,
        "source": _KEYWORD,
        "title": {"type": "text"},
        "url": _SHOWN,
        "mentions": _SHOWN,
        "reasons": _SHOWN,
        "snippet": {"type": "text", "index": False},
        "scored": {"type": "long"},  # when, in microseconds
        "arrived": {"type": "long"},  # when it was first stored, likewise
        "author": _SHOWN,
        "origin": _KEYWORD,
        "doubtful": _FLAG,  # whether the name may well be another bearer's
        "details": _STORED,  # offsets, the model's own verdict, the sketch for copies and the gist for stories
        "told": _INTEGER,  # copies from `marks`, to filter by
        "read": _FLAG,
        "delivered": _KEYWORD,
    },
    # What users did: a rating; the class at which `watch` told of a hit; having read it; the receipts of digests.
    "corrections": {"id": _KEYWORD, "@timestamp": _DATE, "entity": _KEYWORD, "rating": _INTEGER, "sketch": _SHOWN},
    "marks": {"id": _KEYWORD, "entity": _KEYWORD, "told": _INTEGER, "read": _FLAG, "delivered": _KEYWORD},
    "state": {"kind": _KEYWORD, "name": _KEYWORD, "state": _STORED},  # see store/state.py
    "progress": {"kind": _KEYWORD, "name": _KEYWORD, "state": _STORED},
    "ledger": {"entry": _STORED},
    "models": {
        "name": _KEYWORD,
        "version": _KEYWORD,
        "written": {"type": "long"},  # when, in seconds
        "chunks": _INTEGER,  # only in a model's head
        "data": {"type": "binary"},  # only in its chunks
    },
    # Last, so that an export beside a prune has either a document or its tombstone.
    "tombstones": {"keys": {"type": "keyword", "doc_values": False}},
}
TRACKED: Json = {"term": {"kind": "tracked"}}  # of the records in `entities`, those that users follow
WITH_VECTORS = ("stream", "sentences", "entities", "values")
TUNING: Json = {
    # Small segments are built faster, in the processor's cache, and merging them can wait.
    "refresh_interval": "5s",
    "merge.policy.segments_per_tier": 30,
    "translog.flush_threshold_size": "2gb",
}


def definition(kind: str, engine: Engine, shards: int, replicas: int | None) -> Json:
    """The body that creates an index. Nothing here changes for loading, so a crash leaves nothing to put back."""
    fields = dict(FIELDS[kind])
    settings: Json = {"number_of_shards": shards if kind in ("stream", "sentences") else 1, **TUNING}
    settings |= {"auto_expand_replicas": "0-1"} if replicas is None else {"number_of_replicas": replicas}
    if engine.serverless:  # it manages shards, replicas, merging and the translog itself, and refuses their settings
        settings = {"refresh_interval": settings["refresh_interval"]}
    if kind in WITH_VECTORS:
        # `training` names the doc2vec model behind a vector: vectors of two trainings are never compared.
        fields |= {"vector": engine.vector_mapping, "training": _KEYWORD}
        settings |= engine.vector_settings
    if kind == "stream":
        settings |= {"analysis": ANALYSIS, "similarity": {"tf": _TF}}
    mappings = {"dynamic": "strict", "_meta": {"byname_format": FORMAT}, "properties": fields}
    return {"settings": {"index": settings}, "mappings": mappings}
