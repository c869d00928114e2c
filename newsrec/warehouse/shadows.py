"""Temporary tables and views that hide the file's own of the same name, for one connection."""

from collections.abc import Sequence

from newsrec.warehouse.connection import Connection, quoted

_DRAFT = '"newsrec/draft"'


class Shadows:
    """A name has at most one shadow. It may also have an underlay: a view that stands for it while it has none."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._kinds: dict[str, str] = {}  # of each shadow: table or view
        self._underlays: set[str] = set()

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
        self._db.execute(f"create temp view {quoted(name)} as {query}")

    def underlay(self, name: str, query: str) -> None:
        self._db.execute(
            f"create or replace temp view {_aside(name) if name in self._kinds else quoted(name)} as {query}"
        )
        self._underlays.add(name)

    def has_underlay(self, name: str) -> bool:
        return name in self._underlays

    def drop(self, name: str) -> None:
        self._db.execute(f"drop {self._kinds.pop(name)} temp.{quoted(name)}")
        if name in self._underlays:  # renaming a view is quick, where making it again binds all that it reads
            self._db.execute(f"alter view temp.{_aside(name)} rename to {quoted(name)}")

    def drop_all(self) -> None:
        for name in list(self._kinds):
            self.drop(name)

    def _make_room(self, name: str, kind: str) -> None:
        if name in self._kinds:
            self._db.execute(f"drop {self._kinds[name]} temp.{quoted(name)}")
        elif name in self._underlays:
            self._db.execute(f"alter view temp.{quoted(name)} rename to {_aside(name)}")
        self._kinds[name] = kind


def _aside(name: str) -> str:
    return quoted(f"newsrec/{name}")
