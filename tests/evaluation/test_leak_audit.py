"""The audit against features whose honesty is known. A column is named for what it does, and the verdict is given."""

import shutil

import polars as pl
import pytest
from rows import at, insert, insert_lists

import newsrec
from newsrec.evaluation.audit import audit_families, usable_families
from newsrec.evaluation.audit_trials import BOTH, FUTURE, OWN_LABEL, PASSES, UNSTEADY
from newsrec.simulation import Site
from newsrec.warehouse.definitions import Definition, shipped_definitions
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import install
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import resolve

SITE = Site(readers=30, stories=60, days=10, seed=1)
READER = "partition by e.user_id order by e.occurred_at"
EARLIER = "range between unbounded preceding and interval 1 microsecond preceding"


def known(aggregate, kind, when="f.known_at < e.occurred_at"):
    return f"(select {aggregate} from facts f where f.kind = '{kind}' and f.article_id = e.article_id and {when})"


def story(aggregate, view, when="true"):
    return f"(select {aggregate} from {view} r where r.article_id = e.article_id and {when})"


RATING = {
    "all_time_mean": (story("avg(rating)", "ratings"), BOTH),
    "all_time_count": (story("count(*)", "ratings"), FUTURE),
    "leave_one_out": (story("avg(rating)", "ratings", "r.rating_id != e.example_id"), FUTURE),
    "published_jcp": (
        """(select product(p) from (
            select count(*) filter (c.class = own.class) / count(*) as p
            from rating_classes own, rating_classes c join ratings r using (rating_id)
            where own.rating_id = e.example_id and r.rating = e.label group by own.class))""",
        BOTH,
    ),
    "window_with_current_row": (f"avg(e.label) over ({READER})", OWN_LABEL),
    "known_at_or_before": (known("avg(value)", "rating", "f.known_at <= e.occurred_at"), OWN_LABEL),
    "next_label": (f"lead(e.label) over ({READER})", FUTURE),
    "tiny": ("e.label * 1e-9", OWN_LABEL),
    "one_example_only": ("minute(e.occurred_at) + case when e.example_id = 3 then e.label else 0 end", OWN_LABEL),
    "dice": ("random()", UNSTEADY),
    "earlier_facts": (known("avg(value / 7)", "rating"), PASSES),
    "earlier_ratings": (story("avg(rating)", "ratings", "r.rated_at < e.occurred_at"), PASSES),
    "earlier_examples": (f"avg(e.label) over ({READER} {EARLIER})", PASSES),
    "previous_label_without_ties": (f"lag(e.label) over ({READER})", PASSES),
    "own_visit": (story("max(page_ms + novelty)", "ratings", "r.rating_id = e.example_id"), PASSES),
    "typed_classes": (story("count(*)", "rating_classes", "r.rating_id = e.example_id"), PASSES),
    "age": (story("max(epoch(e.occurred_at - published_at))", "articles"), PASSES),
}
EARLIER_SHOWN = "r.shown_at < e.occurred_at"
CLICK = {
    "all_time_clicks": (story("count_if(is_clicked)", "impressions"), BOTH),
    "clicks_in_own_list": ("sum(e.label) over (partition by e.group_id)", OWN_LABEL),
    "last_five_minutes": (story("count_if(is_clicked)", "impressions", EARLIER_SHOWN), FUTURE),
    "later_stories": ("(select count(*) from articles)", FUTURE),
    "settled_clicks": (
        story("count_if(is_clicked)", "impressions", "r.shown_at + interval 5 minute < e.occurred_at"),
        PASSES,
    ),
    "times_shown": (story("count(*)", "impressions", EARLIER_SHOWN), PASSES),
    "known_clicks": (known("count(*)", "click"), PASSES),
    "position": (story("max(position)", "impressions", "r.shown_id = e.example_id"), PASSES),
}
TOPN = {
    "label": ("e.label", OWN_LABEL),
    "reads_that_day": (story("count(*)", "events", "r.occurred_at::date = e.occurred_at::date"), FUTURE),
    "readers_that_day": ("(select count(*) from lists l where l.occurred_at = e.occurred_at)", FUTURE),
    "known_reads": (known("count(*)", "read"), PASSES),
    "earlier_reads": (story("count(*)", "events", "r.occurred_at < e.occurred_at"), PASSES),
}


def add(warehouse, cases):
    columns = ", ".join(f"{sql} as {name}" for name, (sql, _) in cases.items())
    with warehouse.transaction():
        install(warehouse, [Definition("features_x", f"select e.example_id, {columns} from examples e", "feature")])


def check(warehouse, cases, task, replay=None, schedule=None, **other_verdicts):
    add(warehouse, cases)
    rows = audit_families(warehouse, [(resolve(warehouse, task, replay=replay), schedule)], ["x"])
    expected = {name: verdict for name, (_, verdict) in cases.items()} | other_verdicts
    assert dict(rows.select("feature", "verdict").rows()) == expected
    return rows


@pytest.fixture(scope="module")
def _site_file(_empty_file, tmp_path_factory):
    path = shutil.copy(_empty_file, tmp_path_factory.mktemp("site") / "site.duckdb")
    ratings = SITE.ratings(visits=600).unique(["user_id", "timestamp"], keep="first", maintain_order=True)
    newsrec.load([SITE.stories(), SITE.events(reads=900), SITE.impressions(lists=300, list_size=5), ratings], db=path)
    return path


@pytest.fixture
def site(_site_file, tmp_path):
    with open_warehouse(shutil.copy(_site_file, tmp_path / "site.duckdb")) as opened:
        yield opened


def test_rating_leaks_are_named_with_a_real_example(site):
    found = check(site, RATING, "rating").filter(feature="tiny").row(0, named=True)
    query = "select rating from ratings where (user_id, article_id, rated_at) = ($1, $2, $3)"
    rating = site.value(query, found["user_id"], found["article_id"], found["occurred_at"])
    assert found["value"] == pytest.approx(rating * 1e-9, abs=0, rel=1e-6)
    assert found["altered_value"] != found["value"]


@pytest.mark.parametrize(
    ("replay", "withheld"),
    [("live", []), ("exposure", ["settled_clicks"]), ("frozen", ["settled_clicks", "times_shown"])],
)
def test_click_verdicts_follow_the_replay_mode(site, replay, withheld):
    check(site, CLICK, "click", replay, **dict.fromkeys(withheld, FUTURE))


def test_topn_may_not_see_its_own_day(site):
    check(site, TOPN, "topn")


@pytest.mark.parametrize("replay", ["live", "frozen"])
def test_every_shipped_family_passes(site, replay):
    verdicts = newsrec.audit(db=site.path, replay=replay)
    assert set(verdicts["task"]) == {"rating", "click", "topn", "next"}
    assert verdicts.filter(pl.col("verdict") != PASSES).rows() == []


def test_one_tie_and_one_repeated_story_are_enough(warehouse):
    rows = [
        {"user_id": f"u{i % 7}", "article_id": f"a{i}", "rated_at": at(hours=i), "rating": 1 + i % 5}
        for i in range(300)
    ]
    rows[12] |= {"user_id": "u4", "rated_at": at(hours=11)}
    rows[290] |= {"article_id": "a288"}
    insert(warehouse, "raw_ratings", rows)
    cases = {
        "same_moment": (f"lag(e.label) over ({READER}, e.example_id)", FUTURE),
        "leave_one_out": RATING["leave_one_out"],
        "earlier_examples": RATING["earlier_examples"],
    }
    check(warehouse, cases, "rating")


def test_with_no_times_other_folds_and_supplied_histories_are_fair(warehouse):
    shown = ["a+ b c", "b+ c d", "a c d+", "d b+ a"]
    insert_lists(
        warehouse, [{"user_id": f"u{i % 23}", "history_id": i % 23, "shown": shown[i % 4]} for i in range(100)]
    )
    entries = [{"history_id": i, "user_id": f"u{i}", "position": 1, "article_id": "abcd"[i % 4]} for i in range(23)]
    insert(warehouse, "raw_histories", entries)
    own_history = "r.history_id = (select history_id from lists l where l.group_id = e.group_id)"
    cases = {
        "other_folds": (known("count(*)", "click", "1 + ('0x' || left(md5(f.user_id), 4))::int % 5 != e.fold"), PASSES),
        "in_history": (story("count(*)", "histories", own_history), PASSES),
        "all_training": (known("count(*)", "click", "true"), BOTH),
        "other_readers": (story("count_if(is_clicked)", "impressions", "r.user_id != e.user_id"), FUTURE),
    }
    assert check(warehouse, cases, "click")["occurred_at"].is_null().all()


def usable(warehouse):
    with Scope(warehouse, resolve(warehouse, "rating")) as scope:
        families, notes = usable_families(warehouse, scope)
    return {family.name for family in families}, notes


def test_a_verdict_is_kept_until_the_sql_or_for_a_pass_the_data_changes(site, caplog):
    caplog.set_level("INFO", "newsrec")
    add(site, {"answer": ("e.label", None)})
    names, [note] = usable(site)
    assert "x" not in names
    assert "answer sees its own label" in note
    add(site, {"hour": ("hour(e.occurred_at)", None)})
    assert usable(site) == usable(site) == (names | {"x"}, [])
    assert caplog.text.count("Auditing") == 2
    site.execute("delete from raw_ratings where row_id = 5")
    assert usable(site) == (names | {"x"}, [])
    assert caplog.text.count("Auditing") == 3


def test_an_override_that_leaks_bars_the_shipped_families_that_read_it(site):
    early = shipped_definitions()["facts"].sql.replace("then due_at", "then due_at - interval 1 second")
    with site.transaction():
        install(site, [Definition("facts", early, "override")])
    names, _ = usable(site)
    assert "past" not in names
    assert "visit" in names


@pytest.mark.parametrize(
    ("sql", "note"),
    [
        ("-- @fitted\nselect example_id, label as x from examples", "own label"),
        ("select example_id, label as x from main.examples", "own label"),
        ("select example_id, (select max(p.label) from predictions p) as x from examples", "reads predictions"),
        ("select example_id, user_id::int as x from examples", "cannot be computed"),
        ("select example_id, 1 as x from examples, range(2)", "one row for an example"),
    ],
)
def test_these_never_reach_a_model(site, sql, note):
    with site.transaction():
        install(site, [Definition("features_x", sql, "feature")])
    names, notes = usable(site)
    assert "x" not in names
    assert note in notes[0]


@pytest.mark.parametrize("rated_at", [at(), None])
def test_a_single_rating_is_enough_to_audit(warehouse, rated_at):
    rows = pl.DataFrame({"user_id": ["u"], "article_id": "a", "rating": 4, "rated_at": rated_at})
    insert(warehouse, "raw_ratings", rows.cast({"rated_at": pl.Datetime}))
    add(warehouse, {"answer": ("e.label", None)})
    failed = newsrec.audit(db=warehouse.path).filter(pl.col("verdict") != PASSES)
    assert failed.select("task", "feature", "verdict").rows() == [("rating", "answer", OWN_LABEL)]
