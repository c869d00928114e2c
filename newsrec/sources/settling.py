"""Deciding what the raw rows mean: their stories and readers, which count, and what lists and versions they make.

The rules are in sql/load. They look at all that is stored, so the order in which files came does not matter.
"""

from datetime import timedelta

from newsrec import state
from newsrec.errors import NewsrecError
from newsrec.sources.decisions import Decisions
from newsrec.sources.layouts import DATA_SETS
from newsrec.sources.logs import LOGS, Log
from newsrec.sources.pages import update_pages
from newsrec.sources.screening import MAX_LIST_LENGTH
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import statement
from newsrec.warehouse.settings import utc_now

CLOCK_TOLERANCE = timedelta(minutes=5)
OTHER_TABLES = ("raw_articles", "raw_readers", "raw_histories")


def settle(
    decisions: Decisions, from_source: int = 0, language: str | None = None, is_everything: bool = False
) -> None:
    """Decide for all that has been touched. Sources before `from_source` have neither gained nor lost rows."""
    db = decisions.db
    _check_one_data_set(db)
    if update_pages(db, LOGS.values(), "raw_articles", from_source):
        from_source = 0
    db.execute(f"create or replace temp view load_times as {_all_times()}")
    strays_from = db.value(statement("load/strays_from"), utc_now() + CLOCK_TOLERANCE)
    for log in LOGS.values():
        if db.rows(f"select 1 from {log.table} limit 1"):
            decisions.decide(log, "strays", strays_from)
            settle_log(decisions, log, from_source)
    _settle_stories(decisions, from_source)
    if decisions.has_touched("raw_readers"):
        decisions.decide_others("raw_readers", "reader_versions")
        touched = "user_id in (select user_id from load_touched where log = 'raw_readers')"
        _carry_other_columns(decisions, "raw_readers", "user_id", "(source_id, row_id)", touched)
    if decisions.has_touched("raw_histories"):
        decisions.decide_others("raw_histories", "newest_histories")
    state.follow_load(db, None if is_everything else "load_written", language)


def settle_everything(db: Connection) -> None:
    """After the raw rows were changed by other means: by `forget`, or by a migration."""
    decisions = Decisions(db)
    for log in LOGS.values():
        decisions.touch(log, "source_id in (select source_id from sources)")
    for table in OTHER_TABLES:
        decisions.touch_others(table, "source_id in (select source_id from sources)")
    settle(decisions, is_everything=True)


def settle_log(decisions: Decisions, log: Log, from_source: int) -> None:
    db, is_lists = decisions.db, "on_page" in log.values
    if db.rows("select 1 from pages limit 1"):
        decisions.decide(log, "stories_of_rows", from_source)
        if is_lists:
            decisions.decide(log, "pages_of_lists", from_source)
    if db.rows("select 1 from load_cookies where cookie_id is not null limit 1"):
        decisions.decide(log, "readers")
    if is_lists and decisions.focus(log):  # what a blank means may have changed
        log.show(db)
        db.execute(f"create or replace temp table load_labels as {statement('load/labels')}")
        unlabelled = "source_id in (select source_id from load_labels where not has_labels)"
        decisions.touch(log, f"is_click_blank and is_clicked is not true and {unlabelled}")
    if span := decisions.focus(log):
        decisions.decide(log, "lists" if is_lists else "repeats", *span)
        if is_lists:
            _check_list_sizes(db)
        if "logged_seconds" in log.values and db.rows("from sources where layout in ('ga4', 'snowplow') limit 1"):
            decisions.decide(log, "engaged_time", *span)


def _check_list_sizes(db: Connection) -> None:
    query = "select path, line from load_rows left join sources using (source_id) where list_size > $1 limit 1"
    for path, line in db.rows(query, MAX_LIST_LENGTH):
        raise NewsrecError(
            f"{path or 'The file'}, line {line}: a list has over {MAX_LIST_LENGTH:,} stories, which is the limit. "
            "Name the column that tells lists apart with --map impression_id=COLUMN."
        )


def _all_times() -> str:
    return " union all ".join(f"select last_at from ({log.rows}) where user_id is not null" for log in LOGS.values())


def _settle_stories(decisions: Decisions, from_source: int) -> None:
    db = decisions.db
    db.execute("create or replace temp view load_rows as from raw_articles where not has_own_id")
    decisions.decide_others("raw_articles", "stories_of_rows", from_source)
    db.execute("update raw_articles set is_current = false where article_id is null and is_current")
    decisions.touch_others("raw_articles", "version is null")
    if not db.rows("select 1 from load_stories where article_id is not null limit 1"):
        return
    decisions.decide_others("raw_articles", "story_versions")
    _carry_other_columns(decisions, "raw_articles", "article_id", "version", "article_id in (from load_stories)")
    decisions.decide_others("raw_articles", "hidden_stories")


def _carry_other_columns(decisions: Decisions, table: str, key: str, version: str, touched: str) -> None:
    """Only a story or reader with several rows, or with a value that its own file did not give, has any to settle."""
    decisions.db.execute(f"""
        create or replace temp view load_versions as
        select row_id, {key} as id, {version} as version, given, extra from {table} where {touched}
        qualify count(*) over (partition by id) > 1
            or not list_has_all(given, list_transform(map_keys(extra), lambda name: 'extra.' || name))
    """)
    decisions.decide_others(table, "other_columns")


def _check_one_data_set(db: Connection) -> None:
    logs = "kind not in ('stories', 'histories', 'readers') and records > 0"
    for one, other, difference in (
        (f"{logs} and first_at is not null", f"{logs} and first_at is null", "has times, and {} has none"),
        ("is_simulated", "not is_simulated", "is simulated, and {} is not"),
        *(
            (f"layout = '{name}'", f"layout != '{name}' and layout in {DATA_SETS}", f"is {name}, and {{}} is not")
            for name in DATA_SETS
        ),
    ):
        [paths] = db.rows(f"select max(path) filter ({one}), max(path) filter ({other}) from sources")
        if all(paths):
            raise NewsrecError(
                f"{paths[0]} {difference.format(paths[1])}. A database holds one data set: load the other "
                "into its own with --db, or take the earlier out with `newsrec unload`."
            )
