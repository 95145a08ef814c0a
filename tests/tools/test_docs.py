"""Runs every `sh` and `python` block of the docs on the sample, with stand-ins for the web."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import standins
import typer

from byname.indexer.loading.stream import index_stream
from byname.retrieval.entities.add import add_entities
from byname.retrieval.searching import search
from byname.scoring.stream.run import run_stream
from byname.tools.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLE_NAMES = {
    "Neil Young": "Mara Quill", "kba-corpus": "stream", "filter-topics.json": "topics.json",
    "enwiki.xml.bz2": "dump.xml", "judgments.txt": "judgments.tsv", "2012-01-01": "2012-03-12",
}  # fmt: skip


def blocks(page, languages):
    return re.findall(rf"^```({languages})\n(.*?)^```", page.read_text(), re.M | re.S)


def feed(site, *titles):
    items = (
        f"<item><title>{title}</title><link>{site}/{day}</link>"
        f"<pubDate>{day + 1} Apr 2012 09:00 GMT</pubDate>"
        f"<description>&lt;p&gt;{title}, her publisher said.&lt;/p&gt;</description></item>"
        for day, title in enumerate(titles)
    )
    return f"<rss version='2.0'><channel><title>Gazette</title>{''.join(items)}</channel></rss>"


@pytest.fixture(scope="module")
def services():
    with standins.sample_services() as environment:
        yield environment


@pytest.fixture
def reader(byname, collection, sample, services, tmp_path):
    """Someone who types the docs' lines in the sample's folder."""
    shutil.copytree(sample.folder, tmp_path, dirs_exist_ok=True)

    def run(line):
        for name, replacement in (SAMPLE_NAMES | {"https://example.org/feed.xml": url}).items():
            line = line.replace(name, replacement)
        if "DOCUMENT-ID" in line:
            line = line.replace("DOCUMENT-ID", search(collection, "Mara Quill").hits[0].id)
        program, *arguments = shlex.split(line)
        assert program == "byname"
        if arguments[0] == "engine" and arguments[1] != "status":
            return None  # the node of the other tests must stay; test_kills.py runs both on a node of its own
        return byname(*arguments, cwd=tmp_path, **services).stdout

    with standins.Files() as run.web:
        url = run.web.put("feed.xml", feed(run.web.url, "Mara Quill wins a prize", "Rain is expected"))
        yield run


def test_the_quick_start(reader, tmp_path):
    ((_, block),) = blocks(PAGES[0], "sh")
    lines = block.splitlines()
    added, _, watched, digest, timeline, _ = map(reader, lines)
    assert "Mara Elin Quill" in added and len(watched.splitlines()) == 1 and not reader(lines[2])
    assert "Mara Quill wins a prize" in digest and "Rain" not in digest
    assert "Mara Quill wins a prize" in timeline and "Rain" not in timeline
    titles = "Mara Quill wins a prize", "Rain is expected", "Mara Quill sails away"
    reader.web.put("feed.xml", feed(reader.web.url, *titles))
    (new,) = reader(lines[2]).splitlines()
    assert '"entity":"Mara Quill","class":"central"' in new and "sails away" in new
    shown = reader('byname show "Mara Quill" --html quill.html')
    assert re.search(r"[67] █+·?  Novelist", shown) and 0 < shown.rindex("wins a prize") < shown.rindex("sails away")
    assert "|title=Mara Quill wins a prize" in (tmp_path / "quill.html").read_text()


@pytest.mark.parametrize("page", [page for page in PAGES[1:] if blocks(page, "sh|python")], ids=lambda page: page.name)
def test_every_example_runs(page, reader, byname, collection, sample, services, tmp_path):
    if page.name == "evaluation.md":
        index_stream(collection, sample.stream)
        add_entities(collection, topics=sample.topics, dump=sample.dump)
        run_stream(collection, output=tmp_path / "run.txt")
    for language, block in blocks(page, "sh|python"):
        if language == "sh":
            for line in block.splitlines():
                reader(line)
        else:
            environment = os.environ | byname.environment | services
            done = subprocess.run(
                [sys.executable, "-c", block], cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0 and done.stdout, done.stderr


def commands(command=None, path=()):
    command = command or typer.main.get_command(app)
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))
    if not hasattr(command, "commands"):
        yield path, command


def test_every_command_has_a_valid_example_and_takes_json():
    for path, command in commands():
        example = shlex.split(re.search(r"Example: (.+)", command.help)[1])
        command.make_context("byname", example[example.index(path[-1]) + 1 :])
        assert "--json" in [option for parameter in command.params for option in parameter.opts], path


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), (page, target)
            assert not heading or f"# {heading.replace('-', ' ')}\n" in linked.read_text().lower(), (page, heading)
