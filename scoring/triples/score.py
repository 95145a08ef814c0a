"""`triples score`: give each triple of some files, or each stored fact, a score from 0 to 7."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...indexer import progress
from ...indexer.engine.bulk import Bulk
from ...indexer.errors import BynameError, InputError
from ...indexer.formats.files import PathLike
from ...indexer.formats.wsdm import TOP_SCORE, cleaned, read_triples, relation_name, relation_of, write_triples
from ...indexer.knowledge.facts import Fact
from ...indexer.records import Triple
from ...indexer.store.collection import Collection
from ...retrieval.persons import by_person, with_other_values
from .choices import check_choice, require_facts
from .learned.examples import describe_all
from .learned.model import scorer_for
from .paper.mappings import MAPPINGS, clipped
from .paper.scorers import RAW_SCORERS, embed_newcomers, map_scores
from .vectors.space import open_space, require_space

METHODS = ("learned", *RAW_SCORERS)

log = logging.getLogger("byname")

Scored = tuple[Fact, int, str]  # with why it fell back, if it did


@dataclass
class ScoreReport:
    scored: int = 0
    fallbacks: Counter[str] = field(default_factory=Counter)  # triples, by what was missing
    files: list[Path] = field(default_factory=list)


def score_files(
    collection: Collection,
    inputs: Iterable[PathLike],
    output: PathLike,
    method: str = "learned",
    mapping: str | None = None,
    clip: bool = False,
    relation: str | None = None,
) -> ScoreReport:
    """The WSDM Cup's convention: for each input, a file of its name in `output`, with a score added to each row."""
    runs: dict[Path, list[tuple[Triple, Fact]]] = {}
    for path in map(Path, inputs):
        target = Path(output, path.name)
        if target in runs:
            raise InputError(path, "has the name of another input, and so would its output. Score them apart.")
        if target.resolve() == path.resolve():
            raise InputError(path, "would be overwritten by its scores. Choose another folder with -o.")
        its_relation = relation_name(relation) if relation else relation_of(path)
        rows = ((triple, cleaned(triple)) for triple in read_triples(path))
        runs[target] = [(triple, Fact(clean.subject, its_relation, clean.value)) for triple, clean in rows]
    asked = [fact for rows in runs.values() for _, fact in rows]
    with collection.writing():
        collection.refresh("facts", "sentences")
        scored = _score(collection, with_other_values(collection, asked), method, mapping, clip)
    found = {fact.id: (score, fallback) for fact, score, fallback in scored}
    for target, rows in runs.items():
        write_triples(target, (triple._replace(score=found[fact.id][0]) for triple, fact in rows))
    return ScoreReport(len(asked), Counter(filter(None, (found[fact.id][1] for fact in asked))), list(runs))


def score_facts(
    collection: Collection,
    method: str = "learned",
    mapping: str | None = None,
    clip: bool = False,
    relation: str | None = None,
    output: PathLike | None = None,
) -> ScoreReport:
    """Score every stored fact, or those of one relation. With `output`, also write `RELATION.scores` there."""
    with collection.writing():
        groups = list(by_person(require_facts(collection, relation)).values())
        scored = _score(collection, groups, method, mapping, clip)
    report = ScoreReport(len(scored), Counter(fallback for _, _, fallback in scored if fallback))
    if output:
        runs: dict[str, list[Triple]] = defaultdict(list)
        for fact, score, _ in scored:
            runs[fact.relation].append(Triple(fact.subject, fact.value, score))
        for name, triples in sorted(runs.items()):
            report.files.append(Path(output, f"{name}.scores"))
            write_triples(report.files[-1], sorted(triples))
    return report


def _score(
    collection: Collection, groups: Sequence[Sequence[Fact]], method: str, mapping: str | None, clip: bool
) -> list[Scored]:
    check_choice("method", [method], METHODS)
    check_choice("mapping", [mapping or "lin"], MAPPINGS)
    if method == "learned" and mapping:
        raise BynameError("The learned scorer needs no mapping. Add --method cossim or --method logreg.")
    found = (
        _learned(collection, groups) if method == "learned" else _paper(collection, groups, method, mapping or "lin")
    )
    scored = [(fact, clipped(score) if clip else score, fallback) for fact, score, fallback in found]
    _store(collection, scored, method)
    return scored


def _learned(collection: Collection, groups: Sequence[Sequence[Fact]]) -> Iterator[Scored]:
    scorer, space = scorer_for(collection), open_space(collection)
    # A person's only value is the primary one, whatever the text says.
    yield from ((group[0], TOP_SCORE, "") for group in groups if len(group) == 1)
    several = [group for group in groups if len(group) > 1]
    for relation in sorted({group[0].relation for group in several} - scorer.lexicon.entries.keys()):
        log.warning(
            "The model knows no values of the relation %r, so it goes by their names and vectors. "
            "A file's name gives its relation, unless --relation does.",
            relation,
        )
    with progress.task("Persons scored", len(several)) as advance:
        for example in describe_all(collection, several, scorer.lexicon, space):
            for fact, judgement in zip(example.facts, scorer.judge(example), strict=True):
                yield fact, judgement.score, "" if example.has_text else "the person has no text"
            advance(1)
    if space:
        space.check_current()


def _paper(collection: Collection, groups: Sequence[Sequence[Fact]], method: str, mapping: str) -> Iterator[Scored]:
    space = require_space(collection)
    facts = [fact for group in groups for fact in group]
    embedded = embed_newcomers(space, facts)
    with progress.task("Comparing vectors"):
        raw = RAW_SCORERS[method](space, facts)
    for group in groups:
        found = [raw.get(fact[:3]) for fact in group]
        cause = "the value has no centroid" if group[0].subject in embedded else "the person has no vector"
        for fact, one, score in zip(group, found, map_scores(found, mapping), strict=True):
            yield fact, score, cause if one is None else ""
    space.check_current()


def _store(collection: Collection, scored: Sequence[Scored], method: str) -> None:
    """A triple that was only asked about is no fact of the collection, and does not become one."""
    index = collection.index("facts")
    with Bulk(collection.engine) as bulk:
        for fact, score, _ in scored:
            if fact.origin and (fact.score, fact.method) != (score, method):
                bulk.index(index, fact.id, fact._asdict() | {"score": score, "method": method})
    collection.refresh("facts")
