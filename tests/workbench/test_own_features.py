import json
import shutil

import pytest

import newsrec
from newsrec import NewsrecError
from newsrec.simulation import Site

WEEKEND = "select example_id, isodow(occurred_at) > 5 as is_weekend from examples"


@pytest.fixture(scope="module")
def _rated_file(_empty_file, tmp_path_factory):
    path = shutil.copy(_empty_file, tmp_path_factory.mktemp("rated") / "rated.duckdb")
    newsrec.load(Site(readers=15, stories=200, days=10).ratings(visits=300), db=path)
    return path


@pytest.fixture
def db(_rated_file, tmp_path):
    return shutil.copy(_rated_file, tmp_path / "newsrec.duckdb")


@pytest.fixture
def add(db, tmp_path):
    def run(sql, file="mine.sql", tasks=("rating",)):
        (tmp_path / file).write_bytes(sql.encode())
        return newsrec.feature_add(tmp_path / file, tasks=tasks, db=db)

    return run


def own(db):
    return newsrec.feature_list(db=db).filter(origin="feature")


def test_a_file_as_windows_saves_it_is_added_listed_and_removed(db, add):
    verdicts = add(f"\ufeff-- Saturdays too.\r\n{WEEKEND};\r\n-- the end\r\n", "Week-End's (1).SQL", tasks=())
    assert verdicts.select("task", "verdict").rows() == [(task, "passes") for task in ("rating", "topn", "next")]
    assert own(db).select("family", "feature_set", "columns", "audit").rows() == [
        ("week_end_s_1", "history", 1, "passes")
    ]
    assert newsrec.sql("select bool_or(is_weekend) from features_week_end_s_1", db=db).item()
    newsrec.feature_remove("Week-End's (1)", db=db)
    assert own(db).is_empty()
    assert WEEKEND in newsrec.views_show("week_end_s_1", db=db)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("-- nothing", "no statement"),
        (f"create view x as {WEEKEND}", "Leave out CREATE VIEW"),
        (f"{WEEKEND}; delete from raw_ratings", "one SELECT"),
        ("selec 1", "not valid SQL"),
        ("select 1 as x from examples", "must have the column example_id"),
        ("select example_id from examples", "no column besides"),
        ("select example_id, user_id from examples", "user_id is VARCHAR"),
        ("select example_id, ocurred_at from examples", "occurred_at"),
        ("select example_id, rating from examples join ratings using (user_id)", "GROUP BY example_id"),
        ("select example_id, user_id::int as x from examples", "Could not convert"),
        ("select rating_id as example_id, 1 as x from ratings", "must read `examples`"),
        ("select example_id, label from newsrec.examples", "Write examples, not newsrec.examples"),
        (f"-- @set topic\n{WEEKEND}", "Did you mean 'topics'"),
    ],
)
def test_a_mistake_is_explained_and_the_working_version_stays(db, add, sql, message):
    with_sql = f"create view features_mine as {WEEKEND}"
    newsrec.sql(with_sql, db=db, write=True)
    before = newsrec.views_history("mine", db=db)
    with pytest.raises(NewsrecError, match=message):
        add(sql)
    assert newsrec.views_history("mine", db=db).equals(before)


def test_shipped_families_are_neither_replaced_nor_removed(db, add):
    with pytest.raises(NewsrecError, match="views override features_past"):
        add(WEEKEND, "past.sql")
    with pytest.raises(NewsrecError, match="no feature of your own named 'past'"):
        newsrec.feature_remove("past", db=db)


def test_a_feature_of_the_visit_stays_out_of_the_sets_known_before_reading(db, add):
    add("select example_id, page_ms from examples join ratings on example_id = rating_id", "dwell.sql")
    add("with runs as (from features_dwell) select example_id, page_ms * 2 as twice from runs", "twice.sql")
    assert own(db).select("feature_set", "audit").rows() == [("implicit", "passes")] * 2
    with pytest.raises(NewsrecError, match="features_twice reads dwell"):
        newsrec.feature_remove("dwell", db=db)


def test_compare_scores_an_honest_feature_and_leaves_out_a_leak(db, add):
    add(WEEKEND, "weekend.sql")
    newsrec.sql("create view features_cheat as select example_id, label as answer from examples", db=db, write=True)
    run = newsrec.compare("rating", db=db, models="auto", features="history", replay="frozen")
    assert run.ablations.select("feature_set", "left_out").rows() == [("history", "weekend")]
    assert run.metrics.filter(metric="mse")["value"].min() > 0.2
    assert any("cheat is left out" in note for note in run.notes)


def test_the_audit_command_exits_1_and_names_the_column(db, add, cli):
    add("select example_id, label as answer from examples", "cheat.sql")
    result = cli("audit", "--task", "rating", "--format", "json")
    failed = [row for row in json.loads(result.stdout) if row["verdict"] != "passes"]
    assert result.returncode == 1
    assert [(row["family"], row["feature"], row["verdict"]) for row in failed] == [
        ("cheat", "answer", "sees its own label")
    ]
