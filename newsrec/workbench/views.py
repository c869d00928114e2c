"""`views`: the file's views, their versions, and the analyst's overrides."""

from difflib import unified_diff

import duckdb
import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.state import refresh, refresh_if_stale
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import FEATURE_PREFIX, Definition, shipped_definitions
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import install
from newsrec.workbench.sql_files import read_select

_HISTORY = """
    select
        h.version, h.installed_at, h.origin, h.version is not distinct from c.version as is_current,
        case
            when lag(h.sql) over earlier is null then 'first'
            when lag(h.sql) over earlier = h.sql then 'inputs'
            else 'sql'
        end as change,
        (select list(r.run_id order by r.run_id) from runs as r where (r.view_versions ->> $1) = h.version) as runs,
        h.sql
    from view_versions as h left join view_catalog as c using (view_name)
    where view_name = $1
    window earlier as (order by h.rowid)
    order by h.rowid
"""


def views_list(*, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Every view with its version, origin and inputs. An analyst's view that was set aside has a `problem`."""
    with open_warehouse(db, "read") as warehouse:
        return warehouse.frame("""
            select view_name, version, origin, inputs, description, problem
            from (from view_catalog union all by name from broken_views)
            order by view_name, problem nulls first
        """)


def views_show(name: str, *, version: str | None = None, db: PathLike = DEFAULT_DB) -> str:
    """A view's SQL: as it is now, or at a `version` (its first characters will do), or as `shipped`."""
    with open_warehouse(db, "read") as warehouse:
        return _sql(warehouse, _known(warehouse, name), version)


def views_history(name: str, *, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """The versions that a view has had, oldest first: whether its SQL or only its inputs changed, and their runs."""
    with open_warehouse(db, "read") as warehouse:
        return warehouse.frame(_HISTORY, _known(warehouse, name)).drop("sql")


def views_diff(name: str, old: str | None = None, new: str | None = None, *, db: PathLike = DEFAULT_DB) -> str:
    """A unified diff between two versions of a view's SQL; empty if they are the same.

    `new` is by default the current one. `old` is by default the shipped SQL for an override, else the latest other.
    """
    with open_warehouse(db, "read") as warehouse:
        name = _known(warehouse, name)
        new_sql = _sql(warehouse, name, new)
        if old is None and name in shipped_definitions() and shipped_definitions()[name].sql != new_sql:
            old = "shipped"
        elif old is None:
            others = warehouse.frame(_HISTORY, name).filter(pl.col("sql") != new_sql)["version"]
            old = others[-1] if len(others) else new
        lines = _sql(warehouse, name, old).splitlines(), new_sql.splitlines()
    return "".join(f"{line}\n" for line in unified_diff(*lines, f"{name} {old}", f"{name} {new or 'now'}", lineterm=""))


def views_override(name: str, file: PathLike, *, db: PathLike = DEFAULT_DB) -> None:
    """Put the SELECT in `file` in the place of a shipped view. It must keep that view's columns."""
    check_names("shipped view", [name := name.lower()], shipped_definitions())
    with open_warehouse(db) as warehouse, warehouse.transaction():
        install(warehouse, add=[Definition(name, read_select(warehouse, file), "override")])
        _refresh(warehouse, name)


def views_reset(name: str, *, db: PathLike = DEFAULT_DB) -> None:
    """Go back to the shipped view. The override's SQL stays in the view's history."""
    with open_warehouse(db) as warehouse, warehouse.transaction():
        name = _known(warehouse, name)
        if name not in own_views(warehouse, "override"):
            raise NewsrecError(
                f"{name} is not overridden. To drop a feature of your own, use `newsrec feature remove`."
            )
        install(warehouse, remove=[name])
        refresh(warehouse)


def views_refresh(*, db: PathLike = DEFAULT_DB) -> list[str]:
    """Bring the stored state up to date after another program has changed the file. Returns what had changed."""
    with open_warehouse(db) as warehouse:
        return refresh_if_stale(warehouse)


def _refresh(db: Connection, override: str) -> None:
    try:
        refresh(db)
    except (duckdb.DataError, duckdb.ProgrammingError) as error:
        raise NewsrecError(f"Your {override} fails on this file's rows. {error}") from error


def own_views(db: Connection, origin: str) -> list[str]:
    """The names of the analyst's overrides or features, working or set aside."""
    query = "select view_name from (from view_catalog union all by name from broken_views) where origin = $1 order by 1"
    return [name for (name,) in db.rows(query, origin)]


def _known(db: Connection, name: str) -> str:
    """The name of a view that the file has or once had. A feature family may go without its prefix."""
    names = db.frame("select view_name from view_versions union select view_name from broken_views")["view_name"]
    name = name.lower()
    if name not in names and FEATURE_PREFIX + name in names:
        return FEATURE_PREFIX + name
    check_names("view", [name], sorted(names))
    return name


def _sql(db: Connection, name: str, version: str | None) -> str:
    if version == "shipped":
        check_names("shipped view", [name], shipped_definitions())
        return shipped_definitions()[name].sql
    history = db.frame(_HISTORY, name)
    if version is None:
        broken = db.value("select sql from broken_views where view_name = $1", name)
        return broken or history.sort("is_current", maintain_order=True)["sql"][-1]
    found = history.filter(pl.col("version").str.starts_with(version))
    if found.height != 1:
        raise NewsrecError(f"'{version}' does not name one version of {name}. See `newsrec views history {name}`.")
    return found["sql"][0]
