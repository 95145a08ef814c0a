"""The learned triple scorer, cross-validated by person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from byname.indexer.records import Sentence
from byname.indexer.store.collection import Collection
from byname.retrieval.persons import sample, with_other_values
from byname.scoring.triples import embed, enrich
from byname.scoring.triples.learned.biography import read_person
from byname.scoring.triples.learned.examples import PersonFacts, describe, describe_all
from byname.scoring.triples.learned.lexicon import Lexicon
from byname.scoring.triples.learned.model import Labels, default_scorer, fit_head, fit_scorer
from byname.scoring.triples.measures import Group
from byname.scoring.triples.paper.mappings import clipped
from byname.scoring.triples.train import read_labels
from byname.scoring.triples.vectors.space import open_space

from .data import wiki_sentences
from .tables import Table
from .triples_data import (
    LABELS,
    PAGES,
    RELATIONS,
    constant_run,
    loaded_collection,
    measured,
    paper_run,
    together,
)

FOLDS = 10
REPEATS = 10  # of the cross-validation, each with other folds: one alone moves accuracy by .01
MEASURES = ("Triples", "Accuracy", "ASD", "Tau")
COSSIM = "The paper's CosSim, on vectors of the fast recipe"
ATTRIBUTION = ["said", "kindred"]
ABLATIONS = {
    "the lead sentence": ["lead"],
    "counts of mentions": ["count"],
    "what is said of the person": ATTRIBUTION,
    "trigger words": ["triggers", "kindred"],
    "the knowledge base's statistics": ["statistics"],
    "offsets of values": ["offsets"],
    "vectors": ["vectors"],
    "anything known of the values": ["triggers", "kindred", "statistics", "offsets", "vectors"],
    "any text": ["lead", "count", *ATTRIBUTION, "triggers", "vectors"],
}


def cross_validate(
    examples: Sequence[PersonFacts],
    labels: Sequence[Labels],
    lexicon: Lexicon,
    shown: Sequence[PersonFacts] | None = None,
    without: Sequence[str] = (),
    seed: int = 0,
) -> list[Group]:
    """Score each person, as `shown`, by a model that saw none of that person's labels, for either relation."""
    subjects = [example.facts[0].subject for example in examples]
    order = sample(set(subjects), len(subjects), seed)
    folds = [order.index(subject) % FOLDS for subject in subjects]
    models = []
    for fold in range(FOLDS):
        rest = [number for number, its in enumerate(folds) if its != fold]
        training = [examples[number] for number in rest], [labels[number] for number in rest]
        models.append(fit_head(*training, without) if without else fit_scorer(*training, lexicon))
    return [
        [
            (one.score, truth)
            for one, truth in zip(models[fold].judge(example), truths, strict=True)
            if truth is not None
        ]
        for fold, example, truths in zip(folds, shown or examples, labels, strict=True)
    ]


def own_articles(persons: set[str]) -> dict[str, list[Sentence]]:
    """The sentences of one article for each person who has one, numbered as `entities add` stores them."""
    articles: dict[str, list[Sentence]] = defaultdict(list)
    ended, last = set(), ""
    for title, text in wiki_sentences():
        if title != last:  # a second version of the article may follow later
            ended.add(last)
        last = title
        if title in persons and title not in ended and f"[{title.replace(' ', '_')}|" in text:
            articles[title].append(Sentence(text, [title], len(articles[title])))
    return dict(articles)


def baselines(collection: Collection) -> dict[str, list[Group]]:
    constant, random = together(constant_run(5)), np.random.default_rng(0)
    return {
        "Random": [[(int(random.integers(8)), truth) for _, truth in group] for group in constant],
        "Always 5": constant,
        COSSIM: together(paper_run(collection, "cossim", "lin")),
        "The paper's LogReg, on the same vectors": together(paper_run(collection, "logreg", "lin")),
    }


def triples() -> Iterator[Table]:
    """The lexicon is the shipped one, which was learned from this collection without the labelled persons."""
    facts, lexicon = read_labels(LABELS.values()), default_scorer().lexicon
    with loaded_collection("triples") as collection:
        enrich(collection, pages=PAGES)
        embed(collection)
        others = baselines(collection)
        examples = list(describe_all(collection, with_other_values(collection, facts), lexicon, open_space(collection)))
    # In the order of the train files, as the baselines are, so that differences are paired.
    order, scores = list(dict.fromkeys(fact[:2] for fact in facts)), {fact.id: fact.score for fact in facts}
    examples.sort(key=lambda example: order.index(example.facts[0][:2]))
    labels = [[scores.get(fact.id) for fact in example.facts] for example in examples]

    def repeated(**options: Any) -> list[list[Group]]:
        return [cross_validate(examples, labels, lexicon, seed=seed, **options) for seed in range(REPEATS)]

    def only(runs: Sequence[Sequence[Group]], kept: Sequence[bool]) -> list[list[Group]]:
        return [list(compress(run, kept)) for run in runs]

    runs = repeated()
    rows = [(name, *measured([run])) for name, run in others.items()]
    rows += [("**Learned**", *measured(runs)), ("Learned, less CosSim", *measured(runs, [others[COSSIM]]))]
    yield Table("triples", ("Method", *MEASURES), rows)

    subjects = [example.facts[0].subject for example in examples]
    articles = own_articles(set(subjects))
    parts = {name.capitalize(): [example.facts[0].relation == name for example in examples] for name in RELATIONS}
    parts["Persons with text"] = [example.has_text for example in examples]
    parts["Persons without text"] = [not example.has_text for example in examples]
    parts["Persons with an article"] = with_article = [subject in articles for subject in subjects]
    alone = [
        describe(example.facts, read_person(subject, articles.get(subject, [])), lexicon)
        for subject, example in zip(subjects, examples, strict=True)
    ]
    rows = [(name, *measured(only(runs, kept))) for name, kept in parts.items()]
    rows.append(("The same, from only that article", *measured(only(repeated(shown=alone), with_article))))
    yield Table("triples-parts", ("The learned scorer, for", *MEASURES), rows)

    changed = {f"Without {name}": repeated(without=without) for name, without in ABLATIONS.items()}
    changed["Scores clipped to 2 to 5"] = [
        [[(clipped(s), truth) for s, truth in group] for group in run] for run in runs
    ]
    rows = [(name, *measured(other, runs)[1:]) for name, other in changed.items()]
    yield Table("triples-ablations", ("Change", *MEASURES[1:]), rows)
