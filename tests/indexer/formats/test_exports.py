"""The shapes of real exports and API answers, with invented stories."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.errors import BynameError, InputError
from byname.indexer.formats.detect import can_resume
from byname.indexer.formats.options import parse_columns
from byname.indexer.formats.times import UNDATED, iso
from byname.indexer.records import Document, Skipped

AT, URL, TITLE, TEXT, BY = (
    "2024-03-05T10:00:00Z",
    "https://example.org/1",
    "Mayor resigns",
    "Ilka Dorne left.",
    "A. Poe",
)
HTML = "<p><b>Ilka</b> Dorne left.</p>"
STORY = {"title": TITLE, "url": URL, "date": AT, "body": TEXT, "author": BY}
SHAPES = {
    "NewsAPI": {"status": "ok", "articles": [{"source": {"id": None, "name": "Times"}, "author": BY, "title": TITLE,
        "description": TEXT, "url": URL, "urlToImage": "x", "publishedAt": AT, "content": "Ilka Dor… [+99 chars]"}]},
    "Guardian": {"response": {"status": "ok", "results": [{"id": "uk/1", "sectionName": "News of the whole wide world",
        "webPublicationDate": AT, "webTitle": TITLE, "webUrl": URL, "apiUrl": "x", "tags": [{"webTitle": "Tag"}],
        "fields": {"body": HTML, "bodyText": TEXT, "byline": BY, "lastModified": "2025-01-01"}}]}},
    "NYT": {"copyright": "x", "response": {"docs": [{"abstract": TEXT, "snippet": TEXT, "web_url": URL, "_id": "nyt://1",
        "headline": {"main": TITLE, "kicker": None}, "pub_date": "2024-03-05T10:00:00+0000",
        "byline": {"original": BY, "person": [{"firstname": "A."}]}, "multimedia": [{"url": "x"}]}]}},
    "WordPress": [{"id": 7, "date": "2024-03-05T11:00:00", "date_gmt": AT[:-1], "guid": {"rendered": "x"}, "link": URL,
        "title": {"rendered": TITLE}, "content": {"rendered": HTML, "protected": False}, "author": 3,
        "excerpt": {"rendered": "<p>Ilka Dorne [&hellip;]</p>"}, "_embedded": {"author": [{"name": BY}]}}],
    "news-please": {"authors": [BY], "date_download": "2024-04-01", "date_publish": AT, "title": TITLE, "url": URL,
        "maintext": TEXT, "text": None, "description": None, "title_page": "Mayor resigns | The Times"},
    "JSON Feed": {"version": "https://jsonfeed.org/version/1.1", "title": "Times", "home_page_url": "https://example.org/",
        "items": [{"id": "1", "url": "/1", "title": TITLE, "content_html": HTML, "date_published": AT,
        "authors": [{"name": BY}]}]},
    "NewsData": {"results": [{"article_id": "a", "title": TITLE, "link": URL, "creator": [BY], "content": TEXT,
        "pubDate": "2024-03-05 11:00:00", "pubDateTZ": "Europe/Paris"}]},
    "Event Registry": {"articles": {"results": [STORY | {"date": "2024-03-05", "time": "10:00:00"}], "page": 1}},
    "Elasticsearch": {"hits": {"total": {"value": 1}, "hits": [{"_id": "1", "_score": 1, "_source": STORY}]}},
    "Reddit": {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": {"title": TITLE, "selftext": TEXT,
        "created_utc": 1709632800.0, "url": URL, "author": BY}}]}},
    "pages of an API": [{"articles": [STORY]}, {"articles": []}],
    "a dated wrapper": {"title": "Export", "date": "2025-01-01", "items": [STORY]},
    "a wrapper of any name": {"clippings": [STORY]},
    "records by id": {"a1": STORY},
    "a story with comments": STORY | {"comments": [{"date": AT, "text": "Nonsense"}]},
    "MongoDB": STORY | {"_id": {"$oid": "65e6"}, "date": {"$date": AT}},
}  # fmt: skip


def essentials(document):
    return iso(document.time), document.title, document.body, document.url, document.author


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_story(read, shape, indent, caplog):
    assert [essentials(each) for each in read(json.dumps(SHAPES[shape], indent=indent))] == [(AT, TITLE, TEXT, URL, BY)]
    assert not caplog.text


def test_values_in_a_row_and_pages_on_lines(read):
    assert len(read(json.dumps(STORY, indent=2) * 3)) == len(read((json.dumps({"articles": [STORY]}) + "\n") * 3)) == 3


def test_an_empty_answer_is_no_fault_but_an_error_is(read):
    assert read({"status": "ok", "articles": []}) == []
    assert read({"status": "error", "code": "rateLimited", "message": "Too many requests."})[0].fault
    with pytest.raises(InputError, match="cut off"):
        read(json.dumps([STORY], indent=1)[:-9])


@pytest.mark.parametrize(
    "header",
    [
        "publish_date,headline_text,article_content",
        "Date Published,Article Title,Full Article",
        "publishedAt,headlines,short_description",
        "Date (UTC),news_title,news_body",
        "SQLDATE,title,text",
        "Datum,Titel,Inhalt",
    ],
)
def test_headings_are_known_by_their_words(read, header):
    assert read(f"{header}\n20240305,{TITLE},Dorne\n")[0][1:4] == (1709596800, TITLE, "Dorne")


def test_prose_under_an_unknown_heading_is_kept_with_one_warning(read, caplog):
    found = read("date,title,city,wording\n" + f"{AT},{TITLE},New York City,{TEXT}\n" * 2)
    assert [each.body for each in found] == [TEXT, TEXT]
    assert caplog.text.count("'wording' is read as part of the body") == 1
    with pytest.raises(InputError, match="--column body=HEADING"):
        read(f"date,wording\n{AT},{TEXT}\n")


def test_a_second_copy_of_the_article_is_left_out(read):
    first, second = (" ".join(f"{letter}{number}" for number in range(40)) for letter in "ab")
    copies = {"body": f"<p>{first}</p><figure>Photo</figure><p>{second}</p>", "bodyText": f"{first} {second}"}
    assert read(STORY | copies)[0].body == f"{first}\n\nPhoto\n\n{second}"


def test_a_source_goes_by_its_name(read):
    assert read(STORY | {"source": {"id": "the-times", "name": "Times"}})[0].source == "Times"


def test_columns_can_be_named(read):
    columns = parse_columns(["time=When", "body=x.y", "title = h"])
    wanted = (AT, TITLE, "Dorne", "", "")
    assert essentials(read(f"when,h,x.y,text\n{AT},{TITLE},Dorne,other\n", columns=columns)[0]) == wanted
    assert essentials(read({"all": [{"When": AT, "h": TITLE, "x": {"y": "Dorne"}}]}, columns=columns)[0]) == wanted
    for content in (f"date,title\n{AT},a\n", STORY):
        with pytest.raises(InputError, match=r"no column 'txt'.*'title'"):
            read(content, columns={"body": "txt"})
    with pytest.raises(BynameError, match="FIELD=HEADING"):
        parse_columns(["text=body"])


@pytest.mark.parametrize(
    "table",
    [
        "Date,Time,Title\n2024-03-05,11:00:00+01:00,a\n",
        "Date,Time,Title\n2024-03-05,10:00Z,a\n",
        "Date,Time,Title\n2024-03-05 00:00:00,5 AM ET,a\n",
        "Date,Time,Time zone,Title\n5 March 2024,11:00,CET,a\n",
        "published_date,published_time,title\n20240305,10:00,a\n",
        "date,time,title\n2024-03-05T10:00:00Z,11:00,a\n",
    ],
)
def test_a_time_spread_over_columns(read, table):
    assert iso(read(table)[0].time) == AT


def test_dotted_dates_follow_the_file_and_the_option(read):
    assert iso(read("date,title\n03.04.2012,a\n", day_first=False)[0].time).startswith("2012-03-04")
    assert iso(read("date,title\n03.04.2012,a\n03.25.2012,b\n")[0].time).startswith("2012-03-04")


@pytest.mark.parametrize("date", ["9999-12-31T23:59:59-05:00", "2999-01-01"])
def test_a_date_far_ahead_is_no_date(read, caplog, date):
    assert read(f"date,title\n{date},Pinned\n")[0].time == read(STORY | {"date": date})[0].time == UNDATED
    assert "first seen" in caplog.text


def test_a_json_feeds_item_needs_no_date(read):
    assert read({"version": "https://jsonfeed.org/version/1", "items": [{"id": "1", "title": "a"}]})[0].time == UNDATED


HEADS = {
    "table": "Export\ndate;title\n25/03/2012;First\n",
    "json": '\ufeff{"date": "25/03/2012", "title": "First"}\r\n',
}
TAILS = {
    "table": '01/03/2012;"Zoë\nagain"\nsoon;Third\n02/03/2012;Fourth\n',
    "json": '{"date": "01/03/2012", "title": "Zoë"}\n\n{"date": "soon", "title": "x"}\n'
    '{"date": "02/03/2012", "title": "y"}\n',
}


@pytest.mark.parametrize("kind", HEADS)
def test_appended_rows_are_read_alone(read, tmp_path, kind):
    whole = read(HEADS[kind] + TAILS[kind])
    assert can_resume(tmp_path / "input") and [type(each) for each in whole] == [Document, Document, Skipped, Document]
    assert read(HEADS[kind] + TAILS[kind], start=len(HEADS[kind].encode())) == whole[1:]


@given(st.sampled_from(list(HEADS)), st.integers(0, 130))
def test_a_file_cut_anywhere_loses_no_row_and_gives_no_half_row(read, kind, size):
    content = (HEADS[kind] + TAILS[kind]).encode()
    size = min(len(HEADS[kind].encode()) + size, len(content))
    parts = read(content[:size], growing=True) + read(content, start=size)
    assert set(parts) == set(read(content))


@pytest.mark.parametrize(
    "content", [gzip.compress(HEADS["table"].encode()), HEADS["table"].encode("utf-16"), b'[{"a": 1}]\n', b"<rss/>"]
)
def test_other_files_cannot_be_resumed(tmp_path, content):
    (tmp_path / "input").write_bytes(content)
    assert not can_resume(tmp_path / "input")


def test_prose_under_an_unknown_heading_is_kept_beside_a_longer_body(read):
    box = "The harbour master, Tova Lindqvarn, has held the post since the great flood."
    body = "The board met on Tuesday to settle who will pay for the new sea wall, after a winter of floods."
    assert read([{"date": AT, "body": body, "fact_box": box, "desk": "Local news"}])[0].body == f"{body}\n\n{box}"
