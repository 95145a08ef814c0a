"""Commands and engines that are killed midway, and commands that run at once."""

import json
import lzma
import os
import secrets
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from byname.indexer.engine.node import free_port, running_node, secret_file, start_node
from byname.indexer.formats.times import HOUR, hour_name
from byname.indexer.loading.stream import index_stream
from byname.indexer.store.collection import Collection
from byname.indexer.store.model_store import model_version
from byname.indexer.store.status import index_status
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream.hits import read_hits
from byname.scoring.stream.run import run_stream
from byname.tools.demo.sample import encode_chunk, kba_document

HOURS, EACH = 30, 1000
TOTAL = HOURS * EACH
KILL_AFTER_CHUNKS = """
import os
from byname.indexer.engine.client import Engine

request = Engine.request
Engine.request = lambda engine, method, path, *body, **params: (
    os.kill(os.getpid(), 9) if ".models/_doc/" in path else request(engine, method, path, *body, **params)
)
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for hour in range(369_790, 369_790 + HOURS):
        documents = []
        for number in range(EACH):
            words = [f"w{(number * step + hour) % 997}" for step in range(150)]
            words[number % 150] = "Mara Quill" if number % 47 == 0 else "Tomas Reed" if number % 53 == 0 else "and"
            documents.append(
                kba_document(hour * HOUR + number, f"https://example.org/{hour}/{number}", "", " ".join(words))
            )
        (folder / hour_name(hour * HOUR)).mkdir()
        (folder / hour_name(hour * HOUR) / "news.xz").write_bytes(lzma.compress(encode_chunk(documents), preset=0))
    return folder


def wait_for_some(collection, *processes):
    """Until documents are arriving, with more still to come."""
    while not (loaded := index_status(collection).documents):
        assert all(process.poll() is None for process in processes)
        time.sleep(0.02)
    assert loaded < TOTAL


def finished(process):
    stdout, stderr = process.communicate(timeout=300)
    assert process.returncode == 0, stderr
    return stdout


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_load_is_stopped_and_run_again(byname, collection, corpus, how):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would the child
    loading = byname.start("index", "stream", corpus)
    wait_for_some(collection, loading)
    loading.send_signal(how)
    stderr = loading.communicate()[1]
    assert how == signal.SIGKILL or (loading.returncode, stderr) == (
        130,
        "Interrupted. Run the same command again to go on.\n",
    )
    byname("index", "stream", corpus)
    assert index_status(collection).documents == TOTAL


def test_two_loads_and_two_runs_at_once_and_a_drop_must_wait(byname, collection, sample):
    for process in [byname.start("index", "stream", sample.stream) for _ in range(2)]:
        finished(process)
    add_entities(collection, topics=sample.topics, dump=sample.dump)
    reports = [json.loads(finished(process)) for process in [byname.start("stream", "run", "--json") for _ in range(2)]]
    status = index_status(collection)
    assert status.documents == 397 and status.hits == reports[0]["hits"] == reports[1]["hits"]
    with collection.writing():
        assert "is busy" in byname("index", "drop", "--yes", status=1).stderr


def test_a_watch_is_killed_while_it_prints(byname, collection, corpus):
    add_entities(collection, "Mara Quill", title_only=True)
    watching = byname.start("stream", "watch", corpus)
    lines = [watching.stdout.readline()]
    time.sleep(0.5)  # it fills the pipe, and is stuck in the middle of its hits
    watching.kill()
    watching.wait()
    lines += watching.stdout.readlines()
    assert len(lines) < 22 * HOURS
    lines += byname("stream", "watch", corpus, "--once").stdout.splitlines()
    assert sorted(json.loads(line)["id"] for line in lines) == sorted(hit.id for hit in read_hits(collection))
    assert len(lines) == 22 * HOURS


def test_training_is_killed_while_it_writes(byname, collection, sample, tmp_path):
    index_stream(collection, sample.stream)
    add_entities(collection, topics=sample.topics, dump=sample.dump)
    train = "stream", "train", sample.judgments, "--method", "paper-forest"
    byname(*train, "--until", sample.split)
    good = model_version(collection, "stream-paper-forest")
    (tmp_path / "sitecustomize.py").write_text(KILL_AFTER_CHUNKS)
    paths = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
    byname(*train, PYTHONPATH=os.pathsep.join(paths), status=-9)
    assert model_version(collection, "stream-paper-forest") == good is not None
    assert run_stream(collection, method="paper-forest").hits
    byname(*train)
    assert model_version(collection, "stream-paper-forest") != good
    assert run_stream(collection, method="paper-forest").hits


def run_file(collection, path):
    add_entities(collection, ["Mara Quill", "Tomas Reed"], title_only=True)
    run_stream(collection, output=path)
    return path.read_text()


def test_the_local_node_is_killed_and_restarted_under_a_load(new_home, command_for, corpus, monkeypatch):
    monkeypatch.setenv("BYNAME_HEAP", "768m")
    collection = Collection("local", home=(home := new_home()))
    collection.indices()
    loading = command_for(collection).start("index", "stream", corpus, "--json", BYNAME_PATIENCE="180")
    wait_for_some(collection, loading)
    running_node(home).process().kill()
    while running_node(home):
        time.sleep(0.05)
    start_node(home)
    assert json.loads(finished(loading))["indexed"] == index_status(collection).documents == TOTAL
    byname = command_for(collection)
    assert byname.json("engine", "start")["url"] == running_node(home).url
    assert byname.json("engine", "stop")["stopped"] and not byname.json("engine", "status")["running"]


def test_two_clients_load_a_cluster_of_three_that_loses_a_node(
    new_home, command_for, collection, corpus, tmp_path, monkeypatch
):
    monkeypatch.setenv("BYNAME_HEAP", "768m")
    ports, homes = [free_port() for _ in range(3)], [new_home() for _ in range(3)]
    shared = {"discovery.type": "zen", "discovery.seed_hosts": [f"127.0.0.1:{port}" for port in ports]}
    shared["cluster.initial_cluster_manager_nodes"] = list(map(str, ports))
    shared["transport.type"] = "netty4"
    monkeypatch.setenv("BYNAME_PASSWORD", secret := secrets.token_hex())
    for home in homes:
        secret_file(home).touch(0o600)
        secret_file(home).write_text(secret)
    with ThreadPoolExecutor() as pool:
        nodes = list(
            pool.map(start_node, homes, [shared | {"node.name": str(port), "transport.port": port} for port in ports])
        )
    try:
        cluster = Collection("cluster", url=",".join(node.url for node in nodes), home=tmp_path, shards=3, patience=180)
        # An index that was made in the instant before its node dies has no replica yet.
        for kind, suffix in (("stream", "2012-03"), ("stream", "shared"), ("state", ""), ("ledger", "")):
            cluster.create(kind, suffix)
        cluster.engine.request("GET", "/_cluster/health", wait_for_nodes=3, wait_for_status="green", timeout="120s")
        clients = [
            command_for(cluster).start(
                "index", "stream", corpus, "--part", f"{part}/2", "--json", BYNAME_PATIENCE="180"
            )
            for part in (1, 2)
        ]
        wait_for_some(cluster, *clients)
        nodes[0].process().kill()
        assert [json.loads(finished(client))["indexed"] for client in clients] == [TOTAL // 2] * 2
        assert index_status(cluster).documents == TOTAL
        index_stream(collection, corpus)
        assert run_file(cluster, tmp_path / "three.txt") == run_file(collection, tmp_path / "one.txt")
    finally:
        for process in filter(None, (node.process() for node in nodes)):
            process.kill()
