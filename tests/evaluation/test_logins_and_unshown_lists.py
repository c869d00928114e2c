"""What features may know of a login, and of a list that no reader saw."""

from rows import at, insert, insert_lists

from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Settings


def anonymous(story, hours):
    return {"user_id": "ann", "article_id": story, "occurred_at": at(hours=hours), "cookie_id": "phone"} | {
        "is_anonymous": True,
        "linked_at": at(days=2, hours=12),
    }


def test_a_login_helps_features_only_from_its_time(warehouse):
    insert(warehouse, "raw_articles", [{"article_id": story, "published_at": at(days=-1)} for story in "abc"])
    insert(warehouse, "raw_events", [anonymous("a", 1)])
    shown = [{"user_id": "ann", "shown": "a b+", "shown_at": at(days=days)} for days in (1, 3)]
    insert_lists(warehouse, shown)
    unlinked = {key: value for key, value in anonymous("a", 0).items() if key not in ("article_id", "occurred_at")}
    insert_lists(warehouse, [unlinked | {"shown": "a b c+", "shown_at": at(days=2)}])
    query = """
        select e.user_id, e.article_id, f.has_read, p.reads_total
        from examples as e inner join features_reader as f using (example_id)
        inner join features_popularity as p using (example_id)
        where e.article_id in ('a', 'b') order by e.occurred_at, e.article_id
    """
    with Scope(warehouse, Settings("click", at(days=1), "live", 3600, True)) as scope:
        assert scope.rows(query) == [
            ("ann", "a", 0, 1),  # nobody knew yet that the phone is ann's
            ("ann", "b", 0, 0),
            ("phone", "a", 1, 1),
            ("phone", "b", 0, 1),
            ("ann", "a", 1, 1),  # now it is known, and the read still counts once
            ("ann", "b", 1, 1),
        ]
    assert warehouse.rows("select user_id, reads from reader_profiles") == [("ann", 3)]


def test_a_list_that_nobody_saw_is_no_showing(warehouse):
    lists = [{"user_id": "ann", "shown": "a+ b", "shown_at": at(hours=2), "is_shown": True}]
    insert_lists(warehouse, [*lists, {"user_id": "ann", "shown": "a c", "shown_at": at(hours=1), "is_shown": False}])
    assert warehouse.rows("select article_id from facts where kind = 'shown' order by 1") == [("a",), ("b",)]
    assert warehouse.rows("select article_id, available_at, shown from story_performance order by 1") == [
        ("a", at(hours=2), 1),
        ("b", at(hours=2), 1),
        ("c", None, 0),
    ]
