import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from byname.scoring.stories.grouping import group_stories
from byname.scoring.stream.hits import Hit, ScoredHit, Verdict

BASES = np.linalg.qr(np.random.default_rng(0).normal(size=(256, 2)))[0].T


def scored(id, entity, degrees, story=None, hour=0, confidence=900, site="a"):
    """The cosine of two hits' texts is that of the angle between them."""
    vector = np.cos(np.radians(degrees)) * BASES[0] + np.sin(np.radians(degrees)) * BASES[1]
    url = f"https://www.{site}.example/{id}"
    hit = Hit(id, entity, hour * 3600, 2, confidence, id, "", url, [], "", [], 1.0, story or id, "salience")
    return ScoredHit(hit, Verdict(2, confidence, []), np.rint(vector * 127).astype(np.int8).tobytes(), "")


def ids(*hits):
    return [sorted(hit.id for hit in story.reports) for story in group_stories(hits)]


def test_a_story_has_its_documents_entities_echoes_and_copies():
    hits = scored("1", "A", 0), scored("1", "B", 0, confidence=990), scored("2", "A", 50, "1", site="b")
    (story,) = group_stories([*hits, scored("3", "C", 10, site="c"), scored("4", "A", 5, "1")])
    assert (story.best.id, story.entities, len(story.hits)) == ("1", ["B", "A", "C"], 5)
    assert [hit.id for hit in story.other_outlets] == ["2", "3"]


def test_reports_on_one_pattern_about_different_entities_stay_apart():
    assert ids(scored("1", "A", 0), scored("2", "B", 45)) == [["1"], ["2"]]


def test_a_chain_of_echoes_runs_away_neither_in_subject_nor_in_time():
    assert ids(*(scored(str(n), "A", 40 * n, "0", hour=n) for n in range(4))) == [["0", "1"], ["2", "3"]]
    assert ids(*(scored(str(n), "A", 0, "0", hour=48 * n) for n in range(4))) == [["0", "1"], ["2", "3"]]


@given(st.lists(st.tuples(st.integers(0, 12), st.sampled_from("ABC")), unique=True))
def test_every_hit_is_in_one_story_whatever_the_order(pairs):
    hits = [scored(str(n), entity, 23 * n, hour=9 * n) for n, entity in pairs]
    assert sorted(hit for story in group_stories(hits) for hit in story.hits) == sorted(each.hit for each in hits)
    assert sorted(ids(*hits)) == sorted(ids(*reversed(hits)))


def test_alike_texts_whose_headlines_share_only_the_name_are_two_stories():
    titles = "Pilots strike at Port Vale", "Port Vale outlaws heavy fuel", "Port Vale's pilots walk out"
    hits = [scored(str(n), "Port Vale", angle, "0", hour=n) for n, angle in enumerate((0, 45, -45))]
    titled = (each._replace(hit=each.hit._replace(title=title)) for each, title in zip(hits, titles, strict=True))
    assert ids(*titled) == [["0", "2"], ["1"]]
