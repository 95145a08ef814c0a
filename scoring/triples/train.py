"""`triples train`: fit the learned scorer on labels."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...indexer.errors import BynameError, InputError
from ...indexer.formats.files import PathLike
from ...indexer.formats.wsdm import cleaned, read_triples, relation_name, relation_of
from ...indexer.knowledge.facts import Fact
from ...indexer.store.collection import Collection
from ...indexer.store.model_files import save_model
from ...indexer.store.model_store import delete_model, write_model
from ...retrieval.persons import with_other_values
from .learned.examples import PersonFacts, describe_all
from .learned.lexicon import Lexicon, learn_lexicon
from .learned.model import MODEL, Labels, fit_scorer
from .vectors.space import open_space

FEW_LABELS = 200

log = logging.getLogger("byname")


@dataclass
class TripleTrainReport:
    triples: int
    persons: int
    without_text: int  # persons
    with_vectors: bool
    model: Path | None  # the file, if it was written to one


def read_labels(paths: Iterable[PathLike], relation: str | None = None) -> list[Fact]:
    """The labelled triples of `*.train` files, each once."""
    labels: dict[str, Fact] = {}
    for path in paths:
        its_relation = relation_name(relation) if relation else relation_of(path)
        for subject, value, score in map(cleaned, read_triples(path, scored=True)):
            fact = Fact(subject, its_relation, value, score=score)
            if (earlier := labels.setdefault(fact.id, fact)).score != score:
                raise InputError(str(path), f"{subject}, {value} has the scores {earlier.score} and {score}. Keep one.")
    return list(labels.values())


def labelled_examples(
    collection: Collection, labels: Sequence[Fact]
) -> tuple[list[PersonFacts], list[Labels], Lexicon]:
    lexicon = learn_lexicon(collection, leave_out=(fact.subject for fact in labels))
    space = open_space(collection)
    examples = list(describe_all(collection, with_other_values(collection, labels), lexicon, space))
    if space:
        space.check_current()
    scores = {fact.id: fact.score for fact in labels}
    return examples, [[scores.get(fact.id) for fact in example.facts] for example in examples], lexicon


def train(
    collection: Collection, paths: Iterable[PathLike], relation: str | None = None, output: PathLike | None = None
) -> TripleTrainReport:
    """Learn trigger words from the collection and weights from the labels. The model is the collection's from now
    on, unless it is written to `output`."""
    labels = read_labels(paths, relation)
    if len({fact.score for fact in labels}) < 2:
        raise BynameError("All the labels have one score, so there is nothing to learn. Label more triples.")
    with collection.writing("triples train"):
        collection.refresh("sentences", "facts", "values")
        examples, scores, lexicon = labelled_examples(collection, labels)
        if not any(example.has_text for example in examples):
            raise BynameError("No labelled person has any text. Run `byname index sentences` first.")
        stored, path = fit_scorer(examples, scores, lexicon).stored(), Path(output) if output else None
        if path:
            save_model(path, *stored)
        else:
            write_model(collection, MODEL, *stored)
    if len(labels) < FEW_LABELS:
        back = "" if path else " To go back, run `byname triples train --reset`."
        log.warning("%d labels are few, and the default model may do better.%s", len(labels), back)
    textless = {example.facts[0].subject for example in examples if not example.has_text}
    persons = {fact.subject for fact in labels}
    return TripleTrainReport(len(labels), len(persons), len(textless), any(one.embedded for one in examples), path)


def reset_model(collection: Collection) -> bool:
    """Go back to the default model. Gives whether the collection had its own."""
    with collection.writing("triples train"):
        return delete_model(collection, MODEL)
