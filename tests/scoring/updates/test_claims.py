import pytest

from byname.indexer.errors import BynameError
from byname.indexer.formats.times import DAY, HOUR
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.indexer.store.backup import export_collection, import_collection
from byname.retrieval.entities.store import edit_entity, require_entity
from byname.scoring import accepted, add_entities, changes_in, decide_claim, find_updates, refresh_entities
from byname.scoring.feedback.corrections import judge_hit
from byname.scoring.reading.digests import make_digest
from byname.scoring.stream import read_hits, update_hits
from byname.scoring.updates import reports
from byname.tools.output.digest import render
from tests.standins import Wikidata, Wikipedia

NAME, START = "Mara Quill", 1_700_000_000
LEAD = "Mara Quill is a Welsh sculptor who has directed the Harbour Gallery in Cardiff since 2009."
POST = "Mara Quill was appointed president of the Lindqvist Academy on Monday."
AGAIN = "The Lindqvist Academy has named Mara Quill as its next president."
SHOW = "Mara Quill opened a foundry in Swansea with 40 workers."
PRIZE = "Mara Quill won the Brandt Prize for her bronzes."


def load(collection, **bodies):
    """Each is an hour later than the one whose id comes before it in the alphabet, and from a site of its own."""
    documents = [
        Document(id, START + HOUR * (ord(id) - ord("a")), "", body, "news", f"https://{id}.example/1")
        for id, body in bodies.items()
    ]
    index_documents(collection, documents)


def listed(collection, name=NAME, **options):
    found = find_updates(collection, name, **options)
    return {item.text: item.documents for item in (*found.changes, *found.claims)}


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
    assert [change.documents for change in found.changes] == [["c", "d", "e"], ["g"], ["f"]]
    assert [claim.documents for claim in found.claims] == [["b"]]
    assert (found.changes[0].text, found.changes[0].kind) == (POST, "appointment")
    assert found.changes[0].sources == ["c.example", "e.example"]  # d is a copy
    assert (found.known, found.documents) == (1, 7)
    assert listed(tracked, since=START + 5 * HOUR, until=START + 6 * HOUR) == {PRIZE: ["f"]}


def test_a_death_is_one_claim_in_any_words_and_two_figures_are_two(tracked):
    load(
        tracked,
        a="Mara Quill has died at 63.",
        b="Mara Quill, the sculptor, passed away at home in Cardiff after a short illness.",
        c=LEAD.replace("2009", "2011"),
        d=LEAD.replace("2009", "2012"),
        e="The death of Mara Quill was announced on Monday.",
    )
    index_documents(tracked, [Document("f", START + 5 * HOUR, "Welsh sculptor Mara Quill dead at 63")])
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
    assert ([change.text for change in found.changes], found.unread) == ([PRIZE], 2)
    assert listed(tracked, until=found.read_since) == {POST: ["a"]}


def test_a_decision_holds_for_earlier_and_later_reports_until_it_is_undone(tracked):
    load(tracked, c=POST, d=PRIZE)
    id = next(claim.id for claim in find_updates(tracked, NAME).changes if claim.text == POST)
    decide_claim(tracked, NAME, id, "dismissed")
    load(tracked, a="Mara Quill has been appointed president of the Lindqvist Academy.", e=AGAIN)
    assert listed(tracked) == {PRIZE: ["d"]}
    assert listed(tracked, since=START + 4 * HOUR) == {}
    (dismissed,) = find_updates(tracked, NAME, status="dismissed").changes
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
    claim = decide_claim(collection, NAME, find_updates(collection, NAME).changes[0], "accepted")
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
    decide_claim(collection, NAME, find_updates(collection, NAME, until=START + 1).changes[0], "accepted")
    assert refresh_entities(collection).unchanged == [NAME]
    wikipedia.add(NAME, f"{LEAD} In November 2023 she was appointed president of the Lindqvist Academy.")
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
    load(tracked, a=LEAD, b="Mara Quill cast a bronze for 1 < 2 & more.")
    shown = byname("show", NAME, "--html", tmp_path / "page.html").stdout
    assert "New in the latest documents (`byname updates` lists all)\n  Mara Quill cast a bronze" in shown
    assert '<p dir="auto">Mara Quill cast a bronze for 1 &lt; 2 &amp; more.' in (tmp_path / "page.html").read_text()


def test_a_digest_story_has_its_claim_until_that_is_dismissed(collection, wikipedia):
    add_entities(collection, NAME)
    load(collection, a=f"{LEAD} {SHOW}")
    (entry,) = make_digest(collection, since=START, least="neutral").entries
    assert f"Not on the page: {SHOW}" in render(make_digest(collection, since=START, least="neutral"), "text").body
    decide_claim(collection, NAME, entry.claim.id, "dismissed")
    assert make_digest(collection, since=START, least="neutral").entries[0].claim is None


def test_a_later_report_moves_the_status_on_and_reopens_a_dismissed_rumour(tracked):
    rumour, done = "Mara Quill may resign as president.", "Mara Quill has resigned as president."
    load(tracked, a=rumour)
    (change,) = find_updates(tracked, NAME).changes
    assert (change.kind, change.status) == ("departure", "expected")
    decide_claim(tracked, NAME, change.id, "dismissed")
    load(tracked, b=done, c="Mara Quill quit as head of the academy.", d="Mara Quill will step down as president.")
    (change,) = find_updates(tracked).changes
    assert (change.status, change.documents) == ("happened", ["a", "b", "c", "d"])
    assert [(each.text, each.status) for each in change.history] == [(rumour, "expected")]


@pytest.mark.parametrize("subject", ["Mara Quill's death", "Mara Quill"])
def test_a_reversal_is_listed(tracked, subject):
    said = [f"{subject} is {word} being treated as a target of terrorism." for word in ("not", "now")]
    load(tracked, a=said[0], b=said[1])
    assert listed(tracked) == {said[0]: ["a"], said[1]: ["b"]}


def test_a_change_dated_before_the_period_is_no_news(tracked):
    load(tracked, a="Mara Quill resigned as president in 2019.")
    assert [change.date[:4] for change in find_updates(tracked, NAME).changes] == ["2019"]
    found = find_updates(tracked, NAME, since=START)
    assert (found.changes, found.earlier) == ([], 1)
    assert changes_in(tracked, read_hits(tracked)) == []


@pytest.mark.parametrize(("section", "news"), [("politics", 1), ("opinion", 0)])
def test_what_only_a_column_expects_is_listed_but_is_no_news(tracked, section, news):
    body = "Mara Quill is expected to resign as president."
    index_documents(tracked, [Document("a", START, "", body, "news", f"https://a.example/{section}/1")])
    assert [change.status for change in find_updates(tracked, NAME).changes] == ["expected"]
    assert len(changes_in(tracked, read_hits(tracked))) == news


def test_a_prize_that_the_page_has_is_known_unless_it_is_won_again(collection):
    add_entities(collection, NAME, about=f"{LEAD} She won the Brandt Prize in 1998.")
    load(collection, a="Mara Quill was awarded the Brandt Prize in 1998.", b=PRIZE)
    assert listed(collection) == {PRIZE: ["b"]}


def test_a_document_is_parsed_once_and_only_when_that_is_allowed(tracked, monkeypatch):
    parsed, statements = [], reports.statements

    def counting(documents, entity):
        parsed.extend(each.document.id for each, _ in documents)
        return statements(documents, entity)

    monkeypatch.setattr(reports, "statements", counting)
    load(tracked, a=POST, b=PRIZE, c="Tom Reed has died.")
    update_hits(tracked)
    assert (find_updates(tracked, NAME, parse=False).waiting, parsed) == (2, [])
    assert [change.text for change in changes_in(tracked, read_hits(tracked, since=START + HOUR))] == [PRIZE]
    assert parsed == ["b"]
    assert listed(tracked) == listed(tracked, parse=False) == {POST: ["a"], PRIZE: ["b"]}
    edit_entity(tracked, NAME, about="Mara Quill is a sculptor who won the Brandt Prize.")
    assert (listed(tracked), parsed) == ({POST: ["a"]}, ["b", "a"])
    load(tracked, a=SHOW)
    assert listed(tracked) == {SHOW: ["a"]}


def test_a_decision_keeps_the_sentence_of_its_source(tracked, byname):
    load(tracked, c=POST, d=AGAIN, e=SHOW)
    found = find_updates(tracked, NAME)
    with pytest.raises(BynameError, match="does not report"):
        decide_claim(tracked, NAME, found.changes[0].id, "accepted", source="e")
    byname("updates", NAME, "--accept", found.changes[0].id, "--source", "d")
    decide_claim(tracked, NAME, found.claims[0].id, "accepted")
    load(tracked, a=POST, b="Mara Quill has opened a new foundry in Swansea with 40 workers.")
    assert listed(tracked) == {}
    assert listed(tracked, status="accepted") == {AGAIN: ["a", "c", "d"], SHOW: ["b", "e"]}
    assert [item.text for item in accepted(tracked)] == [AGAIN, SHOW]
    lines = byname("updates", "--format", "wikitext").stdout.splitlines()
    assert lines[1].startswith(f"* {AGAIN}<ref>{{{{cite news") and "url=https://d.example/1" in lines[1]


def test_accepted_changes_become_statements_only_where_the_items_are_certain(
    collection, wikipedia, byname, monkeypatch
):
    with Wikidata() as wikidata:
        monkeypatch.setenv("BYNAME_WIKIDATA_URL", wikidata.url)
        wikipedia.add(NAME, LEAD, wikidata.add_person("Q1", NAME))
        wikidata.add("Q10", "President of the Lindqvist Academy", P31=["Q4164871"], P17=["Q34"])
        wikidata.add("Q11", "Brandt Prize", P31=["Q618779"])
        wikidata.add("Q12", "Okafor Prize", P31=["Q618779"])
        wikidata.add("Q13", "Okafor Prize", P31=["Q618779"])
        add_entities(collection, NAME)
        load(collection, a=POST, b=PRIZE, c=PRIZE.replace("Brandt", "Okafor"), d="Mara Quill died on Tuesday.")
        for change in find_updates(collection, NAME).changes:
            decide_claim(collection, NAME, change, "accepted")
        answer = byname.json("updates", NAME, "--format", "quickstatements")
    assert [line.split("\t")[:-2] for line in answer["quickstatements"]] == [
        ["Q1", "P39", "Q10", "P580", "+2023-11-13T00:00:00Z/11", "S854", '"https://a.example/1"'],
        ["Q1", "P166", "Q11", "P585", "+2023-11-00T00:00:00Z/10", "S854", '"https://b.example/1"'],
        ["Q1", "P570", "+2023-11-14T00:00:00Z/11", "S854", '"https://d.example/1"'],
    ]
    assert answer["left_out"] == [{"subject": NAME, "value": "Okafor Prize", "reason": "several items share that name"}]
