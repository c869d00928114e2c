from datetime import timedelta

import numpy as np
import polars as pl
import pytest
import tea_tasting
from rows import START
from scipy import stats

from newsrec.experiments import statistics
from newsrec.experiments.judging import Decision, compare_arms, decide
from newsrec.experiments.planning import Replay, plan_from
from newsrec.experiments.statistics import Earlier, Outcome, error_rate, lifts, relative_noise, sizes_are_off
from newsrec.experiments.subjects import Period


def readers(n, lift, seed=0, share=0.5):
    rng = np.random.default_rng(seed)
    rate, arm = rng.lognormal(0.5, 1, n), (rng.random(n) < share).astype(int)
    shown = 1 + rng.poisson(5 * rate)
    clicks = rng.binomial(shown, 0.2 * (1 + lift * arm))
    return pl.DataFrame({"variant": arm, "clicks": clicks, "shown": shown, "before": rng.poisson(rate)})


def outcome(rows, *, cuped=True, rate=False):
    clicks, shown, before = (rows[name].to_numpy().astype(float) for name in ("clicks", "shown", "before"))
    return Outcome(clicks, Earlier(before * cuped), shown if rate else None)


@pytest.mark.parametrize(
    ("oracle", "options"),
    [
        (tea_tasting.Mean("clicks"), {"cuped": False}),
        (tea_tasting.Mean("clicks", "before"), {}),
        (tea_tasting.RatioOfMeans("clicks", "shown"), {"cuped": False, "rate": True}),
    ],
)
def test_lifts_agree_with_tea_tasting(oracle, options):
    rows = readers(20_000, 0.1)
    expected = tea_tasting.Experiment(metric=oracle).analyze(rows)["metric"]
    [found] = lifts(outcome(rows, **options), rows["variant"].to_numpy(), 2, 0.05)
    assert (found.lift, found.difference) == pytest.approx((expected.rel_effect_size, expected.effect_size))
    assert found.margin == pytest.approx(expected.effect_size_ci_upper - expected.effect_size, rel=0.01)
    ends = expected.rel_effect_size_ci_lower, expected.rel_effect_size_ci_upper
    assert (found.low, found.high) == pytest.approx(ends, abs=0.001)


@pytest.mark.parametrize("sizes", [(500, 500), (450, 550), (447, 553), (300, 300, 400), (0, 40)])
def test_the_check_of_sizes_agrees_with_scipy(sizes):
    shares = np.full(len(sizes), 1 / len(sizes))
    assert sizes_are_off(np.array(sizes), shares) == (stats.chisquare(sizes).pvalue < 0.001)


def test_all_looks_together_spend_no_more_than_the_error_rate():
    assert 0.049 < sum(error_rate(day, None, is_final=False) for day in range(1, 5000)) <= 0.05
    interim = sum(error_rate(day, 14, is_final=False) for day in range(1, 15))
    assert interim + error_rate(14, 14, is_final=True) == pytest.approx(0.05)


def test_a_small_arm_of_a_skewed_site_seldom_differs_by_luck():
    rng = np.random.default_rng(0)
    counts = Outcome(np.floor(rng.lognormal(0, 2, 600)), Earlier(np.zeros(600)))
    found = [lifts(counts, (rng.random(600) < 0.1).astype(int), 2, 0.05)[0] for _ in range(1000)]
    assert np.mean([lift.finding != "unclear" for lift in found]) < 0.07  # Welch's test gives 15% here


def test_an_arm_with_no_clicks_at_all_clearly_loses_and_a_control_with_none_has_no_ratio():
    rows = readers(500, -1)
    arms = rows["variant"].to_numpy()
    [dead], [alive] = (lifts(outcome(rows, cuped=False), order, 2, 0.05) for order in (arms, 1 - arms))
    assert (dead.finding, dead.lift) == ("fewer", -1)
    assert (alive.finding, alive.lift, alive.high) == ("more", None, None)


def test_a_handful_of_events_is_too_few():
    counts = np.array([1.0] * 15 + [0] * 985)
    assert lifts(Outcome(counts, Earlier(0 * counts)), np.arange(1000) // 900, 2, 0.05) == [None]


def test_more_arms_widen_each_interval():
    rows = readers(3000, 0)
    counts, arms = outcome(rows, cuped=False), np.arange(3000) % 3
    pair = lifts(outcome(rows.filter(arms < 2), cuped=False), arms[arms < 2], 2, 0.05)[0]
    assert lifts(counts, arms, 3, 0.05)[0].margin / pair.margin == pytest.approx(2.241 / 1.960, rel=0.01)


def test_the_weekly_gain_is_for_all_readers_and_seven_days():
    arms = np.arange(200) % 2
    counts = 1 + 3 * arms + np.arange(200) // 100 * 1.0
    period = Period(START, START + timedelta(days=14), None)
    rows = compare_arms({"clicks": Outcome(counts, Earlier(0 * counts))}, arms, ["a", "b"], period)
    assert rows.select("value", "lift", "weekly").rows() == [(1.5, None, None), (4.5, 2, 300)]


@pytest.mark.parametrize(
    ("clicks", "reads", "is_over", "expected"),
    [
        (["unclear", "more"], ["unclear", "unclear"], False, Decision("switch", "c")),
        (["more", "more"], ["fewer", "unclear"], False, Decision("switch", "c")),
        (["more", "fewer"], ["fewer", "unclear"], False, Decision("keep", "b")),
        (["unclear", "fewer"], ["more", "unclear"], False, Decision("wait", "b")),
        (["unclear", "too few"], ["more", "unclear"], True, Decision("keep", "b")),
        (["withheld"] * 2, ["withheld"] * 2, True, Decision("none", "b")),
    ],
)
def test_the_decision(clicks, reads, is_over, expected):
    rows = {"metric": ["clicks"] * 2 + ["reads"] * 2, "arm": [*"bcbc"], "finding": clicks + reads}
    metrics = pl.DataFrame(rows | {"lift": [0.2, 0.1, 0, 0], "value": 1}, strict=False)
    assert decide(metrics, "clicks", is_over=is_over) == expected


def test_a_plan_gives_at_least_the_power_that_it_promises():
    noise = relative_noise(outcome(readers(1000, 0)))
    plan = plan_from([Replay(7, 1000, 600, 3000, noise)], "clicks", 1, [0.5, 0.5], 0.8)
    lift, error = plan.lengths["smallest_lift"][0], error_rate(7, 7, is_final=True)
    tests = (readers(1000, lift, seed) for seed in range(1, 200))
    wins = [lifts(outcome(rows), rows["variant"].to_numpy(), 2, error)[0].finding == "more" for rows in tests]
    assert 0.8 <= np.mean(wins) < 0.97
    again = plan_from([Replay(7, 1000, 600, 3000, noise)], "clicks", lift, [0.5, 0.5], 0.8)
    assert again.lengths["power"][0] == pytest.approx(0.8)


def test_a_longer_replay_loses_only_the_noise_of_counting():
    assert Replay(7, 1000, 90, 100, 0.03).stretched(14).noise == pytest.approx(0.02 + 0.01 / 2)
    too_few = Replay(7, 1000, statistics.FEWEST_ACTIVE, 10, 0.0001)
    assert plan_from([too_few], "clicks", 0.5, [0.5, 0.5], 0.8).days is None
