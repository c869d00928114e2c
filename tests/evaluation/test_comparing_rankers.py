from datetime import datetime
from importlib.util import find_spec

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rows import at, insert, insert_lists, settle
from sites import insert_reads, insert_shown, load_site
from sklearn.linear_model import Ridge

import newsrec
from newsrec import NewsrecError, pipeline
from newsrec.limits import Limits
from newsrec.models.reads import READS_MODELS
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.settings import resolve


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return load_site(tmp_path_factory.mktemp("site") / "site.duckdb")


def stored(db, run, table):
    return newsrec.sql(f"select * exclude (run_id) from {table} where run_id = {run.run_id} order by all", db=db)


def headline(run, metric):
    return dict(run.metrics.filter(metric=metric).select("model", "value").rows())


def test_topn_lists_hold_only_unread_stories_known_by_midnight(site):
    run = newsrec.compare("topn", db=site, models="random,newest,most_read,naive_bayes,auto")
    lists = newsrec.sql(
        f"""
        select count(*) as n, bool_and(p.occurred_at = p.occurred_at::date and a.published_at < p.occurred_at
            and coalesce(r.read_at >= p.occurred_at, true)
            and p.label = coalesce(r.read_at::date = p.occurred_at, false)) as is_sound
        from predictions as p inner join articles as a using (article_id)
        left join first_reads as r using (user_id, article_id)
        where run_id = {run.run_id} group by model, group_id
        """,
        db=site,
    )
    assert lists.unique().rows() == [(10, True)]
    assert len(lists) == run.metrics.filter(metric="ndcg@10")["n"].sum()
    assert headline(run, "ndcg@10")["most_read"] > 2 * headline(run, "ndcg@10")["random"]


def test_scores_do_not_depend_on_the_batches_and_leave_the_views_alone(site, monkeypatch):
    views_show = "select split, count(*), any_value(task) from examples, settings group by all order by all"
    before = newsrec.sql(views_show, db=site)
    options = {"db": site, "models": "most_read,auto", "test_from": datetime(2024, 3, 7), "replay": "exposure"}
    whole = newsrec.compare("click", **options)
    monkeypatch.setattr(Limits, "batch_rows", 1500)
    cut_up = newsrec.compare("click", **options)
    for table in ("predictions", "metrics", "metric_differences"):
        assert_frame_equal(stored(site, whole, table), stored(site, cut_up, table))
    assert_frame_equal(newsrec.sql(views_show, db=site), before)
    kinds = set(stored(site, whole, "metrics")["slice"].str.extract(r"^(\w+)"))
    assert kinds == {"all", "reader", "story", "section"}


def test_random_lists_hold_ten_unread_stories_whatever_the_batches(site, monkeypatch):
    whole = stored(site, newsrec.compare("topn", db=site, models="random"), "predictions")
    monkeypatch.setattr(Limits, "batch_rows", 1500)
    assert_frame_equal(stored(site, newsrec.compare("topn", db=site, models="random"), "predictions"), whole)
    assert set(whole.group_by("group_id").agg(pl.n_unique("article_id"))["article_id"]) == {10}
    read = whole.join(newsrec.sql("from first_reads", db=site), ["user_id", "article_id"])
    assert (read["read_at"] >= read["occurred_at"]).all()


def test_an_estimator_plugs_in_on_the_chosen_families(site):
    run = newsrec.compare("click", db=site, models="random", features="probability,age", estimators={"ridge": Ridge()})
    assert set(run.metrics["feature_set"]) == {"probability+age"}
    assert headline(run, "auc")["ridge"] > headline(run, "auc")["random"] + 0.1


def test_one_class_lists_are_counted_and_a_tiny_log_gets_the_baseline(db):
    with open_warehouse(db) as warehouse:
        lists = ["a+ b"] * 8 + ["a+ b", "a b", "a+ b+"]
        insert_shown(warehouse, *((f"r{i}", shown, 60 * i) for i, shown in enumerate(lists)))
    run = newsrec.compare("click", db=db, test_from=at(hours=8))
    assert any(note.startswith("2 of 3 test lists have no click or only clicks") for note in run.notes)
    assert run.metrics.filter(model="auto", metric="auc").select("value", "n").row(0) == (1, 1)


def test_unlabelled_impressions_are_refused_with_the_reason(db):
    with open_warehouse(db) as warehouse:
        insert_lists(warehouse, [{"user_id": "u", "shown": "a b", "shown_at": at(), "is_clicked": None}])
    with pytest.raises(NewsrecError, match="unlabelled"):
        newsrec.compare("click", db=db)


def test_one_day_of_reads_is_too_little(db):
    with open_warehouse(db) as warehouse:
        insert_reads(warehouse, ("u", "a", 1), ("v", "a", 2))
    with pytest.raises(NewsrecError, match="Load more days"):
        newsrec.compare(db=db)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "topn"}, "with times"),
        ({"test_from": "2024-01-01"}, "--test-from needs data with times"),
        ({"replay": "live"}, "runs frozen"),
        ({"models": "most_red"}, "Did you mean 'most_read'"),
    ],
)
def test_what_data_with_no_times_refuses(db, options, message):
    with open_warehouse(db) as warehouse:
        insert_lists(warehouse, [{"user_id": f"r{i}", "shown": "a+ b"} for i in range(10)])
    with pytest.raises(NewsrecError, match=message):
        newsrec.compare(db=db, **options)


def test_deskdrop_protocol_and_floor(real_data, db):
    newsrec.load(real_data / "deskdrop", db=db)
    run = newsrec.compare("topn", db=db, models="most_read,auto", test_from="2016-12-01")
    assert "2,845 lists are tested, on 3,507 of 5,123 first reads" in run.notes[0]
    assert headline(run, "ndcg@10")["auto"] >= 0.56


def test_nemig_runs_frozen_in_file_order(real_data, db):
    newsrec.load(real_data / "nemig", db=db)
    run = newsrec.compare(db=db, models="most_read,auto")
    assert "not temporal" in run.notes[0]
    assert headline(run, "auc")["auto"] >= headline(run, "auc")["most_read"]
    assert newsrec.sql("select count(occurred_at), count(distinct group_id) from predictions", db=db).row(0) == (
        0,
        3432,
    )


def test_every_model_ranks_the_shortlist_whatever_the_batches(site, monkeypatch):
    whole = newsrec.compare("topn", db=site, models="random,collaborative")
    monkeypatch.setattr(Limits, "batch_rows", 1500)
    cut_up = newsrec.compare("topn", db=site, models="random,collaborative")
    assert_frame_equal(stored(site, whole, "predictions"), stored(site, cut_up, "predictions"))
    with pipeline.opened(site) as (_, scope):
        scope.configure(**vars(resolve(scope, "topn")))
        shortlists = scope.frame("select group_id, article_id from examples")
    assert stored(site, whole, "predictions").join(shortlists, shortlists.columns, "anti").is_empty()


def test_a_story_in_an_undated_history_is_not_first_opened_later(warehouse):
    insert_reads(warehouse, ("v", "a", 0), ("v", "b", 0), ("u", "a", 30), ("u", "b", 30))
    insert(warehouse, "raw_histories", [{"user_id": "u", "history_id": 1, "position": 1, "article_id": "a"}])
    settle(warehouse)
    assert warehouse.rows("select user_id, article_id from task_topn_reads where is_reachable") == [("u", "b")]


def test_lists_with_no_times_are_not_sliced_by_story_age(db):
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": id_, "published_at": at()} for id_ in "ab"])
        insert_lists(warehouse, [{"user_id": f"r{i}", "shown": "a+ b"} for i in range(10)])
    run = newsrec.compare(db=db, models="most_read")
    assert set(stored(db, run, "metrics")["slice"]) == {"all", "reader: new"}


def test_a_test_lists_history_serves_its_reader_and_no_other(db):
    """Readers like either sport or politics. `new` and `other` first come in the test, with a history."""
    titles = {f"{topic}{n}": f"{topic} {topic}word{n % 2}" for topic in ("sport", "politics") for n in range(12)}
    tastes = {f"r{i}": "sport" if i % 2 else "politics" for i in range(30)} | {"new": "sport", "other": "sport"}
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": id_, "title": title} for id_, title in titles.items()])
        for i, (user, topic) in enumerate(tastes.items()):
            reader = {"user_id": user, "history_id": i}
            entries = [{"article_id": f"{topic}{n}", "position": n, "is_strong": n < 3} for n in range(1, 12)]
            insert(warehouse, "raw_histories", [reader | entry for entry in entries])
            shown = "sport0 politics0".replace(f"{topic}0", f"{topic}0+")
            insert_lists(warehouse, [reader | {"shown": shown, "shown_at": at(hours=i)}])

    def scores():
        models = [*READS_MODELS, *["als"] * bool(find_spec("implicit"))]
        rows = stored(db, newsrec.compare("click", db=db, models=models, test_from=at(hours=30)), "predictions")
        assert set(rows["model"]) == set(models)
        return rows.pivot("article_id", index=["user_id", "model"], values="score")

    before = scores()
    change = "update raw_histories set article_id = replace(article_id, 'sport', 'politics') where user_id = 'other'"
    newsrec.sql(change, db=db, write=True)
    after = scores()
    assert (before["sport0"] > before["politics0"]).all()
    assert after.filter(user_id="other").select(pl.col("politics0") > pl.col("sport0")).to_series().all()
    assert_frame_equal(after.filter(user_id="new"), before.filter(user_id="new"))
