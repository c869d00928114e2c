"""What a load has touched: some stories, some readers from a time each, and everything from some time on."""

from datetime import datetime, time, timedelta

import polars as pl

from newsrec.state.checksums import LOGS, RAW, Sums, among
from newsrec.state.narrowing import from_time, narrowed
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import statement
from newsrec.warehouse.scope import FileScope

_THEIRS = "semi join touched_readers using (user_id)"
_THOSE = "semi join touched_stories using (article_id)"
# No stored view reads these, and they are much of the cost of copying a reader's rows.
_UNREAD = {"raw_events": ("event_type", "page", "url", "placement", "extra")}
_CHANGED_READERS = """
    select unnest([user_id, cookie_id]) as user_id, coalesce(occurred_at, timestamp '9999-01-01') as since
    from changed_rows
"""
_SUMS = "select name, sum(sign), sum(sign * row_hash::hugeint) from changed_rows group by name"
_REACHES_TRAINING = """
    select exists (
        from differing_stories where article_id in (from stored_training_articles)
            or article_id in (select article_id from stored_story_basics where available_at < $1))
"""


class Touched:
    """Holds the temporary tables `changed_rows`, `touched_stories` and `touched_readers`.

    `since` is the time from which what is known has changed, and `earliest` that of the first changed row.
    """

    def __init__(self, scope: FileScope, written: pl.DataFrame) -> None:
        """`written` has the `name` of a raw table and the `row_id` of each row that may have changed."""
        self._scope = scope
        self._copies: set[str] = set()  # tables and views whose touched readers' rows are in their_NAME
        # Another connection does not see the open transaction, so it has the rows as they were before the load.
        with scope.con.cursor() as con:
            before = _summaries(FileScope(Connection(con)), written)
        both = pl.concat([before.with_columns(sign=-1), _summaries(scope, written).with_columns(sign=1)])
        changed = both.filter(pl.struct("name", "row_hash").is_unique())
        self._has_histories = "raw_histories" in changed["name"]
        self.earliest: datetime = changed.select(pl.min("occurred_at")).item() or datetime.max
        scope.replace("changed_rows", changed)
        self.since: datetime = scope.value(statement("upkeep/changed_since")) or datetime.max
        scope.replace("touched_stories", statement("upkeep/touched_stories"))
        scope.replace("differing_stories", "select article_id from touched_stories limit 0")
        scope.replace("login_ends", statement("upkeep/login_ends"))
        scope.replace("touched_readers", f"{_CHANGED_READERS} limit 0")
        self.add_readers(_CHANGED_READERS)

    def advance(self, sums: Sums) -> Sums:
        """The raw tables' checksums after the load, from those before it."""
        after = among(sums, RAW)
        for name, more, difference in self._scope.rows(_SUMS):
            n, checksum = after.get(name, (0, 0))
            after[name] = n + more, checksum + difference
        return {name: (n, checksum) for name, (n, checksum) in after.items() if n}

    def note_differing_stories(self) -> None:
        """Those in the table `differences` have other dates or terms than they had."""
        self._scope.execute("insert into differing_stories select distinct article_id from differences")

    def reaches_before(self, cut: datetime) -> bool:
        """Whether anything of the training period may have changed."""
        return self.since < cut or self._has_histories or self._scope.value(_REACHES_TRAINING, cut)

    def add_readers(self, query: str) -> None:
        """Count each `user_id` as touched from `since`, and so whoever a login links them to.

        Facts from before a login belong to the cookie and to the reader, so the two are always touched together.
        """
        scope, count = self._scope, "select count(*) from touched_readers"
        before, rows = scope.value(count), scope.frame(query)
        while rows.height:
            with scope.lend(rows) as more:
                both = f"(from touched_readers union all from {more}) where user_id is not null"
                scope.replace("touched_readers", f"select user_id, min(since) as since from {both} group by user_id")
            rows = scope.frame(statement("upkeep/linked_readers"))
        if scope.value(count) > before:
            self._copies.clear()

    def reach_back(self, facts: str) -> datetime:
        """Touch each reader from the first of their `logged_facts` that this clause picks. Returns the earliest."""
        firsts = f"select user_id, min(occurred_at) as since from logged_facts {facts} group by user_id"
        with narrowed(self._scope, {log: self.of_readers(log) for log in LOGS}):
            self._scope.replace("firsts", firsts)
        self.add_readers("from firsts")
        return self._scope.value("select min(since) from firsts") or datetime.max

    def clause(self, by: str, time_column: str | None) -> str:
        """What to put after a stored table's name, to keep only the rows that must be made again."""
        if by == "time":
            return f"where {time_column} > '{self.since}'"
        if by == "story" or not time_column:
            return _THOSE if by == "story" else _THEIRS
        first = self._scope.value("select min(since) from touched_readers") or datetime.max
        readers = "(select user_id as touched_id, since from touched_readers) on user_id = touched_id"
        # The last bound lets DuckDB skip the older rows unread.
        return f"semi join {readers} and {time_column} >= since where {time_column} >= '{first}'"

    def of_readers(self, table: str) -> str:
        """A query for the touched readers' rows of a table. They are read from the file only once."""
        if table in self._copies:
            return f"from their_{table}"
        blanks = ", ".join(f"cast_to_type(null, {column}) as {column}" for column in _UNREAD.get(table, ()))
        return self.keep(table, f"select * {f'replace ({blanks})' if blanks else ''} from {self._scope.in_file(table)}")

    def keep(self, table: str, query: str) -> str:
        """Take the touched readers' rows of a table from this query. Returns one for the copy."""
        self._scope.replace(f"their_{table}", f"{query} {_THEIRS}")
        self._copies.add(table)
        return f"from their_{table}"

    def of_stories(self, table: str) -> str:
        """A query for the touched stories' rows of a table."""
        if table not in LOGS:
            return f"from {self._scope.in_file(table)} {_THOSE}"
        since = self._scope.value("select min(since) from touched_stories") or datetime.max
        return f"from ({from_time(self._scope, table, since)}) {_THOSE}"

    def of_last_days(self, table: str) -> str:
        """A query for a table's rows from the start of the day of `since`. A click may count a little after it came."""
        start = datetime.combine(self.since, time())
        return from_time(self._scope, table, max(start, datetime.min + timedelta(hours=1)) - timedelta(hours=1))


def _summaries(scope: FileScope, written: pl.DataFrame) -> pl.DataFrame:
    scope.replace("written_rows", written)
    ids = "select row_id from written_rows where name = '{}'"
    with narrowed(scope, {t: f"from {scope.in_file(t)} where row_id in ({ids.format(t)})" for t in RAW}):
        return scope.frame(statement("upkeep/row_summaries"))
