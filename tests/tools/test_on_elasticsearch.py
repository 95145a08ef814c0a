"""Both pipelines through Elasticsearch's client and dialect. The results equal those of asking the engine directly."""

import json

import pytest
from recorder import Recorder

from byname.indexer.formats.runs import read_run
from byname.tools.demo.sample import write_sample


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture
def recorder(collection):
    with Recorder(collection.engine) as recorder:
        yield recorder
    assert recorder.violations == []


@pytest.fixture
def recorded(byname, recorder):
    return lambda *arguments: byname.json(*arguments, BYNAME_URL=recorder.url)


def test_the_stream(sample, byname, recorded, recorder, tmp_path):
    assert recorded("index", "stream", sample.stream)["indexed"] > 300
    recorded("entities", "add", "--topics", sample.topics, "--dump", sample.dump)
    recorded("stream", "train", sample.judgments, "--until", sample.split, "--method", "paper-forest")
    run = ["stream", "run", "--since", sample.split, "--method", "paper-forest", "--output"]
    recorded(*run, tmp_path / "recorded")
    found = recorded("search", "Mara Quill")
    byname(*run, tmp_path / "direct")
    assert read_run(tmp_path / "recorded") == read_run(tmp_path / "direct") != []
    assert found == byname.json("search", "Mara Quill")
    assert recorded("show", "Mara Quill")
    assert {"indices.create", "bulk", "search", "mget"} <= set(recorder.calls)


def test_the_triples(sample, byname, recorded, recorder, tmp_path):
    recorded("index", "sentences", sample.sentences)
    recorded("index", "facts", "profession", sample.facts["profession"])
    recorded("triples", "enrich", "--pages", sample.pages)
    recorded("triples", "embed", "--fill", "sentences", "--all")
    score = ["triples", "score", "--method", "cossim", "-i", sample.test["profession"], "-o"]
    recorded(*score, tmp_path / "recorded")
    byname(*score, tmp_path / "direct")
    runs = [(tmp_path / name / "profession.test").read_text() for name in ("recorded", "direct")]
    assert runs[0] == runs[1]
    assert len({line[-1] for line in runs[0].splitlines()}) > 2
    assert len(recorded("triples", "top", "profession", "Novelist", "--limit", 3)) == 3
    searches = [line for request in recorder.requests if "search" in request.path for line in request.body.splitlines()]
    queries = {kind for search in searches for kind in json.loads(search).get("query", {})}
    assert "knn" in queries
    assert "script_score" not in queries
