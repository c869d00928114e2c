"""A run's private view of the file.

DuckDB looks for a name among a connection's temporary tables first, even inside stored views. So a scope can
replace any table or view for itself alone: the settings, one batch of lists, or altered facts for the audit.
The same rule caches the views tagged `@cache`, and a replacement drops the cached views that read it.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Self

import polars as pl

from newsrec.limits import limits
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.install import installed_views
from newsrec.warehouse.settings import Settings

_LOG_ROWS = "select coalesce(sum(estimated_size), 0) from duckdb_tables() where starts_with(table_name, 'raw_')"


class Scope(Connection):
    def __init__(self, warehouse: Connection, settings: Settings | None = None) -> None:
        super().__init__(warehouse.con.cursor())
        self.views = installed_views(warehouse)
        self._catalog: str = warehouse.value("select current_database()")
        self._cached: set[str] = set()
        self._replaced: set[str] = set()
        self._names: dict[str, set[str]] = {}
        self._task: str = warehouse.value("select task from settings")
        if settings:
            self.configure(**vars(settings))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.con.close()

    @property
    def task(self) -> str:
        return self._task

    @property
    def replaced(self) -> set[str]:
        return set(self._replaced)

    @property
    def log_rows(self) -> int:
        """About how many rows have been loaded."""
        return self.con.execute(_LOG_ROWS).fetchall()[0][0]

    def stored(self, name: str) -> str:
        """SQL for the file's own table or view, even while this scope replaces it. A view's inputs stay private."""
        return f"{quoted(self._catalog)}.main.{quoted(name)}"

    def configure(self, **columns: object) -> None:
        """Change columns of `settings`, for this scope only."""
        if columns.items() <= self.frame("from settings").row(0, named=True).items():
            return  # and keep the cache
        self.replace("settings", "from settings")
        assignments = ", ".join(f"{quoted(column)} = ${i}" for i, column in enumerate(columns, start=1))
        self.execute(f"update temp.settings set {assignments}", *columns.values())
        if self._task != (task := self.value("select task from settings")):
            before, self._task = self._task, task
            for name, view in self.views.items():
                if name in self._cached and view.definition.serves(before) != view.definition.serves(task):
                    self._cached.remove(name)
                    self.restore(name)

    def replace(self, name: str, rows: pl.DataFrame | str, *params: object) -> None:
        """Let `name` stand for a frame or for a query's rows. A query may read the `name` that it replaces."""
        if isinstance(rows, pl.DataFrame):
            with self.lend(rows) as lent:
                self._shadow(name, f"from {lent}")
        else:
            self._before(rows)
            self._shadow(name, rows, *params)
        self._cached.discard(name)
        self._forget_readers_of(name)
        self._replaced.add(name)

    def empty(self, name: str) -> None:
        """As `replace` with no rows, which works out none of its inputs."""
        self.replace(name, pl.DataFrame(self.con.sql(f"from {quoted(name)} limit 0")))

    def redefine(self, name: str, query: str) -> None:
        """As `replace`, for good and with no copy of the rows. The query reads the file's `name` as `{stored}`."""
        self.execute(f"create temp view {quoted(name)} as {query.format(stored=self.stored(name))}")
        self._forget_readers_of(name)

    def restore(self, name: str) -> None:
        """Undo `replace`."""
        self._replaced.discard(name)
        self.execute(f"drop table if exists temp.{quoted(name)}")
        self._forget_readers_of(name)

    def inputs_of(self, name: str) -> set[str]:
        """Everything that a view reads, directly or not, short of what this scope has replaced."""
        found: set[str] = set()
        waiting = [name]
        while waiting:
            if (current := waiting.pop()) in self.views and current not in self._replaced:
                waiting += set(self.views[current].inputs) - found
                found.update(self.views[current].inputs)
        return found

    def prepare(self, names: Iterable[str]) -> None:
        """Fill the cache for these views and their inputs. Queries that return rows do this themselves."""
        for name in sorted(names):
            if name not in self.views or name in self._cached or name in self._replaced:
                continue
            view = self.views[name]
            if not view.definition.serves(self._task):
                self._shadow(name, f"from {quoted(name)} limit 0")
                self._cached.add(name)
                continue
            self.prepare(view.inputs)
            if view.definition.is_cached:
                self._fill(name, view.definition.tags.get("parts"))
                self._cached.add(name)

    @contextmanager
    def preparing(self, names: Iterable[str]) -> Iterator[None]:
        """`prepare` on another thread. The block must not use this scope. A view that fails is left for its reader."""
        with ThreadPoolExecutor(1) as pool:
            prepared = pool.submit(self.prepare, names)
            try:
                yield
                wait([prepared])
            finally:
                while not prepared.done():  # the block failed, or Ctrl-C was pressed
                    self.con.interrupt()
                    wait([prepared], 0.01)

    def _fill(self, name: str, keys: list[str] | None) -> None:
        """Cache a view. With keys, large logs go in parts: DuckDB can fail to spill an aggregate of many groups."""
        parts = -(-self.log_rows // limits.part_rows) if keys else 1
        if not keys or parts <= 1:
            self._shadow(name, f"from {quoted(name)}")
            return
        self._shadow(name, f"from {quoted(name)} limit 0")
        for part in range(parts):  # DuckDB pushes a range of hashes down to the scans, but not a remainder
            low, high = 2**64 * part // parts, 2**64 * (part + 1) // parts - 1
            rows = f"from {self.stored(name)} where hash({', '.join(keys)}) between {low}::ubigint and {high}::ubigint"
            self.execute(f"insert into temp.{quoted(name)} {rows}")

    def _before(self, query: str) -> None:
        if query not in self._names:
            self._names[query] = self.names_read(query)
        self.prepare(self._names[query])

    def _shadow(self, name: str, query: str, *params: object) -> None:
        self.execute(f"create or replace temp table {quoted(name)} as {query}", *params)

    def _forget_readers_of(self, name: str) -> None:
        for cached in [cached for cached in self._cached if name in self.inputs_of(cached)]:
            self._cached.remove(cached)
            self.execute(f"drop table temp.{quoted(cached)}")
