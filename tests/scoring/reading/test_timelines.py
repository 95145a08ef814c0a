import pytest

from byname.indexer.errors import BynameError
from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.scoring import timeline
from byname.tools.output.timeline import print_timeline, timeline_json

RESIGNED = "Mara Quill has resigned from the harbour board after a row with Tomas Verrin."
NEWS = [
    ("Mara Quill wins fiction prize", "The novelist Mara Quill won a fiction prize, beating Ilse Dorrell."),
    ("Harbour board in turmoil", f"A row over dredging ends badly\n\n{RESIGNED} Verrin stays. Quill left at once."),
    ("Mara Quill sues over film", "Mara Quill is suing a studio owned by Tomas Verrin over film rights."),
]


@pytest.fixture
def filled(collection):
    index_documents(collection, [Document(str(n), 30 * n * DAY, *texts, "post") for n, texts in enumerate(NEWS)])
    add_entities(collection, "Mara Quill", about="Mara Quill is a novelist, published by Lantern House.")
    return collection


def test_it_needs_no_run_and_tells_the_stories_in_order(filled, capsys):
    found = timeline(filled, "mara quill")
    told = [(each["documents"], each["line"]) for each in timeline_json(found)["stories"]]
    assert told == [(["0"], ""), (["1"], RESIGNED), (["2"], "")]
    assert found.related == ["Tomas Verrin", "Ilse Dorrell"]
    print_timeline(found)
    assert f"1970-01-31  Harbour board in turmoil\n{' ' * 14}{RESIGNED}\n" in capsys.readouterr().out


def test_the_period_and_the_limit_choose_stories_and_names(filled):
    found = timeline(filled, "Mara Quill", since=DAY, until=60 * DAY)
    assert ([entry.hit.id for entry in found.stories], found.related) == (["1"], ["Tomas Verrin"])
    assert [len(timeline(filled, "Mara Quill", limit=limit).stories) for limit in (2, 0)] == [2, 3]
    with pytest.raises(BynameError, match="0 or more"):
        timeline(filled, "Mara Quill", limit=-1)
