import json
import os
import pty
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from byname.indexer.store.collection import Collection

ROOT = Path(__file__).parents[2]


def test_version_and_completion(byname):
    assert byname("--version").stdout == "byname 0.3.0\n"
    assert byname(_BYNAME_COMPLETE="complete_bash", COMP_WORDS="byname stream wa", COMP_CWORD="2").stdout == "watch\n"


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (("search", "Mara Quill"), 0, "byname index stream"),
        (("stream", "hits"), 0, "byname stream run"),
        (("entities", "list"), 0, "byname entities add"),
        (("stream", "run"), 1, "byname entities add"),
        (("show", "Mara Quill"), 1, "byname entities add"),
        (("index", "drop"), 1, "--yes"),
        (("index", "stream", "missing.jsonl"), 1, "missing.jsonl: No such file"),
        (("search", "x", "--since", "soonish"), 1, "2012-03-08T04:30:00Z"),
        (("search", "?!"), 1, "no letters"),
        (("--collection", "News.*", "index", "status"), 1, "lower-case"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, tuple) else "",
)
def test_an_empty_result_or_a_failure_says_what_to_do_in_one_line(byname, arguments, status, advice):
    (line,) = byname(*arguments, status=status).stderr.splitlines()
    assert advice in line


def test_a_negative_rating_is_not_an_option(byname, jsonl):
    byname("index", "stream", jsonl(("7", "2012-03-01", "Mara Quill wins.")))
    byname("entities", "add", "Mara Quill", "--title-only")
    assert byname.json("stream", "judge", "7", "Mara Quill", "-1")["class"] == "garbage"
    shown = byname.json("show", "Mara Quill")
    assert (shown["documents"], shown["namesakes"]) == (0, 1)


def test_progress_shows_on_a_terminal_only(byname, sample):
    terminal, theirs = pty.openpty()
    command = [sys.executable, "-m", "byname.tools", "index", "stream", sample.stream]
    subprocess.run(
        command,
        env=os.environ | byname.environment | {"TERM": "xterm"},
        stderr=theirs,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    assert b"Documents" in os.read(terminal, 1 << 16)
    assert byname("index", "stream", sample.stream).stderr == ""


def test_the_demo_runs_from_a_wheel_outside_the_checkout(url, new_home, tmp_path):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "tests", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source],
        check=True,
        capture_output=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    shutil.rmtree(source)
    home = new_home()
    # Without `site`, the editable installation cannot stand in for a file that the wheel lacks.
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(
            [str(tmp_path / "installed"), *(path for path in sys.path if path.endswith("site-packages"))]
        )
    }
    command = [sys.executable, "-S", "-m", "byname.tools", "--url", url, "--home", home]
    try:
        demo = json.loads(subprocess.check_output([*command, "demo", "--json"], cwd=tmp_path, env=environment))
        subprocess.check_output(
            [*command, "--collection", "byname-demo", "show", "Mara Quill", "--html", "q.html"],
            cwd=tmp_path,
            env=environment,
        )
    finally:
        Collection("byname-demo", url=url, home=home).drop()
    assert demo["dossier"]["stories"] and demo["dossier"]["facts"] and demo["run"]["classes"]["central"]
    pianist, businessman = ({hit["id"] for hit in results["hits"]} for results in demo["namesakes"])
    assert pianist and businessman and not pianist & businessman
