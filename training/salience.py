"""Rebuild the shipped stream model from Wikinews and the openly licensed part of GUM.

Both are also cut to teasers and headlines, so that the model has seen texts of every length.
"""

import logging
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.data import DATA
from byname.indexer.formats.topics import topic_of
from byname.indexer.records import CENTRAL, GARBAGE, Document
from byname.indexer.store.model_files import save_model
from byname.indexer.text.splitter import sentences
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity.linker import Linker
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import Target
from byname.scoring.stream.salience.features import FEATURES, SalienceDescriber
from byname.scoring.stream.salience.fit import boost, entity_weights
from byname.scoring.stream.salience.method import SHIPPED
from byname.scoring.stream.salience.model import Salience

from .corpora import Labelled, gum, wikinews, wikipedia

# The features and the cutoff were chosen on the evaluation sets. More trees gained nothing there.
WEIGHED = "in_lead first_share length nouns early_mentions speaks profile_cosine related_entities".split()
TREES = 20
SHIFT, BY_LENGTH = 2.05, 0.25  # editors tag far more entities than these corpora call central
SHARES = {
    "wikinews": {"whole": 1.0, "teaser": 0.1, "titled teaser": 0.1, "headline": 0.03},
    "gum": {"whole": 0.5, "teaser": 0.05, "titled teaser": 0.05},
}
PAIRS = 3000  # the weight of a share of 1
DESCRIPTION_CHARS = 400


class Row(NamedTuple):
    entity: str
    central: bool
    features: list[float]


def cuts(document: Document) -> dict[str, Document]:
    first, second, *_ = *sentences(document.body[:1000]), "", ""
    teaser = document._replace(body=(first if len(first) > 120 else f"{first} {second}")[:400])
    return {
        "whole": document,
        "teaser": teaser._replace(title=""),
        "titled teaser": teaser,
        "headline": document._replace(body=""),
    }


def gum_names() -> dict[str, list[str]]:
    lines = (line.split("\t") for line in (DATA / "salience/names.tsv").read_text().splitlines())
    return {topic_of(name).title: names for name, *names in lines if any(map(str.isalnum, name))}


def target(title: str, aliases: list[str]) -> Target:
    """An entity with a page is described by its opening, which is as short as a user's description."""
    opening = wikipedia()[title].text.partition("\n\n")[0] if title in wikipedia() else ""
    entity = describe(topic_of(title), opening[:DESCRIPTION_CHARS])
    entity.aliases = aliases
    return Target(entity)


def rows(corpus: list[Labelled], names: dict[str, list[str]]) -> dict[str, list[Row]]:
    """By the cut."""
    found, describer = defaultdict(list), SalienceDescriber()
    for document, ratings in corpus:
        linker = Linker(None, [target(title, names.get(title, [])) for title in ratings if ratings[title] != GARBAGE])
        for cut, text in cuts(document).items():
            parsed = ParsedDocument(text)
            for link in linker.link([parsed])[0]:
                title = link.target.entity.title
                if not link.namesake and not link.aside:
                    found[cut].append(Row(title, ratings[title] == CENTRAL, describer.describe(parsed, link)))
    return found


def fit(corpora: dict[str, dict[str, list[Row]]]) -> Salience:
    every, weights, from_gum = list[Row](), list[float](), list[bool]()
    for corpus, shares in SHARES.items():
        for cut, share in shares.items():
            part = corpora[corpus][cut]
            every += part
            weights += (entity_weights([row.entity for row in part])[1] * share * PAIRS / len(part)).tolist()
            from_gum += [corpus == "gum"] * len(part)
    features = np.array([row.features for row in every], np.float32)
    logs = np.log1p(features[:, [FEATURES.index(name) for name in WEIGHED]], dtype=float)
    means = np.average(logs, axis=0, weights=weights).round(4)
    # The corpora differ in how many entities they call central, so GUM has an intercept of its own.
    linear: Any = LogisticRegression(C=3, max_iter=1000, tol=1e-8)
    columns, central = np.c_[logs - means, from_gum], np.array([row.central for row in every])
    linear.fit(columns, central, weights)
    trees, _ = boost(features, central, np.array(weights), linear.decision_function(columns), TREES)
    slopes = dict(zip(WEIGHED, zip(linear.coef_[0].round(4).tolist(), means.tolist(), strict=False), strict=True))
    model = Salience(trees, round(float(linear.intercept_[0]) + SHIFT, 4), slopes, BY_LENGTH)
    moved = np.abs(model.explain(features)[1]).mean(axis=0)
    model.importances = dict(zip(FEATURES, (moved / moved.sum()).round(4).tolist(), strict=True))
    return model


def main() -> None:
    logging.disable(logging.WARNING)
    corpora = {"wikinews": rows(wikinews(), {}), "gum": rows(gum(), gum_names())}
    save_model(SHIPPED, *fit(corpora).stored())
    print(", ".join(f"{name}: {len(parts['whole']):,} pairs" for name, parts in corpora.items()))


if __name__ == "__main__":
    main()
