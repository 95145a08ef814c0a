"""Fitting the default method's model to judgments, and an entity's cutoff to its corrections."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....indexer.records import CENTRAL, GARBAGE
from ....indexer.store.collection import key_id
from ..methods import Label
from ..trees import Matrix, Scores, Trees
from .features import FEATURES
from .model import Salience, chance, rows_of

Truth = NDArray[np.bool_]

ROUNDS, STEP, DEPTH, LEAF = 100, 0.4, 3, 40
FOLDS = 4
FEWEST = 100  # judged pairs, to tell a better model from a luckier one
GAIN = 0.005  # in F1, for a new model to be better
# Whether a feature can only raise the odds or only lower them. It keeps the trees from learning one corpus's quirks.
RAISING = """in_lead mentions nouns early_mentions spread share_of_names speaks profile_cosine
    related_entities""".split()
LOWERING = "first_word first_share length names_before listed embedded".split()

FEWEST_CORRECTED = 5  # hits between an entity's old cutoff and its new
# The share of those that must have been corrected. For F1, a hit is worth keeping if it is right two times in five.
LOWERED, RAISED = 0.75, 0.6


def boost(
    rows: Matrix, central: Truth, weights: Scores, odds: Scores, rounds: int = ROUNDS
) -> tuple[Trees, dict[str, float]]:
    """Trees that correct the given log odds, and the features' importances."""
    from sklearn.tree import DecisionTreeRegressor

    signs = [(feature in RAISING) - (feature in LOWERING) for feature in FEATURES]
    rows = rows * (np.array(FEATURES) != "identity")  # doubt has a rule of its own
    parts, importances = [], np.zeros(len(FEATURES))
    for seed in range(rounds):
        settings: Any = {"max_depth": DEPTH, "min_samples_leaf": LEAF, "max_features": 0.3, "monotonic_cst": signs}
        fitted: Any = DecisionTreeRegressor(random_state=seed, **settings).fit(rows, central - chance(odds), weights)
        parts.append(Trees.of(fitted.tree_, STEP * fitted.tree_.value[:, 0, 0]))
        odds = odds + STEP * fitted.predict(rows)
        importances += fitted.tree_.compute_feature_importances(normalize=False)
    shares = (importances / (importances.sum() or 1)).round(4).tolist()
    return Trees.sum(parts), dict(zip(FEATURES, shares, strict=True))


def mean_f1(entities: NDArray[np.intp], central: Truth, chosen: Truth) -> float:
    right, wanted, given = (np.bincount(entities, values) for values in (central & chosen, central, chosen))
    return float(np.mean((2 * right / np.maximum(wanted + given, 1))[wanted > 0]))


def entity_weights(titles: list[str]) -> tuple[NDArray[np.intp], Scores]:
    """Each pair's entity, and its weight. The measures are means over entities, so none must drown the rest."""
    _, entities, counts = np.unique(titles, return_inverse=True, return_counts=True)
    return entities, counts[entities] ** -0.5 / np.mean(counts[entities] ** -0.5)


def _key(label: Label) -> str:
    return key_id(label.pair.document.id, label.pair.target.entity.title)[:10]


def _from_judgments(shipped: Salience, current: Salience, labels: list[Label]) -> Salience | None:
    """The shipped model with trees for these judgments, if cross-validation puts it above the current one."""
    labels = [label for label in labels if label.rating is not None and not label.pair.link.namesake]
    sampled = np.array([label.sampled for label in labels], bool)
    central = np.array([label.rating == CENTRAL for label in labels], bool)
    if sampled.sum() < FEWEST or len(set(central[sampled])) < 2:
        return None
    rows = rows_of([label.pair for label in labels])
    entities, weights = entity_weights([label.pair.target.entity.title for label in labels])
    weights *= np.where(sampled, 1, 0.25)  # corrections are the errors, and so no fair sample
    folds = (entities if entities.max() >= 3 * FOLDS else np.arange(len(rows))) % FOLDS
    base, held_out = shipped.explain(rows)[0], np.zeros(len(rows))
    for held in (folds == fold for fold in range(FOLDS)):
        trees, _ = boost(rows[~held], central[~held], weights[~held], base[~held])
        held_out[held] = base[held] + trees.explain(rows[held])[0]

    def f1(odds: Scores) -> float:
        return mean_f1(entities[sampled], central[sampled], odds[sampled] > 0)

    shifts = np.linspace(-2, 2, 41)
    smoothed = np.convolve([f1(held_out + shift) for shift in shifts], np.ones(7), "same")  # no lucky point
    held_out += (shift := round(float(shifts[smoothed.argmax()]), 2))
    # The current model would flatter itself on the pairs that it has learned from.
    before = [
        current.held_out.get(_key(each), odds) for each, odds in zip(labels, current.explain(rows)[0], strict=True)
    ]
    old, new = f1(np.array(before)), f1(held_out)
    if new < old + GAIN:
        return None
    trees, importances = boost(rows, central, weights, base)
    return replace(
        shipped, trees=Trees.sum([shipped.trees, trees]), shift=shipped.shift + shift, importances=importances,
        held_out=dict(zip(map(_key, labels), held_out.round(3).tolist(), strict=True)),
        notes=[f"In cross-validation its F1 is {new:.3f}, and that of the model before it {old:.3f}."],
    )  # fmt: skip


def _band(distances: Scores, corrected: Truth, share: float) -> float:
    """How far from the cutoff the hits on one side of it are mostly corrected ones."""
    order = distances.argsort(kind="stable")
    gains = np.cumsum(corrected[order] - share)
    # The more hits it passes, the more may be luck.
    gains -= np.sqrt(np.arange(1, len(gains) + 1) * share * (1 - share))
    gains[: FEWEST_CORRECTED - 1] = 0
    return float(distances[order][gains.argmax()]) + 0.01 if len(gains) and gains.max() > 0 else 0.0


def _from_corrections(model: Salience, labels: list[Label]) -> dict[str, float]:
    """Each entity's shift. A hit that its user left alone counts as right, so the cutoff passes only known errors."""
    by_entity: dict[str, list[Label]] = defaultdict(list)
    for label in labels:
        if not label.sampled and not label.pair.link.namesake and label.rating != GARBAGE:
            by_entity[label.pair.target.entity.title].append(label)
    shifts = {}
    for title, own in by_entity.items():
        odds = model.explain(rows_of([label.pair for label in own]))[0]
        up = np.array([label.rating == CENTRAL for label in own])
        down = np.array([label.rating is not None for label in own]) & ~up
        if shift := _band(-odds[odds <= 0], up[odds <= 0], RAISED) - _band(odds[odds > 0], down[odds > 0], LOWERED):
            shifts[title] = round(shift, 3)
    return shifts


def better_model(shipped: Salience, current: Salience, labels: list[Label]) -> Salience | None:
    model = _from_judgments(shipped, current, labels) or replace(current, notes=[])
    shifts = _from_corrections(model, labels)
    if model.trees is current.trees and shifts == current.entity_shifts:
        return None
    moved = [f"The cutoff for {title} is {'lower' if shift > 0 else 'higher'}." for title, shift in shifts.items()]
    return replace(model, entity_shifts=shifts, notes=model.notes + moved)
