"""Model-written sentences, and how each must be taken."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.formats.topics import topic_of
from byname.indexer.records import Document, Rival
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity.linker import Linker
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import USUAL, Finding, Target

ABOUT = {
    "Mara Quill": "Mara Quill is a Keldrian novelist and a senator.",
    "Tomas Reed Sr.": "Tomas Reed Sr. is a pianist.",
    "Tomas Reed (pianist)": "Tomas Reed is a pianist.",
    "Lantern plc": "Lantern plc is a publishing company in Averil.",
    "Tesmark F.C.": "Tesmark Football Club is a football club that plays at Halden Park.",
    "Velmont City F.C.": "Velmont City Football Club is a football club.",
    "Victoria": "Victoria is a country on the Orvane Sea.",
    "Keldrian Senate": "The Keldrian Senate is the upper chamber of parliament.",
    "Averil (state)": "Averil is a state of Keldria. Its capital is Velmont.",
    "Halden (film)": "Halden is a film by Oskar Lind.",
}
NAMESAKES = {
    "Tom Dorrell": "Tom Dorrell is a footballer.",
    "Prince Oliver": "Prince Oliver is a member of the Keldrian royal family.",
    "Brian May": "Brian May is an English guitarist.",
    "Jordan": "Jordan is a country in the Middle East. Its capital is Amman.",
    "Jordan Pickford": "Jordan Pickford is an English footballer who plays as a goalkeeper.",
}
FILLER = " The weather was fine, and many people came to see what there was to see." * 20


def links_of(title, text, about=None, usual="", **fields):
    """`usual` is a form that the stream has shown to be the entity's name."""
    entity = describe(topic_of(title), about or (ABOUT | NAMESAKES)[title])
    vars(entity).update(fields)
    target = Target(entity)
    target.look_back([Finding(USUAL, usual, 0)] if usual else [])
    (links,) = Linker(None, [target]).link([ParsedDocument(Document("", 0, "", text))])
    return links


def taken(*arguments, **options):
    for link in links_of(*arguments, **options):
        return "aside" if link.aside else "garbage" if link.namesake else "doubtful" if link.doubtful else "found"
    return "none"


@pytest.mark.parametrize(("title", "text", "expected"), [
    ("Mara Quill", "Quill wins again", "found"),
    ("Mara Quill", "QUILL WINS AGAIN", "found"),
    ("Mara Quill", "Critics Praise Quill For Her Candour", "found"),
    ("Mara Quill", "Ministers reject Quill Orvane plan", "aside"),
    ("Mara Quill", 'They met Mara "Em" Quill there.', "found"),
    ("Mara Quill", "He signed it with a quill.", "aside"),
    ("Mara Quill", "The editor Oskar Quill resigned.", "aside"),
    ("Mara Quill", "Oskar Quill Resigns As Editor", "aside"),
    ("Mara Quill", "The editor Oskar Quill resigned. Quill is 80.", "aside"),
    ("Mara Quill", "Oskar Quill resigned, and Senator Quill thanked him.", "found"),
    ("Tomas Reed Sr.", "They cheered Tomas Reed, Sr. at the end.", "found"),
    ("Tomas Reed Sr.", "They cheered Tomas Reed, Jr. at the end.", "aside"),
    ("Mara Quill", "The Quill, a tavern, has a new cook. The Quill is old.", "doubtful"),
    ("Tomas Reed (pianist)", "The soloist Tomas Reed is back.", "doubtful"),
    ("Tomas Reed (pianist)", "The composer Tomas Reed, a keen golfer, is back.", "doubtful"),
    ("Tomas Reed (pianist)", "Tomas Reed saves it\n\nThe goalkeeper Tomas Reed is back.", "garbage"),
    ("Lantern plc", "Profits at Lantern fall", "doubtful"),
    ("Lantern plc", "Lantern Cuts Jobs After Weak Year", "doubtful"),
    ("Lantern plc", "A lantern hung over the door.", "aside"),
    ("Lantern plc", "Lantern Sales Soar\n\nEvery house wants a paper lantern this year.", "garbage"),
    ("Lantern plc", "Two boats sank in the Lantern river.", "garbage"),
    ("Tesmark F.C.", "Tesmark go top", "found"),
    ("Tesmark F.C.", "She was born in Tesmark in 1950.", "doubtful"),
    ("Tesmark F.C.", "Crowds fill the Tesmark Jazz Festival.", "garbage"),
    ("Velmont City F.C.", "A late goal saves Velmont", "found"),
    ("Velmont City F.C.", "A late goal saves Velmont United", "garbage"),
    ("Victoria", "Floods hit southern Victoria.", "found"),
    ("Victoria", "The singer Victoria Bramley is to marry.", "aside"),
    ("Victoria", "A ferry sank on Lake Victoria.", "doubtful"),
    ("Keldrian Senate", "The Senate passes the budget.", "aside"),
    ("Keldrian Senate", "The Lowmark Senate passes the budget.", "none"),
    ("Averil (state)", "Judges strike down the Averil map.", "doubtful"),
    ("Averil (state)", "He fled to the republic of Averil.", "doubtful"),
    ("Halden (film)", "Crowds queued for “Halden” all night.", "doubtful"),
    ("Halden (film)", "The ferry reached Halden at noon.", "doubtful"),
])  # fmt: skip
def test_how_a_mention_is_taken(title, text, expected):
    assert taken(title, text) == expected


@pytest.mark.parametrize(("title", "usual", "text", "expected"), [
    ("Keldrian Senate", "Senate", "The Senate passes the budget.", "found"),
    ("Keldrian Senate", "Senate", "The Lowmark Senate passes the budget.", "none"),
    ("Mara Quill", "Quill", "The editor Oskar Quill resigned. Quill is 80.", "aside"),
    ("Lantern plc", "Lantern", "Profits at Lantern fall", "found"),
    ("Lantern plc", "Lantern", "Lantern Cuts Jobs After Weak Year", "found"),
    ("Averil (state)", "Averil", "Judges strike down the Averil map.", "found"),
    ("Lantern plc", "Lantern", "A lantern hung over the door.", "aside"),
])  # fmt: skip
def test_how_it_is_taken_once_the_stream_has_shown_the_name(title, usual, text, expected):
    assert taken(title, text, usual=usual) == expected


@pytest.mark.parametrize(("title", "text", "expected"), [
    ("Tom Dorrell", "Dorrell scores again", "found"),
    ("Tom Dorrell", "O'Dorrell scores again", "aside"),
    ("Tom Dorrell", "A late goal by Sean O’Dorrell won it.", "aside"),
    ("Prince Oliver", "Prince Oliver opens a school", "found"),
    ("Prince Oliver", "Jamie Oliver opens a restaurant", "aside"),
    ("Prince Oliver", "Oliver Bramley scores twice. Oliver is 20.", "aside"),
    ("Prince Oliver", "The prize went to Oliver." + FILLER, "aside"),
    ("Prince Oliver", "Oliver wins again", "doubtful"),
    ("Brian May", "The shop opens on 1 May.", "aside"),
    ("Brian May", "It closed in May, and opens May 5.", "aside"),
    ("Brian May", "Theresa May resigns", "aside"),
    ("Jordan", "Floods hit southern Jordan.", "found"),
    ("Jordan", "Jordan Pickford saved it. Fans love Jordan.", "aside"),
    ("Jordan", "Michael Jordan sells his team. Jordan is 60.", "aside"),
    ("Jordan", "Michael Jordan lands in Jordan.", "found"),
    ("Jordan Pickford", "Mary Pickford starred. Pickford was 30.", "aside"),
], ids=lambda value: value[:40])  # fmt: skip
def test_other_bearers_of_a_word_are_not_the_entity(title, text, expected):
    assert taken(title, text) == expected


@pytest.mark.parametrize(("title", "text", "mentions"), [
    ("Jordan Pickford", "Jordan Pickford saved it. Pickford is 30.", ["Jordan Pickford", "Pickford"]),
    ("Brian May", "Brian May plays on 1 May. Fans adore May.", ["Brian May", "May"]),
])  # fmt: skip
def test_a_full_name_settles_its_short_form(title, text, mentions):
    (link,) = links_of(title, text)
    parsed = ParsedDocument(Document("", 0, "", text))
    assert [parsed.span(*each[:2]) for each in link.mentions] == mentions and taken(title, text) == "found"


def test_an_alias_is_a_name_that_others_may_bear_too():
    assert taken("Mara Quill", "Critics hail Bramley") == "none"
    for text, expected in {"Critics hail Bramley": "found", "Oskar Bramley resigned. Bramley is 80.": "aside"}.items():
        assert taken("Mara Quill", text, aliases=["Bramley"]) == expected, text


def test_a_rule_or_a_rivals_name_rules_out_only_itself():
    rivals = [Rival("Lantern Bank"), Rival("Lantern, Orvane")]
    for text, expected in {
        "She won the Lantern Prize.": "aside",
        "The Lantern Prize is paid for by Lantern.": "doubtful",
        "Savers leave Lantern Bank.": "aside",
        "They froze a Lantern bank account.": "doubtful",
        "Shares of Lantern, Orvane and Halden fell.": "doubtful",
    }.items():
        assert taken("Lantern plc", text, excluded=["lantern prize"], rivals=rivals) == expected, text


def test_a_context_that_fits_a_firm_outweighs_an_article_before_its_name():
    about = "Halden Water is a utility company that supplies Velmont and Averil with water."
    entity = describe(topic_of("Halden Water"), about)
    texts = [f"In Velmont and Averil, water supplies depend on {name}." for name in ("Halden", "the Halden")]
    links = Linker(None, [Target(entity)]).link([ParsedDocument(Document("", 0, "", text)) for text in texts])
    assert [(link.doubtful, link.namesake) for (link,) in links] == [(False, False), (False, False)]


def test_a_rival_takes_the_documents_that_fit_it_but_not_a_full_name():
    rivals = [Rival("Oskar Quill", "Oskar Quill is a goalkeeper for Tesmark Rovers in the Orvane League.")]
    text = "Quill is leaving Tesmark Rovers and the Orvane League, the goalkeeper said."
    assert [taken("Mara Quill", text), taken("Mara Quill", text, rivals=rivals)] == ["found", "aside"]
    assert taken("Mara Quill", f"Mara {text}", rivals=rivals) == "found"


def test_the_everyday_names(data):
    for case in map(json.loads, (data / "everyday-names.jsonl").read_text().splitlines()):
        assert (taken(case["title"], case["text"], case["about"]) in ("found", "doubtful")) == case["found"], case[
            "text"
        ]


words = st.lists(st.sampled_from([*"the in of Mr New Oskar Quill Show A s river".split(), ".", ",", "-", "'", "\n\n"]))


@given(words, words, st.sampled_from(["", " "]))
def test_a_full_name_is_found_whatever_stands_around_it(before, after, blank):
    assert taken("Mara Quill", f"{blank.join(before)} Mara Quill {blank.join(after)}") == "found"


@given(words, words, st.sampled_from(sorted(ABOUT)))
def test_a_name_is_at_worst_set_aside_and_never_lost(before, after, title):
    name = describe(topic_of(title), ABOUT[title]).variants[-1].name
    assert taken(title, " ".join([*before, ",", name, ",", *after])) != "none"
