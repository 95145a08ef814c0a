import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from byname.indexer.errors import BynameError
from byname.indexer.formats.files import read_lines, read_text
from byname.indexer.formats.runs import read_judgments, read_run
from byname.indexer.records import Assertion, Judgment
from byname.scoring.stream.measures import evaluate

JUDGMENTS = [
    Judgment("a", "Ada Byron", 2),
    Judgment("b", "Ada Byron", 2),
    Judgment("c", "Ada Byron", 1),
    Judgment("d", "Ada Byron", -1),
    Judgment("a", "Silent", 2),
]
RUN = [Assertion("a", "Ada_Byron", 900), Assertion("c", "Ada_Byron", 600), Assertion("b", "Ada_Byron", 500)]
RUN += [Assertion("d", "Ada_Byron", 100)]


def kba(time):
    return f"{time}-{'0' * 32}"


def test_a_case_to_score_by_hand(caplog):
    found = evaluate(RUN, JUDGMENTS)
    assert "such as 'Silent'" in caplog.text
    # Above 100, Ada has both positives and one false hit: P 2/3, R 1, F1 .8, U 3/4. Silent has F1 0 and SU 1/3.
    assert (found.cutoff, found.su_cutoff) == (100, 100)
    assert (found.f1, found.precision, found.recall) == approx((0.4, 1 / 3, 0.5))
    assert found.su == approx((1.25 / 1.5 + 1 / 3) / 2)
    assert [figures[:4] for figures in found.entities] == [("Ada Byron", 2, 1, 0), ("Silent", 0, 0, 1)]


def test_a_confidence_on_the_cutoff_does_not_count():
    recall = {point.cutoff: point.recall for point in evaluate(RUN, JUDGMENTS, entities=["ada byron"]).curve}
    assert (recall[450], recall[500], recall[900]) == (1, 0.5, 0)


def test_conflicting_judgments_take_the_lowest_unless_any_up():
    judgments, run = [Judgment("a", "X", 2), Judgment("a", "X", 1)], [Assertion("a", "X", 1000)]
    assert evaluate(run, judgments).f1 == 0
    assert evaluate(run, judgments, any_up=True).f1 == evaluate(run, judgments, include_relevant=True).f1 == 1


def test_the_2014_rules_drop_rare_entities_and_rows_rated_too_low():
    judgments = [Judgment(id, "X", 2) for id in "abcd"] + [Judgment("a", "Rare", 2)]
    run = [Assertion("a", "X", 900, 2), Assertion("b", "X", 900, 1), Assertion("c", "X", 900)]
    found = evaluate(run, judgments, rules=2014)
    assert [figures[:4] for figures in found.entities] == [("X", 2, 0, 2)]
    assert sorted(found.left_out.values()) == [1, 1]


def test_kba_ids_are_dated_without_asking():
    judgments = [Judgment(kba(1325375999), "X", 2), Judgment(kba(1325376000), "X", 2)]
    run = [Assertion(kba(1325376000), "X", 1000)]
    assert evaluate(run, judgments, time_of=pytest.fail).recall == 1
    assert evaluate(run, judgments, since="2011-10-01", time_of=pytest.fail).recall == 0.5
    assert evaluate(RUN, JUDGMENTS, time_of=pytest.fail).pairs == 5


def test_other_ids_are_dated_on_request_and_the_undated_are_reported(caplog):
    found = evaluate(RUN, JUDGMENTS, since=10**9, time_of=lambda ids: {"a": 10**9 - 1, "b": 10**9, "c": 10**9})
    assert [figures[:4] for figures in found.entities] == [("Ada Byron", 1, 1, 0)]
    assert found.left_out["judged documents with no known time"] == 1
    assert "such as 'd'" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": 2013}, "2012 and of 2014"),
        ({"step": 0}, "from 1 to 1000"),
        ({"entities": ["Nobody"]}, "No listed entity is judged"),
        ({"rules": 2014}, "4 positive documents"),
        ({"since": "2020-01-01"}, "has a known time"),
        ({"since": "2020-01-01", "time_of": lambda ids: dict.fromkeys(ids, 0)}, "earlier --since"),
    ],
)
def test_what_cannot_be_scored_says_why(options, message):
    with pytest.raises(BynameError, match=message):
        evaluate(RUN, JUDGMENTS, **options)


documents, names = st.sampled_from(["a", "b c", "d", "e"]), st.sampled_from(["X", "Y z"])
runs = st.lists(st.builds(Assertion, documents, names, st.integers(0, 1000)))
judgment_lists = st.lists(st.builds(Judgment, documents, names, st.integers(-1, 2)), min_size=1)


@given(runs, judgment_lists)
def test_order_repeats_spelling_and_unjudged_rows_change_nothing(run, judgments):
    respelt = [Assertion(d.replace(" ", "%20"), f"https://en.wikipedia.org/wiki/{e}", c) for d, e, c, _ in run]
    other = [*reversed(respelt), *(row._replace(confidence=0) for row in run), Assertion("unjudged", "X", 1000)]
    assert evaluate(other, judgments[::-1]).curve == evaluate(run, judgments).curve


@given(runs, judgment_lists)
def test_figures_are_shares_and_recall_falls_as_the_cutoff_rises(run, judgments):
    curve = evaluate(run, judgments).curve
    assert all(0 <= figure <= 1 for point in curve for figure in point[1:])
    assert [point.recall for point in curve] == sorted((point.recall for point in curve), reverse=True)


def assert_matches(found, path, mean):
    """Every point of the curve, and each entity at the best cutoff, as in the official scorer's output."""
    rows = {(row[0], int(row[1])): list(map(float, row[2:])) for row in [*csv.reader(io.StringIO(read_text(path)))][1:]}
    assert len(found.curve) == sum(name == mean for name, _ in rows)
    for point in found.curve:
        assert point[1:] == approx(rows[mean, point.cutoff][4:], abs=1e-9)
    for figures in found.entities:
        official = rows[figures.entity, found.cutoff]
        assert figures[1:] == approx(official[:3] + official[4:], abs=1e-9)


@pytest.fixture(scope="module")
def judgments_2012(data):
    return read_judgments(data / "kba/2012/trec-kba-ccr-2012-judgments-2012JUN22-final.filter-run.txt.gz")


@pytest.mark.parametrize(
    ("run", "setting", "f1", "cutoff", "su"),
    [
        ("mention", "central", 0.3690, 0, 0.1960),
        ("mention", "central+relevant", 0.7712, 0, 0.7738),
        ("noisy", "central", 0.4308, 400, 0.4303),
        ("noisy", "central+relevant", 0.8149, 300, 0.8201),
    ],
)
def test_2012_matches_the_official_scorer(data, judgments_2012, run, setting, f1, cutoff, su):
    rows = read_run(data / f"kba/2012/runs/made-{run}.gz")
    found = evaluate(rows, judgments_2012, include_relevant=setting != "central")
    assert (found.f1, found.cutoff, found.su, found.pairs) == approx((f1, cutoff, su, 34_336), abs=5e-5)
    assert_matches(found, data / f"kba/2012/expected/made-{run}.per-entity-scorer.{setting}.csv", "average")


def test_the_old_scorers_faults_are_not_copied(data, judgments_2012):
    found = evaluate(read_run(data / "kba/2012/runs/made-edge.gz"), judgments_2012)
    assert len(found.entities) == 29
    assert found.left_out["repeated rows of the run"] > 0
    assert max(figures.recall for figures in found.entities) <= 1


@pytest.mark.parametrize(
    ("setting", "entities", "f1", "su"),
    [
        ("vital.default.step50", 61, 0.3432, 0.3334),
        ("vital.official.step1", 72, 0.4492, 0.3334),
        ("vital+useful.official.step1", 74, 0.9591, 0.9492),
    ],
)
def test_2014_matches_the_official_scorer(data, setting, entities, f1, su):
    folder = data / "kba/2014"
    official = {"step": 1, "any_up": True, "entities": read_lines(folder / "entities-with-training-range.txt")}
    found = evaluate(
        read_run(folder / "runs/baseline-ccr.gz"),
        read_judgments(folder / "trec-kba-2014-10-15-ccr-and-ssf.after-cutoff.tsv.gz"),
        rules=2014,
        include_relevant="useful" in setting,
        **(official if "official" in setting else {}),
    )
    assert (len(found.entities), found.f1, found.su) == approx((entities, f1, su), abs=5e-5)
    assert_matches(found, folder / f"expected/baseline-ccr.{setting}.csv.gz", "macro_average")
