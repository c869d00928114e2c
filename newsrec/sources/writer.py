"""Storing one file's parsed rows in the raw tables."""

from datetime import datetime

import polars as pl

from newsrec.sources.fields import STORY_TEXT, Kind
from newsrec.sources.logs import LOGS, TABLES
from newsrec.sources.merging import Changes, merge_histories, merge_log, merge_versions
from newsrec.sources.plan import Plan
from newsrec.sources.urls import safe_urls
from newsrec.warehouse.connection import Connection, quoted

_MAPS = {"extra": "varchar", "implicit_feedback": "double", "explicit_feedback": "double"}
_STORY = (*STORY_TEXT, "source", "url", "tags", "published_at", "withdrawn_at")


def create_like(db: Connection, table: str, name: str) -> None:
    """An empty temporary table with the columns and defaults of a stored one."""
    create = db.value("select sql from duckdb_tables() where table_name = $1 and not temporary", table)
    db.execute(create.replace(f"CREATE TABLE {table}", f"create or replace temp table {name}", 1))


class Writer:
    """Appends to the tables `raw_*`, or to others of the same shape, numbering rows on from those stored.

    Rows that may be stored already wait in a temporary table, until `close` has weighed them.
    """

    def __init__(self, db: Connection, plan: Plan, source_id: int, prefix: str = "raw") -> None:
        self._db, self._plan, self._source_id, self._prefix = db, plan, source_id, prefix
        self._next_ids: dict[Kind, int] = {}
        self._waiting: set[Kind] = set()
        self._spans = db.rows("select first_at, last_at from sources where first_at is not null")
        self._stored = {kind for kind, name in TABLES.items() if db.rows(f"select 1 from raw_{name} limit 1")}
        self.first_at: datetime | None = None
        self.last_at: datetime | None = None
        self.has_whole_lists = False  # so that nothing about them is left to decide

    def add(self, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        for kind, frame in (self._plan.finish(rows) if self._plan.finish else {self._plan.kind: rows}).items():
            if kind == "stories":
                self._append(kind, _as_versions(frame))
            elif kind == "readers":
                self._append(kind, frame.with_columns(given=_given(frame, ["cookie_id", "is_crawler"])))
            elif kind == "histories":
                self._append(kind, frame)
            else:
                self._add_log(kind, frame)

    def close(self, replacing: list[int]) -> Changes:
        """Store the rows that waited, and count what the file did. `replacing` holds the sources that it replaces."""
        db, changes = self._db, Changes(new=self._count_new())
        for kind in sorted(self._waiting):
            waiting = f"load_waiting_{kind}"
            if kind in LOGS:
                found = merge_log(db, LOGS[kind], waiting, self._source_id, replacing)
            elif kind == "histories":
                found = merge_histories(db, waiting, self._source_id)
            else:
                found = merge_versions(db, f"raw_{TABLES[kind]}", waiting, self._source_id)
            db.execute(f"drop table {waiting}")
            self.has_whole_lists &= kind != "impressions"
            if kind == self._plan.kind or kind in LOGS:
                changes = changes.plus(found)
        return changes

    def _count_new(self) -> int:
        """The records among the rows that did not wait."""
        kind, own = self._plan.kind, f"where source_id = {self._source_id}"
        table = f"{self._prefix}_{TABLES[kind]}"
        if kind == "impressions":
            log = LOGS[kind].in_table(table)
            lists = f"select count(*), count(distinct hash(user_id, row_at, {log.record})) from ({log.rows})"
            [(firsts, count)] = self._db.rows(f"{lists} {own} and row_id = group_id")
            self.has_whole_lists &= firsts == count
            return count
        counted = {"histories": "distinct history_id", "stories": "distinct coalesce(article_id, page)"}.get(kind, "*")
        tables = [table, *([f"{self._prefix}_events"] if kind == "ratings" else [])]
        return sum(self._db.value(f"select count({counted}) from {name} {own}") for name in tables)

    def _add_log(self, kind: Kind, rows: pl.DataFrame) -> None:
        rows = self._without_story_columns(kind, rows)
        if kind == "ratings" and "event_type" in rows:  # then a row with no rating is whatever its type says
            events = rows.filter(pl.col("rating").is_null())
            stored = {name for (name, *_) in self._db.rows("describe raw_events")}
            self._add_log("events", events.select(name for name in events.columns if name in {*stored, "timestamp"}))
            rows = rows.drop_nulls("rating").drop("event_type", "is_read", "is_strong")
        if kind == "impressions":
            self.has_whole_lists = "list_size" in rows
            rows = _as_shown(rows)
        rows = rows.rename({"timestamp": LOGS[kind].time_column}, strict=False)
        # A first answer, which sql/load corrects where it must.
        has_story = pl.any_horizontal(pl.col("^(article_id|page)$").is_not_null())
        is_read = pl.col("is_read") if "is_read" in rows else True
        self._append(kind, rows.with_columns(is_current=pl.col("user_id").is_not_null() & has_story & is_read))

    def _without_story_columns(self, kind: Kind, log: pl.DataFrame) -> pl.DataFrame:
        """Store what a log says about its stories as their versions. Classes beside a rating are the reader's own."""
        own = {*STORY_TEXT, "story_page", "published_at"} | (set() if kind == "ratings" else {"classes"})
        if not (columns := [column for column in log.columns if column in own]):
            return log
        said = [column for column in columns if column != "story_page"]
        first_said = pl.col("timestamp").min() if "timestamp" in log else pl.lit(None, pl.Datetime)
        page = pl.coalesce("page", "^story_page$")
        stories = (
            log.filter(
                pl.any_horizontal(pl.col(said).is_not_null(), pl.col("article_id").is_not_null() & page.is_not_null())
            )
            .group_by("article_id", page.alias("page"), *said, maintain_order=True)
            .agg(pl.first("line"), updated_at=first_said)
            .filter(pl.any_horizontal(pl.col("article_id", "page").is_not_null()))
        )
        stories = stories.with_columns(page=safe_urls(stories["page"]), is_listed=False)
        self._append("stories", _as_versions(stories, is_listed=False))
        return log.drop(columns)

    def _append(self, kind: Kind, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        table = f"{self._prefix}_{TABLES[kind]}"
        if kind not in self._next_ids:
            both = " union all ".join(f"select max(row_id) as id from {t}" for t in {table, f"raw_{TABLES[kind]}"})
            self._next_ids[kind] = self._db.value(f"select coalesce(max(id), 0) + 1 from ({both})")
        first = self._next_ids[kind]
        self._next_ids[kind] += rows.height
        rows = rows.with_columns(row_id=pl.int_range(first, first + rows.height), source_id=self._source_id)
        if kind == "impressions" and self.has_whole_lists:
            rows = rows.with_columns(group_id=pl.col("row_id") - pl.col("position") + 1)
        elif kind == "impressions":
            rows = rows.with_columns(group_id="row_id", list_size=1)
        if self._may_be_stored(kind, rows) and self._prefix == "raw":
            if kind not in self._waiting:
                create_like(self._db, table, f"load_waiting_{kind}")
            self._waiting.add(kind)
            table = f"load_waiting_{kind}"
        rows = rows.drop("absent", strict=False)
        columns = (_as_map(column) if column.name in _MAPS else quoted(column.name) for column in rows)
        with self._db.lend(rows) as lent:
            self._db.execute(f"insert into {table} by name select {', '.join(columns)} from {lent}")

    def _may_be_stored(self, kind: Kind, rows: pl.DataFrame) -> bool:
        if kind == "histories":
            query = "select 1 from raw_histories where part = $1 and source_id < $2 limit 1"
            return kind in self._stored and bool(self._db.rows(query, rows["part"][0], self._source_id))
        if kind not in LOGS:
            return kind in self._stored or (kind == "stories" and "is_listed" in rows)
        if (time := LOGS[kind].time_column) not in rows or not rows[time].count():
            return kind in self._stored
        first, last = rows.select(first=pl.min(time), last=pl.max(time)).row(0)
        self.first_at, self.last_at = min(first, self.first_at or first), max(last, self.last_at or last)
        return kind in self._stored and any(start <= last and first <= end for start, end in self._spans)


def _as_shown(rows: pl.DataFrame) -> pl.DataFrame:
    if "list_size" in rows:  # a layout has made the lists
        return (
            rows.with_columns(logged_click="clicked").rename({"clicked": "is_clicked"}) if "clicked" in rows else rows
        )
    if "timestamp" in rows:
        rows = rows.with_columns(logged_at="timestamp")
    if not {"clicked", "clicked_at"} & set(rows.columns):
        return rows
    has_time = pl.when(pl.col("clicked_at").is_not_null()).then(True) if "clicked_at" in rows else None
    rows = rows.with_columns(logged_click=pl.coalesce("^clicked$", has_time).cast(pl.Boolean))
    if {"clicked_at", "timestamp"} <= set(rows.columns):  # an earlier click would be known when its list is scored
        rows = rows.with_columns(pl.when(pl.col("clicked_at") >= pl.col("timestamp")).then("clicked_at"))
    clicked = pl.col("logged_click")
    return rows.drop("clicked", strict=False).with_columns(is_clicked=clicked, is_click_blank=clicked.is_null())


def _as_versions(stories: pl.DataFrame, is_listed: bool = True) -> pl.DataFrame:
    """A blank in a story list says that there is nothing. One in a log says nothing."""
    stories = stories.rename({"classes": "tags"}, strict=False)
    if is_listed and "tags" in stories and stories.select("article_id", "page").is_duplicated().any():
        # Rows that differ in nothing but their tags are one story, with a row for each tag.
        same = stories.drop("line", "tags").columns
        tags = pl.col("tags").explode().drop_nulls().unique(maintain_order=True)
        stories = stories.group_by(same, maintain_order=True).agg(pl.last("line"), tags).sort("line")
    fields = [name for name in _STORY if name in stories]
    empty = pl.lit([], pl.List(pl.String))
    given = pl.concat_list(empty, *(pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in fields))
    parts = [pl.col(name) for name in ("section", "subsection") if name in stories]
    classes = pl.concat_list(*parts, pl.col("tags").fill_null(empty) if "tags" in stories else empty)
    has_own_id = pl.col("article_id").is_not_null()
    return stories.with_columns(
        given=_given(stories, fields) if is_listed else given.list.drop_nulls(),
        classes=classes.list.drop_nulls().list.unique(maintain_order=True),
        has_own_id=has_own_id,
        is_current=has_own_id,
        version=1,
    )


def _given(rows: pl.DataFrame, fields: list[str]) -> pl.Expr:
    others = [f"extra.{name}" for name in rows["extra"].struct.fields] if "extra" in rows else []
    given = pl.lit([*(name for name in fields if name in rows), *sorted(others)], pl.List(pl.String))
    return (
        pl.concat_list(given, pl.col("absent").list.head(0)).list.set_difference("absent")
        if "absent" in rows
        else given
    )


def _as_map(bundle: pl.Series) -> str:
    """SQL for a struct's fields that have a value. Building a map checks its keys, which is slow; casting does not."""
    whole = f"{bundle.name}::map(varchar, {_MAPS[bundle.name]})"
    gaps = [
        f"struct_extract_at({bundle.name}, {n}) is null"
        for n, c in enumerate(bundle.struct.unnest(), 1)
        if c.has_nulls()
    ]
    filled = f"map_from_entries(nullif(list_filter(map_entries({whole}), lambda entry: entry.value is not null), []))"
    return f"case when {' or '.join(gaps) or 'false'} then {filled} else {whole} end as {bundle.name}"
