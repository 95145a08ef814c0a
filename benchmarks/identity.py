"""Which bearer a name means: everyday headlines, linking cases and five John Smiths."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import orjson

from byname.indexer.formats.topics import topic_of
from byname.indexer.loading.stream import index_stream
from byname.indexer.records import Document, Rival
from byname.indexer.store.collection import Collection
from byname.retrieval.entities.add import add_entities
from byname.retrieval.entities.describe import describe
from byname.retrieval.entities.store import remove_entities
from byname.retrieval.identity.linker import Linker
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import Target
from byname.retrieval.searching import search

from .data import DATA


def is_found(title: str, about: str, document: Document, rivals: Sequence[Rival] = ()) -> bool:
    """Whether a stream of this one document would give a hit that is not garbage."""
    entity = describe(topic_of(title), about)
    entity.rivals = list(rivals)
    return any(not link.namesake for link in Linker(None, [Target(entity)]).link([ParsedDocument(document)])[0])


def everyday_failures() -> tuple[list[str], int]:
    """The headlines that are misjudged, as a title or as a body, and how many there are in all."""
    cases = list(map(orjson.loads, (DATA / "everyday-names.jsonl").read_bytes().splitlines()))
    return [
        case["text"]
        for case in cases
        for document in (Document("", 0, case["text"]), Document("", 0, "", case["text"]))
        if is_found(case["title"], case["about"], document) != case["found"]
    ], len(cases)


def linking(rivals_known: bool) -> tuple[list[float], list[float]]:
    """For each described case: whether the right bearer is kept, and the balanced accuracy over it and its rivals."""
    kept, balanced = [], []
    for case in map(orjson.loads, (DATA / "linking/cases.jsonl").read_bytes().splitlines()):
        if case["description"]:
            bearers = [
                Rival(topic_of(each["entity"]).title, each["description"] or "") for each in (case, *case["rivals"])
            ]
            document = Document("", 0, "", case["text"])
            right, *wrong = (
                is_found(*own, document, [other for other in bearers if other != own] * rivals_known) for own in bearers
            )
            kept.append(float(right))
            balanced.append((right + 1 - float(np.mean(wrong))) / 2)
    return kept, balanced


def john_smiths(collection: Collection) -> Iterator[tuple[str, list[float]]]:
    """F1 of `search` for each of the five, tracked by one article."""
    folder, truth = DATA / "namesakes", defaultdict(set)
    for id, who in (line.split("\t") for line in (folder / "truth.tsv").read_text().splitlines()):
        truth[who].add(id)
    pages = sorted((folder / "descriptions").iterdir())
    index_stream(collection, folder / "documents.jsonl")

    def f1(name: str, namesakes: bool = False) -> float:
        found = {hit.id for hit in search(collection, name, limit=0, namesakes=namesakes).hits}
        return 2 * len(found & truth[name]) / (len(found) + len(truth[name]))

    alone = []
    for page in pages:
        add_entities(collection, page.stem, description=page)
        alone.append(f1(page.stem))
        remove_entities(collection, [page.stem])
    for page in pages:
        add_entities(collection, page.stem, description=page)
    yield "Any match of the name", [f1(page.stem, namesakes=True) for page in pages]
    yield "Each tracked alone", alone
    yield "All five tracked", [f1(page.stem) for page in pages]
