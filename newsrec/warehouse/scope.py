"""A run's private view of the file.

DuckDB looks for a name among a connection's temporary tables and views first, even inside stored views. So a scope
can replace any table or view for itself alone: the settings, one batch of lists, or altered facts for the audit.

Reading a view in a scope always gives the right rows, and never stores any. `materialise` makes reading quick: it
keeps the views tagged `@cache` as temporary tables, and takes those tagged `@stored` from the file's stored state if
that is right for this scope. A replacement drops whatever was materialised from it.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Self

import duckdb
import polars as pl

from newsrec.limits import limits
from newsrec.tasks import TASKS, Task
from newsrec.warehouse import stored
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.install import installed_views, is_for_task, point_at_task
from newsrec.warehouse.lineage import defining_view, direct_inputs, upstream
from newsrec.warehouse.own_views import completed
from newsrec.warehouse.seal import stale_inputs
from newsrec.warehouse.settings import Settings
from newsrec.warehouse.shadows import Shadows

_LOG_ROWS = "select coalesce(sum(estimated_size), 0) from duckdb_tables() where starts_with(table_name, 'raw_')"
_NOTHING_STALE = "select '' as name, true as is_certain, '' as problem limit 0"


class Scope(Connection):
    def __init__(self, warehouse: Connection, settings: Settings | None = None, *, is_refreshed: bool = False) -> None:
        """`is_refreshed` says that the stored state has just been brought up to date, which saves checking it."""
        self._open(warehouse.con.cursor())
        self._stale: set[str] | None = set() if is_refreshed else None
        if "stale_inputs" in self.views:  # a scope never reads stale state, so it needs no guard against that
            self._shadows.underlay("stale_inputs", _NOTHING_STALE)
        self._follow_task()
        if settings:
            self.configure(**vars(settings))
        self._lead_stored_tables_to_their_views()

    def _open(self, con: duckdb.DuckDBPyConnection) -> None:
        super().__init__(con)
        self.views = installed_views(self)
        self._catalog: str = self.value("select current_database()")
        self._shadows = Shadows(self)
        self._materialised: set[str] = set()
        self._replaced: set[str] = set()
        self._task: str = self.value("select task from settings")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.con.close()

    @property
    def task(self) -> Task:
        return TASKS[self._task]

    @property
    def replaced(self) -> set[str]:
        return set(self._replaced)

    @property
    def log_rows(self) -> int:
        """About how many rows have been loaded."""
        return self.value(_LOG_ROWS)

    def in_file(self, name: str) -> str:
        """SQL for the file's own table or view, even while this scope replaces it. A view's inputs stay private."""
        return f"{quoted(self._catalog)}.main.{quoted(name)}"

    def inputs_of(self, name: str) -> set[str]:
        """Everything that a view reads, directly or not, short of what this scope has replaced."""
        return set() if name in self._replaced else upstream(self.views, name, self._task, self._replaced)

    def is_touched(self, name: str) -> bool:
        """Whether the analyst wrote the view, or any view that it reads."""
        return stored.is_touched(self.views, name, self._task)

    def configure(self, **columns: object) -> None:
        """Change columns of `settings`, for this scope only."""
        if columns.items() <= self.frame("from settings").row(0, named=True).items():
            return  # and keep what is materialised
        with self.editing("settings"):
            assignments = ", ".join(f"{quoted(column)} = ${i}" for i, column in enumerate(columns, start=1))
            self.execute(f"update settings set {assignments}", *columns.values())
        if self._task != (task := self.value("select task from settings")):
            for name, view in self.views.items():
                if view.definition.follows_task or view.definition.serves(self._task) != view.definition.serves(task):
                    self._discard(name)
            self._task = task
            self._follow_task()

    @contextmanager
    def editing(self, *tables: str) -> Iterator[None]:
        """The block may change these tables' rows. It works on private copies, which the scope then keeps."""
        for table in set(tables) - self._replaced:
            self.replace(table, f"from {quoted(table)}")
        yield
        for table in tables:
            self._discard(table)

    def replace(self, name: str, rows: pl.DataFrame | str, *params: object) -> None:
        """Let `name` stand for a frame or for a query's rows. A query may read the `name` that it replaces."""
        if isinstance(rows, pl.DataFrame):
            with self.lend(rows) as lent:
                self._shadows.table(name, f"from {lent}")
        else:
            self._shadows.table(name, rows, *params)
        self._note_replaced(name)

    def redefine(self, name: str, query: str) -> None:
        """As `replace`, with no copy of the rows. The query reads the file's `name` as `{in_file}`."""
        self._shadows.view(name, query.format(in_file=self.in_file(name)))
        self._note_replaced(name)

    def empty(self, name: str) -> None:
        """As `replace` with no rows, which works out none of its inputs."""
        self.replace(name, f"from {quoted(name)} limit 0")

    def pin(self, name: str) -> None:
        """Keep a view's rows as they are now, whatever is replaced later."""
        self.materialise(name)
        self.replace(name, f"from {quoted(name)}")

    def restore(self, name: str) -> None:
        """Undo `replace`."""
        if name in self._replaced:
            self._replaced.remove(name)
            self._shadows.drop(name)
            self._discard(name)

    def materialise(self, *names: str) -> None:
        """Work out, once, those of these views and of their inputs that are tagged `@cache` or `@stored`."""
        for name in sorted(defining_view(self.views, name) for name in names):
            if name not in self.views or name in self._materialised or name in self._replaced:
                continue
            definition = self.views[name].definition
            if definition.is_cached and not definition.serves(self._task):
                self._shadows.table(name, f"from {quoted(name)} limit 0")
            elif definition.is_stored and self._is_stored_right(name):
                self._shadows.view(name, f"from {self.in_file(STORED_PREFIX + name)}")
            else:
                self.materialise(*direct_inputs(self.views, name, self._task))
                if not definition.is_cached:
                    continue
                self._shadows.table(name, self.parts(name))
            self._materialised.add(name)

    @contextmanager
    def materialising(self, names: Iterable[str]) -> Iterator[None]:
        """`materialise` on another thread. The block must not use this scope. A failure is left for the reader."""
        with ThreadPoolExecutor(1) as pool:
            done = pool.submit(self.materialise, *names)
            try:
                yield
                wait([done])
            finally:
                while not done.done():  # the block failed, or Ctrl-C was pressed
                    self.con.interrupt()
                    wait([done], 0.01)

    def parts(self, name: str) -> list[str]:
        """Queries that together give a view's rows. DuckDB can fail to spill an aggregate of very many groups."""
        keys = self.views[name].definition.tags.get("parts")
        count = -(-self.log_rows // limits.part_rows) if keys else 1
        if not keys or count <= 1:
            return [f"from {quoted(name)}"]
        # DuckDB pushes a range of hashes down to the scans, but not a remainder.
        ranges = ((2**64 * part // count, 2**64 * (part + 1) // count - 1) for part in range(count))
        where = "from {} where hash({}) between {}::ubigint and {}::ubigint"
        return [where.format(quoted(name), ", ".join(keys), low, high) for low, high in ranges]

    def _is_stored_right(self, name: str) -> bool:
        inputs = {name, *self.inputs_of(name)} - {"settings"}  # `made_with` knows which of the settings matter
        if inputs & self._replaced or stored.reads_own_relations(self.views, name, self._task):
            return False
        if stored.recorded(self).get(name) != stored.made_with(self, self.views, name, self._task):
            return False
        if self._stale is None:
            self._stale = set(stale_inputs(self))
        return not inputs & self._stale

    def _lead_stored_tables_to_their_views(self) -> None:
        """The file's stored state may be stale, or made with other settings. So in a scope `stored_x` reads `x`."""
        for name in stored.stored_views(self.views, self._task):
            self._shadows.view(STORED_PREFIX + name, f"from {quoted(name)}")

    def _follow_task(self) -> None:
        """The file's `examples` is that of the file's task. Give this scope its own."""
        for name, view in self.views.items():
            if view.definition.follows_task and (self._shadows.has_underlay(name) or not is_for_task(self, name)):
                self._shadows.underlay(name, completed(self, view.definition, self._task))

    def _note_replaced(self, name: str) -> None:
        self._materialised.discard(name)
        self._discard(name)
        self._replaced.add(name)

    def _discard(self, name: str) -> None:
        """Drop whatever was materialised from `name`, and `name` itself if it was."""
        for made in [made for made in self._materialised if made == name or name in self.inputs_of(made)]:
            self._materialised.remove(made)
            self._shadows.drop(made)


class FileScope(Scope):
    """A scope for bringing the file up to date, inside an open transaction, which another connection would not see.

    Its edits go to the file's own tables, and `stored_x` is the file's table. It leaves nothing temporary behind.
    """

    def __init__(self, warehouse: Connection) -> None:
        self._open(warehouse.con)

    def __exit__(self, *error: object) -> None:
        if error[0] is None:  # else the rollback does it
            self._shadows.drop_all()

    @contextmanager
    def editing(self, *tables: str) -> Iterator[None]:
        yield
        for table in tables:
            self._discard(table)

    def forget_made_from(self, *views: str) -> None:
        """Drop whatever was materialised from these views, whose rows have changed."""
        for view in views:
            self._discard(view)

    def _is_stored_right(self, name: str) -> bool:
        return False  # until its maker says so, by `redefine`

    def _follow_task(self) -> None:
        point_at_task(self, self.views)
