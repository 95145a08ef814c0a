import threading

from byname.indexer.errors import BynameError
from byname.scoring import decide_claim, find_updates, suggest_facts
from byname.scoring.updates import reports

WON = "Mara Quill won the Harbour Prize on Monday for her novel about lighthouse keepers."


def parsed(reader, address):
    """The first visit has the articles parsed."""
    return reader.open(address).open(address)


def test_a_change_is_accepted_dismissed_and_brought_back(reader, collection):
    assert WON in parsed(reader, "claims").headlines
    assert reader.open("claims", entity="Mara Quill").headlines[0] == WON
    assert WON not in reader.press("Accept").headlines
    assert [each.text for each in find_updates(collection, "Mara Quill", status="accepted").changes] == [WON]
    assert WON in reader.press("Undo").headlines
    reader.press("Dismiss")
    assert reader.open("claims?entity=Mara+Quill&status=dismissed").headlines == [WON]
    assert reader.press("Reopen").headlines == []


def test_a_decision_from_elsewhere_shows_at_once(reader, collection):
    assert WON in parsed(reader, "claims?entity=Mara+Quill").headlines
    decide_claim(collection, "Mara Quill", find_updates(collection, "Mara Quill").changes[0].id, "dismissed")
    assert WON not in reader.open("claims", entity="Mara Quill").headlines


def test_no_page_waits_for_the_parser(reader, monkeypatch):
    go_on, statements = threading.Event(), reports.statements
    monkeypatch.setattr(reports, "statements", lambda *given: go_on.wait(60) and statements(*given))
    reader.open("claims", entity="Mara Quill")
    assert "3 articles" in reader.texts("#waiting")[0] and "Parsing" in reader.texts("#working")[0]
    assert "Not parsed yet" in reader.client.get(reader.base + "entity?entity=Mara+Quill").text
    go_on.set()
    assert WON in reader.open("claims", entity="Mara Quill").headlines and not reader.texts("#waiting")
    assert WON in reader.open("entity", entity="Mara Quill").texts("#changes p")


def test_a_parser_that_fails_is_reported_and_not_tried_by_every_page(reader, monkeypatch):
    tries = []

    def failing(*given):
        tries.append(given)
        raise BynameError("Could not install the English parser.")

    monkeypatch.setattr(reports, "statements", failing)
    reader.open("claims")
    while reader.server.inbox.background.doing:
        threading.Event().wait(0.02)
    page = reader.client.get(reader.base + "claims").text
    assert "Could not install" in page and 'id="working"' not in page and len(tries) == 1


def test_a_suggested_fact_is_decided_and_exported(curator, collection):
    assert curator.open("claims", entity="Ines Varga").texts(".fact h2") == ["Profession: Sculptor"]
    assert not curator.press("Accept", ".fact").texts(".fact")
    assert [one.value for one in suggest_facts(collection, "Ines Varga", accepted=True).facts] == ["Sculptor"]
    (text,) = curator.open("accepted", format="wikitext").texts("code")
    assert "Ines Varga, profession: Sculptor<ref>{{cite news" in text
    assert "without a Wikipedia page" in curator.open("accepted", format="quickstatements").texts(".export")[0]
    curator.open("claims?entity=Ines+Varga&status=accepted").press("Dismiss", ".fact")
    curator.open("claims?entity=Ines+Varga&status=dismissed").press("Reopen", ".fact")
    assert curator.open("claims").texts(".fact h2") == ["Profession: Sculptor"]
    curator.open("accepted", status=400, format="pdf")
