import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.formats.times import DAY
from byname.indexer.records import CENTRAL, Document
from byname.scoring.stories.copies import SIZE
from byname.scoring.stories.lines import line_of, whole_sentences
from byname.scoring.stories.story import Story, is_comment, stories_of
from byname.scoring.stream.hits import Hit, ScoredHit, Verdict


def hit(id="a", title="Mara Quill wins a prize", story="s", url="", time=0, confidence=900):
    marks = [(title.index("Quill"), title.index("Quill") + 5)] if "Quill" in title else []
    found = Hit(id, "Mara Quill", time, CENTRAL, confidence, title, "", url, ["Quill"], "", [], 1, story, "m")
    return found._replace(title_marks=marks)


def scored(id, texts, **fields):
    """`texts` are seeds. Hits that share some of them are alike, and those that share all are copies."""
    vector = sum(np.random.default_rng(seed).normal(size=SIZE) for seed in texts)
    sketch = np.rint(127 * vector / np.linalg.norm(vector)).astype(np.int8).tobytes()
    return ScoredHit(hit(id, **fields), Verdict(CENTRAL, 900, []), sketch, "")


@pytest.mark.parametrize(
    ("title", "url", "comment"),
    [
        ("Mara Quill dies aged 80", "https://post.example/books/quill", False),
        ("Mara Quill obituary", "", True),
        ("Quill got it wrong", "https://post.example/opinion/quill", True),
        ("Opinion | Quill got it wrong", "", True),
        ("Salt review – Quill at her best", "", True),
        ("Minister orders review of Quill's grant", "", False),
        ("Why Quill left", "", True),
        ("I was Quill's editor", "", True),
        ("‘Why me? I did nothing’: Quill denies fraud", "", False),
        ("Libraries must stay open, says Quill", "", False),
        ("US bans Quill's novel", "", False),
    ],
)
def test_comment_is_told_from_reports(title, url, comment):
    assert is_comment(hit(title=title, url=url)) == comment


def test_the_report_leads_an_earlier_and_surer_obituary():
    obituary = scored("a", [1, 2], title="Mara Quill obituary", confidence=990)
    (story,) = stories_of([obituary, scored("b", [1, 3], title="Mara Quill dies", confidence=700, time=60)])
    assert ([each.id for each in story.reports], story.id, story.time) == (["b", "a"], "s", 0)


def test_outlets_count_and_copies_do_not():
    def importance(*texts):
        hits = [scored(str(n), each, url=f"https://{n}.example/") for n, each in enumerate(texts)]
        return stories_of(hits)[0].importance

    assert importance([1, 2]) == importance([1, 2], [1, 2], [1, 2]) < importance([1, 2], [1, 3])


def test_a_story_that_later_reports_go_back_to_matters_more():
    hits = [scored("alone", [9], story="alone"), scored("first", [1, 2], story="first", time=1)]
    assert stories_of(hits)[0].id == "alone"
    assert stories_of([*hits, scored("later", [1, 3], story="later", time=4 * DAY)])[0].id == "first"


@given(st.permutations(range(8)))
def test_every_hit_is_in_one_story_whatever_the_order(order):
    hits = [scored(str(n), [n % 3, 10 + n], story=str(n % 3), time=n // 2) for n in range(8)]
    stories = stories_of(hits[n] for n in order)
    assert stories == stories_of(hits)
    assert sorted(each.id for story in stories for each in story.hits) == list("01234567")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_sentences_are_whole(gap):
    quoted = "Quill said: “I am going. Nobody made me do it.”"
    parts = ["Novelist leaves after a long row", "Quill at home. Photograph: A Lens for the Post.", quoted]
    assert list(whole_sentences(gap.join([*parts, "She had led the board since the…"]))) == [quoted]


def test_a_wrapped_sentence_stays_whole():
    assert list(whole_sentences("The board met\nMara Quill at the\nharbour.")) == [
        "The board met Mara Quill at the harbour."
    ]


@pytest.mark.parametrize(
    ("title", "quoted"),
    [("Quill quits the board", False), ("Board in turmoil", True), ("Quill vowed to mend the board", True)],
)
def test_the_line_says_what_the_headline_does_not(title, quoted):
    news = "Mara Quill has resigned from the board."
    documents = {
        "a": Document("a", 0, title, "Few on the board had much time for Quill."),
        "b": Document("b", 0, "A long day", news),
    }
    assert line_of(Story([hit("a", title), hit("b", "A long day")]), documents) == (news if quoted else "")
