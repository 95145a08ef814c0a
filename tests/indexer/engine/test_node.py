"""The local node. Starting one is slow, so each test follows a node through much of its life."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import httpx
import psutil
import pytest

from byname.indexer.engine import install, node_folder
from byname.indexer.engine.node import Node, authorization_for, running_node, secret_file, start_node, stop_node
from byname.indexer.engine.node_folder import own_folder, prepare_folder
from byname.indexer.errors import EngineError
from byname.indexer.store.collection import Collection


@pytest.fixture
def local(new_home, command_for):
    home = new_home()
    return home, command_for(Collection("local", home=home))


def test_two_commands_at_once_get_one_node_despite_a_stale_process_id(local):
    home, byname = local
    # The id is alive, and is another program's: ours.
    (home / "node.json").write_text(json.dumps({"folder": str(home / "node"), "pid": os.getpid(), "ready": True}))
    assert byname.json("engine", "status") == {"url": None, "running": False}
    assert byname.json("engine", "stop")["stopped"] is False

    racers = [byname.start("engine", "start", "--json", BYNAME_HEAP="256m") for _ in range(2)]
    outputs = [racer.communicate(timeout=600) for racer in racers]
    assert [racer.returncode for racer in racers] == [0, 0], outputs
    first, second = (json.loads(stdout) for stdout, _ in outputs)
    assert first == second
    assert sum("Starting the local node" in stderr for _, stderr in outputs) == 1

    process = running_node(home).process()
    assert process.pid == first["pid"]
    assert process.uids().real != 0
    (about,) = Collection(home=home).engine.request("GET", "/_nodes/http,transport")["nodes"].values()
    bound = about["http"]["bound_address"] + about["transport"]["bound_address"]
    assert {address.rpartition(":")[0] for address in bound} == {"127.0.0.1"}
    assert byname.json("index", "status")["documents"] == 0

    assert byname.json("engine", "stop")["stopped"] is True
    assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    assert running_node(home) is None


def test_a_failure_to_start_names_the_cause_from_the_log(local):
    home, byname = local
    failed = byname("engine", "start", status=1, BYNAME_HEAP="1k")
    assert "failed to start" in failed.stderr
    assert "Too small" in failed.stderr
    assert running_node(home) is None


def test_a_damaged_record_of_the_node_is_no_node(local):
    home, _ = local
    (home / "node.json").write_text('{"fol')
    assert running_node(home) is None


def ask(node, method="GET", path="/notes/_count", **options):
    return httpx.request(method, node.url + path, trust_env=False, timeout=60, **options)


def own(node, method="GET", path="/notes/_count", **options):
    return ask(node, method, path, headers={"authorization": node.authorization}, **options).raise_for_status().json()


def add_note(node):
    own(node, "POST", "/notes/_doc?refresh=true", json={"text": "private"})


def listening_ports(process):
    if not Path("/proc/net/tcp").exists() or os.geteuid():
        return {each.laddr.port for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
    # Root in a container may not list another user's descriptors, so this gives the ports of all that user's nodes.
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    return {int(row[1][-4:], 16) for row in rows if row[3] == "0A" and row[7] == str(process.uids().real)}


def test_an_unguarded_node_is_replaced_by_one_that_answers_only_the_secret(local, monkeypatch):
    home, byname = local
    monkeypatch.setenv("BYNAME_HEAP", "256m")
    stock = install.installed().with_name("opensearch")
    with monkeypatch.context() as release:  # as 0.1.0 started it
        release.setattr(install, "installed", lambda: stock)
        release.setattr(Node, "arguments", lambda node: [f"-Epath.data={node.folder}/data"])
        old = start_node(home, {"transport.type": "netty4", "transport.port": "0"})
    secret_file(home).unlink()
    add_note(old)
    assert ask(old).json()["count"] == 1
    assert byname.json("engine", "status")["outdated"]
    others = listening_ports(old.process()) if os.geteuid() == 0 else set()
    (about,) = own(old, path="/_nodes/transport")["nodes"].values()
    others -= {old.port, int(about["transport"]["publish_address"].rpartition(":")[2])}

    node = start_node(home)
    assert not old.process()
    assert listening_ports(node.process()) - others == {node.port}
    for headers in ({}, {"origin": "https://example.org"}, {"authorization": "Basic !"}, {"authorization": "Basic"}):
        assert ask(node, headers=headers).status_code == 401
        assert ask(node, "POST", "/notes/_delete_by_query?q=*&refresh=true", headers=headers).status_code == 401
    for path in ("/", "/_cat/indices", "/_nodes", "/notes/_search"):
        assert ask(node, path=path, auth=("byname", node.secret[:-1])).status_code == 401
    assert ask(node, auth=("anyone", node.secret)).json()["count"] == 1

    assert authorization_for(home, node.url + "/") == node.authorization
    for url in (f"http://127.0.0.1:{node.port - 1}", f"http://example.org:{node.port}", "http://127.0.0.1:port"):
        assert authorization_for(home, url) is None
    assert secret_file(home).stat().st_mode & 0o777 == 0o600 and secret_file(home).stat().st_uid == os.geteuid()
    assert Path(node.folder).stat().st_mode & 0o777 == 0o700
    files = [home / "node.json", *filter(Path.is_file, Path(node.folder).rglob("*"))]
    assert not [path for path in files if node.secret.encode() in path.read_bytes()]
    status = byname.json("engine", "status")
    assert node.secret not in f"{node.process().cmdline()} {node} {status} {byname('engine', 'status').stdout}"
    if shutil.which("curl"):
        assert "notes" in subprocess.check_output(status["query"], shell=True, text=True)
    elsewhere = "--url", node.url, "--home", home / "other", "index", "status"
    byname(*elsewhere, BYNAME_PASSWORD=node.secret)
    assert "BYNAME_PASSWORD" in byname(*elsewhere, BYNAME_PASSWORD="", status=1).stderr

    secret_file(home).chmod(0o644)  # others may have read it, so it is due to be replaced
    assert running_node(home) is None
    assert stop_node(home)


def test_a_copy_of_a_running_home_gets_its_own_node_and_a_moved_home_keeps_its_data(new_home, monkeypatch):
    monkeypatch.setenv("BYNAME_HEAP", "256m")
    home, copy, moved = new_home(), new_home(), new_home()
    original = start_node(home)
    add_note(original)
    subprocess.run(["cp", "-a", f"{home}/.", copy], check=True)
    assert running_node(copy) is None and authorization_for(copy, original.url) is None
    assert not stop_node(copy)

    second = start_node(copy)
    assert own(second)["count"] == 1
    own(second, "DELETE", "/notes")
    assert ask(original, auth=("byname", second.secret)).status_code == 401
    assert stop_node(copy)
    assert running_node(home) == original and own(original)["count"] == 1

    home.replace(moved)
    assert own(start_node(moved))["count"] == 1
    assert stop_node(moved) and not original.process()


@pytest.mark.parametrize("recorded", [True, False], ids=["today", "from 0.1.0"])
def test_a_link_belongs_to_the_home_that_made_it(tmp_path, monkeypatch, recorded):
    monkeypatch.setattr(node_folder, "ELSEWHERE", tmp_path / "elsewhere")
    monkeypatch.setattr(node_folder, "is_root", lambda: True)
    (home := tmp_path / "home").mkdir(mode=0o700)
    folder = prepare_folder(home)
    (folder / "data").mkdir()
    (folder / "data/segment").write_text("text")
    if not recorded:
        (folder / "link-time").unlink()
    time.sleep(0.02)  # a tick of the file system's clock
    subprocess.run(["cp", "-a", home, copy := tmp_path / "copy"], check=True)
    moved = home.rename(tmp_path / "moved")
    assert (own_folder(copy), own_folder(moved)) == (None, folder)
    assert own_folder(copy) != prepare_folder(copy) == own_folder(copy) != folder == prepare_folder(moved)
    assert (copy / "node/data/segment").read_text() == (moved / "node/data/segment").read_text() == "text"

    shutil.rmtree(folder)
    with pytest.raises(EngineError, match="which is gone"):
        prepare_folder(moved)
