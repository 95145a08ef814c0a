"""The default method's model: a regression, corrected by small trees, gives the odds of a document being central."""

from dataclasses import dataclass, field

import numpy as np

from ....indexer.records import CENTRAL, GARBAGE, NEUTRAL, RELEVANT
from ....indexer.store.model_files import SavedModel
from ..hits import Verdict
from ..methods import Pair
from ..reasons import by_group, confidence, main_reasons
from ..trees import Matrix, Scores, Trees
from .features import FEATURES, GROUPS
from .reasons import PHRASINGS

CENTRAL_ABOVE, RELEVANT_ABOVE = 500, 250
# Editors tag nearly all that a teaser names, and little of what a feature does. So the cutoff follows the logarithm
# of the length in words, over these two ranges. It is level between them, where the training texts lie.
SHORT, LONG = (22, 100), (300, 1000)
DOUBT = 2.0  # the log odds that a hit loses for each halving of its identity below `SURE`
SURE = 0.8


@dataclass
class Salience:
    trees: Trees
    shift: float  # added to the log odds, so that the best cutoff is 500
    weights: dict[str, tuple[float, float]] = field(default_factory=dict)  # of a feature's logarithm, and its mean
    by_length: float = 0.0  # how fast the cutoff follows the length
    entity_shifts: dict[str, float] = field(default_factory=dict)  # what corrections have taught
    held_out: dict[str, float] = field(default_factory=dict)  # for pairs that it learned from, the odds without them
    importances: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def explain(self, rows: Matrix) -> tuple[Scores, Scores]:
        """Each row's log odds, and how much each feature moved them."""
        odds, shares = self.trees.explain(rows)
        weights, means = np.array([self.weights.get(feature, (0, 0)) for feature in FEATURES], float).T
        linear = (np.log1p(rows, dtype=float) - means) * weights
        length = rows[:, FEATURES.index("length")].astype(float)
        # A teaser's headline says what it is about, so its brevity counts half for the names below that.
        short = np.log(length.clip(*SHORT) / SHORT[1]) * (1 + rows[:, FEATURES.index("in_lead")]) / 2
        cutoff = self.by_length * (short + np.log(length.clip(*LONG) / LONG[0]))
        doubt = np.log2(rows[:, FEATURES.index("identity")].clip(0.01, SURE) / SURE, dtype=float)
        return odds + linear.sum(axis=1) + self.shift - cutoff + DOUBT * doubt, shares + linear

    def judge(self, pairs: list[Pair], yes: bool = False) -> list[Verdict]:
        odds, shares = self.explain(rows_of(pairs))
        odds += [self.entity_shifts.get(pair.target.entity.title, 0.0) for pair in pairs]
        phrasings = [PHRASINGS[group] for group in GROUPS]
        grouped = by_group(shares, list(map(len, GROUPS.values())))
        verdicts = []
        for pair, score, moved, order in zip(pairs, chance(odds).tolist(), *grouped, strict=True):
            link, sure = pair.link, confidence(score)
            if link.namesake:
                reasons = ["probably about another bearer of the name", link.note]
                verdicts.append(Verdict(GARBAGE, min(sure, RELEVANT_ABOVE), reasons))
                continue
            rating = CENTRAL if sure > CENTRAL_ABOVE else RELEVANT if sure > RELEVANT_ABOVE else NEUTRAL
            values = dict(zip(FEATURES, pair.features, strict=True), titled=bool(pair.document.title))
            reasons = main_reasons(values, moved, order, phrasings, rating == CENTRAL) or ["named in the text"]
            verdicts.append(
                Verdict(rating, sure, [*reasons[:2], f"in doubt: {link.note}"] if link.doubtful else reasons)
            )
        return verdicts

    def stored(self) -> SavedModel:
        about = {name: value for name, value in vars(self).items() if name != "trees"}
        return SavedModel({"features": FEATURES, **about}, self.trees.arrays("trees"))

    @classmethod
    def from_stored(cls, stored: SavedModel) -> "Salience":
        """Features are taken by name, so a model of an earlier release does without those that are gone."""
        trees = Trees.from_arrays(stored.arrays, "trees").for_features(stored.about["features"], FEATURES)
        return cls(trees, **{name: stored.about[name] for name in cls.__dataclass_fields__ if name in stored.about})


def chance(odds: Scores) -> Scores:
    return 1 / (1 + np.exp(-odds.round(9)))


def rows_of(pairs: list[Pair]) -> Matrix:
    return np.array([pair.features for pair in pairs], np.float32).reshape(-1, len(FEATURES))
