import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byname.scoring.updates.novelty import NEW, Known
from byname.scoring.updates.wording import terms

LEAD = [
    "Mara Quill (born 4 May 1961) is a Welsh sculptor who has directed the Harbour Gallery in Cardiff since 2009.",
    "She won the Brandt Prize in 1998, and has sold 1,200 bronzes.",
    "She advises the International Sculpture Council.",
]
KNOWN = Known(" ".join(LEAD), ["Mara Quill", "Quill"])


@pytest.mark.parametrize(
    "sentence",
    [
        *LEAD,
        LEAD[0].upper(),
        "Quill, a sculptor from Wales, has run Cardiff's Harbour Gallery since 2009.",
        "In 1998 the Brandt Prize went to Quill, according to the Evening Post.",
        "CARDIFF, June 3 (Wire) - Quill has sold 1200 bronzes.",
        "Quill advises the ISC.",
    ],
)
def test_copies_and_rewordings_are_known(sentence):
    assert KNOWN.novelty(sentence).score < NEW


@pytest.mark.parametrize(
    "sentence",
    [
        "Quill has died.",
        "Quill melts her bronzes.",
        "Quill becomes president of the International Sculpture Council.",
        "Quill is leaving the Harbour Gallery.",
        "Quill steps down from the Harbour Gallery in Cardiff.",
        "Quill no longer directs the Harbour Gallery in Cardiff.",
        "Quill has bought 1,200 bronzes.",
        "Quill will enlarge the Harbour Gallery in Cardiff.",
    ],
)
def test_events_in_the_known_words_are_new(sentence):
    assert KNOWN.novelty(sentence).score >= NEW


@pytest.mark.parametrize(
    ("line", "was", "now"),
    [(0, "2009", "2011"), (0, "May", "June"), (0, "Cardiff", "Swansea"), (1, "1,200", "1,500"), (1, "1998", "2009")],
)
def test_another_detail_is_news_and_is_named(line, was, now):
    novelty = KNOWN.novelty(LEAD[line].replace(was, now))
    assert novelty.score >= NEW
    assert novelty.change == (LEAD[line], [was], [now])


@pytest.mark.parametrize(
    ("one", "other"),
    [("1.4bn", "1,400 million"), ("twenty-first", "21"), ("two million", "2m"), ("1993–98", "1993 to 1998")],
)
def test_a_number_is_the_same_however_it_is_written(one, other):
    assert [term.key for term in terms(one)] == [term.key for term in terms(other)] != []


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(" ".join(LEAD).split()) | st.text(max_size=6), max_size=25).map(" ".join))
def test_a_page_knows_each_of_its_own_sentences(text):
    known = Known(text, ["Quill"])
    assert all(known.novelty(sentence).score < NEW for sentence in known.sentences)


@pytest.mark.parametrize(
    ("page", "ended"),
    [
        ("Mara Quill is a former dancer who is head coach of Halden.", False),
        ("Mara Quill is a retired dancer and the current head coach of Halden.", False),
        ("Mara Quill is a dancer and former head coach of Halden.", True),
    ],
)
def test_a_departure_is_known_only_if_that_post_has_ended(page, ended):
    assert Known(page, ["Mara Quill"]).has("departure", "head coach", "2026") == ended
