import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.indexer.text.tokenizer import Words, folded_form
from byname.retrieval.candidates import scan_names
from byname.retrieval.mentions.matcher import find_mentions, spellings

INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u2060\ufeff"
ALIKE = [
    *(("Ilka Dornenberger", f"Il{char}ka Dornen{char}berger") for char in INVISIBLE),
    *(("Ilka Dorne", f"Ilka{char} {char}Dorne") for char in INVISIBLE),
    ("Ilka Dornenberger", "Ilka\u200bDornen\u200bberger"),
    ("Ilka van Dornen", "Ilka\u200bvan\u200bDor\xadnen"),
    ("Ilka McDorne", "Ilka Mc\xadDorne"),
    ("Anne-Lise Moor", "Anne-\u200bLise Moor"),
    *((f"Tom Reed {suffix}", f"Tom Reed, {suffix}") for suffix in ("Sr", "Jnr", "III", "Esq", "Corp")),
    ("Семён Дорнёв", "СЕМЕН ДОРНЕВ"),
    ("Андрей Дорнев", unicodedata.normalize("NFD", "Андре\u0301й Дорнёв")),
    ("Νίκος Δορνάκης", "Νικος ΔΟΡΝΑΚΗΣ"),
    ("Ἑλένη Δορνάκη", "Ελένη Δορνάκη"),
    ("محمد أمين", "مُحَمَّد امـــين"),
    ("علي كريمي", "علی کریمی"),
    ("علی\u200cرضا", "علیرضا"),
    ("سلام", "ﺳﻼﻡ"),
    ("דוד בן דורן", "דָּוִד בֶּן־דּוֹרֶן"),
    ("Tolk & Wenn", "Ｔｏｌｋ＆Ｗｅｎｎ"),
    ("Ilka Dorne", "𝐈𝐥𝐤𝐚 𝐃𝐨𝐫𝐧𝐞"),
    ("Işıl İnce", "IŞIL i\u0307nce"),
    ("Griffin Dijk", "Griﬃn Dĳk"),
    ("ドルネ", "ﾄﾞﾙﾈ"),
    ("ドルネ", unicodedata.normalize("NFD", "ドルネ")),
    ("김도른", unicodedata.normalize("NFD", "김도른")),
    ("葛城", "葛\U000e0100城"),
]
CASES = [*ALIKE, *((written, name) for name, written in ALIKE if "\u200bvan" not in written)]
CASES += [("Ilka Dorne", f"Ilka{char}Dorne") for char in INVISIBLE]


def written(name, text):
    return [text[mention.start : mention.end] for mention in find_mentions([name], text)]


@pytest.mark.parametrize(("name", "form"), CASES)
def test_a_name_is_found_however_it_is_written(name, form):
    assert written(name, f"😀 So\xadon \u200e{form}\u200f won, as did {form}.") == [form, form]


def test_the_engine_finds_each_of_those_forms(collection):
    documents = [Document(str(at), 1331000000, "", f"Now {form} won.") for at, (_, form) in enumerate(CASES)]
    index_documents(collection, documents)
    for at, (name, form) in enumerate(CASES):
        assert str(at) in {each.document.id for each in scan_names(collection, [name])}, (name, form)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Ilka Dorne", "Ilka Dorne\xadnberger", []),
        ("Donald", "Mc\xadDonald", []),
        ("Dorne", "Dorne\u2060nberger", []),
        ("Ilka Dorne", "Ilka.\u200bDorne", []),
        ("Ilka Dorne", "Ilka, Dorne", []),
        ("Ilka Dorne", "said\u200bIlka\u200bDorne\u200btoday", ["Ilka\u200bDorne"]),
        ("Андрей", "Андреи", []),
        ("Δορνάκης", "Ο Δορνάκης\u0387 ναι", ["Δορνάκης"]),
        ("Amazon", "Amazon.com Inc. and Amazon.co.uk", ["Amazon", "Amazon"]),
        ("Tolk SA", "Tolk, S.A. rose", ["Tolk, S.A."]),
        ("Tom Reed Ph.D.", "Tom Reed, Ph.D. spoke", ["Tom Reed, Ph.D."]),
        ("IBM", "See IBM.com.", ["IBM"]),
    ],
)
def test_where_a_name_ends(name, text, found):
    assert written(name, text) == found


def test_a_mention_in_another_reading_counts_the_words_of_the_first():
    (mention,) = find_mentions(["Ilka Dornenberger"], "To\u200bday Ilka Dornen\u200bberger won")
    assert (mention.first, mention.after) == (2, 5)


TEXTS = st.text("aAbß ёЕςΣάا\u064e\u0640\u0301ａﬁ林ﾄﾞ\u0387.-&" + INVISIBLE, max_size=14)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXTS, st.data())
def test_the_engine_finds_whatever_the_matcher_does(collection, text, data):
    index = collection.create("stream", "2012-01")

    def analysed(text):
        found = collection.engine.request("POST", f"/{index}/_analyze", {"analyzer": "words", "text": text})
        return " " + "".join(token["token"] + " " for token in found["tokens"])

    whole = Words(text)
    words = data.draw(st.sampled_from([whole, *whole.other_readings])).words
    name = " ".join(words[data.draw(st.integers(0, 1)) :][: data.draw(st.integers(1, 3))])
    if find_mentions([name], text):
        fields = analysed(text), analysed(folded_form("", text) or "")
        assert any(analysed(" ".join(each.words)) in field for each in spellings(name) for field in fields)
