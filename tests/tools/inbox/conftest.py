import threading
import time

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.tools.inbox.server import Server

START = 1_331_000_000
PRIZE = """Mara Quill won the Harbour Prize on Monday for her novel about lighthouse keepers. The jury praised her
patient sentences and her ear for coastal speech. Tobias Wren presented the medal at a ceremony in the customs hall."""
DOCUMENTS = [
    Document("prize", START, "Mara Quill wins the prize", PRIZE, "Gazette", "https://gazette.example/1", "Ann Lee"),
    Document("copy", START + 60, "Prize for a novel", PRIZE, "Courier", "https://courier.example/1"),
    Document("ferry", START + 900, "Tobias Wren buys a ferry", "Tobias Wren paid for it in cash.\n\nIt sails in May."),
    Document("sails", START + 1800, "Mara Quill sails north", "Mara Quill left at dawn, bound for the islands."),
    Document("pen", START + 2700, "The Inkwell speaks", "The Inkwell told students about drafts."),
]


class Reader:
    """Uses the inbox as a browser without scripts does."""

    def __init__(self, server):
        self.server, self.client = server, httpx.Client(follow_redirects=True, trust_env=False, timeout=60)
        self.base = str(self.client.get(server.link).url)

    def settle(self):
        while self.server.inbox.background.doing:
            time.sleep(0.02)
        assert not self.server.inbox.background.failures

    def _show(self, response, status):
        assert response.status_code == status, response.text
        self.page = LexborHTMLParser(response.text)
        return self

    def open(self, address="", status=200, **parameters):
        self.settle()
        return self._show(self.client.get(httpx.URL(self.base).join(address), params=parameters or None), status)

    def press(self, label, within="body", status=200, files=None, **typed):
        button = next(each for each in self.page.css(f"{within} button") if each.text() == label)
        form = button
        while form.tag != "form":
            form = form.parent
        fields = [*form.css("input[type=hidden]"), *[button] * ("name" in button.attributes)]
        data = {each.attributes["name"]: each.attributes["value"] or "" for each in fields} | typed
        address = httpx.URL(self.base).join(form.attributes["action"])
        return self._show(self.client.post(address, data=data, files=files), status)

    def texts(self, selector):
        return [" ".join(each.text().split()) for each in self.page.css(selector)]

    @property
    def headlines(self):
        return self.texts(".story h2")


@pytest.fixture
def serve():
    running = []

    def start(collection):
        server = Server(collection, 0)
        running.append((server, thread := threading.Thread(target=server.run)))
        thread.start()
        return Reader(server)

    yield start
    for server, thread in running:
        server.stop()
        thread.join()
        while server.inbox.background.doing:
            time.sleep(0.02)


@pytest.fixture
def reader(collection, serve):
    """Nothing is scored before the inbox starts."""
    index_documents(collection, DOCUMENTS)
    add_entities(collection, ["Mara Quill", "Tobias Wren"], title_only=True, kind="person")
    return serve(collection).open()


@pytest.fixture
def curator(collection, serve):
    """One resignation, first expected and then reported by two outlets, and a prize. All is parsed."""
    reports = [
        ("rumour", "Varga under pressure", "Ines Varga is expected to resign as director of the Harbour Museum."),
        ("post", "Varga and the museum", "It rained.\n\nInes Varga resigned as director of the Harbour Museum."),
        (
            "wire",
            "Varga's last day",
            "After a dispute, Ines Varga has resigned as director of the Harbour Museum.",
        ),
        ("arts", "Varga's year", "Ines Varga is a sculptor. Ines Varga won the Meridian Prize for a bronze heron."),
    ]
    documents = [
        Document(id, START + 86_400 * day, title, body, id.title(), f"https://{id}.example/1")
        for day, (id, title, body) in enumerate(reports)
    ]
    index_documents(collection, documents)
    add_entities(collection, ["Ines Varga"], title_only=True, kind="person")
    return serve(collection).open().open("claims").open("claims")
