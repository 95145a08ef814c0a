"""Model-written files, each of which repeats a reported fault of some feed reader or the shape of a common export."""

import json
from pathlib import Path

import pytest

from byname.indexer.formats.times import iso
from byname.indexer.loading.stream import index_stream
from byname.retrieval import search
from byname.retrieval.documents import find_document

LIST = Path(__file__).parents[4] / "shared/data/input-cases/cases.jsonl"
CASES = {case["name"]: case for case in map(json.loads, LIST.read_text().splitlines())} if LIST.exists() else {}


@pytest.mark.parametrize("name", CASES)
def test_case(data, collection, name):
    case = CASES[name]
    report = index_stream(collection, [data / "input-cases" / file for file in case["files"]])
    if name == "stray-byte-a":  # the one file that feedparser misreads
        assert case["or_error"] and f"{name}.xml: is not all utf-8" in report.faults[0]
        return
    assert (report.indexed, report.faults) == (case["indexed"], [])
    hits = search(collection, case["search"]).hits
    assert len(hits) == case["hits"]
    if wanted := {field: case[field] for field in ("time", "url", "title", "source", "author") if field in case}:
        document = find_document(collection, hits[0].id)
        found = document._asdict() | {"time": iso(document.time)}
        assert {field: found[field] for field in wanted} == wanted
