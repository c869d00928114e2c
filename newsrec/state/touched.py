"""The part of the logs that a load has touched: some readers' rows, and everything from some time on."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import polars as pl

from newsrec.state.checksums import LOGS, Sums
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import STORED_PREFIX, statement
from newsrec.warehouse.scope import FileScope

_THEIRS = "semi join touched_readers using (user_id)"
_LINKED_COOKIES = " union ".join(
    f"select cookie_id as user_id from touched_{log} where linked_at is not null"
    for log in ("raw_ratings", "raw_events", "raw_impressions")
)


class Touched:
    """Holds the temporary table `touched_readers`, and a copy `touched_LOG` of their rows in each log."""

    def __init__(self, scope: FileScope, readers: pl.DataFrame) -> None:
        self._scope = scope
        scope.replace("touched_readers", readers.select(pl.col("user_id").cast(str)).drop_nulls().unique())
        self._copy_rows()
        self._after = set(scope.rows(statement("upkeep/touched_hours")))
        # Another connection does not see the open transaction, so it has the logs as they were before the load.
        with scope.con.cursor() as con:
            file = Connection(con)
            with file.lend(scope.frame("from touched_readers"), "touched_readers"):
                for log in LOGS:
                    file.execute(f"create temp table touched_{log} as from {log} {_THEIRS}")
            self._before = set(file.rows(statement("upkeep/touched_hours")))
            cookies = file.frame(_LINKED_COOKIES)
        scope.replace("former_cookies", cookies)
        self.add_readers("from former_cookies")
        self.since: datetime = min((hour for _, hour, *_ in self._before ^ self._after), default=datetime.max)

    @property
    def logs(self) -> set[str]:
        """Those in which a row has changed."""
        return {log for log, *_ in self._before ^ self._after}

    def advance(self, sums: Sums) -> Sums:
        """The logs' checksums after the load, from those before it. A change that was made by other means, to
        these readers or to others, is as far off in the new sums as in the old, and so is still noticed later."""
        after = {log: sums.get(log, (0, 0)) for log in LOGS}
        for sign, hours in ((-1, self._before), (1, self._after)):
            for log, _, n, checksum in hours:
                after[log] = after[log][0] + sign * n, after[log][1] + sign * checksum
        return {log: (n, checksum) for log, (n, checksum) in after.items() if n or checksum}

    def add_readers(self, query: str) -> None:
        """Count these readers as touched too, though their own rows are the same."""
        added = self._add(query)
        # Facts from before a login belong to the cookie and to the reader, so the two are always touched together.
        while more := self._add(statement("upkeep/linked_readers")):
            added += more
        if added:
            self._copy_rows()

    def reach_back_to(self, readers: str) -> None:
        """Count everything as touched from the first row of any of these touched readers."""
        first = f"select min(occurred_at) from logged_facts where user_id in ({readers})"
        with self.alone():
            self.since = min(self.since, self._scope.value(first) or self.since)

    @contextmanager
    def alone(self, *stored_by_reader: str) -> Iterator[None]:
        """Inside the block the logs, and the tables of these stored views, hold only the touched readers."""
        with FileScope(self._scope) as part:
            for log in LOGS:
                part.redefine(log, f"from touched_{log}")
            for name in stored_by_reader:
                part.redefine(STORED_PREFIX + name, "from {in_file} " + _THEIRS)
            yield

    def _copy_rows(self) -> None:
        for log in LOGS:
            self._scope.replace(f"touched_{log}", f"from {log} {_THEIRS}")

    def _add(self, query: str) -> int:
        new = f"select distinct user_id from ({query}) anti join touched_readers using (user_id)"
        return self._scope.value(f"insert into touched_readers {new} where user_id is not null")
