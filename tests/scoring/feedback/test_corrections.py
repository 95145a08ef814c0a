import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.engine.bulk import Bulk
from byname.indexer.errors import BynameError
from byname.indexer.formats.times import DAY
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import CENTRAL, GARBAGE, NEUTRAL, Document
from byname.retrieval.entities.add import add_entities
from byname.retrieval.identity.corrections import Correction
from byname.scoring.feedback.corrections import judge_story, stored_hit, undo_story
from byname.scoring.feedback.ratings import Ratings, bare_hit
from byname.scoring.stream import judge_hit, read_hits, run_stream, undo_judgment, update_hits
from byname.scoring.stream.hit_writer import HitWriter

QUILL = "Mara Quill"
PRIZE = (
    "Mara Quill won the Tesmark prize on Friday for her novel about lighthouse keepers, smugglers and storms,"
    " which the jury in Port Averil praised for its patient, salty prose."
)
FERRY = "Mara Quill boarded the ferry Halden, whose captain had delayed sailing because of fog and a broken winch."


def scored(id, day, text, entity=QUILL):
    return bare_hit(Document(id, int(day * DAY), body=text), entity)


def rated(id, day, text, rating):
    return Correction(id, QUILL, int(day * DAY), rating, scored(id, day, text).sketch)


@pytest.mark.parametrize(
    ("hit", "taken"),
    [
        (scored("later", 13, PRIZE + " She was absent."), True),
        (scored("earlier", 7, PRIZE), True),
        (scored("too late", 13.1, PRIZE), False),
        (scored("another story", 10, FERRY), False),
        (scored("another entity", 10, PRIZE, "Port Averil"), False),
        (scored("format 1", 10, PRIZE)._replace(sketch=b""), False),
    ],
    ids=lambda value: value.hit.id if isinstance(value, tuple) else "",
)
def test_only_a_copy_takes_a_rating(hit, taken):
    after = Ratings([rated("a", 10, PRIZE, CENTRAL), Correction("old", QUILL, 10 * DAY, NEUTRAL)]).apply(hit).hit
    assert after.rating == (CENTRAL if taken else GARBAGE) and not after.judged
    assert after.reasons == ["nearly the same text as a, which was judged central by a user"] * taken


def test_a_hits_own_rating_comes_first_and_then_the_likest():
    ratings = Ratings([rated("a", 1, PRIZE, CENTRAL), rated("b", 2, PRIZE + " She was absent.", NEUTRAL)])
    assert ratings.apply(scored("c", 2, PRIZE)).hit.rating == CENTRAL
    assert ratings.apply(scored("b", 2, PRIZE)).hit.rating == NEUTRAL


def test_short_headlines_that_share_little_but_the_name_are_no_copies():
    ratings = Ratings([rated("a", 1, "Mara Quill wins", CENTRAL)])
    assert ratings.apply(scored("b", 1, "Mara Quill dies")).hit.rating == GARBAGE
    assert ratings.apply(scored("c", 1, "MARA QUILL WINS")).hit.rating == CENTRAL


corrections = st.lists(
    st.builds(rated, st.sampled_from("abcd"), st.integers(0, 8), st.sampled_from([PRIZE, FERRY]), st.integers(-1, 2)),
    unique_by=lambda each: each.id,
)


@given(corrections, corrections, st.booleans())
def test_a_hit_depends_on_todays_corrections_alone_in_any_order(before, now, doubtful):
    hit = scored("a", 4, PRIZE)
    hit = hit._replace(hit=hit.hit._replace(doubtful=doubtful))
    assert Ratings(now).apply(Ratings(before).apply(hit)) == Ratings(reversed(now)).apply(hit)
    assert Ratings([]).apply(Ratings(now).apply(hit)) == hit


@pytest.fixture
def stream(collection):
    texts = {"prize": PRIZE, "copy": PRIZE + " She was absent.", "ferry": FERRY, "unnamed": "The novelist has left."}
    index_documents(collection, [Document(id, DAY + at, body=text) for at, (id, text) in enumerate(texts.items())])
    add_entities(collection, QUILL, title_only=True)
    run_stream(collection)
    return collection


def by_id(collection):
    return {hit.id: hit for hit in read_hits(collection)}


def test_a_correction_reaches_its_copies_at_once_and_later_and_undo_takes_it_back(stream):
    before = by_id(stream)
    judge_hit(stream, "prize", QUILL, "garbage")
    after = by_id(stream)
    assert (after["copy"].rating, after["copy"].judged) == (GARBAGE, False) and after["ferry"] == before["ferry"]
    assert after["prize"].judged and before["copy"].rating > GARBAGE
    with pytest.raises(BynameError, match="no rating of its own"):
        undo_judgment(stream, "copy", QUILL)

    index_documents(stream, [Document("late", 3 * DAY, body="Update: " + PRIZE)])
    update_hits(stream)
    assert by_id(stream)["late"].reasons == after["copy"].reasons

    assert undo_judgment(stream, "prize", QUILL) == before["prize"]
    undone = by_id(stream)
    assert undone["late"].rating > GARBAGE and {id: undone[id] for id in before} == before


def test_undo_removes_a_hit_that_only_the_rating_made(stream):
    judge_hit(stream, "unnamed", QUILL, "central")
    run_stream(stream)
    assert "unnamed" in by_id(stream)
    assert undo_judgment(stream, "unnamed", QUILL) is None and "unnamed" not in by_id(stream)
    run_stream(stream)
    assert "unnamed" not in by_id(stream)


def test_a_rating_changes_no_earlier_hit(stream):
    before = by_id(stream)
    index_documents(stream, [Document("later", 9 * DAY, body="Mara Quill bred sheep on a hill farm.")])
    judge_hit(stream, "later", QUILL, "garbage")
    run_stream(stream, until=8 * DAY)
    assert {id: hit for id, hit in by_id(stream).items() if id != "later"} == before


def test_undo_scores_a_judged_hit_of_format_1_again(stream):
    before = by_id(stream)
    keys = [judge_hit(stream, id, QUILL, "neutral").key for id in ("ferry", "unnamed")]
    with Bulk(stream.engine) as bulk:
        for kind, lacking in (("hits", "details"), ("corrections", "sketch")):
            for key, record in stream.get(kind, keys).items():
                bulk.index(stream.index(kind), key, {name: record[name] for name in record if name != lacking})
    for id in ("ferry", "unnamed"):
        undo_judgment(stream, id, QUILL)
    assert by_id(stream) == before


def test_a_rating_of_a_story_reaches_all_its_reports_and_no_other(stream):
    index_documents(stream, [Document("other", DAY, body="A garden was planted.")])
    judge_hit(stream, "other", QUILL, "central")
    ferry = stored_hit(stream, "ferry", QUILL)
    HitWriter(stream).write([ferry._replace(hit=ferry.hit._replace(story="prize"))])
    stream.refresh("hits")
    before = by_id(stream)
    assert {hit.id for hit in judge_story(stream, "prize", QUILL, "neutral")} == {"prize", "copy", "ferry"}
    assert {hit.id for hit in by_id(stream).values() if hit.rating == 0 and hit.judged} == {"prize", "copy", "ferry"}
    assert len(undo_story(stream, "prize", QUILL)) == 3 and by_id(stream) == before
    with pytest.raises(BynameError, match="nothing to undo"):
        undo_story(stream, "prize", QUILL)
    with pytest.raises(BynameError, match="no story"):
        judge_story(stream, "nothing", QUILL, "neutral")
