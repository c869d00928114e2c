"""Storing one file's parsed rows in the raw tables."""

from datetime import datetime
from itertools import compress

import polars as pl

from newsrec.sources.fields import Kind
from newsrec.sources.logs import LOGS, TABLES
from newsrec.sources.merging import Changes, merge_histories, merge_log, merge_versions
from newsrec.sources.plan import Plan
from newsrec.sources.shaping import raw_rows
from newsrec.sources.vector_columns import with_vectors_stored
from newsrec.warehouse.connection import Connection, quoted

_MAPS = {"extra": "varchar", "implicit_feedback": "double", "explicit_feedback": "double"}
_USUAL_SHAPES, _FEW_FIELDS = 8, 50  # the SQL for more would itself be slow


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
        rows = with_vectors_stored(self._db, rows, is_private=self._prefix != "raw")
        for kind, frame in raw_rows(self._plan, rows):
            self._append(kind, frame)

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
        if "list_size" in rows:  # a layout has made the lists
            self.has_whole_lists = True
            rows = rows.with_columns(group_id=pl.col("row_id") - pl.col("position") + 1)
        elif kind == "impressions":
            rows = rows.with_columns(group_id="row_id", list_size=1)
        if self._may_be_stored(kind, rows) and self._prefix == "raw":
            if kind not in self._waiting:
                create_like(self._db, table, f"load_waiting_{kind}")
            self._waiting.add(kind)
            table = f"load_waiting_{kind}"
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


def _as_map(bundle: pl.Series) -> str:
    """SQL for a struct's fields that have a value.

    Building a map checks its keys, which is slow. Casting a struct does not, so the usual sets of fields are cast.
    """
    name, kind = bundle.name, f"map(varchar, {_MAPS[bundle.name]})"
    entries = f"list_filter(map_entries({name}::{kind}), lambda entry: entry.value is not null)"
    built = f"nullif(map_from_entries({entries}), map())"
    if len(bundle.struct.fields) > _FEW_FIELDS:
        return f"{built} as {name}"
    fields = {quoted(field): f"{name}.{quoted(field)}" for field in bundle.struct.fields}
    shapes = bundle.struct.unnest().select(pl.all().is_not_null()).to_struct("shape").value_counts(sort=True)
    branches = []
    for shape in shapes["shape"].head(_USUAL_SHAPES):
        filled = list(compress(fields, shape.values()))
        tests = (f"{value} is {'not null' if field in filled else 'null'}" for field, value in fields.items())
        packed = ", ".join(f"{field} := {fields[field]}" for field in filled)
        branches.append(f"when {' and '.join(tests)} then {f'struct_pack({packed})::{kind}' if filled else 'null'}")
    return f"case {' '.join(branches)} else {built} end as {name}"
