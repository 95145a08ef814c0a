import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.errors import BynameError, InputError
from byname.indexer.formats.files import read_lines
from byname.indexer.formats.runs import read_judgments, read_run, run_token, write_run
from byname.indexer.records import Assertion, Judgment


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "table").write_text(text)
        return tmp_path / "table"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "7\tGates,_Sr\t2\n8\tAda\t-1\n",
        '#{"team_id": "x"}\nNIST\tx\t7\tGates,_Sr\t1000\t2\t1\nNIST\tx\t8\tAda\t0\t-1\t0\n#{\n#  "a": 1\n#}\n',
        "k\tx\t7\tGates,_Sr\t1000\t2\t1\t2012-03-01-00\tNULL\t-1\tc1-2,c3-4\nk\tx\t8\tAda\t1000\t-1\t0\t\tNULL\t-1\t0-0",
        '\ufeffEntity,Rating,Stream ID\r\n"Gates,_Sr",vital,7\r\n\r\nAda,Garbage,8\r\n',
        "My judgments;;\n7;Gates,_Sr;2,0\n8;Ada;−1\n",
        "7  Gates,_Sr  2\n8  Ada  -1\n",
    ],
)
def test_every_form_of_judgments_reads_alike(file, text):
    assert read_judgments(file(text)) == [Judgment("7", "Gates,_Sr", 2), Judgment("8", "Ada", -1)]


def test_judgments_of_nearly_empty_documents_are_left_out_aloud(file, caplog):
    row = "k\tx\t{}\tAda\t1000\t2\t1\t2012-03-01-00\tNULL\t-1\t0-0\t{}\n"
    assert read_judgments(file(row.format("short", 99) + row.format("long", 100))) == [Judgment("long", "Ada", 2)]
    assert "left out 1 judgments" in caplog.text


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_judgments, "a\tAda\t2\nb\tAda\t3\n", "line 2: the rating must be a whole number from -1 to 2"),
        (read_judgments, "a\tAda\t2\nb\t\t1\n", "line 2: the entity is missing"),
        (read_judgments, "t\ts\ta\tAda\t900\n", "line 1: has five columns, as a run does"),
        (read_judgments, "# nothing\n", "holds no judgments"),
        (read_run, "t s a Ada 900\nt s b Ada 0.87\n", "line 2: the confidence must be a whole number"),
        (read_run, "t s a Ada 900\nt s b Ada 1001\n", "line 2: the confidence"),
        (read_run, "t s a Ada 900\nt s b Ada Byron 900\n", "line 2: the confidence"),
    ],
)
def test_a_bad_row_is_named(file, read, text, message):
    with pytest.raises(InputError, match=message):
        read(file(text))


def test_decimals_are_cut_off_and_exported_hits_are_a_run(file):
    assert read_run(file("t s a Ada 512.9\n")) == [Assertion("a", "Ada", 512)]
    assert read_run(file("id,entity,class,confidence\na,Ada Byron,central,900\n")) == [("a", "Ada Byron", 900, 2)]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("kba/2012/trec-kba-ccr-2012-judgments-2012JUN22-final.before-cutoff.filter-run.txt.gz", 21_164),
        ("kba/2013/trec-kba-ccr-judgments-2013-07-08.before-cutoff.filter-run.txt.gz", 8_420),
        ("kba/2014/trec-kba-2014-10-15-ccr-and-ssf.before-cutoff.tsv.gz", 10_666),
    ],
)
def test_official_judgments(data, name, rows):
    judgments = read_judgments(data / name)
    assert len(judgments) == rows
    assert {judgment.rating for judgment in judgments} == {-1, 0, 1, 2}


def test_a_run_of_2012(tmp_path):
    rows = [(Assertion("a 1", "Ada Byron", 0, 1), 0), (Assertion("b", "Ada_Byron", 1200), 0)]
    assert write_run(tmp_path / "us-one.gz", rows, "us", "one", "Two\nlines") == 2
    header, *lines = read_lines(tmp_path / "us-one.gz")
    assert lines == ["us\tone\ta%201\tAda_Byron\t1", "us\tone\tb\tAda_Byron\t1000"]
    required = "task_id topic_set_id corpus_id team_id system_id run_type system_description"
    assert list(json.loads(header[1:])) == required.split()


def test_a_run_of_2014(tmp_path):
    write_run(tmp_path / "run", [(Assertion("a", "https://kb.diffeo.com/X", 7, 1), 1331181211)], "t", "s", "", True)
    header, line = read_lines(tmp_path / "run")
    assert line.split() == "t s a https://kb.diffeo.com/X 7 1 1 2012-03-08-04 NULL -1 0-0".split()
    assert json.loads(header[1:]).items() >= {"task_id": "kba-ccr-2014", "team_name": "t"}.items()


def test_a_team_that_would_shift_the_columns_is_refused(tmp_path):
    with pytest.raises(BynameError, match="cannot name a team"):
        write_run(tmp_path / "run", [], "my team")


@given(st.lists(st.tuples(st.text(min_size=1), st.integers(1, 1000)), max_size=5), st.booleans())
def test_any_id_survives_a_run_file(tmp_path, rows, extended):
    write_run(tmp_path / "run", [(Assertion(id, "Ada", c), 0) for id, c in rows], extended=extended)
    assert [(row.document, row.confidence) for row in read_run(tmp_path / "run")] == [
        (run_token(i), c) for i, c in rows
    ]
