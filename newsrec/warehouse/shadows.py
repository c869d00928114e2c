"""Temporary tables and views that hide the file's own of the same name, for one connection."""

from collections.abc import Sequence

from newsrec.warehouse.connection import Connection, quoted

_DRAFT = '"newsrec/draft"'


class Shadows:
    """A name has at most one shadow. It may also have an underlay: a view that stands for it while it has none."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._kinds: dict[str, str] = {}  # of each shadow: table or view
        self._underlays: dict[str, str] = {}  # the query of each

    def table(self, name: str, queries: str | Sequence[str], *params: object) -> None:
        """Let `name` stand for the rows of a query, or of several. They may read `name` as it was."""
        first, *others = [queries] if isinstance(queries, str) else queries
        self._db.execute(f"create or replace temp table {_DRAFT} as {first}", *params)
        for query in others:
            self._db.execute(f"insert into {_DRAFT} {query}", *params)
        self._make_room(name, "table")
        self._db.execute(f"alter table {_DRAFT} rename to {quoted(name)}")

    def view(self, name: str, query: str) -> None:
        self._make_room(name, "view")
        self._create_view(name, query)

    def underlay(self, name: str, query: str) -> None:
        self._underlays[name] = query
        if name not in self._kinds:
            self._create_view(name, query)

    def has_underlay(self, name: str) -> bool:
        return name in self._underlays

    def drop(self, name: str) -> None:
        self._db.execute(f"drop {self._kinds.pop(name)} temp.{quoted(name)}")
        if name in self._underlays:
            self._create_view(name, self._underlays[name])

    def drop_all(self) -> None:
        for name in list(self._kinds):
            self.drop(name)

    def _make_room(self, name: str, kind: str) -> None:
        if name in self._kinds or name in self._underlays:
            self._db.execute(f"drop {self._kinds.get(name, 'view')} temp.{quoted(name)}")
        self._kinds[name] = kind

    def _create_view(self, name: str, query: str) -> None:
        # Without `defer_binding`, DuckDB would first expand all that the query reads.
        self._db.execute(f"create or replace temp view {quoted(name)} with (defer_binding) as {query}")
