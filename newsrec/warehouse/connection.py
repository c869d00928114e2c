"""A DuckDB connection that speaks Polars."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
import polars as pl


def quoted(name: str) -> str:
    """`name` as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """`text` as an SQL string, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


class _ArrowStream:
    """Shows DuckDB only a frame's Arrow stream. Given the frame itself, it would ask for pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.__arrow_c_stream__(requested_schema)


class Connection:
    def __init__(self, con: duckdb.DuckDBPyConnection) -> None:
        self.con = con
        self.after_commit: Callable[[Connection], None] | None = None  # of the open transaction
        self.keeps_state_fresh = False  # inside `newsrec.state.kept_fresh`

    def execute(self, query: str, *params: object) -> None:
        self.con.execute(query, params)

    def frame(self, query: str, *params: object) -> pl.DataFrame:
        return pl.DataFrame(self.con.sql(query, params=params or None))

    def rows(self, query: str, *params: object) -> Sequence[tuple[Any, ...]]:
        return self.con.execute(query, params).fetchall()

    def value(self, query: str, *params: object) -> Any:
        """The first column of the first row, or None if there are no rows."""
        rows = self.rows(query, *params)
        return rows[0][0] if rows else None

    @contextmanager
    def lend(self, frame: pl.DataFrame, name: str = "lent_rows") -> Iterator[str]:
        """Make `frame` readable in SQL as `name`, inside the block."""
        stream = _ArrowStream(frame.cast({pl.Null: pl.String}))
        self.con.register(name, stream)
        yield name
        self.con.unregister(name)
        stream.frame = pl.DataFrame()  # DuckDB holds the stream until the transaction ends

    def append(self, table: str, frame: pl.DataFrame) -> None:
        """Add rows to a table, matching columns by name."""
        with self.lend(frame) as rows:
            self.con.execute(f"insert into {quoted(table)} by name from {rows}")

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """All of the block's changes are kept, or none. Without `keep` it is only a trial."""
        self.con.begin()
        self.after_commit = None
        try:
            yield
        except BaseException:
            with suppress(duckdb.Error):  # after a failed write DuckDB has given up, and the first error says why
                self.con.rollback()
            raise
        if keep:
            self.con.commit()
            if self.after_commit:
                self.after_commit(self)
        else:
            self.con.rollback()
