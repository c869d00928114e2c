import json
import shutil

import numpy as np
import polars as pl
import pytest
from rows import at, insert, insert_lists, settle
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import newsrec
from newsrec.evaluation.reads_data import reads_data, training_reads
from newsrec.simulation import Site
from newsrec.studies.reads import plan
from newsrec.studies.reads.baselines import baselines, most_read, popularity
from newsrec.studies.reads.findings import PAPER_ORDER, findings
from newsrec.studies.reads.measures import Ranks, choose_rule, reader_totals
from newsrec.studies.reads.trial import read_trial
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope


def read(warehouse, *events):
    """Add events: (reader, story, day), and True for a stronger signal."""
    rows = [
        {"user_id": user, "article_id": story, "occurred_at": at(days=day), "is_strong": any(strong)}
        for user, story, day, *strong in events
    ]
    insert(warehouse, "raw_events", rows)
    settle(warehouse)


def pairs(matrix, user_ids, article_ids):
    return {f"{user_ids[int(row)]}:{article_ids[int(column)]}" for row, column in zip(*matrix.nonzero(), strict=True)}


def test_models_see_only_reads_and_stronger_signals_known_before_the_cut(warehouse):
    read(warehouse, ("u", "a", 0), ("u", "a", 5, True), ("u", "b", 3, True), ("v", "c", 5))
    with Scope(warehouse) as scope:
        data, recent = reads_data(scope, at(days=5)), reads_data(scope, at(days=5), since=at(days=1))
    assert pairs(data.reads, data.user_ids, data.article_ids) == {"u:a", "u:b"}
    assert pairs(data.strong, data.user_ids, data.article_ids) == {"u:b"}
    assert (data.is_training.tolist(), recent.is_training.tolist()) == ([True, True, False], [False, True, False])


def test_undated_histories_of_earlier_lists_count_for_the_click_task(warehouse):
    lists = [{"user_id": user, "history_id": day, "shown_at": at(days=day)} for day, user in enumerate("uv")]
    insert_lists(warehouse, [row | {"shown": "a+ b"} for row in lists])
    entries = [{"user_id": user, "history_id": day, "article_id": f"old{day}"} for day, user in enumerate("uv")]
    insert(warehouse, "raw_histories", [entry | {"position": 1} for entry in entries])
    settle(warehouse)
    with Scope(warehouse) as scope:
        scope.configure(test_from=at(days=1))
        data = training_reads(scope).crowd
    assert pairs(data.reads, data.user_ids, data.article_ids) == {"u:a", "u:old0"}
    assert data.article_ids.filter(data.is_training).to_list() == ["a", "b", "old0"]


def test_a_trial_ranks_current_unread_stories_for_returning_readers(warehouse):
    before = [("u", "stale", 0), ("u", "mine", 9), ("w", "hot", 9), ("x", "hot", 9), ("w", "mine", 9), ("x", "mine", 9)]
    during = [("u", "hot", 10), ("u", "new", 11), ("u", "mine", 11), ("w", "stale", 10), ("newcomer", "new", 11)]
    read(warehouse, *before, *during, ("u", "late", 12))
    with Scope(warehouse) as scope:
        trial = read_trial(scope, at(days=10), 2)
        ranks = trial.ranks(baselines(scope, trial, 3)["most_read"].fit(reads_data(scope, trial.start)))
    assert trial.article_ids.to_list() == ["hot", "mine", "new"]
    assert (pairs(trial.truth, trial.user_ids, trial.article_ids), trial.all_reads) == ({"u:hot", "u:new"}, 4)
    assert (ranks.candidates.tolist(), ranks.rank.tolist()) == ([2], [1, 2])


def test_a_bot_is_no_test_reader_and_its_reads_put_no_story_in_circulation(warehouse):
    crawls = [("old", 0), ("forgotten", 9), ("new", 10)]
    rows = [{"user_id": "bot", "article_id": s, "occurred_at": at(days=day), "is_crawler": True} for s, day in crawls]
    insert(warehouse, "raw_events", rows)
    read(warehouse, ("u", "old", 0), ("u", "new", 10))
    with Scope(warehouse) as scope:
        trial = read_trial(scope, at(days=10), 2)
    assert (trial.user_ids.to_list(), trial.article_ids.to_list(), trial.all_reads) == (["u"], ["new"], 1)


def test_most_read_weighs_earlier_reads_by_their_age(warehouse):
    read(warehouse, ("u", "a", 4), ("v", "a", 7), ("u", "b", 9), ("v", "b", 10), ("v", "c", 11))
    with Scope(warehouse) as scope:
        model = most_read(popularity(scope, at(days=10)), 3).fit(reads_data(scope, at(days=10)))
    expected = [np.exp(-6 / 3) + np.exp(-3 / 3), np.exp(-1 / 3), 0]
    assert model.scores(np.array([0]))[0] == pytest.approx(expected, abs=1e-3)


def test_ties_fall_at_random_for_each_reader(warehouse):
    earlier = [(f"u{i}", "old", 0) for i in range(300)] + [("other", story, 9) for story in "abcd"]
    read(warehouse, *earlier, *((f"u{i}", "a", 10) for i in range(300)))
    with Scope(warehouse) as scope:
        trial = read_trial(scope, at(days=10), 2)
        ranks = trial.ranks(baselines(scope, trial, 3)["most_read"].fit(reads_data(scope, trial.start)))
    assert np.bincount(ranks.rank)[1:] == pytest.approx([75] * 4, abs=25)


def test_the_measures_and_the_threshold_match_scikit_learn():
    random = np.random.default_rng(3)
    sizes = random.integers(20, 40, 30)
    reader, rank = np.repeat(np.arange(30), sizes), np.concatenate([np.arange(size) + 1 for size in sizes])
    is_read = (random.random(len(rank)) < 0.8 / np.sqrt(rank)) | (rank == 3)
    ranks = Ranks(sizes, reader[is_read], rank[is_read])
    rule = choose_rule(ranks)
    assert rule.top == 1 + np.argmax([metrics.f1_score(is_read, rank <= top) for top in range(1, 40)])
    ours = reader_totals(ranks, rule).group_by("metric").agg(pl.sum("total") / pl.sum("n"))
    assert dict(ours.rows()) == pytest.approx(
        {
            "precision": metrics.precision_score(is_read, rank <= rule.top),
            "recall": metrics.recall_score(is_read, rank <= rule.top),
            "f1": metrics.f1_score(is_read, rank <= rule.top),
            "mse": metrics.brier_score_loss(is_read, IsotonicRegression().fit_transform(-rank, is_read)),
            "auc": np.mean([metrics.roc_auc_score(is_read[reader == i], -rank[reader == i]) for i in range(30)]),
        }
    )


@pytest.mark.parametrize(
    ("values", "margin", "verdicts"),
    [
        ([6, 5, 4, 3, 2, 1], 0.5, ["holds", "holds", "holds"]),
        ([6, 5, 3, 4, 2, 1], 1.5, ["partly holds", "partly holds", "does not hold"]),
        ([5, 6, 3, 4, 2, 1], 1.5, ["partly holds", "does not hold", "does not hold"]),  # behind, though not clearly
        ([1, 2, 3, 4, 5, 6], 0.5, ["does not hold", "does not hold", "does not hold"]),
    ],
)
def test_verdicts_follow_the_figures(values, margin, verdicts):
    f1 = pl.DataFrame({"model": PAPER_ORDER, "feature_set": "title", "metric": "f1", "value": values})
    versus = f1.select(versus_model="model", versus_feature_set="feature_set", other="value")
    gap = pl.col("value") - pl.col("other")
    differences = f1.join(versus, how="cross").with_columns(value=gap, low=gap - margin, high=gap + margin)
    curves = pl.DataFrame({"model": "kmeans", "user_id": list("uuvv"), "training_days": [1, 9] * 2, "f1": values[:4]})
    judged = findings("title", f1, differences, curves)
    assert (judged["verdict"][-1] == "holds") == (values[0] < values[1])
    assert judged["verdict"].to_list()[:3] == verdicts
    assert judged.filter(pl.col("claim").str.contains("feed"))["verdict"].item() == "untested"


SITE = Site(readers=60, stories=150, days=12)


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    db = tmp_path_factory.mktemp("reads") / "site.duckdb"
    newsrec.load([SITE.stories(), SITE.events(reads=2500)], db=db)
    return db, newsrec.study_reads(db=db, clusters=4)


def stored(db, query):
    return newsrec.sql(query, db=db)


def test_the_study_stores_table_1_the_sweeps_the_curves_and_topics(studied):
    db, run = studied
    assert set(run.metrics["metric"]) == {"rmse", "precision", "recall", "f1", "auc"}
    assert set(run.metrics.filter(model="l2_joint")["feature_set"]) == {"title", "title+feed", "full text"}
    extras = {"l1_logistic_cp", "l2_joint_cp", "kmeans_tuned", "lda", "most_read", "new_first", "random"}
    assert set(run.metrics.filter(feature_set="title+feed")["model"]) == {*PAPER_ORDER, *extras}
    assert run.metrics.select(pl.col("value").is_between("low", "high").all()).item()
    choices = "select model, count_if(is_validation_choice)::int, count_if(is_cp_choice)::int from reads_tuning"
    assert stored(db, f"{choices} group by all order by all").rows() == [
        ("kmeans", 1, 0),
        ("l1_logistic", 1, 1),
        ("l2_joint", 1, 1),
        ("most_read", 1, 0),
    ]
    assert stored(db, "select count(distinct user_id), count(distinct model) from reads_curves").row(0) == (50, 2)
    assert stored(db, "select count(*), sum(stories)::int from topics").row(0) == (4, 150)
    assert "untested" not in stored(db, "from study_findings")["verdict"]
    assert (
        stored(db, "select value from reads_paper_figures where model = 'l2_joint' and metric = 'f1'").item() == 0.5448
    )


def test_the_models_find_the_tastes_that_the_simulation_plants(studied):
    auc = dict(studied[1].metrics.filter(metric="auc", feature_set="title+feed")["model", "value"].rows())
    assert auc["random"] == pytest.approx(0.5, abs=0.05)
    assert min(auc["logistic"], auc["l2_joint"]) > auc["random"] + 0.05


def test_nothing_after_the_cut_changes_what_is_chosen(studied, tmp_path):
    db = shutil.copy(studied[0], tmp_path)
    cut = json.loads(stored(db, "select settings::varchar from runs").item())["test_from"]
    with open_warehouse(db) as warehouse:
        warehouse.execute("update raw_events set is_strong = not is_strong where occurred_at >= $1", cut)
        warehouse.execute("delete from raw_events where occurred_at >= $1 and row_id % 2 = 0", cut)
        warehouse.execute("update raw_articles set title = 'changed words' where published_at >= $1", cut)
    again = newsrec.study_reads(db=db, clusters=4, test_from=cut)
    assert not again.metrics.equals(studied[1].metrics)
    for table in ("reads_tuning", "reads_thresholds"):
        first, second = stored(db, f"from {table} order by all").partition_by("run_id", include_key=False)
        assert first.equals(second)


def tiny_site(warehouse, readers, days, title="red news", section=None):
    stories = [{"article_id": f"s{day}", "title": title, "published_at": at(days=day)} for day in range(days)]
    insert(warehouse, "raw_articles", [story | {"section": section} for story in stories])
    read(warehouse, *((f"u{i}", f"s{day}", day) for i in range(readers) for day in range(days)))


def test_one_reader_with_one_signal_gets_a_result_and_the_reason_for_the_gap(db, cli):
    with open_warehouse(db) as warehouse:
        tiny_site(warehouse, readers=1, days=10)
    done = cli("study", "reads", "--format", "json")
    assert "l2_joint is skipped: it needs two signals" in done.stderr
    assert {row["model"] for row in json.loads(done.stdout)} & {*PAPER_ORDER} == {*PAPER_ORDER} - {"l2_joint"}


def test_sections_stand_in_for_feeds_and_the_run_says_so(db):
    with open_warehouse(db) as warehouse:
        tiny_site(warehouse, readers=2, days=10, section="sport")
    run = newsrec.study_reads(db=db)
    assert set(run.metrics["feature_set"]) == {"title", "title+feed"}
    assert stored(db, "select verdict from study_findings where claim like '%section stands in%'").item() != "untested"


def test_past_a_number_of_readers_the_study_samples_and_says_so(db, monkeypatch):
    monkeypatch.setattr(plan, "MOST_TEST_READERS", 3)
    with open_warehouse(db) as warehouse:
        tiny_site(warehouse, readers=5, days=10)
    run = newsrec.study_reads(db=db)
    assert set(run.metrics["n"]) == {3}
    assert any("sample of 3" in note for note in run.notes)


@pytest.mark.parametrize(
    ("site", "options", "message"),
    [
        (None, {}, "with times"),
        ({"days": 2}, {}, "two days of reads"),
        ({"days": 10, "title": "?"}, {}, "stories with titles"),
        ({"days": 10}, {"test_from": "2030-01-01"}, "nothing to test"),
        ({"days": 10}, {"test_days": 0}, "--test-days"),
        ({"days": 10}, {"clusters": 0}, "--clusters"),
        ({"days": 10}, {"language": "klingon"}, "no language named"),
    ],
)
def test_what_cannot_be_studied_is_refused_and_stores_nothing(db, site, options, message):
    if site:
        with open_warehouse(db) as warehouse:
            tiny_site(warehouse, readers=2, **site)
    with pytest.raises(newsrec.NewsrecError, match=message):
        newsrec.study_reads(db=db, **options)
    assert stored(db, "from runs").is_empty()
