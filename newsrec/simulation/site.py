"""Readers who visit, are offered recent stories, and choose by taste, appeal and freshness."""

from datetime import datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.simulation.stories import TOPICS, describe

START = datetime(2024, 3, 4)
HOUR, DAY = 3600, 86400
ARCHIVE_DAYS = 2  # stories are published from this long before the first visit
TYPICAL_AGE = 8 * HOUR  # of a story on offer
STAYING = 0.5  # the chance of reading another story
VISITS_BY_HOUR = np.array([2, 1, 1, 1, 2, 4, 8, 10, 9, 7, 6, 7, 8, 7, 6, 6, 7, 7, 8, 9, 9, 8, 6, 4])

USER_ID = pl.format("U{}", pl.col("reader") + 1).alias("user_id")
ARTICLE_ID = pl.format("N{}", pl.col("story") + 1).alias("article_id")
TIMESTAMP = (START + pl.duration(seconds="second")).alias("timestamp")


class Site:
    """A few readers and stories get most of the traffic, stories fade within hours, and tastes differ.

    Each method gives a frame that `newsrec.load` takes as it is. The same arguments always give the same rows.
    A long log can be made a piece at a time: `hours` counts from START, and is the whole run by default.
    """

    def __init__(self, readers: int = 200, stories: int = 400, days: int = 14, seed: int = 0) -> None:
        self.days, self._seed = days, seed
        rng = self._rng(0)
        topic_shares = 1 / np.sqrt(1 + rng.permutation(len(TOPICS)))
        topic_shares /= topic_shares.sum()
        self._topic = rng.choice(len(TOPICS), stories, p=topic_shares)
        self._published = np.sort(rng.integers(-ARCHIVE_DAYS * DAY, days * DAY, stories))
        self._published[0] = -ARCHIVE_DAYS * DAY  # so that there is always something to offer
        self._appeal = rng.normal(0, 0.8, stories)
        self._activity = rng.lognormal(0, 1.1, readers)
        self._taste = np.log(rng.dirichlet(5 * topic_shares, readers) + 0.01) - np.log(topic_shares)
        self._generosity = rng.normal(0, 0.4, readers)

    def stories(self) -> pl.DataFrame:
        """article_id, title, abstract, section, tags (split by `|`), source, url, published_at."""
        rows = describe(self._topic, self._rng(1))
        return rows.with_row_index("story").select(
            ARTICLE_ID,
            *rows.columns,
            url=pl.format("https://example.org/{}/{}", "section", ARTICLE_ID),
            published_at=pl.Series(self._published * 10**6).cast(pl.Duration("us")) + START,
        )

    def events(self, reads: int = 5000, hours: range | None = None) -> pl.DataFrame:
        """user_id, article_id, timestamp, event_type: this many of `read`, and a `like` after the best of them."""
        rng = self._rng(2, hours)
        chosen = self._reads(reads, hours, rng)
        liked = chosen.filter(pl.col("liking") + rng.logistic(0, 0.5, reads) > 2.2)
        return (
            pl.concat(
                [
                    chosen.with_columns(event_type=pl.lit("read")),
                    liked.with_columns(pl.col("second") + 40, event_type=pl.lit("like")),
                ]
            )
            .sort("second", maintain_order=True)
            .select(USER_ID, ARTICLE_ID, TIMESTAMP, "event_type")
        )

    def visits(self, visits: int = 2500, hours: range | None = None) -> pl.DataFrame:
        """user_id, article_id, timestamp: this many visits, of about two reads each.

        After a read, half of readers go on within minutes, and most often to a story on the same topic.
        """
        rng = self._rng(5, hours)
        steps = [self._reads(visits, hours, rng)]
        while len(pages := steps[-1].filter(rng.random(len(steps[-1])) < STAYING)):
            seconds = pages["second"].to_numpy() + rng.integers(20, 300, len(pages))
            offers = self._offered(np.full(len(pages), 12), pages["reader"].to_numpy(), seconds, rng)
            page = pages["story"].to_numpy()[offers["visit"]]
            is_alike = self._topic[page] == self._topic[offers["story"]]
            offers = offers.with_columns(pl.col("pull") + pl.Series(3.0 * is_alike)).filter(
                pl.col("story") != pl.Series(page)
            )
            steps.append(offers.filter(pl.col("pull") == pl.col("pull").max().over("visit")))
        return pl.concat(steps).sort("second", maintain_order=True).select(USER_ID, ARTICLE_ID, TIMESTAMP)

    def impressions(self, lists: int = 2000, list_size: int = 10, hours: range | None = None) -> pl.DataFrame:
        """impression_id, user_id, article_id, timestamp, clicked: a row for each shown story.

        Lists hold about `list_size` stories, or fewer on a site with few recent ones. Each has at least one click.
        """
        rng = self._rng(3, hours)
        offers = self._offers(2 + rng.negative_binomial(3, 3 / (1 + max(list_size, 3)), lists), hours, rng)
        return offers.select(
            (pl.col("visit") + 1).alias("impression_id"),
            USER_ID,
            ARTICLE_ID,
            TIMESTAMP,
            clicked=(pl.col("pull") > pl.col("pull").max().over("visit") - 0.1).cast(pl.Int8),
        )

    def ratings(self, visits: int = 2000) -> pl.DataFrame:
        """user_id, article_id, timestamp, rating (1 to 5), classes as typed, and explicit and implicit feedback."""
        rng = self._rng(4)
        chosen = self._reads(visits, None, rng)
        felt = 0.6 * chosen["liking"].to_numpy() + self._generosity[chosen["reader"]] + rng.normal(-0.5, 0.7, visits)

        def answer(noise: float) -> pl.Series:
            return pl.Series(3.2 + felt + rng.normal(0, noise, visits)).round().clip(1, 5).cast(pl.Int8)

        return chosen.select(
            USER_ID,
            ARTICLE_ID,
            TIMESTAMP,
            rating=answer(0.3),
            classes=pl.when(pl.Series(rng.random(visits) < 0.9)).then(self.stories()["tags"].gather(chosen["story"])),
            relevant=answer(0.8),
            novelty=answer(1.2),
            readability=(answer(2) > 1).cast(pl.Int8),
            authority=(answer(2) > 2).cast(pl.Int8),
            page_ms=pl.Series(rng.lognormal(10.5 + 0.3 * felt, 0.8)).round(),
            mouse_ms=pl.Series(rng.lognormal(7, 1, visits)).round(),
        )

    def _rng(self, stream: int, hours: range | None = None) -> np.random.Generator:
        return np.random.default_rng([self._seed, stream, hours.start if hours else 0])

    def _reads(self, visits: int, hours: range | None, rng: np.random.Generator) -> pl.DataFrame:
        offers = self._offers(np.full(visits, 6), hours, rng)
        return offers.filter(pl.col("pull") == pl.col("pull").max().over("visit"))

    def _offers(self, sizes: NDArray[np.int64], hours: range | None, rng: np.random.Generator) -> pl.DataFrame:
        """A row for each story offered on a visit, in time order. The reader opens the one with the most `pull`."""
        visits = len(sizes)
        span = np.array(hours or range(24 * self.days))
        traffic = VISITS_BY_HOUR[span % 24]
        seconds = rng.choice(span, visits, p=traffic / traffic.sum()) * HOUR + rng.integers(0, HOUR, visits)
        readers = rng.choice(len(self._activity), visits, p=self._activity / self._activity.sum())
        return self._offered(sizes, readers, np.sort(seconds), rng)

    def _offered(
        self, sizes: NDArray[np.int64], readers: NDArray[np.int64], seconds: NDArray[np.int64], rng: np.random.Generator
    ) -> pl.DataFrame:
        visit = np.repeat(np.arange(len(sizes)), sizes)
        reader, second = readers[visit], seconds[visit]

        # Stories lie along a line in order of publication, each as wide as its appeal. Step back a random age from now.
        ends = np.cumsum(np.exp(self._appeal))
        now = ends[np.searchsorted(self._published, second) - 1]
        back = rng.lognormal(np.log(TYPICAL_AGE), 1.2, len(visit)) * ends[-1] / ((self.days + ARCHIVE_DAYS) * DAY)
        story = np.searchsorted(ends, (now - back) % now)

        liking = self._taste[reader, self._topic[story]] + 0.6 * self._appeal[story]
        staleness = 0.4 * np.log1p((second - self._published[story]) / HOUR)
        pull = liking - staleness + rng.gumbel(size=len(visit))
        columns = {"visit": visit, "reader": reader, "second": second, "story": story, "liking": liking, "pull": pull}
        return pl.DataFrame(columns).unique(["visit", "story"], keep="first", maintain_order=True)
