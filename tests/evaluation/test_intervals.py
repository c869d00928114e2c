import numpy as np
import polars as pl
import pytest
from scipy import stats

from newsrec.evaluation.intervals import estimates

A, B = ("a", "all"), ("b", "all")


def totals(model, values, metric="gain"):
    """From an array of readers x days, with one list in each cell."""
    reader, day = np.indices(values.shape).reshape(2, -1)
    cells = {"reader_group": reader, "day": day, "total": values.ravel(), "n": 1}
    return pl.DataFrame({"model": model, "feature_set": "all", "slice": "all", "metric": metric} | cells)


def interval(rows):
    return rows.select("low", "high").row(0)


def test_on_one_day_a_difference_has_the_paired_t_interval():
    a, b = np.random.default_rng(0).random((2, 30, 1))
    _, differences = estimates(pl.concat([totals("a", a), totals("b", b)]), [(A, B)])
    assert interval(differences) == pytest.approx(stats.ttest_rel(a.ravel(), b.ravel()).confidence_interval())


def test_readers_who_only_share_their_days_add_no_certainty():
    daily = np.random.default_rng(0).random(7)
    metrics, _ = estimates(totals("a", np.tile(daily, (200, 1))), [])
    assert interval(metrics) == pytest.approx(stats.ttest_1samp(daily, 0).confidence_interval())


@pytest.mark.parametrize(("by_reader", "by_day"), [(0, 0), (0.5, 0), (0, 0.5), (0.5, 0.3)])
def test_intervals_cover_the_truth_and_are_not_much_wider_than_that_needs(by_reader, by_day):
    rng = np.random.default_rng(0)
    trials = rng.normal(size=(300, 40, 7)) + rng.normal(0, by_reader, (300, 40, 1)) + rng.normal(0, by_day, (300, 1, 7))
    metrics, _ = estimates(pl.concat(totals(str(trial), values) for trial, values in enumerate(trials)), [])
    assert ((metrics["low"] < 0) & (metrics["high"] > 0)).mean() >= 0.92
    needed = 1.96 * np.sqrt(1 / 280 + by_reader**2 / 40 + by_day**2 / 7)
    assert (metrics["high"] - metrics["value"]).median() < 1.5 * needed


def test_weights_make_the_mean_and_one_reader_has_no_interval():
    rows = totals("a", np.array([[3.0, 0.0]])).with_columns(weight=pl.Series([3.0, 1.0]))
    assert estimates(rows, [])[0].select("value", "low", "high", "n").rows() == [(0.75, None, None, 2)]


def test_a_share_stays_between_0_and_1():
    assert interval(estimates(totals("a", np.array([[1.0], [0.0]]), "auc"), [])[0]) == (0, 1)
