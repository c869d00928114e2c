"""How the made-up readers answer lists that are sent to them, for trying a live test."""

from datetime import datetime

import polars as pl
from scipy.special import expit

from newsrec.simulation.site import ARTICLE_ID, HOUR, START, USER_ID, Site

RELUCTANCE = 2.5  # the log odds against a click on a story that leaves the reader cold
TYPICAL_DELAY = HOUR


class NewsletterSite(Site):
    """A site whose readers also click on what they are sent. That takes nothing from their other reading."""

    def clicks(self, lists: pl.DataFrame, sent_at: datetime | str, send: str) -> pl.DataFrame:
        """user_id, article_id, timestamp, placement: the stories of `lists` that were opened, by taste and appeal."""
        sent_at = datetime.fromisoformat(str(sent_at))
        rng = self._rng(5, range(hour := int((sent_at - START).total_seconds() / HOUR), hour + 1))
        ids = lists.sort("user_id", "article_id").select(reader="user_id", story="article_id")
        sent = ids.select(pl.all().str.slice(1).cast(pl.Int64) - 1)
        reader, story = sent.to_numpy().T
        liking = self._taste[reader, self._topic[story]] + 0.6 * self._appeal[story]
        delay = pl.Series(rng.exponential(TYPICAL_DELAY, sent.height)).ceil().cast(pl.Int64)
        opened = sent.select(
            USER_ID, ARTICLE_ID, timestamp=sent_at + pl.duration(seconds=pl.lit(delay)), placement=pl.lit(send)
        )
        return opened.filter(rng.random(sent.height) < expit(liking - RELUCTANCE))
