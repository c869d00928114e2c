import polars as pl
import pytest
from polars.testing import assert_frame_equal

from newsrec.simulation import Site

LOGS = ["events", "impressions", "ratings"]


@pytest.mark.parametrize("kind", ["stories", *LOGS])
def test_the_seed_decides_the_rows(kind):
    first, again, other = (getattr(Site(seed=seed), kind)() for seed in (1, 1, 2))
    assert_frame_equal(first, again)
    assert not first.equals(other)


@pytest.mark.parametrize("kind", LOGS)
@pytest.mark.parametrize("site", [Site(), Site(readers=1, stories=1, days=1)])
def test_no_story_is_seen_before_it_is_published(site, kind):
    rows = getattr(site, kind)().join(site.stories(), "article_id", "left")
    assert (rows["published_at"] < rows["timestamp"]).all(ignore_nulls=False)


def test_every_list_has_a_click_and_no_story_twice():
    shown = Site().impressions(500)
    assert shown.filter(clicked=1)["impression_id"].n_unique() == 500
    assert shown.select("impression_id", "article_id").is_unique().all()


def test_traffic_is_skewed_and_fresh():
    site = Site()
    reads = site.events().filter(event_type="read").join(site.stories(), "article_id")
    for column in ("user_id", "article_id"):
        counts = reads[column].value_counts(sort=True)["count"]
        assert counts.head(len(counts) // 10).sum() > 0.3 * len(reads)
    assert reads.select((pl.col("timestamp") - pl.col("published_at")).median().dt.total_hours()).item() < 12
