"""Whether evidence describes the person.

It samples a hundred of the sentences that `triples facts` would show, one for each of a hundred persons who have no
score labels. `triples_evidence.tsv` holds their model-written labels.
`python -m benchmarks.triples_evidence [SEED]` prints a sample, for labelling.
"""

import csv
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from byname.indexer.formats.wsdm import read_triples
from byname.indexer.knowledge.facts import Fact
from byname.indexer.knowledge.sentences import read_sentences
from byname.indexer.records import Sentence
from byname.indexer.store.collection import key_id
from byname.indexer.wikipedia.person_marks import unmarked
from byname.retrieval.persons import sample
from byname.scoring.triples.evidence import Evidence

from .data import DATA
from .tables import Figure, Table, count, mean
from .triples_data import LABELS, RELATIONS, SENTENCES

JUDGEMENTS = Path(__file__).with_suffix(".tsv")
SEED = 2
DEVELOPMENT_SEEDS = (0, 1)  # the rules were written on these samples, so no other has any of their persons
SIZE = 100
DRAWN = 600  # persons, of whom enough have evidence
LEAST_SENTENCES = 10  # with fewer, the evidence is mostly the lead, which is easy


class Shown(NamedTuple):
    fact: Fact
    text: str

    @property
    def key(self) -> str:
        return key_id(*self.fact[:3], self.text)


def sampled_evidence(seed: int = SEED) -> tuple[list[Shown], float]:
    """The sample, and the share of the drawn persons' facts that have any evidence."""
    facts: dict[str, list[Fact]] = defaultdict(list)
    for relation in RELATIONS:
        for subject, value, _ in read_triples(DATA / f"triples/{relation}.kb"):
            facts[subject].append(Fact(subject, relation, value))
    texts: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in read_sentences(SENTENCES):
        for person in sentence.persons if isinstance(sentence, Sentence) else ():
            texts[person].append(sentence)  # pyright: ignore[reportArgumentType]
    labelled = {triple.subject for path in LABELS.values() for triple in read_triples(path)}
    persons = {person for person in facts.keys() - labelled if len(texts[person]) >= LEAST_SENTENCES}
    if seed not in DEVELOPMENT_SEEDS:
        persons -= {person for seen in DEVELOPMENT_SEEDS for person in sample(persons, DRAWN, seen)}
    choose, shown, covered = random.Random(seed).choice, [], []
    for person in sample(persons, DRAWN, seed):
        evidence = Evidence(person, texts[person])
        found = [[Shown(fact, text) for text in evidence.of(fact)] for fact in facts[person]]
        covered += map(bool, found)
        if any(found):
            shown.append(choose([one for some in found for one in some]))
    return shown[:SIZE], sum(covered) / len(covered)


def evidence() -> Iterator[Table]:
    """After a change to the rules, the sample may have sentences without a label. They are left out."""
    shown, covered = sampled_evidence()
    with JUDGEMENTS.open(encoding="utf-8") as rows:
        labels = {row["key"]: row["label"] for row in csv.DictReader(rows, delimiter="\t")}
    right = [float(labels[one.key] == "right") for one in shown if one.key in labels]
    headings = "Sentences labelled", "Share that support the fact", "Share of facts with any evidence"
    yield Table("evidence", headings, [(count(len(right)), mean(right, "{:.2f}"), Figure(covered, "{:.2f}"))])


if __name__ == "__main__":
    for one in sampled_evidence(*map(int, sys.argv[1:]))[0]:
        print(one.key, one.fact.subject, one.fact.value, unmarked(one.text), sep="\t")
