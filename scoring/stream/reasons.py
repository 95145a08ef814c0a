"""From a model's score and its features' shares in it to a confidence, and reasons in plain words."""

from collections.abc import Callable

import numpy as np

from .trees import Scores

Values = dict[str, float]
# A group of features, and its words for a pair that it raised or lowered. Words must be true of the pair, or empty.
Phrasing = Callable[[Values, bool], str]


def confidence(score: float) -> int:
    return min(max(round(1000 * score), 1), 1000)


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(int(count), f"{int(count)} times")


def main_reasons(
    values: Values, shares: list[float], order: list[int], phrasings: list[Phrasing], raised: bool
) -> list[str]:
    """Up to three things that moved the score most in the verdict's direction. `order` sorts the shares upwards."""
    reasons = []
    for group in reversed(order) if raised else order:
        if (shares[group] > 0) != raised and reasons:
            break
        if shares[group] and (words := phrasings[group](values, shares[group] > 0)):
            reasons.append(words)
            if len(reasons) == 3:
                break
    return reasons


def by_group(shares: Scores, sizes: list[int]) -> tuple[list[list[float]], list[list[int]]]:
    """Features' shares summed over consecutive groups, and each row's groups in rising order."""
    summed = np.add.reduceat(shares, np.cumsum([0, *sizes[:-1]]), axis=1)
    return summed.tolist(), summed.argsort(axis=1, kind="stable").tolist()
