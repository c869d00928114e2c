"""Writing what a statement of sql/load decides into the raw rows, and keeping track of whose rows that touches."""

from datetime import datetime
from typing import NamedTuple

from newsrec.sources.logs import Log
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import statement


class Span(NamedTuple):
    first_at: datetime | None
    last_at: datetime | None


class Decisions:
    """One load's, unload's or upgrade's. Later steps look only at what earlier ones have touched."""

    def __init__(self, db: Connection) -> None:
        self.db = db
        db.execute("""
            create or replace temp table load_touched (
                log varchar, user_id varchar, cookie_id varchar, first_at timestamp, last_at timestamp, is_open boolean
            );
            create or replace temp table load_written (name varchar, row_id bigint);
            create or replace temp table load_stories (article_id varchar);
            create or replace temp view load_cookies as select distinct cookie_id from load_touched
        """)

    def touch(self, log: Log, condition: str, *params: object, is_open: bool = True) -> None:
        """Note the readers and times of some rows. Unless `is_open`, their repeats and lists need no decision."""
        self._note_rows(log.table, condition, *params)
        self.db.execute(
            f"""
            insert into load_touched
            select '{log.table}', user_id, cookie_id, min(least(row_at, {log.time_column})), max(row_at), {is_open}
            from ({log.rows}) where {condition} group by user_id, cookie_id
            """,
            *params,
        )

    def touch_others(self, table: str, condition: str, *params: object) -> None:
        """As `touch`, for `raw_articles`, `raw_readers` or `raw_histories`."""
        self._note_rows(table, condition, *params)
        noted = {
            "raw_articles": "load_stories select distinct article_id",
            "raw_readers": "load_touched select distinct 'raw_readers', user_id, cookie_id, null, null, true",
            "raw_histories": "load_touched select distinct 'raw_histories', null, null, null, null, true",
        }[table]
        self.db.execute(f"insert into {noted} from {table} where {condition}", *params)

    def _note_rows(self, table: str, condition: str, *params: object) -> None:
        """Every write to a raw table must come by here, as the stored state follows only these rows."""
        self.db.execute(f"insert into load_written select '{table}', row_id from {table} where {condition}", *params)

    def has_touched(self, table: str) -> bool:
        return bool(self.db.rows("select 1 from load_touched where log = $1 limit 1", table))

    def focus(self, log: Log) -> Span | None:
        """Make `load_readers` the log's touched readers. Returns the span of their touched rows, if there are any."""
        touched = f"from load_touched where log = '{log.table}' and is_open"
        self.db.execute(f"create or replace temp table load_readers as select distinct user_id {touched}")
        [(count, *span)] = self.db.rows(f"select count(*), min(first_at), max(last_at) {touched}")
        return Span(*span) if count else None

    def decide(self, log: Log, name: str, *params: object) -> None:
        """Run a statement on a log, and store its answers. It gives `row_id` and the columns that change."""
        log.show(self.db)
        if not (columns := self._ask(name, *params)):
            return
        changed = "row_id in (select row_id from load_answers)"
        self.touch(log, changed)
        self._store(log.table, columns)
        if "user_id" in columns:
            self.touch(log, changed)

    def decide_others(self, table: str, name: str, *params: object) -> None:
        """As `decide`, for a table that `touch_others` takes. The statement may give rows that do not change."""
        if columns := self._ask(name, *params):
            same = " and ".join(f"stored.{column} is not distinct from load_answers.{column}" for column in columns)
            self.db.execute(f"delete from load_answers using {table} as stored where {_SAME_ROW} and {same}")
            changed = "row_id in (select row_id from load_answers)"
            self.touch_others(table, changed)
            self._store(table, columns)
            if "article_id" in columns:
                self.touch_others(table, changed)

    def _ask(self, name: str, *params: object) -> list[str]:
        # In order, since DuckDB takes quadratic time to update scattered rows.
        answers = f"from ({statement(f'load/{name}')}) order by row_id"
        self.db.execute(f"create or replace temp table load_answers as {answers}", *params)
        has_any = self.db.rows("select 1 from load_answers limit 1")
        return self.db.con.sql("select * exclude (row_id) from load_answers").columns if has_any else []

    def _store(self, table: str, columns: list[str]) -> None:
        assignments = ", ".join(f"{column} = load_answers.{column}" for column in columns)
        self.db.execute(f"update {table} as stored set {assignments} from load_answers where {_SAME_ROW}")


_SAME_ROW = "stored.row_id = load_answers.row_id"
