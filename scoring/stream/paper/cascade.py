"""The KBA paper's two classifiers in cascade (section 3.2), and its "Yes" and "All" scores (section 4)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....indexer.errors import BynameError
from ....indexer.records import CENTRAL, NEUTRAL, RELEVANT
from ....indexer.store.model_files import SavedModel
from ..hits import Verdict
from ..methods import Pair
from ..reasons import Phrasing, by_group, confidence, main_reasons, times
from ..trees import Matrix, Trees
from .features import PAPER_FEATURES

TREES = 100

_REASONS: list[tuple[int, Phrasing]] = [  # how many of PAPER_FEATURES each speaks for
    (8, lambda v, up: f"{v['count_documents_in_day']:.0f} documents about it in the last day"),
    (1, lambda v, up: "named in the title" if v["count_mentions_in_current_title"] else "not named in the title"),
    (3, lambda v, up: f"named {times(v['count_mention_in_document'])} in the body"),
    (10, lambda v, up: ("" if v["count_mention_in_0_10%_document"] else "not ") + "named in the first tenth"),
    (4, lambda v, up: f"cosine {v['cosine_similarity_1g']:.2f} with the entity's page"),
    (4, lambda v, up: f"{v['overallcount_related_entities_mention']:.0f} mentions of related entities"),
    (1, lambda v, up: f"TF-IDF score {v['terrier_score']:.2f}"),
]  # fmt: skip


def all_score(first: float, second: float) -> float:
    return first if first < 0.5 else 0.5 + first * second / 2


def yes_score(first: float, second: float) -> float:
    return first * second if first > 0.5 else 0.0


@dataclass
class Cascade:
    first: Trees  # garbage or neutral, against relevant or central
    second: Trees  # relevant, against central
    importances: dict[str, float]  # Gini, of the first classifier
    notes: list[str]

    def judge(self, pairs: list[Pair], yes: bool = False) -> list[Verdict]:
        rows = np.array([pair.features for pair in pairs], np.float32)
        (firsts, shares), (seconds, _) = self.first.explain(rows), self.second.explain(rows)
        phrasings = [phrasing for _, phrasing in _REASONS]
        grouped = by_group(shares, [size for size, _ in _REASONS])
        verdicts = []
        for pair, first, second, moved, order in zip(
            pairs, firsts.round(9).tolist(), seconds.round(9).tolist(), *grouped, strict=True
        ):
            rating = NEUTRAL if first <= 0.5 else CENTRAL if second > 0.5 else RELEVANT
            reasons = main_reasons(
                dict(zip(PAPER_FEATURES, pair.features, strict=True)), moved, order, phrasings, first > 0.5
            )
            verdicts.append(Verdict(rating, confidence((yes_score if yes else all_score)(first, second)), reasons))
        return verdicts

    def stored(self) -> SavedModel:
        about = {"features": PAPER_FEATURES, "importances": self.importances, "notes": self.notes}
        return SavedModel(about, self.first.arrays("first") | self.second.arrays("second"))

    @classmethod
    def from_stored(cls, stored: SavedModel) -> "Cascade":
        names = stored.about["features"]
        if unknown := set(names) - set(PAPER_FEATURES):
            raise BynameError(f"The model needs {', '.join(sorted(unknown))}. Run `byname stream train` again.")
        first, second = (
            Trees.from_arrays(stored.arrays, stage).for_features(names, PAPER_FEATURES) for stage in ("first", "second")
        )
        return cls(first, second, stored.about["importances"], stored.about["notes"])


def fit_cascade(pairs: list[Pair], ratings: list[int], committee: bool) -> Cascade:
    """A random forest, or Weka's random committee: the same random trees, each grown on all of the data."""
    rows, rating = np.array([pair.features for pair in pairs], np.float32), np.array(ratings)
    notes: list[str] = []

    def stage(rows: Matrix, truth: NDArray[np.bool_], classes: tuple[str, str]) -> tuple[Trees, Any]:
        from sklearn.ensemble import RandomForestClassifier

        if truth.all() or not truth.any():
            lacking, given = classes if truth.all() else classes[::-1]
            notes.append(f"No retrieved pair is judged {lacking}, so that stage calls every document {given}.")
            return Trees.constant(float(truth.all())), np.zeros(len(PAPER_FEATURES))
        tried: Any = int(np.log2(len(PAPER_FEATURES))) + 1  # as Weka does
        forest: Any = RandomForestClassifier(
            TREES, max_features=tried, bootstrap=not committee, random_state=0, n_jobs=-1
        )
        trees = [tree.tree_ for tree in forest.fit(rows, truth).estimators_]
        return Trees.sum(Trees.of(tree, tree.value[:, 0, 1] / TREES) for tree in trees), forest.feature_importances_

    useful = rating >= RELEVANT
    first, importances = stage(rows, useful, ("garbage or neutral", "relevant or central"))
    second, _ = stage(rows[useful], rating[useful] == CENTRAL, ("relevant", "central"))
    return Cascade(first, second, dict(zip(PAPER_FEATURES, importances.round(4).tolist(), strict=True)), notes)
