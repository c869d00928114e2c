import polars as pl
import pytest

import newsrec
from newsrec.simulation.newsletter import NewsletterSite


def test_served_arms_are_read_from_the_clicks_that_follow_and_the_winner_is_kept(db, tmp_path):
    site, began, rules = NewsletterSite(readers=300, stories=150, days=5), "2024-03-07", tmp_path / "rules.toml"
    stories = site.stories()
    newsrec.load([stories, site.events(2000, range(3 * 24))], db=db, simulated=True)
    rules.write_text(f"where = \"article_id = '{stories['article_id'][40]}'\"")  # a list of one story
    newsrec.experiment_start("length", {"a": "auto", "b": "auto"}, db=db)  # is replaced, as it has not begun
    newsrec.experiment_start("length", {"short": f"newest:{rules}", "long": "most_read"}, db=db, days=1)
    rules.unlink()

    lists = newsrec.recommend(all=True, send="daily", experiment="length", at=began, db=db)
    assert dict(lists.group_by("arm").agg(pl.max("rank")).rows()) == {"short": 1, "long": 10}
    clicks = site.clicks(lists, began, "daily")
    newsrec.load([clicks, site.events(1000, range(3 * 24, 5 * 24))], db=db, simulated=True)

    reading = newsrec.experiment_read("length", db=db)
    totals = reading.metrics.filter(metric="clicks").select("arm", pl.col("value") * pl.col("readers"))
    expected = clicks.join(lists, ["user_id", "article_id"]).group_by("arm").len()
    assert dict(totals.rows()) == pytest.approx(dict(expected.rows()))
    assert (reading.decision.action, reading.decision.arm) == ("switch", "long")

    newsrec.experiment_stop("length", keep="long", db=db)
    assert set(newsrec.recommend(["U1", "U2", "U3"], send="daily", experiment="length", db=db)["arm"]) == {"long"}
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=db)
    assert newsrec.sql("select sum(clicks) from send_performance", db=copy).item() == clicks.height
