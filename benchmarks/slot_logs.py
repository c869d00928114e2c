"""Simulated impressions whose truth is known, to check verdicts against. They say nothing of accuracy."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

START = np.datetime64(datetime(2024, 1, 1), "us")
HOUR = np.timedelta64(3600, "s")
STORIES_A_DAY, ON_OFFER, SLOTS, SECTIONS, READERS = 12, 24, 8, 4, 100


@dataclass(frozen=True)
class SlotLog:
    """Editors put newer stories, and ones that they favour, higher. With the defaults, clicks are pure chance."""

    fall: float = 0  # a click's odds go with slot ** -fall
    taste: float = 1  # and are this many times greater in the reader's own section
    appeal: float = 0  # and go with exp(appeal * the editors' favour)
    has_one_click: bool = True  # else each story is clicked or not on its own
    lists: int = 2500
    days: int = 10

    def frames(self, seed: int) -> list[pl.DataFrame]:
        """The stories and the impressions."""
        rng, count = np.random.default_rng(seed), self.days * STORIES_A_DAY + ON_OFFER
        section, favour = rng.integers(SECTIONS, size=count), rng.normal(size=count)
        stories = pl.DataFrame(
            {
                "article_id": [f"s{story}" for story in range(count)],
                "title": [" ".join(f"word{word}" for word in rng.integers(200, size=6)) for _ in range(count)],
                "section": [f"section{number}" for number in section],
                "published_at": START + (np.arange(count) - ON_OFFER) * HOUR * 24 // STORIES_A_DAY,
            }
        )
        hours, reader = np.sort(rng.uniform(0, 24 * self.days, self.lists)), rng.integers(READERS, size=self.lists)
        oldest = (hours * STORIES_A_DAY // 24).astype(int)
        shown = oldest[:, None] + rng.random((self.lists, ON_OFFER)).argsort()[:, :SLOTS]
        prominence = shown / STORIES_A_DAY + 0.5 * favour[shown] + rng.normal(0, 0.6, shown.shape)
        shown = np.take_along_axis(shown, (-prominence).argsort(), 1)

        is_liked = section[shown] == reader[:, None] % SECTIONS
        log_odds = self.appeal * favour[shown] + np.log(self.taste) * is_liked - self.fall * np.log1p(range(SLOTS))
        pull = log_odds + rng.gumbel(size=shown.shape)
        is_clicked = pull == pull.max(1, keepdims=True) if self.has_one_click else pull > rng.gumbel(size=shown.shape)
        impressions = {
            "impression_id": np.arange(self.lists).repeat(SLOTS),
            "user_id": [f"r{number}" for number in reader.repeat(SLOTS)],
            "article_id": stories["article_id"].gather(shown.ravel()),
            "timestamp": (START + hours * HOUR).repeat(SLOTS),
            "position": np.tile(np.arange(1, SLOTS + 1), self.lists),
            "clicked": is_clicked.ravel().astype(int),
        }
        return [stories, pl.DataFrame(impressions)]
