"""What the learned scorer knows about each of a person's values. Most features compare it with the others."""

import math
import re
from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from ....indexer.knowledge.facts import Fact
from ..attribution import strength
from ..descriptions import descriptions
from .biography import Text
from .lexicon import Lexicon, LexiconEntry, dot, fact_terms, is_place, lead_places

Column = NDArray[np.float64]
Columns = dict[str, Column]

_UNKNOWN = LexiconEntry({}, 10, 0.5, 0.5, 0.3)


def _column(values: Sequence[float | bool]) -> Column:
    return np.array(values, float)


def _of_best(scores: Column, smoothing: float) -> Column:
    """From -1, far behind the person's best value, to 0. With little evidence, all are near 0."""
    return (scores + smoothing) / (scores.max() + smoothing) - 1


def _centred(scores: Column) -> Column:
    """Less the person's mean. An unknown score counts as the mean."""
    known = ~np.isnan(scores)
    return np.where(known, scores - scores[known].mean(), 0) if known.any() else np.zeros(len(scores))


def _earliness(places: Sequence[int | None]) -> Column:
    """1 for the value that is named first, 1/2 for the next, and 0 for one that is not named."""
    order = sorted({place for place in places if place is not None})
    return _column([0 if place is None else 1 / (1 + order.index(place)) for place in places])


def mention_features(text: Text, facts: Sequence[Fact]) -> Columns:
    """Where and how often each value is named. These need no knowledge of the value."""
    terms, size = [fact_terms(fact) for fact in facts], len(facts)
    names, heads, kin = ([getattr(one, form) for one in terms] for form in ("names", "head", "kin"))

    def counts(patterns: list[re.Pattern[str]], part: str) -> Column:
        return _column([len(pattern.findall(part)) for pattern in patterns])

    places = lead_places(text, facts)
    in_lead = _column([place is not None for place in places])
    named, headed, akin = (counts(patterns, text.whole) for patterns in (names, heads, kin))
    epithets = counts(names, text.epithets) + counts(heads, text.epithets)
    amount = math.log1p(text.sentences)
    firsts = [found.start() if (found := pattern.search(text.whole)) else None for pattern in heads]
    qualified = counts(heads, text.qualifier).clip(0, 1)
    return {
        "person:place": np.full(size, is_place(facts[0].relation), float),
        "person:values": np.full(size, math.log(len(facts)), float),
        "person:share": np.full(size, 1 / size, float),
        "person:text": np.full(size, text.sentences > 0, float),
        "person:amount": np.full(size, amount, float),
        "person:lead": np.full(size, bool(text.lead), float),
        "lead:named": in_lead,
        "lead:early": _earliness(places),
        "lead:passed over": in_lead.max() - in_lead,
        "lead:kin": counts(kin, text.lead).clip(0, 1),
        "lead:words": _column([fmean(f" {word} " in text.lead for word in one.words) for one in terms]),
        "lead:opening": counts(kin, text.opening).clip(0, 1),
        "lead:birth": _centred(counts(names, text.birth).clip(0, 1)),
        "lead:qualifier": _centred(qualified),
        "count:names": _of_best(np.log1p(named), 0.5),
        "count:heads": _of_best(np.log1p(headed), 0.5),
        "count:kin": _of_best(np.log1p(akin), 0.5),
        "count:share": _of_best(named + headed + akin / 2, 3),
        "count:rate": np.log1p(30 * akin / (text.sentences + 5)),
        "count:never": np.where(akin == 0, amount, 0.0),
        "count:epithets": _of_best(epithets, 1),
        "count:early": _earliness(firsts),
    }


def attribution_features(text: Text, facts: Sequence[Fact], lexicon: Lexicon) -> Columns:
    """How often and how plainly each value is said of the person, and not of others in the person's sentences."""
    described = [found for sentence in text.marked if (found := descriptions(text.person, sentence))]
    strengths = np.array([[strength(found, terms) for found in described] + [0.0] for terms in map(fact_terms, facts)])
    said, best = strengths.sum(axis=1), strengths.max(axis=1)
    # To call someone a singer-songwriter also speaks for Musician.
    kinship = _kinship([lexicon.entry(fact) or _UNKNOWN for fact in facts]) + np.eye(len(facts))
    return {
        "said:count": _of_best(np.log1p(said), 0.5),
        "said:share": _of_best(said, 2),
        "said:amount": np.log1p(said),
        "said:best": best - best.max(),
        "said:early": _earliness([int(row.nonzero()[0][0]) if row.any() else None for row in strengths]),
        "kindred:count": _of_best(np.log1p(kinship**2 @ said), 0.5),
        "kindred:share": kinship @ said / (said.sum() + 1),
    }


def lexicon_features(text: Text, facts: Sequence[Fact], lexicon: Lexicon) -> Columns:
    """How much the text uses each value's trigger words, and what such a value usually means to its holders."""
    average = lexicon.averages.get(facts[0].relation, _UNKNOWN)
    entries = [lexicon.entry(fact) or average for fact in facts]

    def similarities(weights: dict[str, float]) -> Column:
        found = _column([dot(weights, entry.triggers) if entry.triggers else np.nan for entry in entries])
        return np.nan_to_num(found, nan=0 if np.isnan(found).all() else float(np.nanmean(found)))

    def statistic(of: Callable[[LexiconEntry], float]) -> Column:
        return _column([of(entry) for entry in entries])

    whole = similarities(lexicon.weights(text.counts))
    start = similarities(lexicon.weights(dict.fromkeys(f"{text.lead}{text.opening}{text.qualifier}".split(), 1)))
    # A value whose triggers are like those of the person's other values belongs to the main career.
    kinship = _kinship(entries)
    leading = _earliness(lead_places(text, facts))
    sparse = 1 / (1 + math.log1p(text.sentences))
    first, named = statistic(lambda entry: entry.first), statistic(lambda entry: entry.named)
    holders = statistic(lambda entry: math.log(entry.holders))
    return {
        "triggers:whole": whole,
        "triggers:of best": _of_best(whole, 0.03),
        "triggers:centred": _centred(whole),
        "triggers:start": _of_best(start, 0.03),
        "triggers:kinship": kinship.max(axis=1),
        "triggers:like the lead": (kinship * leading).max(axis=1) * (1 - leading),
        "statistics:first": _centred(first),
        "statistics:named": _centred(named),
        "statistics:sole": _centred(statistic(lambda entry: entry.sole)),
        "statistics:holders": _centred(holders),
        "statistics:first without text": _centred(first) * sparse,
        "statistics:named without text": _centred(named) * sparse,
    }


def _kinship(entries: Sequence[LexiconEntry]) -> Column:
    """How like each value's triggers are to those of each other value."""
    kinship = np.array([[dot(one.triggers, other.triggers) for other in entries] for one in entries], float)
    np.fill_diagonal(kinship, 0)
    return kinship


def vector_features(cosines: Column, probabilities: Column) -> Columns:
    """From the paper's two raw scores, which are NaN for a value without a centroid."""
    cosines = _centred(cosines)
    odds = _centred(np.log(probabilities + 1e-6))
    return {
        "vectors:cosine": cosines,
        "vectors:behind": cosines - cosines.max(),
        "vectors:logreg": odds,
        "vectors:logreg behind": odds - odds.max(),
    }
