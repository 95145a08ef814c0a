"""Saved pages and WARC files."""

import gzip
import io
import os
import subprocess
import sys

import pytest
from pages import STORY, TITLE, page
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from byname.indexer.errors import InputError
from byname.indexer.formats import pages
from byname.indexer.formats.detect import read_documents
from byname.indexer.formats.times import UNDATED, parse_time
from byname.indexer.loading.stream import index_stream
from byname.indexer.records import Document, Skipped

URL = "https://www.post.example/news/harbour-board-backs-sea-wall"
DATED = '<meta property="article:published_time" content="2024-03-05T10:30:00Z">'
CRAWLED = "2024-03-07T08:00:00Z"


def warc(responses, packed=True):
    """Each response is its text, and perhaps its status and type."""
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=packed)
    writer.write_record(writer.create_warcinfo_record("news", {"software": "a test"}))
    for number, (text, status, kind) in enumerate(
        (*each, *("200 OK", "text/html")[len(each) - 1 :]) for each in responses
    ):
        headers = StatusAndHeaders(status, [("Content-Type", kind)], "HTTP/1.1")
        options = {"http_headers": headers, "warc_headers_dict": {"WARC-Date": CRAWLED}}
        writer.write_record(
            writer.create_warc_record(f"{URL}-{number}", "response", io.BytesIO(text.encode()), **options)
        )
    return file.getvalue()


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_documents(path))


def test_a_saved_page(tmp_path):
    text = page(head=f'{DATED}<link rel="canonical" href="{URL}">')
    wanted = Document(
        URL, parse_time("2024-03-05T10:30Z"), TITLE, "\n\n".join(STORY), "post.example", URL, "Ada Writer"
    )
    assert read(tmp_path / "a.htm", text) == [wanted]
    assert read(tmp_path / "a.html.gz", gzip.compress(text.encode())) == [wanted]
    assert read(tmp_path / "b.html", page())[0].time == UNDATED
    with pytest.raises(InputError, match=r"not an RSS.*\.html"):
        read(tmp_path / "feed.xml", text)


def test_pages_that_claim_one_address_stay_apart(tmp_path):
    head = '<link rel="canonical" href="https://post.example/news">'
    one, other = (read(tmp_path / "a.html", page(story, head))[0] for story in (STORY, STORY[1:]))
    assert one.id != other.id


def test_a_saved_paywall_keeps_its_opening(tmp_path):
    assert read(tmp_path / "a.html", page([STORY[1], "Subscribe to continue reading."]))[0].body == STORY[1]


@pytest.mark.parametrize("packed", [True, False])
def test_a_warc_file(tmp_path, packed):
    responses = [(page(head=DATED),), (page(),), (page(), "404 Not Found"), ("%PDF", "200 OK", "application/pdf")]
    dated, undated, *rest = read(tmp_path / "news.warc", warc([*responses, (page([]),)], packed))
    assert (dated.id, dated.time, undated.time) == (f"{URL}-0", parse_time("2024-03-05T10:30Z"), parse_time(CRAWLED))
    assert rest == [Skipped("answered 404"), Skipped("not a web page"), Skipped("no article")]


@pytest.mark.parametrize("packed", [True, False])
def test_a_cut_off_warc_file_gives_what_is_whole(tmp_path, packed):
    whole, start = warc([(page(),)] * 3, packed), len(warc([(page(),)] * 2, packed))
    for size in range(start + 30, len(whole) - 40, 53):
        (tmp_path / "cut").write_bytes(whole[:size])
        found = []
        with pytest.raises(InputError, match="cut off"):
            found.extend(read_documents(tmp_path / "cut"))
        assert packed or len(found) == 2  # gzip is unpacked a block at a time


def test_a_page_that_changes_after_its_early_reading_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setattr(pages.Workers, "start", lambda self, work, path: lambda done=work(path): done)  # noqa: B008
    (path := tmp_path / "a.html").write_text(page())
    [(_, finish)] = pages.pages_ahead([path], str)
    path.write_text(page(title="A new headline"))
    assert finish().title == "A new headline"


def test_a_folder_of_pages(collection, tmp_path, monkeypatch):
    monkeypatch.setattr("byname.indexer.workers.START_AFTER", 1)
    folder = tmp_path / "saved"
    for name in ("a.html", "b.HTM", "c/index.html", "a_files/frame.html", "2012-03-08-04/index.html", "d.html"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(page([] if name == "d.html" else [*STORY, f"It was saved as {name}."]))
    report = index_stream(collection, folder)
    assert (report.indexed, report.reasons, report.faults) == (3, {"no article": 1}, [])
    assert index_stream(collection, folder).unchanged == 4


@pytest.mark.skipif(os.cpu_count() == 1, reason="needs two cores")
def test_workers_need_no_main_guard_or_main_thread(tmp_path):
    (tmp_path / "news.warc.gz").write_bytes(warc([(page(),)] * 40))
    (tmp_path / "script.py").write_text("""
import threading, psutil
from byname.indexer.formats.detect import read_documents
print("started")
def load():
    read = [(each.id.rpartition("-")[2], psutil.Process().children()) for each in read_documents("news.warc.gz")]
    print([number for number, _ in read] == list(map(str, range(40))), bool(read[-1][1]))
thread = threading.Thread(target=load)
thread.start()
thread.join()
""")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["started", "True", "True"], "")
