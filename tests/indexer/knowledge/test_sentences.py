import gzip
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer import limits
from byname.indexer.knowledge.facts import store_facts
from byname.indexer.knowledge.sentences import derive_sentences, index_sentences, store_article
from byname.indexer.records import Sentence
from byname.indexer.wikipedia.dumps import Dump
from byname.indexer.wikipedia.person_marks import MARK, mark_sentences, marked_persons, unmarked
from byname.indexer.wikipedia.wikitext import parse_article
from byname.retrieval.persons import person_sentences

LINES = [
    "[Zoë_Marsh|Zoë Marsh] ( born 1970 ) is a poet .",
    "[Zoë_Marsh|She] married [Tom_Reed_(pianist)|Tom Reed] , who admired [Zoë_Marsh|her] .",
]
ARTICLE = (
    "'''Ada K. Byron''' (born 1950) is a [[poet]] from St. Ives.<ref>Byron, p. 4.</ref> The town is small and wet. "
    'She wrote "Why? [sic]" with [[J. K. Reed|Dr. J. K. Reed]]. He admired her work greatly.\n\n'
    "== Works ==\n* Byron's Tales\n[[Category:1950 births]]"
)


def texts(collection):
    return {person: [one.text for one in sentences] for person, sentences in person_sentences(collection)}


def write_dump(path, pages):
    body = "".join(
        f"<page><title>{title}</title><ns>0</ns><revision><text><![CDATA[{text}]]></text></revision></page>"
        for title, text in pages.items()
    )
    path.write_text(f"<mediawiki>{body}</mediawiki>", "utf-8")
    return path


def test_every_form_of_a_file_gives_the_same_sentences_once(collection, tmp_path):
    clean = "\n".join(LINES)
    forms = [
        clean.encode(),
        ("\r\n\r\n".join(LINES) + "\r\n").encode("utf-8-sig"),
        clean.encode("utf-16"),
        unicodedata.normalize("NFD", clean).encode(),
        gzip.compress(clean.encode()),
    ]
    for number, content in enumerate(forms):
        (path := tmp_path / str(number)).write_bytes(content)
        report = index_sentences(collection, [path])
        assert (report.indexed, report.skipped, report.faults) == (2, 0, [])
    assert texts(collection) == {"Zoë Marsh": LINES, "Tom Reed (pianist)": LINES[1:]}


def test_what_is_no_sentence_is_counted_and_the_rest_is_loaded(collection, tmp_path):
    (mixed := tmp_path / "mixed").write_text(
        f"Nobody [here] .\n{'x' * (limits.SENTENCE_CHARS + 1)}\n{LINES[0]}", "utf-8"
    )
    (wrong := tmp_path / "wrong").write_text("Ada Byron\tPoet\n")
    (cut := tmp_path / "cut").write_bytes(gzip.compress(LINES[0].encode())[:-12])
    report = index_sentences(collection, [wrong, tmp_path / "absent", cut, mixed])
    assert (report.indexed, report.reasons) == (1, {"no person is marked": 2, "too long for a sentence": 1})
    causes = ["has no sentence about a person", "cannot be opened", "cut off", "mixed, line 2: is longer"]
    assert all(cause in fault for cause, fault in zip(causes, report.faults, strict=True))


def test_an_article_marks_its_name_its_pronouns_and_linked_persons():
    persons = {"Ada Byron": "Ada Byron", "J. K. Reed": "Jon Reed"}
    assert list(mark_sentences("Ada Byron", parse_article(ARTICLE), persons)) == [
        "[Ada_Byron|Ada] K. [Ada_Byron|Byron] (born 1950) is a poet from St. Ives.",
        '[Ada_Byron|She] wrote "Why? (sic)" with [Jon_Reed|Dr. J. K. Reed].',
        "He admired [Ada_Byron|her] work greatly.",
    ]


def test_a_dump_marks_its_biographies_and_the_subjects_of_facts(collection, tmp_path):
    town = "It was praised by [[Lady Byron]] in 1990. It lies in [[Cornwall]] by the sea. [[Tom Reed]] was born there."
    pages = {"St. Ives": town, "Ada Byron": ARTICLE, "Lady Byron": "#REDIRECT [[Ada Byron]]"}
    store_facts(collection, "Tom Reed", "profession", {"pianist": []})
    assert index_sentences(collection, [write_dump(tmp_path / "dump.xml", pages)]).indexed == 5
    found = texts(collection)
    assert found.keys() == {"Ada Byron", "Tom Reed"}
    assert found["Ada Byron"][0] == "It was praised by [Ada_Byron|Lady Byron] in 1990."


@pytest.mark.parametrize("name", ["enwiki-2013", "itwiki"])
def test_real_dumps_give_prose(data, name):
    found = []
    for sentence in derive_sentences(Dump(data / "dumps" / f"{name}.xml.bz2")):
        found.append(sentence)
        if len(found) == 20:
            break
    assert len(found) == 20
    assert all(isinstance(one, Sentence) and "{{" not in one.text and "<ref" not in one.text for one in found)


def test_a_new_version_of_an_article_replaces_the_old(collection):
    assert store_article(collection, "Ada Byron", parse_article(ARTICLE)) == 3
    newer = parse_article("Ada Byron is a novelist now. He admired her work, and so did she.")
    assert [store_article(collection, "Ada Byron", newer) for _ in range(2)] == [2, 2]
    assert [unmarked(text) for text in texts(collection)["Ada Byron"]] == newer.text.replace(". ", ".|").split("|")


def test_a_sentence_reads_plainly_without_its_marks():
    text = '[Ada_Byron|Byron] \'s " Odes " ( 1990 ) sold well , said [Tom_Reed|he] .'
    assert unmarked(text) == 'Byron\'s "Odes" (1990) sold well, said he.'


@given(
    st.lists(st.sampled_from(["Ada Byron", "she", "[", "]", "|", "[[Tom Reed|a]b]]", "[[Tom Reed]]", ". ", " Word "]))
)
def test_no_text_can_forge_or_break_a_mark(pieces):
    persons = {"Ada Byron": "Ada Byron", "Tom Reed": "Tom Reed"}
    article = parse_article("Ada Byron wrote many things, such as " + " ".join(pieces))
    sentences = list(mark_sentences("Ada Byron", article, persons))
    assert sentences
    for text in sentences:
        assert set(marked_persons(text)) <= persons.keys()
        assert not {"[", "]"} & set(MARK.sub("", text))
