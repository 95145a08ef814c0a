"""The measures of TREC KBA: F1 and scaled utility, averaged over entities, at the best confidence cutoff.

Under the rules of 2012, F1 is the mean of the entities' F1, and the training period is left out. Under those of 2014,
it is the F1 of the mean precision and the mean recall, over the entities with at least four positive documents.
"""

import logging
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...indexer.errors import BynameError
from ...indexer.formats.runs import MOST_CONFIDENT, run_token
from ...indexer.formats.times import When, iso, seconds, stream_id_time
from ...indexer.records import CENTRAL, RELEVANT, Assertion, Judgment
from ...indexer.text.titles import title_key

EVALUATION_START_2012 = 1325376000
LEAST_POSITIVES_2014 = 4

JudgedKey = tuple[str, str]  # a document and an entity, as they are compared
TimeOf = Callable[[set[str]], dict[str, int]]
log = logging.getLogger("byname")


class Point(NamedTuple):
    """The means over entities when only confidences above `cutoff` count."""

    cutoff: int
    precision: float
    recall: float
    f1: float
    su: float


class EntityFigures(NamedTuple):
    entity: str
    true_positives: int
    false_positives: int
    false_negatives: int
    precision: float
    recall: float
    f1: float
    su: float


@dataclass
class Evaluation:
    f1: float
    su: float
    cutoff: int  # where F1 is best; `precision`, `recall` and `entities` are taken there
    su_cutoff: int
    precision: float
    recall: float
    entities: list[EntityFigures]
    curve: list[Point]
    pairs: int  # judged pairs that were scored
    left_out: dict[str, int]  # what was not, by the reason


def evaluate(
    run: Iterable[Assertion],
    judgments: Iterable[Judgment],
    *,
    rules: int = 2012,
    since: When = None,
    include_relevant: bool = False,
    step: int = 50,
    any_up: bool = False,
    entities: Iterable[str] | None = None,
    time_of: TimeOf | None = None,
) -> Evaluation:
    """Score a run. A repeated row counts once, with its highest confidence, and an entity with no output still counts.

    A pair is positive if its lowest rating (with `any_up`, its highest) is central, or with `include_relevant`
    relevant. `time_of` dates the documents whose ids carry no time, and is needed only with `since`.
    """
    if rules not in (2012, 2014):
        raise BynameError(f"There are the rules of 2012 and of 2014, not of {rules}.")
    if not 1 <= step <= MOST_CONFIDENT:
        raise BynameError(f"The step between cutoffs must be from 1 to {MOST_CONFIDENT}, not {step}.")
    least = RELEVANT if include_relevant else CENTRAL
    left_out: Counter[str] = Counter()
    judged = _in_period(list(judgments), rules, seconds(since), time_of, left_out)
    positive: dict[JudgedKey, bool] = {}
    for judgment in judged:
        pair, good = _pair(judgment), judgment.rating >= least
        positive[pair] = (max if any_up else min)(good, positive.get(pair, good))
    names = {title_key(judgment.entity): judgment.entity for judgment in judged}
    positives = Counter(entity for (_, entity), good in positive.items() if good)
    rows = {entity: row for row, entity in enumerate(_scored(names, positives, rules, entities, left_out))}

    # asserted[entity, positive or not, c] counts the pairs whose confidence is c.
    asserted = np.zeros((len(rows), 2, MOST_CONFIDENT + 1), np.int32)
    confidences = _confidences(run, positive, least if rules == 2014 else None, left_out)
    if confidences and (silent := sorted(rows.keys() - {entity for _, entity in confidences})):  # or misspelt
        log.warning("The run has no judged row for %d entities, such as %r. They count.", len(silent), names[silent[0]])
    cells = [(rows[pair[1]], int(positive[pair]), value) for pair, value in confidences.items() if pair[1] in rows]
    np.add.at(asserted, tuple(np.array(cells, int).reshape(-1, 3).T), 1)
    cutoffs = np.arange(0, MOST_CONFIDENT - 1, step)
    above = asserted[:, :, ::-1].cumsum(axis=2)[:, :, ::-1][:, :, cutoffs + 1]
    wrong, right = above[:, 0], above[:, 1]
    wanted = np.array([[positives[entity]] for entity in rows])

    precision, recall = _ratio(right, right + wrong), _ratio(right, wanted)
    f1 = _f1(precision, recall)
    su = (np.maximum(_ratio(2 * right - wrong, 2 * wanted), -0.5) + 0.5) / 1.5 * (wanted > 0)
    means = [figure.mean(axis=0) for figure in (precision, recall, f1, su)]
    if rules == 2014:
        means[2] = _f1(means[0], means[1])
    curve = [Point(*point) for point in zip(cutoffs.tolist(), *(mean.tolist() for mean in means), strict=True)]
    at = int(means[2].argmax())
    best, most_useful = curve[at], curve[means[3].argmax()]
    columns = (figure[:, at].tolist() for figure in (right, wrong, wanted - right, precision, recall, f1, su))
    return Evaluation(
        f1=best.f1,
        su=most_useful.su,
        cutoff=best.cutoff,
        su_cutoff=most_useful.cutoff,
        precision=best.precision,
        recall=best.recall,
        entities=[EntityFigures(*row) for row in zip(map(names.get, rows), *columns, strict=True)],  # pyright: ignore
        curve=curve,
        pairs=sum(entity in rows for _, entity in positive),
        left_out=dict(+left_out),
    )


def _pair(row: Assertion | Judgment) -> JudgedKey:
    return unicodedata.normalize("NFC", run_token(row.document)), title_key(row.entity)


def _ratio(part: NDArray[Any], whole: NDArray[Any]) -> NDArray[np.float64]:
    return np.divide(part, whole, out=np.zeros(part.shape), where=whole > 0)


def _f1(precision: NDArray[Any], recall: NDArray[Any]) -> NDArray[np.float64]:
    return _ratio(2 * precision * recall, precision + recall)


def _in_period(
    judgments: list[Judgment], rules: int, since: int | None, time_of: TimeOf | None, left_out: Counter[str]
) -> list[Judgment]:
    if not judgments:
        raise BynameError("There are no judgments to score the run by.")
    start = EVALUATION_START_2012 if since is None and rules == 2012 else since
    if start is None:
        return judgments
    ids = {judgment.document for judgment in judgments}
    times = {id: time for id in ids if (time := stream_id_time(id)) is not None}
    if since is None:  # only the KBA corpus has a training period of its own
        times = dict.fromkeys(ids, start) | times
    elif time_of and len(times) < len(ids):
        times |= time_of(ids - times.keys())
    if undated := sorted(ids - times.keys()):
        advice = "Load them with `byname index stream`, or choose the collection that holds them."
        if not times:
            raise BynameError(f"No judged document, such as {undated[0]!r}, has a known time. {advice}")
        log.warning("%d judged documents, such as %r, have no known time. %s", len(undated), undated[0], advice)
        left_out["judged documents with no known time"] = len(undated)
    left_out[f"judged documents before {iso(start)}"] = sum(times[id] < start for id in ids & times.keys())
    kept = [judgment for judgment in judgments if times.get(judgment.document, start - 1) >= start]
    if not kept:
        raise BynameError(f"Every judged document is older than {iso(start)}. Give an earlier --since.")
    return kept


def _scored(
    names: dict[str, str], positives: Counter[str], rules: int, asked: Iterable[str] | None, left_out: Counter[str]
) -> list[str]:
    """The entities in the mean."""
    chosen = set(names)
    if asked is not None:
        listed = {title_key(name) for name in asked}
        left_out["judged entities that are not listed"] = len(chosen - listed)
        left_out["listed entities that are not judged"] = len(listed - chosen)
        chosen &= listed
        if not chosen:
            raise BynameError(f"No listed entity is judged. Name them as the judgments do: {min(names.values())!r}.")
    if rules == 2014:
        few = {entity for entity in chosen if positives[entity] < LEAST_POSITIVES_2014}
        left_out[f"entities with under {LEAST_POSITIVES_2014} positive documents"] = len(few)
        chosen -= few
        if not chosen:
            raise BynameError(f"No entity has {LEAST_POSITIVES_2014} positive documents. Use --rules 2012.")
    return sorted(chosen)


def _confidences(
    run: Iterable[Assertion], judged: dict[JudgedKey, bool], least: int | None, left_out: Counter[str]
) -> dict[JudgedKey, int]:
    confidences: dict[JudgedKey, int] = {}
    matched = False
    for row in run:
        if (pair := _pair(row)) not in judged:
            left_out["rows of the run that are not judged in the period"] += 1
            continue
        matched = True
        if least is not None and row.rating is not None and row.rating < least:
            left_out["rows of the run whose own rating is too low"] += 1
        else:
            left_out["repeated rows of the run"] += pair in confidences
            confidences[pair] = min(max(row.confidence, confidences.get(pair, 0)), MOST_CONFIDENT)
    if not matched:
        log.warning("No row of the run is judged. Check that both files name documents and entities alike.")
    return confidences
