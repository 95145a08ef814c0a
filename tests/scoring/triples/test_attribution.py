"""Whom a word describes, on model-written sentences. X stands for the person's name, HE and HIS for pronouns."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.knowledge.facts import Fact
from byname.indexer.records import Sentence
from byname.scoring.triples.attribution import IMPLIED, LISTED, STATED, strength
from byname.scoring.triples.descriptions import descriptions
from byname.scoring.triples.evidence import Evidence
from byname.scoring.triples.learned.value_names import names_of

PERSON = "Tom Reed"
MENTIONS = {"X": "Tom Reed", "REED": "Reed", "TOM": "Tom", "HE": "he", "HIS": "his", "HIM": "him"}


def sentence(text, position=7):
    for word, mention in MENTIONS.items():
        text = text.replace(word, f"[Tom_Reed|{mention}]")
    return Sentence(text, [PERSON], position)


def attribution(person, sentence, names):
    return strength(descriptions(person, sentence.text), names)


def said(text, value):
    names = names_of(value, place=value in ("France", "Germany", "United States of America"))
    strengths = {attribution(PERSON, sentence(form), names) for form in (text, text.replace(",", " ,")[:-1] + " .")}
    assert len(strengths) == 1, "blanks around punctuation must not matter"
    return strengths.pop()


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("X (born 1950) is a French singer, actor and poet.", "Poet", STATED),
        ("TOM Alan REED, Jr. (1900-1980) was a poet who wrote odes.", "Poet", STATED),
        ("X is a film director and producer.", "Film Producer", STATED),
        ("X is a singer-songwriter.", "Singer", STATED),
        ("They met the poet and painter X in Rome.", "Poet", STATED),
        ("Poet X read there.", "Poet", STATED),
        ("She married X, a poet, in May.", "Poet", STATED),
        ("She married X, who was a poet.", "Poet", STATED),
        ("HE studied law and later became a poet.", "Poet", STATED),
        ("HE worked in Rome as a teacher.", "Teacher", STATED),
        ("HIS career as a lawyer was short.", "Lawyer", STATED),
        ("As a poet, REED was slow.", "Poet", STATED),
        ("Critics regarded HIM as a poet.", "Poet", STATED),
        ("HE was one of the finest poets of the age.", "Poet", STATED),
        ("It drew poets such as Ann Lee, Bo Ek and X.", "Poet", LISTED),
        ("X was a barrister.", "Lawyer", LISTED),
        ("HE wrote many poems.", "Poet", IMPLIED),
        ("X was a German-born French poet.", "France", STATED),
        ("X was a German-born French poet.", "Germany", IMPLIED),
        ("HE was born in Lyon, France.", "France", IMPLIED),
        ("HE was President of the Federal Republic of Germany.", "Germany", LISTED),
        ("HE took French citizenship in 1950.", "France", LISTED),
    ],
)
def test_a_value_is_said_of_the_person(text, value, expected):
    assert said(text, value) == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("HE worked with mathematician Ann Lee.", "Mathematician"),
        ("Actor Greg Lee portrays REED in the film.", "Actor"),
        ("X was the son of a farmer.", "Farmer"),
        ("X was a farmer's son.", "Farmer"),
        ("HE married an actress.", "Actor"),
        ("HE was a poet and married actress Ann Lee.", "Actor"),
        ("HE met Ann Lee, who was a poet.", "Poet"),
        ("HE played a lawyer.", "Lawyer"),
        ("HE appeared as a lawyer.", "Lawyer"),
        ("HE is known for HIS role as a lawyer.", "Lawyer"),
        ("HIS father was a farmer.", "Farmer"),
        ("HIS father, Alan REED, was a farmer.", "Farmer"),
        ("The father of X was a farmer.", "Farmer"),
        ("HE was a poet and HIS wife was a painter.", "Painter"),
        ("HE was not a poet.", "Poet"),
        ("HE wanted to become a poet.", "Poet"),
        ("HE described Ann Lee as a poet.", "Poet"),
        ("The director cast X.", "Film Director"),
        ("X was an art director.", "Film Director"),
        ("HE wrote about the poems of Ann Lee.", "Poet"),
        ("HE toured France with a French poet.", "France"),
        ("X is an American football player.", "United States of America"),
        ("HE was President of the French Academy.", "France"),
        ("In France painters such as X were feted.", "France"),
        ("HE played a large role in the war.", "Actor"),
        ("HE taught himself the oud.", "Teacher"),
        ("For the French poet, see X.", "Poet"),
    ],
)
def test_a_value_that_is_said_of_someone_else_or_not_at_all_counts_for_nothing(text, value):
    assert said(text, value) == 0


WORDS = "X HE HIS REED is was a the , and as poet French-born of ( ) \" 's who such by \ue000 -born"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=14).map(" ".join))
def test_nothing_is_said_of_a_person_who_is_not_marked(text):
    for names in (names_of("Poet"), names_of("France", place=True)):
        assert attribution(PERSON, sentence(text), names) in (0, IMPLIED, LISTED, STATED)
        assert attribution("Ann Lee", sentence(text), names) == 0


def test_evidence_is_about_the_person_and_the_plainest_comes_first():
    texts = ["HE met the poet Ann Lee .", "HE wrote poems .", "HE took up the oud .", "They quote the poet X ."]
    found = [sentence(text, position) for position, text in enumerate(texts, 5)]
    evidence = Evidence(PERSON, found)
    assert evidence.of(Fact(PERSON, "profession", "Poet"), nearest=[found[0].text]) == [found[3].text, found[1].text]
    assert evidence.of(Fact(PERSON, "instrument", "Oud")) == [found[2].text]


def test_a_lead_in_another_language_is_evidence():
    lead = sentence("X ist ein deutscher Dichter.", 0)
    assert Evidence(PERSON, [lead]).of(Fact(PERSON, "profession", "Dichter")) == [lead.text]
