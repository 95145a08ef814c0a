from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.formats.times import HOUR
from byname.indexer.records import CENTRAL, GARBAGE, Document
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.scoring.stories.grouping import Report, SinglePass, gist, grouped
from byname.scoring.stream.hits import Hit, ScoredHit, Verdict

QUILL, REED = "Mara Quill", "Tomas Reed"
PRIZE = "Mara Quill wins the Tesmark prize for lighthouse novel"
HEADLINES = [
    PRIZE,
    "Tesmark prize goes to lighthouse novel by Mara Quill",
    "Mara Quill sails on the ferry Halden",
    "Ferry Halden runs aground with Tesmark prize jury",
    "Mara Quill dies",
    "",
]


def scored(id, title, hour=0, entity=QUILL, rating=CENTRAL):
    hit = Hit(id, entity, hour * HOUR, rating, 900, title, "", "", [entity], "", [], 1.0, id, "salience")
    parsed = ParsedDocument(Document(id, hit.time, title, "", ""))
    return ScoredHit(hit, Verdict(rating, 900, []), b"", "", gist=gist(parsed))


def stories(*hits):
    return [(each.hit.story, each.hit.echo) for each in grouped(hits)]


def test_a_story_crosses_entities_and_each_has_its_own_first_hit():
    reaction = "Tomas Reed praises Tesmark prize for lighthouse novel"
    hits = scored("1", PRIZE), scored("2", reaction, 1, REED), scored("3", PRIZE, 2), scored("3", PRIZE, 2, REED)
    assert stories(*hits) == [("1", False), ("1", False), ("1", True), ("1", True)]


def test_headlines_that_share_only_the_name_are_different_stories():
    titles = "Mara Quill wins a prize", "Mara Quill is arrested", "Mara Quill dies"
    assert stories(*(scored(str(n), title, n) for n, title in enumerate(titles))) == [(id, False) for id in "012"]


def test_the_same_words_a_week_later_are_another_story():
    assert stories(scored("1", PRIZE), scored("2", PRIZE, 7 * 24)) == [("1", False), ("2", False)]


def test_garbage_makes_no_later_hit_an_echo():
    assert stories(scored("1", PRIZE, rating=GARBAGE), scored("2", PRIZE, 1)) == [("1", False), ("2", False)]


@given(st.lists(st.tuples(st.integers(0, 200), st.sampled_from(HEADLINES)), max_size=30), st.integers(0, 30))
def test_stories_keep_their_ids_and_the_pass_can_be_taken_up_anywhere(documents, cut):
    hits = [scored(f"{n:02}", title, hour) for n, (hour, title) in enumerate(sorted(documents))]
    whole = list(grouped(hits))
    assert list(grouped(hits[:cut])) == whole[:cut]
    later = SinglePass(Report(each.hit.time, each.hit.story, each.gist, [QUILL]) for each in whole[:cut] if each.gist)
    assert [later.group([each])[0] for each in hits[cut:]] == whole[cut:]
    assert {each.hit.story for each in whole} == {each.hit.id for each in whole if not each.hit.echo}
