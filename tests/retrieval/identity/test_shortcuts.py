"""What makes linking quick changes no result."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from byname.indexer.formats.times import HOUR
from byname.indexer.formats.topics import topic_of
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.candidates import scan_queries
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity.asking import form_queries
from byname.retrieval.identity.learning import open_linker
from byname.retrieval.identity.linker import Linker, Request
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import STANDINGS, Finding, Target

ABOUT = {
    "Mara Quill": "Mara Quill is a senator.",
    "Oskar Quill": "Oskar Quill is a president.",
    "Tomas Quill Jr.": "",
    "Lantern Ferry Holdings": "Lantern Ferry Holdings is a company that runs ferries from Velmont.",
    "Keldria": "Keldria is a country. Its capital is Velmont.",
    "Jordan": "Jordan is a country.",
}
ENTITIES = [describe(topic_of(title), about) for title, about in ABOUT.items()]
PIECES = [
    *"Quill Quill quill Mara Oskar Ada E. Senator President Jr. goalkeeper a the met in . , ferries Velmont".split(),
    *"Lantern lantern Holdings holdings Keldria Keldrian LFH Jordan".split(),
    *(
        "Ada Quill",
        "Mara Quill",
        "mara quill",
        "Ada Lantern",
        "Ada Jordan",
        "Lantern Ferry Holdings",
        "It rained. " * 150,
    ),
]
FORMS = ["Quill", "Mara", "Lantern", "Keldrian", "LFH", "Jordan"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(" ".join)
standings = st.dictionaries(st.sampled_from(FORMS), st.sampled_from(STANDINGS))


def targets_with(standings):
    targets = list(map(Target, ENTITIES))
    for target in targets:
        target.look_back([Finding(kind, name, 0) for name, kind in standings.items()])
    return targets


def read(targets, text, aside, observing=True):
    request = Request(None, set(targets) if observing else set(), aside=aside)
    (linked,) = Linker(None, targets).read([ParsedDocument(Document("1", HOUR, "", text))], request)
    return linked


def told(links):
    return [(link.target.entity.title, *link[1:5]) for link in links]


@settings(max_examples=400)
@given(texts, standings, st.booleans())
def test_the_quick_path_for_settled_names_gives_the_same_hits_and_observations(text, standings, observing):
    quick, thorough = (read(targets_with(standings), text, aside, observing) for aside in (False, True))
    assert told(quick.links) == told(link for link in thorough.links if not link.aside)
    assert sorted(quick.observed) == sorted(thorough.observed)


@settings(max_examples=150)
@example("Mara mara quill", {}, False)
@given(texts, standings, st.booleans())
def test_entities_are_linked_together_as_each_is_alone(text, standings, aside):
    together = read(targets_with(standings), text, aside)
    alone = [read([target], text, aside) for target in targets_with(standings)]
    assert told(together.links) == sorted(told(link for each in alone for link in each.links))
    assert sorted(together.observed) == sorted(observed for each in alone for observed in each.observed)


@settings(max_examples=6)
@given(st.lists(texts, min_size=40, max_size=40))
def test_the_engine_finds_every_document_that_gets_a_hit(new_collection, bodies):
    collection = new_collection()
    bodies = ["Mara Quill met Keldria.", *bodies]
    documents = [Document(str(at), (at + 1) * HOUR, "", body) for at, body in enumerate(bodies)]
    index_documents(collection, documents)
    linker = open_linker(collection, ENTITIES, everyone=True)
    for target in linker.targets:
        asked = {each.document.id for each in scan_queries(collection, form_queries([target]), [])}
        for hindsight in (True, False):
            reads = linker.read(list(map(ParsedDocument, documents)), Request({target}, set(), hindsight, aside=False))
            assert {each.id for each, linked in zip(documents, reads, strict=True) if linked.links} <= asked
