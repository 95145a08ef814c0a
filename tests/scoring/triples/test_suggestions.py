import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.errors import BynameError
from byname.indexer.formats.times import parse_time
from byname.indexer.knowledge.facts import Fact, index_facts, store_facts
from byname.indexer.knowledge.sentences import index_sentences
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.mentions.matcher import Matcher
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.scoring import add_entities, suggest_facts
from byname.scoring.triples.learned.model import default_scorer
from byname.scoring.triples.suggestions import person_text
from byname.scoring.triples.suggestions.person_text import WIKIPEDIA, Person, Quotation, mark_document
from byname.scoring.triples.suggestions.suggest import MIN_SCORE, judge_suggestion, suggest_for
from byname.scoring.triples.suggestions.vocabulary import covers

SENTENCES = """\
[Ida_Brandt|Ida Brandt] ( born 1950 ) is a Danish novelist , writer and architect .
[Ida_Brandt|She] worked with the mathematician Otto Lund .
[Ida_Brandt|Her] father was a Swedish farmer .
[Tom_Reed|Tom Reed] ( born 1960 ) is a Canadian chemist and sculptor .
Nothing here is marked .
Nor is anything here .
The prize of 1999 went to the poet [Tom_Reed|Tom Reed] .
"""
REPORT = (
    "Mara Quill, a composer, opened the Bergen festival on Monday. She is also a pianist. Mara Quill played the violin "
    "with the orchestra, and Quill thanked the conductor Peter Holm. He is a painter. Quill said that she will tour."
)


@pytest.fixture(scope="module")
def known(module_collection, tmp_path_factory):
    collection, folder = module_collection(), tmp_path_factory.mktemp("suggestions")
    (folder / "sentences").write_text(SENTENCES)
    (folder / "facts").write_text("Ida Brandt\tNovelist\nNo Text\tGlassblower\n")
    index_sentences(collection, [folder / "sentences"])
    index_facts(collection, "profession", folder / "facts")
    add_entities(
        collection, "Mara Quill", about="Norwegian violinist who plays with the Bergen orchestra.", kind="person"
    )
    add_entities(collection, "Acme", about="Acme is a publisher.", kind="organisation")
    store_facts(collection, "Mara Quill", "profession", {"Violinist": []})
    passing = "Fish prices rose in the north, traders said. " * 30 + "One buyer was the dancer Mara Quill."
    time = parse_time("2024-03-01")
    documents = [
        Document("report", time, "Mara Quill opens festival", REPORT, url="https://news.example/quill"),
        Document("passing", time + 60, "Fish prices rise", passing),
    ]
    index_documents(collection, documents)
    return collection


def values(collection, name, **options):
    return {one.value: one for one in suggest_facts(collection, name, **options).facts}


def test_only_what_is_new_and_said_of_the_person_is_shown(known):
    found = values(known, "Ida_Brandt")
    assert set(found) == {"Architect", "Denmark"}
    lead = "Ida Brandt (born 1950) is a Danish novelist, writer and architect."
    assert found["Architect"].evidence == [Quotation(lead, "wikipedia", "https://en.wikipedia.org/wiki/Ida_Brandt")]


def test_a_generalisation_says_so_and_others_professions_are_never_evidence(known):
    found = values(known, "Ida Brandt", min_score=0, limit=0)
    assert (found["Writer"].covered_by, found["Writer"].score < MIN_SCORE) == ("Novelist", True)
    assert not {"Novelist", "Mathematician", "Farmer", "Sweden"} & found.keys()


def test_a_sentence_of_an_unknown_article_gets_no_address(known):
    assert values(known, "Tom Reed")["Poet"].evidence[0].url == ""


def test_central_documents_and_the_description_count_without_a_run(known):
    found = values(known, "mara quill")
    assert set(found) == {"Composer", "Pianist", "Norway"}
    assert found["Pianist"].evidence[0][:4] == (
        "She is also a pianist.",
        "stream",
        "https://news.example/quill",
        "report",
    )
    assert found["Norway"].evidence[0][:2] == (
        "Norwegian violinist who plays with the Bergen orchestra.",
        "description",
    )


def test_documents_that_were_not_read_are_reported(known, monkeypatch):
    monkeypatch.setattr(person_text, "MOST_DOCUMENTS", 1)
    report = suggest_facts(known, "Mara Quill")
    assert (report.partly_read, [one.value for one in report.facts]) == (["Mara Quill"], ["Norway"])


def test_what_is_left_out_is_counted(known):
    report = suggest_facts(known, ["Tom Reed", "No Text", "Acme", "Ida Brandt", "Tom_Reed"], "profession", limit=1)
    assert [one.subject for one in report.facts] == ["Tom Reed", "Ida Brandt"]
    assert (report.persons, report.without_text, report.not_persons, report.over_limit) == (3, ["No Text"], ["Acme"], 2)


def test_only_persons_get_professions_and_nationalities(collection):
    about = {
        "Harbour Lights": "A Greek film about a sculptor.",
        "Meltemi": "Meltemi is a Greek comedy.",  # nothing tells its kind
        "Zedd": "Zedd is a Greek ceramicist and a poet of sorts. Zedd is a sculptor.",
    }
    for title, text in about.items():
        add_entities(collection, title, about=text)
    report = suggest_facts(collection, about, "nationality")
    assert [(one.subject, one.value) for one in report.facts] == [("Zedd", "Greece")]
    assert report.not_persons == ["Harbour Lights", "Meltemi"]


def test_decisions_are_kept_and_can_be_taken_back(known):
    judge_suggestion(known, "Tom_Reed", "chemist", "dismissed")
    judge_suggestion(known, "Tom Reed", "Sculptor", "accepted")
    assert "Chemist" not in values(known, "Tom Reed")
    assert list(values(known, "Tom Reed", accepted=True, min_score=7)) == ["Sculptor"]
    for value in ("Chemist", "Sculptor"):
        judge_suggestion(known, "Tom Reed", value, None)
    assert "Chemist" in values(known, "Tom Reed")
    assert not values(known, "Tom Reed", accepted=True)


def test_mistakes_are_named(known):
    with pytest.raises(BynameError, match="Did you mean Architect"):
        suggest_facts(known, "Ida Brandt", values=["Architekt"])
    with pytest.raises(BynameError, match="nationality, profession"):
        suggest_facts(known, "Ida Brandt", "job")
    with pytest.raises(BynameError, match="no person with text"):
        judge_suggestion(known, "Ida Brand", "Architect", "accepted")


def test_a_knowledge_base_with_its_own_terms_gets_no_others(collection, tmp_path):
    (tmp_path / "sentences").write_text(SENTENCES)
    (tmp_path / "facts").write_text("".join(f"P{n}\tJob {n}\n" for n in range(50)) + "Q\tCHEMIST\n")
    index_sentences(collection, [tmp_path / "sentences"])
    index_facts(collection, "profession", tmp_path / "facts")
    assert list(values(collection, "Tom Reed", relation="profession")) == ["CHEMIST"]


@pytest.mark.parametrize(
    ("fact", "value", "covered"),
    [
        ("Voice Actor", "Actor", True),
        ("Actor", "Voice Actor", False),
        ("Novelist", "Author", True),
        ("Writer", "Author", True),
        ("Author", "Writer", True),
        ("Soccer Player", "Football player", True),
        ("Writer", "Novelist", False),
        ("Art critic", "Artist", False),
    ],
)
def test_which_values_are_no_news(fact, value, covered):
    assert covers(Fact("", "profession", fact), Fact("", "profession", value)) == covered


def shown(text, relation, *offered, least=MIN_SCORE):
    person = Person("Al Roe")
    person.add(text.replace("X", "[Al_Roe|Al Roe]"), Quotation("", WIKIPEDIA), 5)
    found = suggest_for(person, [], {relation: [Fact("", relation, value) for value in offered]}, default_scorer())
    return [one.value for one in found if one.score >= least]


def test_figures_of_speech_hatnotes_and_shared_demonyms_mislead_nobody():
    assert shown("X was an architect .", "profession", "Architect") == ["Architect"]
    assert shown("X was the architect of the treaty .", "profession", "Architect") == []
    assert shown("X is the president of a bank .", "profession", "Politician") == []
    assert shown("X was the first non-British member .", "nationality", "United Kingdom") == []
    assert len(shown("X is a footballer .", "profession", "Soccer Player", "Football player")) == 1
    assert shown("X was one of the architects of the treaty .", "profession", "Architect") == []
    assert shown("For the German politician , see X .", "profession", "Politician") == []
    assert len(shown("X is a Slovak poet .", "nationality", "Czechoslovakia", "Slovakia")) == 1


def test_a_value_of_another_relation_is_hinted_at_by_what_the_person_does():
    assert shown("X took up the oud .", "instrument", "Oud", "Harp", least=0) == ["Oud"]
    assert shown("The oud was new to the father of X .", "instrument", "Oud", least=0) == []


def marked(body):
    parsed = ParsedDocument(Document("d", 0, "", body))
    return list(mark_document("Mara Quill", parsed, Matcher(["Quill"]).find(parsed)))


@pytest.mark.parametrize(
    ("before", "follows"),
    [
        ("Quill left New York.", True),
        ("Quill met Anna Holm.", False),
        ("Quill met her sister.", False),
        ("It rained.", False),
    ],
)
def test_a_pronoun_is_the_persons_only_if_nobody_else_came_between(before, follows):
    assert ("[Mara_Quill|She] is a poet." in marked(f"{before} She is a poet.")) == follows


@given(st.lists(st.sampled_from(["Quill", "She", "[Tom_Reed|he]", "[", "]", "|", ".", "\n", "poet"])))
def test_a_documents_own_brackets_never_become_marks(words):
    for sentence in marked(" ".join(words)):
        assert set(person_text.MARK.findall(sentence)) <= {("Mara_Quill", "Quill"), ("Mara_Quill", "She")}
