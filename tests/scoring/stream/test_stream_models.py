import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from byname.indexer.formats.times import DAY, HOUR
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream.history import Timeline, bursts
from byname.scoring.stream.methods import method_named
from byname.scoring.stream.paper.cascade import all_score, yes_score
from byname.scoring.stream.paper.features import PAPER_FEATURES, TENTHS
from byname.scoring.stream.replay import Replay
from byname.scoring.stream.trees import Trees

NOON = 1331035200


def test_trees_agree_with_scikit_learn_and_their_shares_add_up():
    rows = np.random.default_rng(0).normal(size=(700, 5)).astype(np.float32)
    forest = RandomForestClassifier(7, random_state=0).fit(rows[:300], rows[:300, 0] + rows[:300, 1] ** 2 > 1)
    trees = Trees.sum(Trees.of(each.tree_, each.tree_.value[:, 0, 1] / 7) for each in forest.estimators_)
    scores, shares = trees.explain(rows)
    assert scores == pytest.approx(forest.predict_proba(rows)[:, 1])
    assert scores == pytest.approx(trees.value[trees.roots].sum() + shares.sum(axis=1))
    assert set(np.abs(shares).sum(axis=0).argsort()[-2:]) == {0, 1}


def test_the_papers_two_scores():
    assert [all_score(0.4, 0.9), all_score(0.8, 0.5), yes_score(0.4, 0.9), yes_score(0.8, 0.5)] == pytest.approx(
        [0.4, 0.7, 0, 0.4]
    )


def test_the_papers_features_on_a_case_small_enough_to_count(collection, tmp_path):
    (tmp_path / "dump.xml").write_text(
        "<mediawiki><page><title>Ada Vane</title><ns>0</ns><revision><text>"
        "Ada Vane wrote poems in [[Port Averil]] for Oskar Lind.</text></revision></page></mediawiki>"
    )
    entities = add_entities(collection, "Ada Vane", dump=tmp_path / "dump.xml").entities
    body = "Ada Vane wrote poems. In Port Averil she met Oskar Lind, who left Port Averil. Then Ada Vane slept well."
    index_documents(collection, [
        Document("old", NOON - 8 * DAY, "Ada Vane"),
        Document("monday", NOON - 2 * DAY, "Ada Vane", "Ada Vane and Ada Vane"),
        Document("other", NOON - DAY, "Rain"), Document("morning", NOON - HOUR, "", "Ada Vane"),
        Document("same hour", NOON + 1, "Ada Vane"), Document("this", NOON + 60, "On Ada Vane", body),
    ])  # fmt: skip
    *_, pair = Replay(collection, method_named("paper-forest"), entities).pairs()
    features = dict(zip(PAPER_FEATURES, pair.features, strict=True))
    assert [features.pop(tenth) for tenth in TENTHS] == [1, 0, 0, 0, 0, 0, 0, 0, 1, 0]
    assert features == pytest.approx({
        "count_documents_in_day": 1, "count_documents_in_queue": 2, "avg_documents_in_queue": 2 / 7,
        "std_dev_documents_in_queue": np.std([1, 1, 0, 0, 0, 0, 0]), "previous_with_mention_in_queue": 1,
        "count_mentions_in_previous_titles": 1, "count_mentions_in_previous_documents": 2,
        "count_mention_in_previous_summaries": 2, "count_mentions_in_current_title": 1, "count_mention_in_document": 2,
        "count_sentence_with_mention": 2, "stat_mention": 3 / 23,
        "cosine_similarity_1g": 15 / (39 * 10) ** 0.5, "cosine_similarity_2g": 10 / (30 * 9) ** 0.5,
        "bigram_freq_as_1": 1, "trigram_freq_as_1": 1, "count_related_linked": 2, "count_related_cited": 3,
        "overallcount_related_entities_mention": 3, "count_related_in_title": 0,
        "terrier_score": ((1 / 3) ** 0.5 + 0.5 * (2 / 20) ** 0.5) * np.log(1 + 5 / 4),
    }, abs=1e-4)  # fmt: skip


def test_a_timeline_keeps_a_full_week_however_long_it_runs():
    timeline = Timeline(1)
    for hour in range(1000):
        timeline.add(hour, [1])
        assert sum(day for (day,) in timeline.days(hour)) == min(hour, 168)


def test_bursts_stand_out_from_the_week_before():
    assert [place for place, burst in enumerate(bursts([9, 2, 1, 2, 1, 2, 1, 2, 9, 3, 0, 2])) if burst] == [8]


def test_trees_read_their_features_by_name_and_do_without_one_that_is_gone():
    rows = np.random.default_rng(0).normal(size=(900, 3)).astype(np.float32)
    truth = (rows[:, 0] > 0) & (rows[:, 2] > -1)  # most rows pass the second test
    tree = RandomForestClassifier(1, max_features=None, bootstrap=False).fit(rows, truth).estimators_[0].tree_
    trees = Trees.of(tree, tree.value[:, 0, 1])
    assert (trees.for_features("abc", "cba").explain(rows[:, ::-1].copy())[0] == truth).all()
    assert (trees.for_features("abc", "ba").explain(rows[:, 1::-1].copy())[0] == (rows[:, 0] > 0)).mean() > 0.99
