"""Storing one file's parsed rows in the raw tables."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.paths import shipped
from newsrec.sources.fields import STORY_TEXT, Kind
from newsrec.sources.plan import Plan
from newsrec.sources.screening import MAX_LIST_LENGTH
from newsrec.warehouse.connection import Connection, quoted

TABLES: dict[Kind, str] = {
    "stories": "articles",
    "ratings": "ratings",
    "events": "events",
    "impressions": "impressions",
    "histories": "histories",
}
TIME_COLUMNS = {"ratings": "rated_at", "events": "occurred_at", "impressions": "shown_at"}


def statement(name: str) -> str:
    """The SQL in sql/NAME.sql, beside this file."""
    return (shipped("sql") / "load" / f"{name}.sql").read_text(encoding="utf-8")


class Writer:
    """Appends to the tables `raw_*`, or to others of the same shape, numbering rows on from those stored."""

    def __init__(self, db: Connection, plan: Plan, source_id: int, prefix: str = "raw") -> None:
        self._db, self._plan, self._source_id, self._prefix = db, plan, source_id, prefix
        self._next_ids: dict[Kind, int] = {}
        self._has_loose_rows = False

    def add(self, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        for kind, frame in (self._plan.finish(rows) if self._plan.finish else {self._plan.kind: rows}).items():
            if kind == "stories":
                frame = _with_classes(frame)
            elif kind in TIME_COLUMNS:
                frame = self._without_story_columns(kind, frame)
                frame = frame.rename({"timestamp": TIME_COLUMNS[kind], "clicked": "is_clicked"}, strict=False)
            if kind == "impressions" and "list_size" not in frame:
                self._set_aside(frame)
            else:
                self._append(kind, frame)

    def close(self) -> None:
        """Gather shown stories into their lists, now that all have been seen."""
        if not self._has_loose_rows:
            return
        table = f"{self._prefix}_impressions"
        first = self._first_id("impressions")
        self._db.execute(f"insert into {table} by name {statement('gather_lists')}", first, self._source_id)
        self._db.execute("drop table loose_rows")
        if line := self._db.value(
            f"select min(line) from {table} where row_id >= $1 and list_size > $2", first, MAX_LIST_LENGTH
        ):
            raise NewsrecError(
                f"{self._plan.table.file}, line {line}: a list has over {MAX_LIST_LENGTH:,} stories, which is the "
                "limit. Name the column that tells lists apart with --map impression_id=COLUMN."
            )

    def _without_story_columns(self, kind: Kind, log: pl.DataFrame) -> pl.DataFrame:
        """Store what a log says about its stories as stories. Classes beside a rating are the reader's own."""
        own = {*STORY_TEXT, "url", "published_at"} | (set() if kind == "ratings" else {"classes"})
        if columns := [column for column in log.columns if column in own]:
            stories = log.group_by("article_id", maintain_order=True).agg(
                pl.col("line", "page", *columns).first(ignore_nulls=True)
            )
            self._append("stories", _with_classes(stories.with_columns(url=pl.coalesce("page", "^url$"))))
        return log.drop(columns)

    def _set_aside(self, rows: pl.DataFrame) -> None:
        if not self._has_loose_rows:
            self._db.execute(statement("loose_rows"))
        self._has_loose_rows = True
        self._db.append("loose_rows", rows)

    def _first_id(self, kind: Kind) -> int:
        both = " union all ".join(f"select max(row_id) as id from {p}_{TABLES[kind]}" for p in {"raw", self._prefix})
        return self._next_ids.get(kind) or self._db.value(f"select coalesce(max(id), 0) + 1 from ({both})")

    def _append(self, kind: Kind, rows: pl.DataFrame) -> None:
        first = self._first_id(kind)
        self._next_ids[kind] = first + rows.height
        rows = rows.with_columns(row_id=pl.int_range(first, first + rows.height), source_id=self._source_id)
        if kind == "impressions":
            rows = rows.with_columns(group_id=pl.col("row_id") - pl.col("position") + 1)
        columns = (_as_map(column) if column.name in self._plan.bundles else quoted(column.name) for column in rows)
        with self._db.lend(rows) as lent:
            self._db.execute(
                f"insert into {self._prefix}_{TABLES[kind]} by name select {', '.join(columns)} from {lent}"
            )


def _with_classes(stories: pl.DataFrame) -> pl.DataFrame:
    """A story's section and subsection count among its classes."""
    empty = pl.lit([], pl.List(pl.String))
    parts = [pl.col(name) for name in ("section", "subsection") if name in stories]
    classes = pl.concat_list(*parts, pl.col("classes").fill_null(empty) if "classes" in stories else empty)
    return stories.with_columns(classes=classes.list.drop_nulls().list.unique(maintain_order=True)).drop(
        "subsection", strict=False
    )


def _as_map(bundle: pl.Series) -> str:
    """SQL for a struct's fields that have a value. Building a map checks its keys, which is slow; casting does not."""
    whole = f"{bundle.name}::map(varchar, {'varchar' if bundle.name == 'extra' else 'double'})"
    has_gap = " or ".join(
        f"struct_extract_at({bundle.name}, {n + 1}) is null" for n in range(len(bundle.struct.fields))
    )
    filled = f"map_from_entries(list_filter(map_entries({whole}), lambda entry: entry.value is not null))"
    return f"case when {has_gap} then {filled} else {whole} end as {bundle.name}"
