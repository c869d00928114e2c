import polars as pl
from rows import at, insert, insert_lists

from newsrec.experiments.sends import record_sends


def send(db, name, hours, **lists):
    rows = [(user, rank, story, "auto") for user, stories in lists.items() for rank, story in enumerate(stories, 1)]
    record_sends(
        db, pl.DataFrame(rows, ["user_id", "rank", "article_id", "model"], orient="row"), name, at(hours=hours)
    )


def read(db, *reads):
    rows = [(user, story, at(hours=hours), placement) for user, story, hours, placement in reads]
    insert(db, "raw_events", pl.DataFrame(rows, ["user_id", "article_id", "occurred_at", "placement"], orient="row"))


def credited(db):
    return db.rows("select send, hour(sent_at), user_id, article_id from credited_reads order by all")


def test_without_tags_a_first_read_of_a_listed_story_counts_within_the_window(warehouse):
    send(warehouse, "morning", 6, ann="abcde", bo="f")
    read(
        warehouse,
        ("ann", "a", 7, None),
        ("ann", "a", 8, None),  # again
        ("ann", "b", 30, None),  # too late
        ("ann", "c", 5, None),  # before it was sent
        ("ann", "c", 7, None),
        ("ann", "d", 7, "front page"),
        ("ann", "f", 7, None),  # on another's list
    )
    assert credited(warehouse) == [("morning", 6, "ann", "a")]
    figures = "select readers, shown, clicks, readers_who_clicked, is_tagged, is_complete from send_performance"
    assert warehouse.rows(figures) == [(2, 6, 1, 1, False, True)]
    by_placement = "select placement, sum(reads) from placement_days group by all order by all"
    assert warehouse.rows(by_placement) == [("front page", 1), ("morning", 1), (None, 3)]


def test_with_tags_only_the_sends_own_reads_count(warehouse):
    send(warehouse, "Morning", 6, ann="abcd")
    send(warehouse, "alert", 7, ann="a")
    read(warehouse, ("ann", "a", 8, "MORNING"), ("ann", "b", 8, None), ("ann", "z", 8, "morning"))
    insert_lists(warehouse, [{"user_id": "ann", "shown": "c+ d", "shown_at": at(hours=9), "placement": "morning"}])
    assert credited(warehouse) == [("Morning", 6, "ann", "a"), ("Morning", 6, "ann", "c")]
    figures = "select send, clicks, click_rate, is_tagged, is_complete from send_performance order by sent_at"
    assert warehouse.rows(figures) == [("Morning", 2, 0.5, True, False), ("alert", 0, 0, False, False)]


def test_the_latest_list_before_a_read_gets_it(warehouse):
    for name, hours in (("morning", 6), ("noon", 12), ("evening", 18)):
        send(warehouse, name, hours, ann="a")
    read(warehouse, ("ann", "a", 13, None))
    assert credited(warehouse) == [("noon", 12, "ann", "a")]


def test_a_list_for_a_cookie_is_credited_with_what_its_reader_opens_after_logging_in(warehouse):
    send(warehouse, "morning", 6, cookie="a")
    insert(
        warehouse,
        "raw_events",
        [{"user_id": "ann", "cookie_id": "cookie", "article_id": "a", "occurred_at": at(hours=7)}],
    )
    assert credited(warehouse) == [("morning", 6, "ann", "a")]
