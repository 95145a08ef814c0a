import pytest

from byname.indexer.errors import BynameError
from byname.indexer.formats.times import DAY, HOUR
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.indexer.store.backup import export_collection, import_collection
from byname.retrieval.entities.store import edit_entity, require_entity
from byname.scoring import add_entities, decide_claim, find_updates, refresh_entities
from byname.scoring.feedback.corrections import judge_hit
from byname.scoring.reading.digests import make_digest
from byname.tools.output.digest import render
from tests.standins import Wikipedia

NAME, START = "Mara Quill", 1_700_000_000
LEAD = "Mara Quill is a Welsh sculptor who has directed the Harbour Gallery in Cardiff since 2009."
POST = "Mara Quill was appointed rector of the Lindqvist Academy on Monday."
AGAIN = "The Lindqvist Academy has named Mara Quill as its next rector."
PRIZE = "Mara Quill won the Brandt Prize for her bronzes."


def load(collection, **bodies):
    """Each is an hour later than the one whose id comes before it in the alphabet, and from a site of its own."""
    documents = [
        Document(id, START + HOUR * (ord(id) - ord("a")), "", body, "news", f"https://{id}.example/1")
        for id, body in bodies.items()
    ]
    index_documents(collection, documents)


def listed(collection, name=NAME, **options):
    return {claim.text: claim.documents for claim in find_updates(collection, name, **options).claims}


@pytest.fixture
def tracked(collection):
    add_entities(collection, NAME, about=LEAD)
    return collection


@pytest.fixture
def wikipedia(monkeypatch):
    with Wikipedia() as server:
        monkeypatch.setenv("BYNAME_WIKIPEDIA_URL", server.url)
        server.add(NAME, LEAD)
        yield server


def test_reports_of_one_event_are_one_claim_and_events_come_before_opinion(tracked):
    opinion = "Mara Quill should perhaps try harder with marble."
    load(tracked, a=LEAD, b=opinion, c=POST, d=POST, e=AGAIN, f=PRIZE, g=PRIZE.replace("Brandt", "Okafor"))
    found = find_updates(tracked, NAME)
    assert [claim.documents for claim in found.claims] == [["c", "d", "e"], ["g"], ["f"], ["b"]]
    assert (found.claims[0].text, found.claims[0].kind) == (POST, "appointment")
    assert found.claims[0].sources == ["c.example", "e.example"]  # d is a copy
    assert (found.known, found.documents) == (1, 7)
    assert listed(tracked, since=START + 4 * HOUR, until=START + 5 * HOUR) == {AGAIN: ["e"]}


def test_a_death_is_one_claim_in_any_words_and_two_figures_are_two(tracked):
    load(
        tracked,
        a="Mara Quill has died at 63.",
        b="Mara Quill, the sculptor, passed away at home in Cardiff after a short illness.",
        c=LEAD.replace("2009", "2011"),
        d=LEAD.replace("2009", "2012"),
        e="The death of Mara Quill was announced on Monday.",
        f="Welsh sculptor Mara Quill dead at 63",
    )
    assert sorted(listed(tracked).values()) == [["a", "b", "e", "f"], ["c"], ["d"]]


def test_two_posts_and_two_wins_are_four_claims(tracked):
    said = ["becomes prime minister", "is now minister of defence", "won a lawsuit", "won a marathon"]
    load(tracked, **{id: f"Mara Quill {words}." for id, words in zip("abcd", said, strict=True)})
    assert sorted(listed(tracked).values()) == [["a"], ["b"], ["c"], ["d"]]


def test_documents_judged_garbage_give_no_claim(tracked):
    load(tracked, a=POST, b=PRIZE)
    judge_hit(tracked, "a", NAME, "garbage")
    assert listed(tracked) == {PRIZE: ["b"]}


def test_what_is_not_read_is_counted_and_can_be_read_next(tracked):
    load(tracked, a=POST, b=LEAD, c=PRIZE)
    found = find_updates(tracked, NAME, documents=1)
    assert ([claim.text for claim in found.claims], found.unread) == ([PRIZE], 2)
    assert listed(tracked, until=found.read_since) == {POST: ["a"]}


def test_a_decision_holds_for_earlier_and_later_reports_until_it_is_undone(tracked):
    load(tracked, c=POST, d=PRIZE)
    id = next(claim.id for claim in find_updates(tracked, NAME).claims if claim.text == POST)
    decide_claim(tracked, NAME, id, "dismissed")
    load(tracked, a="Mara Quill has been appointed rector of the Lindqvist Academy.", e=AGAIN)
    assert listed(tracked) == {PRIZE: ["d"]}
    assert listed(tracked, since=START + 4 * HOUR) == {}
    (dismissed,) = find_updates(tracked, NAME, status="dismissed").claims
    assert (dismissed.id, dismissed.documents) == (id, ["a", "c", "e"])
    assert listed(tracked, since=START + DAY, status="all") == {}
    decide_claim(tracked, NAME, id, "open")
    assert sorted(listed(tracked).values()) == [["a", "c", "e"], ["d"]]


@pytest.mark.parametrize("id", ["", "nonsense", "6553f10000000000", "f" * 24, "7" * 24])
def test_an_unknown_id_is_refused(tracked, id):
    with pytest.raises(BynameError, match="has no claim"):
        decide_claim(tracked, NAME, id, "accepted")


def test_a_decision_outlasts_a_backup_and_a_new_title(collection, new_collection, wikipedia, tmp_path):
    add_entities(collection, NAME)
    load(collection, a=POST)
    claim = decide_claim(collection, NAME, find_updates(collection, NAME).claims[0], "accepted")
    export_collection(collection, tmp_path / "backup")
    import_collection(copy := new_collection(), tmp_path / "backup")
    wikipedia.add("Mara Quill (sculptor)", LEAD, redirects=[NAME])
    (entity,) = refresh_entities(copy).changed
    assert entity.title == "Mara Quill (sculptor)"
    assert listed(copy, entity.title, status="accepted") == {POST: ["a"]}
    decide_claim(copy, entity.title, claim.id, "open")
    assert listed(copy, entity.title) == {POST: ["a"]}


def test_refreshing_passes_the_cache_keeps_edits_and_drops_what_the_page_took_up(collection, wikipedia):
    add_entities(collection, NAME)
    add_entities(collection, "Tom Reed", about="Tom Reed is a baker.")
    edit_entity(collection, NAME, ["The Bronze Lady"], about="She works in bronze.")
    load(collection, a=POST, b=PRIZE)
    decide_claim(collection, NAME, find_updates(collection, NAME, until=START + 1).claims[0], "accepted")
    assert refresh_entities(collection).unchanged == [NAME]
    wikipedia.add(NAME, f"{LEAD} In November 2023 she was appointed rector of the Lindqvist Academy.")
    done = refresh_entities(collection)
    assert ([entity.title for entity in done.changed], done.without_page) == ([NAME], ["Tom Reed"])
    add_entities(collection, NAME)  # from the cache, which must be the new one
    entity = require_entity(collection, NAME)
    assert (entity.aliases, entity.about) == (["The Bronze Lady"], "She works in bronze.")
    assert listed(collection, status="all") == {PRIZE: ["b"]}
    del wikipedia.pages[NAME]
    assert refresh_entities(collection, NAME).missing == [NAME]
    assert require_entity(collection, NAME).profile == entity.profile


def test_the_commands(tracked, byname, tmp_path):
    load(tracked, a=LEAD.replace("2009", "2011"))
    (claim,) = byname.json("updates", NAME)["claims"]
    assert (claim["documents"], claim["change"]["now"]) == (["a"], ["2011"])
    assert "url=https://a.example/1" in claim["citation"]
    assert "is accepted" in byname("updates", NAME, "--accept", claim["id"]).stdout
    assert "It has 2011, where the page has 2009" in byname("updates", NAME, "--status", "accepted").stdout
    dump = tmp_path / "dump.xml"
    page = "<mediawiki><page><title>{}</title><ns>0</ns><revision><text>{}</text></revision></page></mediawiki>"
    dump.write_text(page.format(NAME, LEAD))
    add_entities(tracked, NAME, dump=dump, about="She works in bronze.")
    dump.write_text(page.format(NAME, claim["text"]))
    assert byname.json("entities", "refresh", "--dump", dump)["changed"] == [NAME]
    assert require_entity(tracked, NAME).profile == f"She works in bronze.\n\n{claim['text']}"
    assert listed(tracked, status="all") == {}


def test_the_dossier_shows_open_claims_as_text(tracked, byname, tmp_path):
    load(tracked, a=LEAD, b="Mara Quill won the prize for 1 < 2 & more.")
    shown = byname("show", NAME, "--html", tmp_path / "page.html").stdout
    assert "New in the latest documents (`byname updates` lists all)\n  Mara Quill won the prize" in shown
    assert '<p dir="auto">Mara Quill won the prize for 1 &lt; 2 &amp; more.' in (tmp_path / "page.html").read_text()


def test_a_digest_story_has_its_claim_until_that_is_dismissed(collection, wikipedia):
    add_entities(collection, NAME)
    load(collection, a=f"{LEAD} {POST}")
    (entry,) = make_digest(collection, since=START, least="neutral").entries
    assert f"Not on the page: {POST}" in render(make_digest(collection, since=START, least="neutral"), "text").body
    decide_claim(collection, NAME, entry.claim.id, "dismissed")
    assert make_digest(collection, since=START, least="neutral").entries[0].claim is None
