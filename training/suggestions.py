"""Rebuild the model of support that ships: `python -m training.suggestions`.

One fact of each of some persons is hidden, and the model learns to tell it from the other candidates. It reads no
label, and no fact or sentence of a labelled person.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.triples_data import LABELS, loaded_collection
from byname.indexer.knowledge.facts import Fact, find_facts
from byname.indexer.store.collection import Collection
from byname.indexer.text.tokenizer import name_key
from byname.retrieval.persons import by_person, sample, sentence_counts
from byname.scoring.triples.learned.model import default_scorer
from byname.scoring.triples.suggestions.person_text import Person, read_persons
from byname.scoring.triples.suggestions.support import DEFAULT_MODEL, SupportModel, head_of, read
from byname.scoring.triples.suggestions.vocabulary import read_vocabulary
from byname.scoring.triples.train import read_labels

PERSONS = {True: 500, False: 200}  # for each relation: with several values, and with one
LEAST_TOGETHER = 3  # holders of two values


def shares_together(groups: Iterable[Sequence[Fact]]) -> dict[str, dict[str, float]]:
    """Among persons with several values."""
    holders, pairs = Counter[str](), Counter[tuple[str, ...]]()
    for group in groups:
        if len(keys := [name_key(fact.value) for fact in group]) > 1:
            holders.update(keys)
            pairs.update(permutations(keys, 2))
    together: dict[str, dict[str, float]] = defaultdict(dict)
    for (one, other), count in sorted(pairs.items()):
        if count >= LEAST_TOGETHER:
            together[one][other] = round(count / (holders[one] + 5), 2)
    return together


def fit_support(collection: Collection) -> SupportModel:
    labelled = {fact.subject for fact in read_labels(LABELS.values())}
    groups = {key: group for key, group in by_person(find_facts(collection)).items() if key[0] not in labelled}
    with_text, lexicon, random = sentence_counts(collection), default_scorer().lexicon, np.random.default_rng(0)
    model = SupportModel({}, shares_together(groups.values()))
    for relation, values in read_vocabulary(collection).items():
        own = {name: group for (name, its), group in groups.items() if its == relation and name in with_text}
        persons = [
            Person(name)
            for several, most in PERSONS.items()
            for name in sample((name for name in own if (len(own[name]) > 1) == several), most)
        ]
        read_persons(collection, persons)
        rows, truths = [], []
        for person in persons:
            facts = list(own[person.title])
            hidden = facts.pop(random.integers(len(facts)))
            for support in model.supports(person.title, read(person), facts, values, lexicon):
                rows.append(support.features)
                truths.append(support.fact.value == hidden.value)
        matrix = np.array([list(row.values()) for row in rows], float)
        fitted = LogisticRegression(C=3, fit_intercept=False, max_iter=2000).fit(matrix, truths)
        model.weights[head_of(relation)] = dict(zip(rows[0], fitted.coef_[0].round(3).tolist(), strict=True))
    return model


def main() -> None:
    with loaded_collection("suggestions") as collection:
        DEFAULT_MODEL.write_text(json.dumps(vars(fit_support(collection))) + "\n", "utf-8")
    print(f"Wrote {DEFAULT_MODEL}.")


if __name__ == "__main__":
    main()
