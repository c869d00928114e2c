"""Simulated logs with an effect of a known size, or with none. Each also holds a decoy for a careless view.

A function gives the rows of raw tables, for `fill`.
"""

import numpy as np
import polars as pl
from rows import START, insert

HOUR, DAY = 3600, 86400
SECTIONS = np.array(["city", "culture", "politics", "sport"])


def fill(db, tables):
    for table, rows in tables.items():
        insert(db, table, rows)
    return db


def times(seconds):
    return pl.Series(np.asarray(seconds * 10**6, np.int64)).cast(pl.Duration("us")) + START


def events(readers, stories, seconds, **more):
    rows = pl.DataFrame({"user_id": readers, "article_id": stories, "occurred_at": times(seconds), **more})
    return rows.cast({"user_id": pl.String, "article_id": pl.String})


def catalogue(count, **more):
    """Story n is in the section n % 4."""
    stories = np.arange(count)
    return pl.DataFrame({"article_id": stories.astype(str), "section": SECTIONS[stories % 4], **more})


def returning(pull, seed=0, readers=1500, days=30):
    """Culture adds `pull` to the chance of a visit on each of the next seven days. Keen readers prefer politics."""
    rng = np.random.default_rng(seed)
    habit, pulled_until, parts = rng.uniform(0.05, 0.7, readers), np.full(readers, -1), []
    for day in range(days):
        weekday = 0.6 if day % 7 > 4 else 1
        came = np.flatnonzero(rng.random(readers) < weekday * habit + pull * (pulled_until >= day))
        is_politics = rng.random(len(came)) < 1.3 * habit[came]
        section = np.where(is_politics, 2, rng.choice([0, 1, 3], len(came), p=[0.45, 0.1, 0.45]))
        pulled_until[came[section == 1]] = day + 7
        parts.append(events(came, 4 * day + section, np.full(len(came), day * DAY + 9 * HOUR)))
    return {"raw_articles": catalogue(4 * days), "raw_events": pl.concat(parts)}


def surging(surge, seed=0):
    """Story 40 gets `surge` times its due in the last hour. Appeal differs, stories fade, and that hour is a rush."""
    rng = np.random.default_rng(seed)
    published, appeal = np.linspace(-12, 47.5, 60) * HOUR, rng.lognormal(0, 0.8, 60)
    appeal[40] = 1.5
    story, second = (grid.ravel() for grid in np.meshgrid(np.arange(60), np.arange(0, 48 * HOUR, 300)))
    age, is_now = (second - published[story]) / HOUR, second >= 47 * HOUR
    rate = 6 * appeal[story] * (age >= 0) / (1 + age.clip(0)) * np.where(is_now, 3, 1)
    reads = rng.poisson(rate * np.where(is_now & (story == 40), surge, 1))
    return {
        "raw_articles": catalogue(60, published_at=times(published)),
        "raw_events": events(np.arange(reads.sum()), story.repeat(reads), second.repeat(reads)),
    }


def clicking(appeal, seed=0, lists=8000):
    """Story 25, rarely shown and low down, has this `appeal`. Slots and youth draw clicks, and story 30 is a fluke."""
    rng = np.random.default_rng(seed)
    published = np.where(np.arange(31) % 2, 0, -30 * DAY)
    favour = np.log(np.where(np.arange(30) < 4, 12, 1))
    shown = np.argsort(-(favour + rng.gumbel(size=(lists, 30))))[:, :5].ravel()
    slot, group = np.tile(np.arange(1, 6), lists), np.arange(lists).repeat(5)
    chance = 0.2 / slot * np.where(shown % 2, 1, 0.4) * np.where(shown == 25, appeal, 1)
    is_clicked = rng.random(len(shown)) < chance
    shown[-1], is_clicked[-1] = 30, True
    rows = events(group, shown, 10 * group, is_clicked=is_clicked, position=slot, group_id=5 * group + 1, list_size=5)
    return {
        "raw_articles": catalogue(31, published_at=times(published)),
        "raw_impressions": rows.rename({"occurred_at": "shown_at"}),
    }


def lingering(longer, seed=0, reads=6000):
    """Culture is read `longer` times as long. Readers have their own pace."""
    rng = np.random.default_rng(seed)
    reader, story = np.divmod(rng.choice(300 * 80, reads, replace=False), 80)
    seconds = 60 * rng.gamma(4, 1 / 4, 300)[reader] * rng.gamma(4, 1 / 4, reads) * np.where(story % 4 == 1, longer, 1)
    return {"raw_articles": catalogue(80), "raw_events": events(reader, story, np.arange(reads), read_seconds=seconds)}


def narrowing(focus, seed=0, days=22):
    """In the later half, this share of reads goes to the day's four city stories, and there are far fewer reads."""
    rng, parts = np.random.default_rng(seed), []
    for day in range(days):
        is_later = day >= days // 2
        reads = 400 if is_later else 1200
        story = np.where(
            rng.random(reads) < focus * is_later, 4 * rng.integers(0, 4, reads), rng.integers(0, 200, reads)
        )
        parts.append(events(rng.integers(0, 200, reads), 200 * day + story, np.full(reads, day * DAY + 9 * HOUR)))
    return {"raw_articles": catalogue(200 * days), "raw_events": pl.concat(parts)}
