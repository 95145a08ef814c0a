from collections import Counter

import pytest

from byname.indexer.formats.topics import topic_of
from byname.indexer.records import Page
from byname.retrieval.entities.describe import describe
from byname.retrieval.entities.page_names import names_in
from byname.retrieval.entities.variants import active_variants, paper_variants
from byname.retrieval.mentions.target import Target


def test_weights_are_the_papers():
    page = Page("Mara Quill (writer)", "", ["M. Quill"], Counter({"Mara Quill": 4, "Quill": 2, "QUILL's books": 1}))
    assert [variant[:3] for variant in paper_variants(page.title, ["Mara Elin Quill"], page)] == [
        ("Mara Quill", 1, "title"), ("Mara Elin Quill", 1, "bold"), ("Quill", 0.25, "anchor"),
        ("M. Quill", 0.125, "redirect"), ("QUILL's books", 0.125, "anchor"),
    ]  # fmt: skip


# A question mark is a name that needs context.
@pytest.mark.parametrize(("title", "text", "kind", "names"), [
    ("Mara E. Quill", "Mara Elin Quill (born 1968) is a novelist.", "person", "Mara Elin Quill, Mara Quill, Quill?"),
    ("Ada van Dijk (poet)", "", "person", "van Dijk?"),
    ("Lu Wenhao", "Lu Wenhao is a Chinese economist.", "person", "Lu?"),
    ("Pope Aldric", "Pope Aldric is a bishop.", "person", "Aldric?"),
    ("Aldric, Prince of Orvane", "", "person", ""),
    ("Tesmark F.C.", "", "organisation", "Tesmark?"),
    ("Tesmark United F.C.", "", "organisation", "Tesmark United"),
    ("Tesmark Rovers", "Tesmark Rovers is a rugby team.", "organisation", ""),
    ("Halden Platforms", "Halden Platforms, Inc. is a software company.", "organisation", "Halden?"),
    ("The Oskar Velmont Company", "", "organisation", "Oskar Velmont"),
    ("Orvane Port Authority", "The Orvane Port Authority (ORPA), also known as Averil House, is an agency.",
     "organisation", "ORPA, Averil House"),
    ("Supreme Court of Keldria", "", "organisation", ""),
    ("Keldrian Ministry of Transport", "", "organisation", ""),
    ("University of Averil", "", "organisation", ""),
    ("Averil, Orvane", "Averil is the largest of the five ports of Orvane.", "place", "Averil?"),
    ("Keldria", "Keldria, officially the Kingdom of Keldria, is a land. " + "A Keldrian farmer came. " * 3,
     "place", "Kingdom of Keldria, Keldrian"),
    ("Lowmark", "Lowmark is a country. " + "Then the Fennish government met. " * 5, "place", "Fennish"),
    ("The Salt Ledger", "The Salt Ledger is a novel by Mara Quill.", "other", "Salt Ledger"),
])  # fmt: skip
def test_kinds_and_the_names_of_each(title, text, kind, names):
    entity = describe(topic_of(title), text)
    derived = {each.name + "?" * each.weak for each in entity.variants[1:]}
    assert (entity.kind, derived) == (kind, set(filter(None, names.split(", "))))
    assert len(active_variants(entity, paper=True)) == 1


@pytest.mark.parametrize(("title", "text", "form"), [
    ("Ada van Dijk (poet)", "", "Dijk"),
    ("Lu Wenhao", "Lu Wenhao is a Chinese economist.", "Wenhao"),
    ("Xi Jinping", "Xi Jinping is a Chinese politician.", "Jinping"),
    ("Aldric III", "Aldric III is King of Keldria.", "King Aldric"),
    ("Tesmark United F.C.", "", "Tesmark"),
    ("Tesmark Rovers", "Tesmark Rovers is a rugby team.", "Rovers"),
    ("The Oskar Velmont Company", "", "Velmont"),
    ("Supreme Court of Keldria", "", "Supreme Court"),
    ("Keldrian Ministry of Transport", "", "Ministry of Transport"),
    ("Keldrian Ministry of Transport", "", "Transport Ministry"),
    ("University of Averil", "", "Averil University"),
    ("Lowmark Institute for Labour and Development Studies", "", "LILDS"),
    ("Keldria", "Keldria is a country.", "Keldrian"),
])  # fmt: skip
def test_a_guess_is_only_proposed_and_can_be_blocked(title, text, form):
    entity = describe(topic_of(title), text)
    assert form in {each.name for each in Target(entity).forms} - {each.name for each in Target(entity).variants}
    entity.blocked = [form.lower()]
    assert form not in [each.name for each in Target(entity).forms]


def test_no_acronym_is_made_up():
    entity = describe(topic_of("England Women's National Rugby Union Team"), "It represents England in rugby union.")
    assert [each.name for each in Target(entity).variants if each.name.isupper()] == []


def test_related_names_keep_their_small_first_letter():
    assert set(names_in("The firm sold the iPod and eBay shares in Port Averil.")) == {"iPod", "eBay", "Port Averil"}
