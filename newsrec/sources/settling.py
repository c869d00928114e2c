"""Deciding which raw rows are current. Nothing is deleted, so unloading a file brings back what it replaced."""

from datetime import datetime
from typing import NamedTuple

from newsrec.errors import NewsrecError
from newsrec.sources.after_change import Change, after_change
from newsrec.sources.layouts import DATA_SETS
from newsrec.sources.writer import TIME_COLUMNS, statement
from newsrec.warehouse.connection import Connection

_RECORD_IDS = {"ratings": "row_id", "events": "row_id", "impressions": "group_id"}


class Changes(NamedTuple):
    """Counts of stories, ratings, events, lists or histories."""

    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0


def settle_source(db: Connection, source_id: int, kind: str) -> Changes:
    """Weigh a file that has just been stored against those before it."""
    if kind in _RECORD_IDS:
        return _settle_log(db, source_id, kind)
    if kind == "histories":
        [counts] = db.rows(statement("history_changes"), source_id)
        db.execute(statement("newest_histories"))
    else:
        [counts] = db.rows(statement("story_changes"), source_id)
        db.execute(statement("newest_stories"))
    db.execute("update sources set records = $2 where source_id = $1", source_id, sum(counts))
    return Changes(*counts)


def _settle_log(db: Connection, source_id: int, kind: str) -> Changes:
    time, is_own = TIME_COLUMNS[kind], f"source_id = $1 and row_id = {_RECORD_IDS[kind]}"
    [span] = db.rows(f"select count(*), min({time}), max({time}) from raw_{kind} where {is_own}", source_id)
    db.execute("update sources set records = $2, first_at = $3, last_at = $4 where source_id = $1", source_id, *span)
    _check_one_data_set(db)
    [(records, rivals, first_at, last_at)] = db.rows(statement("contested_period"), source_id)
    if not rivals:
        return Changes(new=records)
    _gather_rivals(db, kind, first_at, last_at)
    db.execute(statement("find_revisions"), source_id)
    [counts] = db.rows(statement("record_changes"), source_id)
    _apply_verdicts(db, kind)
    return Changes(*counts)


def resettle(db: Connection, kind: str) -> None:
    """Decide afresh for every rating, event or list."""
    if kind in _RECORD_IDS:
        _gather_rivals(db, kind, None, None)
        _apply_verdicts(db, kind)


def _gather_rivals(db: Connection, kind: str, first_at: datetime | None, last_at: datetime | None) -> None:
    db.execute(statement("records"))
    db.execute(statement("rivals"), kind, first_at or datetime.min, last_at or datetime.max)
    db.execute(statement("standing"))


def _apply_verdicts(db: Connection, kind: str) -> None:
    db.execute(f"""
        update raw_{kind} as raw set is_current = verdicts.is_current from ({statement("verdicts")}) as verdicts
        where raw.{_RECORD_IDS[kind]} = verdicts.record_id and raw.is_current != verdicts.is_current
    """)


def settle_file(db: Connection, language: str | None = None) -> None:
    """Bring all that depends on the raw rows up to date. This ends every load, unload and forget."""
    _check_one_data_set(db)
    _match_pages(db)
    db.execute(statement("newest_stories"))
    db.execute(statement("newest_histories"))
    db.execute("create or replace temp table changed_readers (user_id varchar)")
    after_change(db, Change(is_everything=True), language)


def _match_pages(db: Connection) -> None:
    """Give views of a URL the id of the story that has it, whichever of the two was loaded first."""
    db.execute("create or replace temp table former_fronts as select page from pages where not is_story")
    db.execute(f"delete from pages; insert into pages {statement('pages')}")
    if not db.value("select count(*) from pages"):
        return
    if db.value("select count(*) from former_fronts inner join pages using (page) where is_story"):
        resettle(db, "events")
        resettle(db, "ratings")
    for table in ("events", "ratings", "impressions", "articles"):
        db.execute(f"""
            update raw_{table} as raw set article_id = coalesce(pages.article_id, pages.page) from pages
            where raw.page = pages.page and raw.article_id != coalesce(pages.article_id, pages.page)
                and raw.source_id in (select source_id from sources where kind != 'stories')
        """)
    for table in ("events", "ratings"):
        db.execute(f"""
            update raw_{table} set is_current = false
            where is_current and page in (select page from pages where not is_story)
        """)


def _check_one_data_set(db: Connection) -> None:
    logs = "kind not in ('stories', 'histories') and records > 0"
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
