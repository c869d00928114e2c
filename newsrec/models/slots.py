"""How much of a click is owed to the slot that a story stood in, rather than to the story.

A story's odds of a click in a list are taken to be its slot's effect times its own appeal that day. The two are told
apart by stories that stood in different slots. What cannot be told apart is put down to the slot.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import chdtrc, gammaln

from newsrec.models.lists import Indices, list_sizes

Floats = NDArray[np.float64]

SINGLE_SLOTS, BAND_RATIO = 12, 1.2  # deeper slots get few clicks, so they are pooled in ever wider bands
SIGNIFICANCE = 0.005
ROUNDS = 60
# How many clicks' worth of evidence it takes to move a story's appeal from the average. The likeliest is used.
PRIOR_CLICKS = np.geomspace(0.5, 512, 11)
# A click counts for at most this many in the best slot. In slots weaker still, a skipped story counts for less.
MOST_WEIGHT = 20


@dataclass(frozen=True)
class SlotEffects:
    slots: Indices  # those seen in training, in order
    effects: Floats  # the odds of a click in each, where the best slot has 1

    @classmethod
    def fit(cls, examples: pl.DataFrame) -> Self | None:
        """From whole lists with a `slot` and a `label`. None if the slot says nothing of clicks, as when shuffled."""
        label, slot = pl.col("label"), pl.col("slot")
        is_useful = (label.max() > label.min()) & slot.is_not_null().all() & (slot.max() > slot.min())
        rows = examples.select("group_id", "article_id", "occurred_at", label, slot).filter(is_useful.over("group_id"))
        if rows.is_empty():
            return None
        slots, place = np.unique(rows["slot"].to_numpy(), return_inverse=True)
        band = _bands(len(slots))
        clicks = _Clicks(rows["label"].to_numpy() > 0, list_sizes(rows["group_id"].to_numpy(), len(rows)))
        if not clicks.depend_on(band[place]):
            return None
        story = rows.select(pl.struct("article_id", pl.col("occurred_at").dt.date()).rank("dense") - 1).to_series()
        effects = clicks.effects(band[place], story.to_numpy().astype(np.int64))
        return cls(slots, (effects / effects.max())[band].round(6).clip(1e-6))

    def weighted(self, examples: pl.DataFrame) -> pl.DataFrame:
        """With each example's `slot_effect`, and the `weight` under which no slot is likelier to hold the click."""
        nearest = np.searchsorted(self.slots, examples["slot"].fill_null(0).to_numpy()).clip(max=len(self.slots) - 1)
        is_placed = pl.col("slot").is_not_null().all().over("group_id")
        effect = pl.col("slot_effect")
        notice = (MOST_WEIGHT * effect).clip(upper_bound=1)
        return examples.with_columns(
            slot_effect=pl.when(is_placed).then(pl.Series(self.effects[nearest])).otherwise(1.0)
        ).with_columns(weight=pl.when(pl.col("label") > 0).then(notice / effect).otherwise(notice))


def _bands(slots: int) -> Indices:
    place = np.arange(slots)
    deep = SINGLE_SLOTS + np.log(place.clip(SINGLE_SLOTS) / SINGLE_SLOTS) // np.log(BAND_RATIO)
    return np.minimum(place, deep).astype(np.int64)


@dataclass(frozen=True)
class _Clicks:
    is_clicked: NDArray[np.bool_]
    sizes: Indices  # of the lists

    def depend_on(self, band: Indices) -> bool:
        """Whether clicks drift down the list, or favour any bands, by more than chance would."""
        by_chance = self._expected(np.ones(len(band)))
        clicks, expected = np.bincount(band, self.is_clicked), np.bincount(band, by_chance)
        is_ample = expected >= 5
        uneven = ((clicks - expected)[is_ample] ** 2 / expected[is_ample]).sum()
        depth = np.log1p(band)
        drifts = np.add.reduceat((self.is_clicked - by_chance) * depth, np.cumsum(self.sizes) - self.sizes)
        drift = drifts.sum() ** 2 / max((drifts**2).sum(), 1e-9)
        return bool(min(chdtrc(max(is_ample.sum() - 1, 1), uneven), chdtrc(1, drift)) < SIGNIFICANCE)

    def effects(self, band: Indices, story: Indices) -> Floats:
        """Each band's effect. It and the stories' appeal are scaled in turn, until expected clicks meet real ones."""
        band_clicks, story_clicks = (
            np.bincount(band, self.is_clicked),
            np.bincount(story, self.is_clicked).astype(float),
        )
        effect, appeal = np.ones(len(band_clicks)), np.ones(len(story_clicks))
        for done in range(ROUNDS):
            due = np.bincount(band, self._expected(effect[band] * appeal[story])) / effect
            # Half a click, at the rate of the band above, keeps a band with few clicks near its neighbour.
            above = np.r_[effect[0], effect[:-1]]
            effect = (band_clicks + 0.5) / (due + 0.5 / above)
            if done >= ROUNDS // 6:  # the slots have the first claim
                due = np.bincount(story, self._expected(effect[band] * appeal[story])) / appeal
                prior = max(PRIOR_CLICKS, key=lambda prior: _likelihood(story_clicks, due, prior))
                appeal = (story_clicks + prior) / (due + prior)
        return effect

    def _expected(self, odds: Floats) -> Floats:
        """Each story's share of its list's clicks. With several clicks, those stories keep what none other takes."""
        clicked_odds, all_odds, clicks = map(
            self._list_sums, (odds * self.is_clicked, odds, self.is_clicked.astype(float))
        )
        return np.where(self.is_clicked, clicked_odds, odds * clicks) / all_odds

    def _list_sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, np.cumsum(self.sizes) - self.sizes).repeat(self.sizes)


def _likelihood(clicks: Floats, due: Floats, prior: float) -> float:
    """The negative binomial's logarithm, less what does not depend on `prior`."""
    terms = gammaln(clicks + prior) - gammaln(prior) + prior * np.log(prior) - (clicks + prior) * np.log(due + prior)
    return float(terms.sum())
