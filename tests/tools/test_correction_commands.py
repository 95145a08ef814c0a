import csv
import io

import pytest
from typer.testing import CliRunner

from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.scoring.reading.dossiers import dossier
from byname.scoring.stream import judge_hit, read_hits, run_stream, train, undo_judgment
from byname.tools.cli import app
from byname.tools.output.dossier import dossier_page, print_dossier
from byname.tools.output.hits import write_hits

QUILL = "Mara Quill"


@pytest.fixture
def stream(collection, tmp_path):
    texts = {
        "sure": "Mara Quill won a prize.",
        "doubt": "Quill scored two goals in the second half, and the home side won the cup final on penalties.",
        "aside": "She used a quill.",
    }
    index_documents(collection, [Document(id, DAY + at, body=text) for at, (id, text) in enumerate(texts.items())])
    (tmp_path / "quill.txt").write_text("Mara Quill (born 1961) is a novelist. She writes about lighthouses.")
    add_entities(collection, QUILL, description=tmp_path / "quill.txt")
    return collection


def test_doubt_is_marked_in_every_output_until_the_hit_is_rated(stream, capsys):
    run_stream(stream)

    def written(format):
        write_hits(read_hits(stream), format, output := io.BytesIO(), "test")
        return output.getvalue().decode()

    assert ["(doubtful)" in line for line in written("table").splitlines()] == [False, True]
    assert [row[-1] for row in csv.reader(io.StringIO(written("csv")))] == ["doubtful", "false", "true"]
    assert written("atom").count('<category term="doubtful"/>') == 1
    print_dossier(found := dossier(stream, QUILL))
    assert capsys.readouterr().out.count("(doubtful)") == dossier_page(found).count("(doubtful)") == 1
    judge_hit(stream, "doubt", QUILL, "central")
    assert not list(read_hits(stream, doubtful=True))
    assert undo_judgment(stream, "doubt", QUILL).doubtful


def test_listing_explaining_and_undoing(stream, byname):
    index_documents(stream, [Document("other", 9 * DAY, body="Oskar Quill sold his farm.")])
    assert "To mend that: byname stream run" in byname("stream", "explain", "doubt", QUILL).stdout
    notes = byname("stream", "run").stderr
    assert "Doubtful hits: 1." in notes and "Pairs set aside: 1." in notes
    assert [hit["id"] for hit in byname.json("stream", "hits", "--doubtful")] == ["doubt"]
    assert "aside  [“quill” is in lower case]" in byname("stream", "hits", "--set-aside", "--format", "table").stdout
    assert "Leave out" in byname("stream", "hits", "--set-aside", "--doubtful", status=1).stderr
    judge_hit(stream, "aside", QUILL, "central")
    found = byname.json("stream", "explain", "aside", QUILL)
    assert (found["class"], found["verdict"], found["places"][0]["taken"]) == ("central", None, "ruled out")
    assert "either a rating" in byname("stream", "judge", "aside", QUILL, "-1", "--undo", status=1).stderr
    assert byname.json("stream", "judge", "aside", QUILL, "--undo")["class"] is None
    assert "applies to the whole story" in byname("stream", "judge", "sure", QUILL, "neutral", "--story").stdout
    assert {hit["judged"] for hit in byname.json("stream", "judge", "sure", QUILL, "--undo", "--story")} == {False}


def test_reset_forgets_the_model_once(stream, byname, tmp_path):
    (tmp_path / "judgments.tsv").write_text(f"sure\t{QUILL}\t2\n")
    train.train_stream(stream, tmp_path / "judgments.tsv", method="paper-forest")
    reset = "stream", "train", "--reset", "--method", "paper-forest"
    assert [byname.json(*reset), byname.json(*reset)] == [{"reset": True}, {"reset": False}]


def test_train_says_when_the_model_in_use_stays(monkeypatch, tmp_path):
    report = train.TrainReport("salience", 3, {"central": 3}, 3, 0, {"in_title": 1.0}, [], replaced=False)
    monkeypatch.setattr(train, "train_stream", lambda *arguments, **options: report)
    said = CliRunner().invoke(app, ["--home", str(tmp_path), "stream", "train"]).stdout
    assert said.startswith("The model in use stays") and "Trained" not in said and "in_title" not in said
