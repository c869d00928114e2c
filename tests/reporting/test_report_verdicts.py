"""Stored figures in, words out."""

import html

import polars as pl
import pytest
from rows import at
from sites import insert_reads

import newsrec
from newsrec.tasks import TASKS
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.runs import record_run


def store(db, scores, differences, task="topn", readers=20, **settings):
    """A run from {contender: score} and {(contender, versus): (low, high)}. A contender is 'model' or 'model/set'."""

    def split(contender):
        return [*contender.split("/"), "all"][:2]

    key = {"task": task, "slice": "all", "metric": TASKS[task].main_metric, "n": readers}
    names = ("model", "feature_set", "versus_model", "versus_feature_set")
    defaults = {"test_from": "2024-01-01 00:00:00", "replay": "live", "is_temporal": True}
    with open_warehouse(db) as warehouse, record_run(warehouse, f"compare {task}", defaults | settings) as run:
        for contender, score in scores.items():
            row = key | dict(zip(names, split(contender), strict=False)) | {"value": score}
            run.add("metrics", pl.DataFrame([row]))
            lists = [row | {"group_id": i, "user_id": f"u{i}", "value": score + i / 1000} for i in range(readers)]
            run.add("group_metrics", pl.DataFrame(lists).drop("slice", "n"))
        for (one, other), (low, high) in differences.items():
            row = key | dict(zip(names, split(one) + split(other), strict=True))
            row |= {"value": scores[one] - scores[other], "low": low, "high": high}
            run.add("metric_differences", pl.DataFrame([row]).cast({"low": float, "high": float}))


@pytest.fixture
def read(db, tmp_path, monkeypatch):
    """Writes the report, without drawing, and returns its last verdict and its text."""
    monkeypatch.setattr("newsrec.reporting.charts.Figure.svg", "")

    def write(**options):
        written = newsrec.report(tmp_path / "report.html", db=db, **options)
        return written.verdicts[-1], " ".join(html.unescape(written.path.read_text(encoding="utf-8")).split())

    return write


@pytest.mark.parametrize(
    ("auto", "interval", "heads"),
    [
        (0.5, (0.08, 0.12), ("Use Auto", "25% better", "Well beyond the noise")),
        (0.5, (0.01, 0.2), ("Use Auto", "25% better", "Beyond the noise")),
        (0.5, (-0.01, 0.2), ("Use the most-read list", "A tie", "Within the noise")),
        (0.4, (0.0, 0.0), ("Use the most-read list", "A tie", "No difference")),
        (0.3, (-0.12, -0.08), ("Use the most-read list", "Auto: 25% worse", "Well beyond the noise")),
        (0.5, (None, None), ("No verdict", "nDCG@10 0.500", "Cannot tell")),
    ],
)
def test_the_paired_interval_decides_the_verdict(db, read, auto, interval, heads):
    store(db, {"auto": auto, "most_read": 0.4}, {("auto", "most_read"): interval})
    verdict, _ = read()
    assert (verdict.use.head, verdict.gain.head, verdict.certainty.head) == heads


@pytest.mark.parametrize(
    ("against_rival", "head", "detail"),
    [((-0.15, -0.05), "Use ALS", "clearly beat Auto"), ((-0.25, 0.05), "Use Auto", "tied with ALS")],
)
def test_a_rival_is_advised_only_if_it_clearly_beats_auto(db, read, against_rival, head, detail):
    pairs = {("auto", "most_read"): (0.05, 0.15), ("als", "most_read"): (0.1, 0.3), ("auto", "als"): against_rival}
    store(db, {"auto": 0.5, "als": 0.6, "most_read": 0.4}, pairs)
    verdict, _ = read()
    assert verdict.use.head == head
    assert detail in verdict.use.detail


@pytest.mark.parametrize(("rivals", "head"), [(1, "Use ALS"), (10, "Use the most-read list")])
def test_a_narrow_win_counts_only_among_few_rivals(db, read, rivals, head):
    others = {f"other{number}": 0.3 for number in range(rivals - 1)}
    store(db, {"als": 0.5, "most_read": 0.4} | others, {("als", "most_read"): (0.01, 0.19)})
    verdict, text = read()
    assert verdict.use.head == head
    assert ("ALS clearly beat" in text) == (rivals == 1)


@pytest.mark.parametrize(("days", "head"), [(2, "Likely, but few days"), (7, "Well beyond the noise")])
def test_few_days_are_owned_up_to(db, read, days, head):
    store(db, {"auto": 0.5, "most_read": 0.4}, {("auto", "most_read"): (0.08, 0.12)}, tested={"days": days})
    assert read()[0].certainty.head == head


def test_the_runner_up_and_the_personal_part_are_named(db, read):
    pairs = {("auto", "most_read"): (0.08, 0.12), ("auto", "unpersonalised"): (0.01, 0.04)}
    store(db, {"auto": 0.8, "unpersonalised": 0.775, "most_read": 0.7, "random": 0.5}, pairs, "click")
    verdict, _ = read()
    assert "The runner-up is the unpersonalised model, clearly behind: 0.775 against 0.800." in verdict.use.detail
    assert "About 25% of the gain is personal" in verdict.gain.detail


@pytest.mark.parametrize("site_order", [0.58, 0.49])
def test_beating_most_read_is_not_enough_where_the_slot_matters(db, read, site_order):
    pairs = {("auto", "most_read"): (0.05, 0.15), ("auto", "site_order"): (-0.03, 0.25)}
    store(db, {"auto": 0.6, "site_order": site_order, "most_read": 0.5}, pairs, "click")
    verdict, _ = read()
    assert (verdict.use.head, verdict.gain.head) == ("Keep the site's own order", "A tie")


def test_slots_that_are_never_clicked_are_owned_up_to(db, read):
    pairs = {("auto", "site_order"): (-0.1, 0.1)}
    store(db, {"auto": 0.9, "site_order": 0.9}, pairs, "click", slot_effects={1: 1, 2: 0.001})
    assert "part of it may remain" in read()[0].gain.detail


def test_a_plain_sentence_counts_the_days_that_no_list_could_serve(db, read):
    with open_warehouse(db) as warehouse:
        training = [("u", "a", 1), ("v", "a", 25)]
        insert_reads(warehouse, *training, ("w", "a", 49), ("x", "a", 49), ("y", "breaking", 50), ("z", "breaking", 51))
    newsrec.compare("topn", db=db, models="most_read,auto", test_from=at(days=2))
    verdict, _ = read()
    assert "on 50 of 100 reading days" in verdict.practice.detail
    assert "Tested on 2 of 4 later reading days" in verdict.certainty.detail


def test_a_run_with_no_baseline_gets_no_verdict(db, read):
    store(db, {"auto": 0.8}, {}, "click")
    verdict, _ = read()
    assert (verdict.use.head, verdict.gain.head) == ("No verdict", "AUC 0.800")


def test_ratings_are_judged_before_reading_against_the_strongest_baseline(db, read):
    scores = {"most_frequent/none": 2.0, "reader_mean/none": 1.0, "auto/history": 0.9, "auto/explicit": 0.4}
    pairs = {("auto/history", "reader_mean/none"): (-0.15, -0.02), ("auto/history", "most_frequent/none"): (-1.3, -1.0)}
    store(db, scores, pairs, "rating", after_reading=["explicit"])
    verdict, text = read()
    assert verdict.gain.head == "10% less error"
    assert "between 2.0% and 15%" in verdict.certainty.detail
    assert "0.900 before a story is read, and 0.400 after" in text


def test_few_readers_and_missing_times_are_owned_up_to(db, read):
    store(db, {"auto": 0.8, "most_read": 0.7}, {("auto", "most_read"): (0.09, 0.11)}, "click", 3, is_temporal=False)
    verdict, text = read()
    assert (verdict.gain.head, verdict.certainty.head) == ("10.0 points better", "Likely, but few readers")
    assert "not temporal" in verdict.certainty.detail
    assert "--test-from" not in text


def test_an_own_feature_shows_its_paired_gain(db, read):
    store(db, {"auto": 0.5, "most_read": 0.4}, {("auto", "most_read"): (0.05, 0.15)})
    with open_warehouse(db) as warehouse:
        for row in (("weekend", 0.05, 0.02, 0.08), ("moon", 0, -0.01, 0.01)):
            warehouse.execute(
                "insert into ablations select 1, 'topn', 'auto', 'all', $1, 'all', 'ndcg@10', 0, $2, $3, $4, 9, false",
                *row,
            )
    assert "Auto is clearly better with weekend</h4>" in read()[1]


def test_two_runs_are_compared_and_the_latest_is_the_default(db, read):
    for auto, replay in (0.5, "live"), (0.45, "frozen"):
        store(db, {"auto": auto, "most_read": 0.4}, {("auto", "most_read"): (0.01, 0.2)}, replay=replay)
    assert read()[0].run_id == 2
    text = read(runs=[1, 2])[1]
    assert "Auto went from 0.500 to 0.450: clearly worse" in text
    assert "The data is the same. 1 setting differs. No view differs." in text


def test_runs_with_other_cuts_are_not_paired(db, read):
    for cut in "2024-01-01", "2024-01-02":
        store(db, {"auto": 0.5, "most_read": 0.4}, {("auto", "most_read"): (0.01, 0.2)}, test_from=cut)
    assert "cannot be paired" in read(runs=[1, 2])[1]


def test_a_run_on_older_views_is_flagged(db, read):
    store(db, {"auto": 0.5}, {})
    assert "out of date" not in read()[1]
    newsrec.sql("insert into class_aliases values ('soccer', 'football')", db=db, write=True)
    assert "Since run 1 (compare topn), views have changed" in read()[1]


def test_templates_and_queries_can_be_replaced(db, read, tmp_path):
    store(db, {"auto": 0.5, "als": 0.6}, {})
    (folder := tmp_path / "mine" / "queries").mkdir(parents=True)
    (folder / "test_size.sql").write_text("select 12345 as lists, 7 as readers")
    (folder.parent / "header.html").write_text("\ufeff<h1>Our desk: {{ database }}</h1>", encoding="utf-8")
    (folder.parent / "custom.css").write_text("h1 { color: teal; }")
    text = read(templates=folder.parent)[1]
    assert all(part in text for part in ("<body> <h1>Our desk: newsrec.duckdb", "teal", "12,345 later", "Contents"))
    (folder.parent / "header.html").write_text("\n{% if %}")
    with pytest.raises(newsrec.NewsrecError, match=r"header\.html, line 2"):
        read(templates=folder.parent)


def test_mistakes_get_a_message_and_overwrite_nothing(db, tmp_path):
    with pytest.raises(newsrec.NewsrecError, match="nothing to report yet"):
        newsrec.report(tmp_path / "report.html", db=db)
    store(db, {"auto": 0.5}, {})
    before = db.read_bytes()
    for output, options, message in [
        (db, {}, "ends in .html"),
        (tmp_path / "missing" / "report.html", {}, "no folder"),
        (tmp_path / "report.html", {"runs": [9]}, r"no run 9.*1 \(compare topn\)"),
        (tmp_path / "report.html", {"templates": tmp_path / "missing"}, "no folder of templates"),
    ]:
        with pytest.raises(newsrec.NewsrecError, match=message):
            newsrec.report(output, db=db, **options)
    assert db.read_bytes() == before
    assert not (tmp_path / "report.html").exists()


def test_a_report_needs_the_working_file(db, tmp_path):
    store(db, {"auto": 0.5}, {})
    with pytest.raises(newsrec.NewsrecError, match=r"is a published copy.*working file"):
        newsrec.report(tmp_path / "report.html", db=newsrec.publish(tmp_path / "bi.duckdb", db=db))
