import pytest
import standins


@pytest.fixture
def files(tmp_path):
    (tmp_path / "run").write_text("t s old Ada_Byron 900\nt s new%20one Ada_Byron 900\n")
    (tmp_path / "judgments").write_text("old\tAda Byron\t-1\nnew one\tAda Byron\t2\nlost\tAda Byron\t2\nold\tBob\t2\n")
    (tmp_path / "entities").write_text("Ada_Byron\n")
    return tmp_path


def test_it_needs_no_engine(byname, files):
    with standins.Server() as engine:
        options = {"cwd": files, "BYNAME_URL": engine.url}
        found = byname.json("stream", "evaluate", "run", "judgments", "--entities", "entities", **options)
        shown = byname("stream", "evaluate", "run", "judgments", **options)
    assert engine.requests == []
    assert (found["f1"], found["su"], found["cutoff"], len(found["curve"])) == (0.5, 0.5, 0, 20)
    assert [figures["entity"] for figures in found["entities"]] == ["Ada Byron"]
    assert "F1 0.2500 at cutoff 0" in shown.stdout


def test_with_since_the_collection_dates_the_documents(byname, files):
    (files / "documents.csv").write_text("id,time,title\nold,2020-01-01,Ada\nnew one,2020-02-01,Ada\n")
    byname("index", "stream", "documents.csv", cwd=files)
    shown = byname("stream", "evaluate", "run", "judgments", "--since", "2020-01-15", cwd=files)
    assert "F1 1.0000" in shown.stdout
    assert "Left out 1 judged documents with no known time" in shown.stderr
