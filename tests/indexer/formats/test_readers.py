"""The readers of documents, on files as people have them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import resource
import struct
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byname.indexer.errors import InputError
from byname.indexer.formats.times import UNDATED
from byname.indexer.records import Document, Skipped
from byname.tools.demo.sample import encode_chunk, kba_document

CLEAN = [
    Document("1", 1332649800, 'Zoë says "yes"; twice', "One, two.\n\nThree", "news", "https://example.org/1"),
    Document("2", 1330560000, "#2 in the charts", "Four", "news", "https://example.org/2"),
]
HEADER = ["id", "time", "title", "body", "source", "url"]
ROWS = [[each.id, time, *each[2:6]] for each, time in zip(CLEAN, ("2012-03-25T04:30:00Z", "2012-03-01"), strict=True)]
ITEMS = [kba_document(1331000000 + step, f"https://example.org/{step}", "Title", "Body " * 9) for step in (9, 1, 5)]
RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Gazette</title><link>https://example.org</link>
<item><title>Tea &amp; cake</title><link>https://example.org/1</link>
<pubDate>Sun, 25 Mar 2012 06:30:00 +0200</pubDate>
<description>
<![CDATA[<p>Mara <b>Quill</b> came.</p><script>alert(1)</script><p>She left.<br>Rain.</p>]]></description></item>
<item><guid isPermaLink="false">7</guid><title>No date</title></item></channel></rss>"""


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def lines(rows, header=HEADER):
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)


def with_times(*times):
    return [[row[0], time, *row[2:]] for row, time in zip(ROWS, times, strict=True)]


FORMS = {
    "csv": table([HEADER, *ROWS]),
    "semicolons": table([HEADER, *ROWS], delimiter=";"),
    "tabs": table([HEADER, *ROWS], delimiter="\t"),
    "all quoted": table([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "byte-order mark": "\ufeff" + table([HEADER, *ROWS]),
    "utf-16": table([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "title and empty rows": table([["Export of March"], [], HEADER, ROWS[0], [""] * 6, ROWS[1], []]),
    "excel's hint": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "other headings and order": table(
        row[::-1] for row in [["ID", "Date", "Headline", "Text", "Source", "Link"], *ROWS]
    ),
    "day first, settled by another row": table([HEADER, *with_times("25/03/2012 04:30", "01/03/2012")]),
    "month first": table([HEADER, *with_times("3/25/2012 4:30 AM", "3/1/2012")]),
    "date beside time": table(
        [
            [*HEADER, "date"],
            *(
                [*row, date]
                for row, date in zip(with_times("04:30", "00:00"), ("2012-03-25", "2012-03-01"), strict=True)
            ),
        ]
    ),
    "json lines": lines(ROWS),
    "json with crlf, a mark and blank lines": "\ufeff" + lines(ROWS).replace("}\n", "}\r\n\r\n"),
    "json with numbers": lines([[int(row[0]), *row[1:]] for row in with_times(1332649800, 1330560000000)]),
    "json with capitals": lines(ROWS, [name.title() for name in HEADER]),
    "json array": json.dumps([json.loads(line) for line in lines(ROWS).splitlines()], indent=2),
    "json under a comment": "// March\n" + json.dumps(list(map(json.loads, lines(ROWS).splitlines())), indent=2),
    "gzip": gzip.compress(lines(ROWS).encode()),
    "bz2": bz2.compress(table([HEADER, *ROWS]).encode()),
    "xz": lzma.compress(lines(ROWS).encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(read, form):
    assert read(FORMS[form]) == CLEAN


def test_quotes_that_are_not_csvs_are_text(read):
    assert (
        read('time\ttitle\n2012-03-01\t"Boom" Oakes wins\n2012-03-01\t"Never closed\n')[0].title == '"Boom" Oakes wins'
    )


def test_json_that_strict_parsers_refuse_or_round(read):
    (document,) = read('{"id": 123456789012345678901234, "time": "2012-03-01", "title": NaN, "body": "cut \\ud83d"}')
    assert (document.id, document.title, document.body) == ("123456789012345678901234", "", "cut ?")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table([HEADER, *with_times("02/03/2012", "01/03/2012")]), "line 2.*--day-first"),
        (table([HEADER, *ROWS]).encode("cp1252"), "line 2: is not UTF-8"),
        (table(ROWS), "no header row"),
        (b"\x85\x02\x0c\x03" + bytes(range(200)), "encrypted.*gpg --output"),
        (b"PK\x03\x04....", "workbook"),
        ("<html><body>Hello</body></html>", "not an RSS or Atom feed"),
        (RSS[:-40], "cut off"),
        (encode_chunk(ITEMS)[:-7], "cut off or damaged at item 3"),
        (lzma.compress(encode_chunk(ITEMS))[:-20], "cut off or damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "file",
)
def test_a_file_that_cannot_be_read_gets_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_bad_line_is_named_and_the_rest_are_read(read):
    first, second = lines(ROWS).splitlines()
    found = read(
        "\n".join([first, "{oops", '{"id": "3", "time": "someday", "body": "x"}', '{"id": "4", "body": "x"}', second])
    )
    assert [each for each in found if isinstance(each, Document)] == CLEAN
    faults = [each.fault.partition(", ")[2][:22] for each in found if isinstance(each, Skipped)]
    assert faults == ["line 2: is not valid J", "line 3: 'someday' is n", "line 4: has no time: a"]


def test_a_half_written_last_line_waits_only_in_a_growing_file(read):
    assert read(lines(ROWS)[:-20], growing=True) == CLEAN[:1]
    assert "line 2" in read(lines(ROWS)[:-20])[1].fault


def test_a_chunk_keeps_items_that_are_out_of_order(read):
    assert read(gzip.compress(encode_chunk(ITEMS))) == [each._replace(body=each.body.strip()) for each in ITEMS]


def test_feeds_become_text(read):
    first, second = read(RSS)
    assert first == Document(
        "https://example.org/1",
        1332649800,
        "Tea & cake",
        "Mara Quill came.\n\nShe left. Rain.",
        "Gazette",
        "https://example.org/1",
    )
    assert second.time == UNDATED
    assert second.id != read(RSS.replace("Gazette", "Courier"))[1].id
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><title>A</title><entry><id>urn:x:1</id>
    <title type="text">1 &lt;b&gt; 2</title>
    <updated>2012-03-01T00:00:00Z</updated><content type="html">&lt;i&gt;Hi&lt;/i&gt;</content></entry></feed>"""
    assert read(atom) == [Document("urn:x:1", 1330560000, "1 <b> 2", "Hi", "A", "")]


SEEDS = [
    encode_chunk(ITEMS),
    lines(ROWS).encode(),
    table([HEADER, *ROWS]).encode(),
    RSS.encode(),
    FORMS["xz"],
    FORMS["gzip"],
]


@settings(max_examples=600)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 4), st.binary(max_size=4)), max_size=4),
)
def test_damage_gives_records_or_an_input_error(read, content, changes):
    for place, length, patch in changes:
        content = content[: place % len(content)] + patch + content[place % len(content) + length :]
    try:
        assert all(isinstance(each, Document | Skipped) for each in read(content))
    except InputError as error:
        assert "input" in str(error)


def bomb(start, filler):
    return gzip.compress(start) + gzip.compress(filler * (1 << 24), 1) * 200


CHUNK = b"\x08\x00\x01\x00\x00\x00\x01"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: bomb(b'{"body": "', b"a"), "longer than"),
        (lambda: bomb(b"<rss>", b" "), "larger than 64 MiB"),
        (lambda: bz2.compress(b'{"id": "1"}\n') + bz2.compress(b"\n" * (1 << 24)) * 500, "empty lines"),
        (lambda: bz2.compress(b'{"id": "1"}\n') + bz2.compress((b" " * 4095 + b"\n") * 4096) * 500, "expands more"),
        (lambda: bomb(CHUNK + b"\x0b\x00\x09" + struct.pack(">i", 2**31 - 1), b"a"), "damaged at item 1"),
        (lambda: bomb(CHUNK, b"\x0c\x0c\x0c"[:1]), "damaged at item 1"),  # structs nested without end
        (lambda: CHUNK + b"\x0f\x00\x20\x0c" + struct.pack(">i", 2**31 - 1), "damaged at item 1"),
    ],
    ids=["long line", "large feed", "empty lines", "expansion", "huge string", "deep nesting", "huge list"],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, content, cause):
    (tmp_path / "input").write_bytes(content())
    program = "import sys, byname.indexer.formats.detect as detect; [None for _ in detect.read_documents(sys.argv[1])]"

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "input"],
        preexec_fn=cap,
        capture_output=True,
        text=True,
        env={"OMP_NUM_THREADS": "1"},
    )
    assert "InputError" in done.stderr.splitlines()[-1] and cause in done.stderr.splitlines()[-1]
