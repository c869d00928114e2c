"""`aliases`: which spellings count as one class. The view `class_spellings` applies them."""

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.state import refresh
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import install
from newsrec.warehouse.scope import Scope


def aliases_list(*, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Each alias and the class that it stands for."""
    with open_warehouse(db, "read") as warehouse:
        return warehouse.frame("from class_aliases order by class, alias")


def aliases_suggest(*, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Classes that look like a plural or a typo of a commoner one, the most used first. Nothing is changed."""
    with open_warehouse(db, "read") as warehouse:
        return warehouse.frame("from alias_suggestions order by alias_stories desc, alias")


def aliases_add(alias: str, class_name: str, *, db: PathLike = DEFAULT_DB) -> None:
    """Count `alias` as `class_name`. This replaces any alias of the same spelling, and the opposite one."""
    with open_warehouse(db) as warehouse:
        plain = _plain_spellings(warehouse, alias, class_name)
        for spelling in (alias, class_name):
            if spelling not in plain:
                raise NewsrecError(f"'{spelling}' cannot be a class: it has no letter or digit.")
        if plain[alias] == plain[class_name]:
            raise NewsrecError(
                f"'{alias}' and '{class_name}' are already one class: case, spaces and punctuation do not matter."
            )
        replaced = [
            row
            for row, old, new in warehouse.rows("select rowid, alias, class from class_aliases")
            if plain.get(old) == plain[alias] or (plain.get(old), plain.get(new)) == (plain[class_name], plain[alias])
        ]
        with warehouse.transaction():
            warehouse.execute("delete from class_aliases where list_contains($1::bigint[], rowid)", replaced)
            warehouse.execute("insert into class_aliases values ($1, $2)", alias.strip(), class_name.strip())
            install(warehouse)
            refresh(warehouse)


def aliases_remove(alias: str, *, db: PathLike = DEFAULT_DB) -> None:
    """Let `alias` be a class of its own again."""
    with open_warehouse(db) as warehouse:
        plain = _plain_spellings(warehouse, alias)
        known = [old for (old,) in warehouse.rows("select alias from class_aliases order by 1")]
        removed = [old for old in known if plain.get(old, old) == plain.get(alias, alias)]
        check_names("alias", removed or [alias], known)
        with warehouse.transaction():
            warehouse.execute("delete from class_aliases where list_contains($1, alias)", removed)
            install(warehouse)
            refresh(warehouse)


def _plain_spellings(warehouse: Connection, *more: str) -> dict[str, str]:
    """How `class_spellings` reads each spelling of the aliases, and `more`, when every one stands for itself."""
    with Scope(warehouse) as scope:
        for table in ("raw_ratings", "raw_articles"):
            scope.replace(table, f"from {table} limit 0")
        spellings = pl.concat([*scope.frame("from class_aliases"), pl.Series(more)])
        scope.replace("class_aliases", pl.DataFrame({"alias": spellings, "class": spellings}))
        return dict(scope.rows("select spelling, class from class_spellings"))
