"""Every test talks to a real engine: the one that BYNAME_TEST_URL names, or a local node started for the run."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from byname.indexer.engine import node
from byname.indexer.engine.node import start_node, stop_node
from byname.indexer.store.collection import Collection
from byname.tools.demo.sample import write_sample

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
for name in ("URL", "HOME", "COLLECTION", "SHARDS", "REPLICAS", "SEND", "WATCH_SEND"):
    os.environ.pop(f"BYNAME_{name}", None)


@pytest.fixture(scope="session", autouse=True)
def nodes_start_quickly():
    """The tests' nodes are short-lived, so the JVM's optimising compiler would cost more than it saves."""
    configure = node._configure

    def with_quick_compiler(folder, *arguments):
        configure(folder, *arguments)
        with (folder / "config/jvm.options").open("a") as options:
            options.write("\n-XX:TieredStopAtLevel=1\n")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(node, "_configure", with_quick_compiler)
        yield


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the benchmark data is not beside the checkout, in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """Makes homes whose nodes are stopped and deleted when the run ends."""
    homes = []

    def make():
        homes.append(tmp_path_factory.mktemp("home"))
        return homes[-1]

    yield make
    for home in homes:
        stop_node(home)
    for home in homes:
        shutil.rmtree((home / "node").resolve(), ignore_errors=True)


@pytest.fixture(scope="session")
def home(new_home):
    return new_home()


@pytest.fixture(scope="session")
def url(home):
    if given := os.environ.get("BYNAME_TEST_URL"):
        yield given
        return
    started = start_node(home)
    with pytest.MonkeyPatch.context() as patch:  # for tests that come through a proxy, or from another home
        patch.setenv("BYNAME_PASSWORD", started.secret)
        yield started.url


def collections(url, home):
    made = []

    def make(name=None, **options):
        made.append(Collection(name or f"test-{secrets.token_hex(4)}", **{"url": url, "home": home, **options}))
        return made[-1]

    yield make
    for collection in made:
        Collection(collection.name, url=url, home=home).drop()


@pytest.fixture
def new_collection(url, home):
    yield from collections(url, home)


@pytest.fixture(scope="module")
def module_collection(url, home):
    """Like `new_collection`, for what a module's tests share."""
    yield from collections(url, home)


@pytest.fixture
def collection(new_collection):
    return new_collection()


class Command:
    """Runs `byname` as a user does, in a process of its own, on one collection."""

    def __init__(self, collection):
        self.environment = {"BYNAME_HOME": str(collection.settings.home), "BYNAME_COLLECTION": collection.name}
        self.environment["BYNAME_URL"] = collection.settings.url or ""

    def start(self, *arguments, cwd=None, **environment):
        return subprocess.Popen(
            [sys.executable, "-m", "byname.tools", *map(str, arguments)],
            env=os.environ | self.environment | environment,
            cwd=cwd,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def __call__(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=600)
        assert "Traceback" not in stderr, stderr
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture(scope="session")
def command_for():
    return Command


@pytest.fixture
def byname(collection):
    return Command(collection)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture
def jsonl(tmp_path):
    """Writes documents, given as dicts or as (id, time, body), to a JSON Lines file."""

    def write(*documents, name="documents.jsonl", mode="w"):
        rows = [
            each if isinstance(each, dict) else dict(zip(("id", "time", "body"), each, strict=True))
            for each in documents
        ]
        with (tmp_path / name).open(mode) as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        return tmp_path / name

    return write
