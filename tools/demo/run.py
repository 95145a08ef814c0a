"""Both jobs, from start to finish, on the built-in sample."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from ...indexer.knowledge.facts import index_facts
from ...indexer.knowledge.sentences import index_sentences
from ...indexer.loading.stream import index_stream
from ...indexer.store.collection import Collection
from ...retrieval.entities.add import add_entities
from ...retrieval.searching import Results, search
from ...scoring.reading.digests import Digest, make_digest
from ...scoring.reading.dossiers import Dossier, dossier
from ...scoring.stream.run import RunReport, run_stream
from ...scoring.triples import embed, score_facts
from .sample import write_sample

COLLECTION = "byname-demo"
PERSON = "Mara Quill"


@dataclass
class Demo:
    documents: int
    sentences: int
    facts: int
    run: RunReport
    namesakes: list[Results]
    dossier: Dossier
    digest: Digest


def run_demo(collection: Collection) -> Demo:
    """Empty the collection, and fill it with the sample."""
    collection.drop()
    with tempfile.TemporaryDirectory() as folder:
        sample = write_sample(Path(folder))
        documents = index_stream(collection, sample.stream).indexed
        entities = add_entities(collection, topics=sample.topics, dump=sample.dump).entities
        sentences = index_sentences(collection, [sample.sentences]).indexed
        facts = sum(index_facts(collection, relation, path).indexed for relation, path in sample.facts.items())
    run = run_stream(collection)
    embed(collection)
    score_facts(collection)
    namesakes = [search(collection, entity.title, limit=1) for entity in entities if entity.title.endswith(")")]
    person, digest = dossier(collection, PERSON, stories=1), make_digest(collection, limit=3)
    return Demo(documents, sentences, facts, run, namesakes, person, digest)
