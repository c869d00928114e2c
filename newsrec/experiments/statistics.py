"""Lifts and their intervals, from a row for each reader.

Readers differ far more than arms do, and much of that was visible before the test. So each arm's mean is corrected
by a regression on earlier behaviour (CUPED; Deng et al., 2013), and only what is left over counts as noise.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
Arms = NDArray[np.integer]  # each reader's arm, numbered from 0, which is the control

ERROR_RATE = 0.05  # the chance of any wrong interval for a metric, over all arms and all days
FINAL_SHARE = 0.7  # of that, what a test of planned length keeps for its end
HALFWAY_DAY = 10  # by when an open-ended test has used half of it
SIZE_CHECK = 0.001  # arms' sizes that chance gives less often than this are off
FEWEST_ACTIVE = 10  # with fewer readers above zero in an arm, its mean is far from normal


class Earlier:
    """What was known of the readers before they joined: any number of columns, with an entry for each reader."""

    def __init__(self, *columns: Floats) -> None:
        self._centred = np.array(columns, float)
        self._centred -= self._centred.mean(axis=1, keepdims=True)
        self._solved = np.linalg.pinv(self._centred @ self._centred.T, rcond=1e-10, hermitian=True) @ self._centred
        leverage = np.einsum("ij,ij->j", self._solved, self._centred)
        # An outlier pulls the fit to themselves, and so looks less noisy than they are. This makes up for it (HC3).
        self.inflation = 1 / (1 - np.minimum(leverage, 0.99))

    def adjusted(self, values: Floats) -> Floats:
        """The values less the part that these columns explain. Their mean stays the same."""
        return values - (self._solved @ values) @ self._centred


@dataclass(frozen=True)
class Outcome:
    """A metric, with an entry for each reader."""

    counts: Floats
    earlier: Earlier
    shown: Floats | None = None  # for a rate: what the counts are divided by


@dataclass(frozen=True)
class Lift:
    """An arm against the control. `low` and `high` are None if the control's own mean may be zero."""

    lift: float | None
    low: float | None
    high: float | None
    difference: float
    margin: float  # of the difference

    @property
    def finding(self) -> str:
        return "unclear" if abs(self.difference) <= self.margin else "more" if self.difference > 0 else "fewer"


def error_rate(day: int, planned_days: int | None, *, is_final: bool) -> float:
    """The part of ERROR_RATE that the look on this day, counted from 1, may use.

    The parts of all days add up to no more than ERROR_RATE. That holds however one day's result follows from
    another's, which matters here: the same readers come back, so the days are not independent.
    """
    if planned_days:
        return ERROR_RATE * (FINAL_SHARE if is_final else (1 - FINAL_SHARE) / planned_days)
    return ERROR_RATE * HALFWAY_DAY / ((day + HALFWAY_DAY - 1) * (day + HALFWAY_DAY))


def sizes_are_off(sizes: NDArray[np.integer], shares: Floats) -> bool:
    """Pearson's chi-squared test of the arms' sizes against their intended shares."""
    expected = shares * sizes.sum()
    return bool(special.chdtrc(len(sizes) - 1, ((sizes - expected) ** 2 / expected).sum()) < SIZE_CHECK)


def arm_values(outcome: Outcome, arms: Arms, count: int) -> Floats:
    """Each arm's plain mean or rate; NaN if it has nothing to divide by."""
    totals = np.bincount(arms, outcome.shown, count)
    return np.bincount(arms, outcome.counts, count) / np.where(totals > 0, totals, np.nan)


def lifts(outcome: Outcome, arms: Arms, count: int, error: float) -> list[Lift | None]:
    """Each arm after the control against it, with `error` shared among them. None where there is too little to tell."""
    sizes, values = np.bincount(arms, minlength=count), arm_values(outcome, arms, count)
    active = np.count_nonzero(outcome.counts) * sizes / len(arms)  # were the arms alike
    is_enough = (active >= FEWEST_ACTIVE) & ~np.isnan(values)
    if not is_enough[0]:
        return [None] * (count - 1)

    adjusted = outcome.earlier.adjusted(_per_reader(outcome, arms, values))
    means = np.bincount(arms, adjusted, count) / sizes.clip(1)
    squares = np.bincount(arms, ((adjusted - means[arms]) * outcome.earlier.inflation) ** 2, count)
    found: list[Lift | None] = []
    for arm in range(1, count):
        pair = [0, arm]
        if not is_enough[arm]:
            found.append(None)
            continue
        # A small arm that has none of the few heavy readers looks calmer than it is, so the pooled variance is a floor.
        own, pooled = squares[pair] / (sizes[pair] - 1), squares[pair].sum() / (sizes[pair].sum() - 2)
        variances = max(own / sizes[pair], pooled / sizes[pair], key=np.sum)
        reach = -special.stdtrit(sizes[pair].min() - 1, error / (count - 1) / 2)
        found.append(_lift(*means[pair].clip(0).tolist(), *(reach**2 * variances).tolist()))
    return found


def relative_noise(outcome: Outcome) -> float:
    """The variance of the mean of all these readers, as a share of its square, after allowing for earlier behaviour."""
    arms = np.zeros(len(outcome.counts), int)
    [mean] = values = arm_values(outcome, arms, 1)
    adjusted = outcome.earlier.adjusted(_per_reader(outcome, arms, values))
    return float(np.mean(((adjusted - mean) * outcome.earlier.inflation) ** 2) / len(arms) / mean**2)


def _per_reader(outcome: Outcome, arms: Arms, values: Floats) -> Floats:
    """For a rate, figures whose mean in each arm is its rate, and whose variance is the rate's (the delta method)."""
    if outcome.shown is None:
        return outcome.counts
    rate = np.nan_to_num(values)[arms]
    mean_shown = np.bincount(arms, outcome.shown) / np.bincount(arms).clip(1)
    return rate + (outcome.counts - rate * outcome.shown) / np.where(mean_shown > 0, mean_shown, 1)[arms]


def _lift(control: float, treated: float, control_spread: float, treated_spread: float) -> Lift:
    """Fieller's interval for a ratio, which excludes a lift of 0 just when the difference's interval does.

    A spread is the square of that mean's margin.
    """
    lift = treated / control - 1 if control > 0 else None
    low = high = None
    if (scale := control**2 - control_spread) > 0:
        width = sqrt(treated**2 * control_spread + scale * treated_spread)
        low, high = max((treated * control - width) / scale, 0) - 1, (treated * control + width) / scale - 1
    margin = sqrt(control_spread + treated_spread) + 1e-9 * control  # rounding alone is no difference
    return Lift(lift, low, high, treated - control, margin)
