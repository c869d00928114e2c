import polars as pl
import pytest
from rows import at, insert

from newsrec.errors import NewsrecError
from newsrec.experiments.assignment import assign, hashed_arms
from newsrec.experiments.design import Arm
from newsrec.experiments.managing import experiment_start
from newsrec.experiments.sends import record_sends
from newsrec.sources.forgetting import forget
from newsrec.warehouse.file import open_warehouse

READERS = [f"reader{i}" for i in range(40)]
COOKIES = [f"cookie{i}" for i in range(40)]


@pytest.fixture
def started(db, tmp_path):
    (tmp_path / "rules.toml").write_text("max_per_section = 2\n")
    experiment_start("test", ["old=most_read", f"new=auto:{tmp_path / 'rules.toml'}"], db=db)
    with open_warehouse(db) as warehouse:
        yield warehouse


def log_in(db, readers, cookies, hours):
    insert(
        db, "raw_events", {"user_id": readers, "cookie_id": cookies, "article_id": "a", "occurred_at": at(hours=hours)}
    )


def arms(db, ids, hours):
    return assign(db, "test", ids, at(hours=hours))["arm"].to_list()


def lists(readers, story):
    return pl.DataFrame({"user_id": readers, "rank": 1, "article_id": story, "model": "auto", "arm": "new"})


def test_the_hash_is_sha256_of_the_salt_and_the_id(warehouse):
    """Were it to change, readers who join a running test after an upgrade could not be checked against their id."""
    place = "('0x' || left(sha256('salt:' || id), 8))::bigint / 2 ** 32"
    expected = warehouse.frame(f"select if({place} < 0.3, 'a', 'b') from unnest($1) as t (id)", READERS).to_series()
    found = hashed_arms("salt", READERS, [Arm("a", "auto", None, 0.3), Arm("b", "auto", None, 0.7)])
    assert found.to_list() == expected.to_list()


def test_each_reader_gets_their_arms_model_and_rules_and_is_recorded_once(started):
    first = assign(started, "test", READERS + READERS[:3], at(hours=1))
    assert first["user_id"].to_list() == READERS
    assert set(first.drop("user_id").rows()) == {("old", "most_read", None), ("new", "auto", "max_per_section = 2\n")}
    assert assign(started, "test", READERS, at(hours=2)).equals(first)
    assert started.rows("select count(*), max(assigned_at) from assignments") == [(40, at(hours=1))]


def test_a_reader_who_logs_in_keeps_their_cookies_arm(started):
    before = arms(started, COOKIES, 1)
    log_in(started, READERS, COOKIES, 2)
    assert arms(started, READERS, 3) == arms(started, COOKIES, 3) == before
    assert sorted(started.frame("from assigned_readers")["user_id"]) == sorted(READERS)


def test_the_first_assignment_stands_when_a_login_joins_two(started):
    first, second = arms(started, READERS, 1), arms(started, COOKIES, 2)
    log_in(started, READERS, COOKIES, 3)
    assert arms(started, COOKIES, 4) == first != second


def test_a_second_reader_on_a_shared_device_has_an_arm_of_their_own(started):
    others = [f"other{i}" for i in range(40)]
    first = arms(started, COOKIES, 1)
    log_in(started, READERS, COOKIES, 2)
    log_in(started, others, COOKIES, 3)
    assert arms(started, COOKIES, 4) == arms(started, others, 4) != first
    assert arms(started, READERS, 4) == first


def test_an_unknown_experiment_is_named(started):
    with pytest.raises(NewsrecError, match="Did you mean 'test'"):
        assign(started, "tests", READERS, at())


def test_a_send_made_again_replaces_only_those_readers_rows_for_that_time(warehouse):
    record_sends(warehouse, lists(["ann", "bo"], "a"), "morning", at(days=1))
    record_sends(warehouse, lists(["ann"], "b"), "morning", at(days=2))
    record_sends(warehouse, lists(["ann"], "c"), "evening", at(days=1))
    record_sends(warehouse, lists(["ann"], "d"), "morning", at(days=1), "test")
    assert warehouse.rows("select user_id, article_id, arm from sends order by article_id") == [
        ("bo", "a", None),
        ("ann", "b", None),
        ("ann", "c", None),
        ("ann", "d", "new"),
    ]


def test_forgotten_readers_are_erased_and_stay_out(db):
    def serve():
        with open_warehouse(db) as warehouse:
            ids = ["reader1", "cookie1", "reader2"]
            assert assign(warehouse, "test", ids, at(hours=1)).height == 3
            record_sends(warehouse, lists(ids, "a"), "morning", at(hours=1), "test")

    experiment_start("test", {"old": "most_read", "new": "auto"}, db=db)
    serve()
    with open_warehouse(db) as warehouse:
        log_in(warehouse, ["reader1"], ["cookie1"], 2)
    forget("reader1", db=db)
    serve()
    with open_warehouse(db) as warehouse:
        assert (
            warehouse.rows("select user_id from assignments union all select user_id from sends") == [("reader2",)] * 2
        )
