"""Triple scoring beside its baselines. The input is the whole of the sentences and facts, whatever the scale."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from byname.indexer.engine.bulk import Bulk
from byname.indexer.engine.client import Json, Vector, cosine_of
from byname.indexer.formats.files import open_bytes
from byname.indexer.knowledge.facts import Fact, find_facts
from byname.indexer.knowledge.sentences import index_sentences
from byname.indexer.store.collection import Collection, key_id
from byname.indexer.wikipedia.person_marks import MARK
from byname.retrieval.persons import by_person, single_valued
from byname.retrieval.vectors import person_vectors
from byname.scoring.triples import embed, score_facts
from byname.scoring.triples.paper.scorers import map_scores
from byname.scoring.triples.vectors.doc2vec import Corpus, ParagraphVectors, settings_for
from byname.scoring.triples.vectors.embed import centroid, write_corpus
from byname.scoring.triples.vectors.space import require_space

from .baselines import stock_client
from .data import WORK, scratch_collection
from .tables import Figure, Table
from .timing import compared, ratios
from .triples_data import RELATIONS, SENTENCES, loaded_collection

HELD_OUT = 5  # one single-valued person in so many


def sentences(scale: float) -> Iterator[Table]:
    """`index sentences` beside stock `helpers.bulk`, with the same file, mapping and ids."""
    path = WORK / "wiki-sentences"
    with open_bytes(SENTENCES) as packed, path.open("wb") as plain:
        shutil.copyfileobj(packed, plain)

    def actions(index: str) -> Iterator[Json]:
        with path.open(encoding="utf-8") as lines:
            for number, line in enumerate(lines, 1):
                text = line.strip()
                persons = list({title.replace("_", " ") for title, _ in MARK.findall(text)})
                yield {"_index": index, "_id": key_id(text), "text": text, "persons": persons, "position": number}

    with scratch_collection("sentences") as collection:
        start = time.perf_counter()
        client, helpers = stock_client(collection)
        helpers.bulk(client, actions(collection.create("sentences")))
        collection.refresh("sentences")
        baseline, expected = time.perf_counter() - start, collection.engine.count(collection.index("sentences"))
    with scratch_collection("sentences") as collection:
        start = time.perf_counter()
        index_sentences(collection, [path])
        ours = time.perf_counter() - start
        assert collection.engine.count(collection.index("sentences")) == expected
    path.unlink()
    yield ratios(compared("`index sentences`", f"{expected:,} sentences", "`helpers.bulk`", ours, baseline))


def _score_person_by_person(collection: Collection) -> None:
    """One kNN request a person, over the centroids of that person's values. Reading and writing are batched."""
    space, engine = require_space(collection), collection.engine
    facts_of: dict[str, list[list[Fact]]] = {}
    for (person, _), group in by_person(find_facts(collection)).items():
        facts_of.setdefault(person, []).append(group)
    vectors = person_vectors(collection, space.training, list(facts_of))
    with Bulk(engine) as bulk:
        for person, groups in facts_of.items():
            found = {}
            if person in vectors:
                values = [fact.value for group in groups for fact in group]
                filters = [{"term": {"training": space.training}}, {"terms": {"value": values}}]
                body = engine.nearest(vectors[person], filters, len(values)) | {"_source": ["value"]}
                hits = engine.search(collection.index("values"), body)["hits"]["hits"]
                found = {hit["_source"]["value"]: cosine_of(hit) for hit in hits}
            for group in groups:
                for fact, score in zip(group, map_scores([found.get(f.value) for f in group], "lin"), strict=True):
                    record = fact._asdict() | {"score": score, "method": "baseline"}
                    bulk.index(collection.index("facts"), fact.id, record)
    collection.refresh("facts")


def cossim(scale: float) -> Iterator[Table]:
    """`triples score --method cossim` on every stored fact, beside one kNN request a person."""
    with loaded_collection("cossim") as collection:
        embed(collection)
        times, size = time_cossim(collection), f"{collection.engine.count(collection.index('facts')):,} facts"
    yield ratios(compared("`triples score --method cossim`", size, "one kNN request a person", *times))


def time_cossim(collection: Collection) -> tuple[float, float]:
    start = time.perf_counter()
    _score_person_by_person(collection)
    baseline, expected = time.perf_counter() - start, {fact.id: fact.score for fact in find_facts(collection)}
    start = time.perf_counter()
    score_facts(collection, "cossim")
    ours = time.perf_counter() - start
    # A cosine on the edge between two scores may round either way.
    assert sum(fact.score != expected[fact.id] for fact in find_facts(collection)) <= len(expected) / 1000
    return ours, baseline


def _nearest_centroid(vectors: Mapping[str, Vector], facts: list[Fact]) -> float:
    """How often a held-out single-valued person is nearest to the centroid of the right value."""
    groups = list(single_valued(fact for fact in facts if fact.subject in vectors).values())
    held = [persons[HELD_OUT - 1 :: HELD_OUT] for persons in groups]
    kept = [sorted(set(persons) - set(out)) for persons, out in zip(groups, held, strict=True)]
    centroids = np.array([centroid(vectors[person] for person in persons) for persons in kept])
    return float(np.mean([(centroids @ vectors[p]).argmax() == right for right, out in enumerate(held) for p in out]))


def recipes(scale: float) -> Iterator[Table]:
    """The fast recipe beside gensim with the paper's settings, on the same texts and with every core."""
    from gensim.models.doc2vec import Doc2Vec

    with loaded_collection("recipes") as collection, tempfile.TemporaryFile(dir=WORK) as file:
        corpus = Corpus(file)
        persons, _ = write_corpus(collection, corpus)
        facts = {relation: list(find_facts(collection, relation=relation)) for relation in RELATIONS}
        start = time.perf_counter()
        _, fast = ParagraphVectors.train(corpus, "fast")
        ours, start = time.perf_counter() - start, time.perf_counter()
        settings = settings_for("paper", "dbow", corpus.counts.total())
        paper: Any = Doc2Vec(corpus, workers=os.cpu_count() or 1, **settings)
        baseline = time.perf_counter() - start
    yield ratios(
        compared("`triples embed`, fast recipe", "all sentences", "gensim with the paper's settings", ours, baseline)
    )
    rows = []
    for name, vectors in (("The fast recipe", fast), ("The paper's settings", paper.dv)):
        by_name = {persons[tag]: vectors[tag] for tag in fast}
        rows.append((name, *(Figure(_nearest_centroid(by_name, facts[relation])) for relation in RELATIONS)))
    yield Table("recipes", ("Vectors", *(relation.capitalize() for relation in RELATIONS)), rows)
