import pytest
import standins

from byname.indexer.errors import BynameError
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.edits import edit_entity
from byname.retrieval.entities.store import find_entity, remove_entities, require_entity, tracked_entities
from byname.retrieval.entities.variants import active_variants
from byname.scoring import dossier
from byname.scoring.stream import judge_hit, read_hits, run_stream


def test_from_a_dump(collection, sample, caplog):
    added = add_entities(
        collection, ["https://en.wikipedia.org/wiki/Mara_Quill", "OMA", "Nobody Known"], dump=sample.dump
    )
    assert [(entity.title, entity.basis) for entity in added.entities] == [
        ("Mara Quill", "page"),
        ("Orvane Maritime Authority", "page"),
        ("Nobody Known", "title"),
    ]
    assert "tracked by title alone: Nobody Known" in caplog.text
    quill = find_entity(collection, "mara_quill")
    assert quill == added.entities[0] and {variant.origin for variant in quill.variants} == {
        "title",
        "bold",
        "redirect",
        "anchor",
    }
    assert "Lantern House" in quill.linked and "Port Averil" in quill.cited
    assert find_entity(collection, "OMA").target_id == "OMA"


def test_edits_and_pages_survive_adding_again(collection, sample):
    add_entities(collection, "Mara Quill", dump=sample.dump, aliases=["The Ledger Lady"])
    edit_entity(collection, "Mara Quill", ["MQ"], ["quill"])
    for source in ({"dump": sample.dump}, {"title_only": True}):
        add_entities(collection, "mara quill", **source)
        (entity,) = tracked_entities(collection)
        names = {variant.name for variant in active_variants(entity)}
        assert entity.basis == "page" and {"MQ", "The Ledger Lady"} <= names and "Quill" not in names
    with pytest.raises(BynameError, match="Did you mean 'Mara Quill'"):
        remove_entities(collection, ["Mara Quil"])
    assert remove_entities(collection, ["Mara_Quill"]) == ["Mara Quill"] and not tracked_entities(collection)


def test_an_ambiguous_or_misspelt_name_lists_the_candidates(collection, monkeypatch):
    with standins.sample_services() as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        added = add_entities(collection, ["Tomas Reed", "Mara Quil", "Orvane Maritime Authority"])
    assert [entity.title for entity in added.entities] == ["Orvane Maritime Authority"]
    assert "Tomas Reed (pianist)" in added.faults[0] and "Did you mean: Mara Quill?" in added.faults[1]


def test_an_entity_added_again_under_its_proper_title_has_its_facts_and_keeps_its_ratings(collection, monkeypatch):
    add_entities(collection, "mara quill", title_only=True)
    index_documents(collection, [Document("1", 0, "Mara Quill wins")])
    judge_hit(collection, "1", "mara quill", "neutral")
    with standins.sample_services() as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        add_entities(collection, "Mara Quill")
    assert [entity.title for entity in tracked_entities(collection)] == ["Mara Quill"]
    assert "Novelist" in {fact.value for fact in dossier(collection, "mara quill").facts}
    run_stream(collection)
    assert [(hit.entity, hit.rating, hit.judged) for hit in read_hits(collection)] == [("Mara Quill", 0, True)]


@pytest.fixture
def wikis(monkeypatch):
    with standins.Wikipedia() as wikipedia, standins.Wikidata() as wikidata:
        monkeypatch.setenv("BYNAME_WIKIPEDIA_URL", wikipedia.url)
        monkeypatch.setenv("BYNAME_WIKIDATA_URL", wikidata.url)
        yield wikipedia, wikidata


def names(entity):
    return {variant.name for variant in active_variants(entity)}


def test_wikidata_gives_the_kind_and_names(collection, wikis):
    wikipedia, wikidata = wikis
    aliases = ["Vellmark Shipping", "Blue Line", "Vello", "de", "CAN", "1904"]
    wikipedia.add(
        "Vellmark", "Vellmark sails.", wikidata.add("Q8", aliases=aliases, P159=["Q1"], P1813=[("VM", "mul")])
    )
    add_entities(collection, "Vellmark")
    entity = edit_entity(collection, "Vellmark", about="It runs ferries.")
    assert (entity.kind, len(wikidata.requests)) == ("organisation", 1)
    assert {each.name: each.weak for each in entity.variants if each.origin == "wikidata"} == {
        "Vellmark Shipping": False, "Blue Line": True, "Vello": True, "VM": True,
    }  # fmt: skip
    assert [each.name for each in active_variants(entity, paper=True)] == ["Vellmark"]


def test_a_table_asks_wikipedia_only_about_undescribed_rows(collection, wikis, tmp_path):
    wikipedia, _ = wikis
    wikipedia.add("Orvane", "Orvane is a town.")
    table = tmp_path / "entities.csv"
    table.write_text("title,about,kind,aliases\nVellmark,It sails.,organisation,Blue Line; VM\nOrvane,,,The Port\n")
    add_entities(collection, description=table)
    assert not wikipedia.requests
    edit_entity(collection, "Vellmark", blocked=["VM"])
    add_entities(collection, topics=table)
    assert not any("Vellmark" in request.target for request in wikipedia.requests)
    assert [(each.title, each.basis, each.kind, names(each)) for each in tracked_entities(collection)] == [
        ("Orvane", "page", "place", {"Orvane", "The Port"}),
        ("Vellmark", "description", "organisation", {"Vellmark", "Blue Line"}),
    ]


def test_one_entitys_description_is_not_read_as_a_list(collection, tmp_path):
    (tmp_path / "about.txt").write_text("A novelist.\nShe lives in Orvane.\n")
    with pytest.raises(BynameError, match="With no TITLE"):
        add_entities(collection, description=tmp_path / "about.txt")


def test_kind_description_and_rules_survive_adding_again(collection, sample):
    add_entities(collection, "Mara Quill", about="A ship.", kind="other")
    assert "Quill" not in names(find_entity(collection, "Mara Quill"))
    edit_entity(collection, "Mara Quill", kind="person", about="A writer.", not_in=["Quill Prize"])
    for source in ({"dump": sample.dump}, {"title_only": True}, {"dump": sample.dump}):
        (entity,) = add_entities(collection, "Mara Quill", **source).entities
        assert (entity.kind, entity.excluded, entity.profile.count("A writer.")) == ("person", ["Quill Prize"], 1)
    entity = edit_entity(collection, "Mara Quill", allowed=["quill prize"], about="")
    assert not entity.excluded and entity.profile.startswith("Mara")
    for edit, cause in (
        ({"not_in": ["Quill"]}, "--block"),
        ({"not_in": ["Prize"]}, "no name"),
        ({"allowed": ["x"]}, "no rule"),
    ):
        with pytest.raises(BynameError, match=cause):
            edit_entity(collection, "Mara Quill", **edit)


def test_a_near_miss_suggests_the_title(collection):
    add_entities(collection, ["Tesmark Inc.", "Ada Vellmark", "Orvane (company)", "Bank of Keldria"], title_only=True)
    for name, title in {
        "Tesmark": "Tesmark Inc.", "tesmark inc": "Tesmark Inc.", "Vellmark": "Ada Vellmark", "Velmark": "Ada Vellmark",
        "Orvane": "Orvane (company)", "Keldria": "Bank of Keldria",
    }.items():  # fmt: skip
        with pytest.raises(BynameError) as error:
            require_entity(collection, name)
        assert f"Did you mean {title!r}?" in str(error.value)


def test_adding_shows_what_each_name_would_match(collection, byname):
    titles = ["Ada Vellmark wins", "Vellmark speaks", "Rain"]
    index_documents(collection, [Document(title, 1331000000, title) for title in titles])
    printed = byname("entities", "add", "Ada Vellmark", "--about", "A poet.", "--kind", "person").stdout
    assert "Ada Vellmark needs no context 1 Ada Vellmark wins" in " ".join(printed.split())
    (shown,) = byname.json("entities", "list", "Ada Vellmark")
    assert (shown["kind"], shown["rivals"], shown["not_in"]) == ("person", [], [])
    assert [shown["variants"][1][key] for key in ("name", "evidence", "documents", "example")] == [
        "Vellmark", "judged in context", 2, "Vellmark speaks",
    ]  # fmt: skip
