import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byname.indexer.errors import BynameError
from byname.indexer.formats.times import from_iso
from byname.indexer.formats.topics import topic_of
from byname.indexer.records import Document
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity.linker import Linker
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import Target
from byname.scoring.updates.parser import parse
from byname.scoring.updates.statements import SENTENCES, statements

QUILL = describe(topic_of("Mara Quill"), "Mara Quill is a Welsh sculptor.", kind="person")
ACME = describe(topic_of("Tarnwick Motors"), "Tarnwick Motors is a company that makes vans.", kind="organisation")
TODAY = "2026-05-14"  # a Thursday


def read(body, title="", entity=QUILL):
    parsed = ParsedDocument(Document("a", from_iso(f"{TODAY}T12:00:00Z"), title, body))
    mentions = [each for link in Linker(None, [Target(entity)]).link([parsed])[0] for each in link.mentions]
    return statements([(parsed, mentions)], entity)[0]


def events(body, title=""):
    entity = ACME if "Tarnwick" in body + title else QUILL
    return [event for each in read(body, title, entity) for event in each.events]


@pytest.mark.parametrize(
    ("sentence", "kind", "value"),
    [
        ("Mara Quill, the Welsh sculptor, has died at 80.", "death", ""),
        ("Mara Quill was found dead at her home.", "death", ""),
        ("The museum has appointed the veteran sculptor Mara Quill as its director.", "appointment", "director"),
        ("Mara Quill has been named chair of the Arts Council.", "appointment", "chair of the Arts Council"),
        ("Mara Quill has stepped down as director.", "departure", "director"),
        ("The museum has sacked its director, Mara Quill.", "departure", "director"),
        ("Mara Quill beat Ann Lee to win the Brandt Prize.", "award", "Brandt Prize"),
        ("The Brandt Prize was awarded to Mara Quill.", "award", "Brandt Prize"),
        ("Tarnwick Motors has bought Dunmore Axles.", "acquisition", "Dunmore Axles"),
        ("Dunmore Axles has acquired Tarnwick Motors.", "acquisition", "Dunmore Axles"),
        ("Mara Quill was found not guilty of fraud.", "legal", "found not guilty of fraud"),
        ("Mara Quill, who has died aged 87, was a sculptor.", "death", ""),
        ("Mara Quill's novel has won the Brandt Prize.", "award", "Brandt Prize"),
        ("Dunmore has completed its takeover of Tarnwick Motors.", "acquisition", "Dunmore"),
        ("Police said that Mara Quill was charged with fraud.", "legal", "charged with fraud"),
    ],
)
def test_changes(sentence, kind, value):
    assert events(sentence) == [(kind, value, "happened", TODAY)]


@pytest.mark.parametrize(
    ("headline", "kind", "status"),
    [
        ("Mara Quill named museum director", "appointment", "happened"),
        ("Mara Quill jailed for two years", "legal", "happened"),
        ("MARA QUILL WINS BRANDT PRIZE", "award", "happened"),
        ("Museum names Mara Quill as new director", "appointment", "happened"),
        ("Tarnwick Motors win FA Cup", "award", "happened"),
        ("Mara Quill to resign", "departure", "expected"),
    ],
)
def test_headlines(headline, kind, status):
    assert [(each.kind, each.status) for each in events("", headline)] == [(kind, status)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Mara Quill fired down an ace.",
        "Mara Quill is a dead ringer for her aunt.",
        "Mara Quill was named in a lawsuit.",
        "Mara Quill's driver has died.",
        "Mara Quill has sacked her assistant.",
        "Mara Quill said that Ann Lee had resigned.",
        "Mara Quill left the room.",
        "Quill, the daughter of Mara Quill, was arrested.",
        "Mara Quill won the argument.",
        "Mara Quill, who won the Brandt Prize, opened a foundry.",
        "Tarnwick Motors bought new robots.",
    ],
)
def test_no_change(sentence):
    assert read(sentence, entity=ACME if "Tarnwick" in sentence else QUILL)
    assert events(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("Mara Quill will resign.", "expected"),
        ("Critics urged Mara Quill to resign.", "expected"),
        ("Critics demanded Mara Quill's resignation.", "expected"),
        ("If Mara Quill resigns, the museum closes.", "expected"),
        ("There are rumours that Mara Quill has resigned.", "expected"),
        ("Mara Quill has not resigned.", "denied"),
        ("Mara Quill refused to resign.", "denied"),
        ("The museum denied that Mara Quill had resigned.", "denied"),
        ("Mara Quill said that she has resigned.", "happened"),
    ],
)
def test_status(sentence, status):
    assert [(each.kind, each.status) for each in events(sentence)] == [("departure", status)]


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("in 2019", "2019-01-01"),
        ("in March 2019", "2019-03-01"),
        ("in November", "2025-11-01"),
        ("on 3 May", "2026-05-03"),
        ("on Monday", "2026-05-11"),
        ("yesterday", "2026-05-13"),
        ("last year", "2025-01-01"),
        ("last month", "2026-04-01"),
        ("three years ago", "2023-01-01"),
    ],
)
def test_dates(words, day):
    assert [each.date for each in events(f"Mara Quill resigned {words}.")] == [day]


def test_sentences_about_other_things_do_not_use_up_the_limit():
    body = "Mara Quill opened a show. " + "It rained all day. " * 2 * SENTENCES + "Mara Quill has resigned as director."
    assert [each.kind for each in events(body)] == ["departure"]


def test_an_obituary_reports_one_change():
    assert [each.kind for each in events("Mara Quill has died. She won the Brandt Prize.")] == ["death"]


def test_following_sentences_count_until_the_subject_changes():
    own = ["Mara Quill resigned.", "She moves to Oslo in May.", "In 2019, she opened a foundry."]
    found = read(" ".join([*own, "Ann Lee takes over.", "She is a painter."]))
    assert [(each.text, each.before) for each in found] == [(own[0], ""), (own[1], own[0]), (own[2], own[0])]
    own = ["Tarnwick Motors opened a plant.", "The company hired 300 welders."]
    assert [each.text for each in read(" ".join([*own, "The mayor came.", "It rained."]), entity=ACME)] == own


def test_a_pronoun_after_a_passing_mention_is_someone_else():
    assert len(read("Ann Lee, a pupil of Mara Quill, won. She moves to Oslo.")) == 1


def test_changes_come_before_facts_and_facts_before_comment():
    change, fact, *rest = (
        read(sentence)[0].weight
        for sentence in (
            "Mara Quill has resigned as director.",
            "Mara Quill has opened a foundry in Oslo.",
            "I think Mara Quill should open a foundry.",
            "“It is a very fine day for all of Wales,” Mara Quill said.",
            "Tom Reed, a friend of Mara Quill, opened a bakery.",
        )
    )
    assert change > fact > 2 * max(rest)


def test_a_reversal_is_marked():
    said = "Mara Quill's death is {} being treated as terrorism."
    assert [read(said.format(word))[0].negated for word in ("not", "now")] == [True, False]


def test_a_long_document_is_read_from_its_opening():
    found = read(" ".join(f"Mara Quill made statue {number}." for number in range(100)), "A headline")
    assert [each.place for each in found] == list(range(1, SENTENCES + 1))


WORDS = "Mara Quill|she|resigned|won|the|new|chair|of|not|to|as|in 2019|on 31 February|9999 years ago|“|,|.|\n|'s"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=14).map(" ".join))
def test_any_text_is_quoted_as_it_stands(text):
    for each in read(text, text):
        assert each.text == " ".join(f"{text}\n\n{text}"[each.start : each.end].split())
        assert 0 <= each.weight <= 1


def test_a_folder_without_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("BYNAME_PARSER", str(tmp_path))
    with pytest.raises(BynameError, match="BYNAME_PARSER"):
        parse(["She died."])


def test_spacy_is_not_imported_until_it_is_needed():
    code = "import sys, byname.scoring.updates.statements as s; s.parse([]); sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
