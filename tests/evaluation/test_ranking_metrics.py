from itertools import permutations, product

import numpy as np
import polars as pl
import pytest
from rows import at, insert, settle
from sklearn.metrics import ndcg_score, roc_auc_score

from newsrec.evaluation.scorecard import as_predictions
from newsrec.warehouse.scope import Scope


def scored(*lists):
    """Lists of (label, score) pairs, as examples with scores."""
    rows = [
        (group, "u", f"a{place}", at(days=9), float(label), float(score))
        for group, pairs in enumerate(lists)
        for place, (label, score) in enumerate(pairs)
    ]
    return pl.DataFrame(rows, ["group_id", "user_id", "article_id", "occurred_at", "label", "score"], orient="row")


def measure(warehouse, examples, task="click", view="ranking_metrics"):
    """{metric: [a value for each list that has one]}"""
    with Scope(warehouse) as scope:
        scope.configure(task=task, test_from=at(days=5))
        scope.replace("predictions", as_predictions(scope.task, "m", "all", examples))
        return dict(scope.rows(f"select metric, list(value order by group_id) from {view} group by all"))


def test_mrr_is_the_mean_over_all_clicked_stories(warehouse):
    found = measure(warehouse, scored([(1, 4), (0, 3), (0, 2), (1, 1)]))
    assert found["mrr"] == [0.625]
    assert found["ndcg@5"] == pytest.approx([0.8772], abs=5e-5)


def test_auc_is_per_list_and_not_pooled(warehouse):
    assert measure(warehouse, scored([(1, 0.9), (0, 0.8)], [(1, 0.2), (0, 0.1)]))["auc"] == [1, 1]


def test_a_constant_scorer_gets_the_same_figures_wherever_the_positive_is(warehouse):
    found = measure(warehouse, scored(*([(place == hit, 0) for place in range(14)] for hit in range(14))))
    assert all(values == pytest.approx(values[:1] * 14) for values in found.values())
    assert (found["auc"][0], found["hit_rate@10"][0]) == pytest.approx((0.5, 10 / 14))


def test_lists_with_one_class_have_no_auc(warehouse):
    found = measure(warehouse, scored([(0, 2), (0, 1)], [(1, 2), (1, 1)], [(0, 2), (1, 1)]))
    assert found["auc"] == [0]
    assert found["mrr"] == [0.75, 0.5]


def test_auc_and_ndcg_match_scikit_learn_with_ties(warehouse):
    rng = np.random.default_rng(1)
    lists = [([1, 0, *(rng.random(n) < 0.2)], rng.integers(0, 6, n + 2)) for n in rng.integers(0, 30, 60)]
    found = measure(warehouse, scored(*(zip(*pair, strict=True) for pair in lists)))
    assert found["auc"] == pytest.approx([roc_auc_score(labels, scores) for labels, scores in lists])
    for k in (5, 10):
        assert found[f"ndcg@{k}"] == pytest.approx([ndcg_score([labels], [scores], k=k) for labels, scores in lists])


def test_a_tie_counts_as_the_mean_over_every_order(warehouse):
    blocks = [[0] * 1] * 8 + [[1, 0, 0, 1, 0], [1, 0]]  # each block is tied, and the first tie straddles rank 10
    pairs = [(label, -score) for score, block in enumerate(blocks) for label in block]
    orders = np.array([np.concatenate(order) for order in product(*map(permutations, blocks))])
    found = measure(warehouse, scored(pairs))
    assert found["mrr"] == pytest.approx([(orders / np.arange(1, 16)).sum(axis=1).mean() / 3])
    assert found["recall@10"] == pytest.approx([orders[:, :10].sum(axis=1).mean() / 3])
    assert found["precision@10"] == pytest.approx([orders[:, :10].mean()])
    assert found["hit_rate@10"] == pytest.approx([orders[:, :10].any(axis=1).mean()])


def test_topn_counts_the_reads_that_missed_the_list(warehouse):
    reads = [("v", story, at(days=1)) for story in ("a0", "a1", "far")]
    reads += [("u", story, at(days=9, hours=1)) for story in ("a1", "far", "unknown at midnight")]
    insert(warehouse, "raw_events", pl.DataFrame(reads, ["user_id", "article_id", "occurred_at"], orient="row"))
    settle(warehouse)
    group_id = warehouse.value("select group_id from task_topn_reads where user_id = 'u'")
    found = measure(warehouse, scored([(0, 2), (1, 1)]).with_columns(group_id=pl.lit(group_id)), "topn")
    assert found["recall@10"] == [0.5]
    assert found["ndcg@10"] == pytest.approx([(1 / np.log2(3)) / (1 + 1 / np.log2(3))])


def test_diversity_novelty_and_freshness(warehouse):
    reads = [("v", "a0", at(days=1)), ("w", "a0", at(days=2)), ("x", "a1", at(days=3)), ("y", "a1", at(days=6))]
    insert(warehouse, "raw_events", pl.DataFrame(reads, ["user_id", "article_id", "occurred_at"], orient="row"))
    warehouse.execute(
        "insert into article_vectors values ('a0', $1), ('a1', $2)", [1] + [0] * 31, [0.6, 0.8] + [0] * 30
    )
    found = measure(warehouse, scored([(1, 2), (0, 1)]), view="list_qualities")
    assert found["diversity@5"] == pytest.approx([0.4])
    assert found["novelty@5"] == pytest.approx([(np.log2(4 / 3) + np.log2(4 / 2)) / 2])
    assert found["age_hours@5"] == [7 * 24]


def test_the_top_pick_is_a_hit_by_its_share_of_the_first_tie(warehouse):
    found = measure(warehouse, scored([(1, 2), (0, 1)], [(0, 2), (1, 1)], [(1, 2), (0, 2), (0, 2), (0, 2), (1, 1)]))
    assert found["hit_rate@1"] == [1, 0, 0.25]


def test_weighted_auc_matches_scikit_learn_and_a_list_weighs_as_its_mean_pair(warehouse):
    rng = np.random.default_rng(2)
    labels, scores, weights = np.array([1, 0, 1, 0, 0, 1, 0]), rng.integers(0, 3, 7), rng.uniform(0.5, 5, 7)
    examples = scored(zip(labels, scores, strict=True)).with_columns(weight=weights)
    assert measure(warehouse, examples)["auc"] == pytest.approx([roc_auc_score(labels, scores, sample_weight=weights)])
    found = measure(warehouse, examples, view="(select group_id, metric, weight as value from ranking_metrics)")
    assert found["auc"] == pytest.approx([np.outer(weights[labels == 1], weights[labels == 0]).mean()])
    assert found["mrr"] == pytest.approx([weights[labels == 1].mean()])
