"""The copy that `publish` makes by default: the public names as tables, and the analyst's own tables and views.

Nothing of newsrec's is a view in it, so no name can start a long computation in a BI tool.
"""

from collections.abc import Collection
from pathlib import Path

import duckdb

from newsrec.errors import check_names
from newsrec.progress import log
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.definitions import STORED_PREFIX, view_files
from newsrec.warehouse.file import connect
from newsrec.warehouse.install import recorded_state, shipped_tables
from newsrec.warehouse.rewrite import write_copy
from newsrec.warehouse.scope import Scope
from newsrec.workbench.published import ALLOWED, READER_PREFIX, STAMPED, audience_by, computing

DASHBOARDS = [name for name, file in view_files().items() if file.parent.name == "dashboards"]

_LOGS = ("raw_events", "raw_ratings", "raw_impressions")
_STORIES = """
    create temp table "newsrec/stories" as
    select article_id from articles
    union select article_id from raw_articles where is_current
    union select article_id from raw_events where is_current
    union select article_id from raw_ratings where is_current
    union select article_id from raw_impressions where is_current
    union select '*'  -- the page of the read-next list for no particular story
"""
_VIEWS = "select schema_name, view_name from duckdb_views() where database_name = current_database() and not internal"


def write_full_copy(source: Path, copy: Path, keep: list[str], include: list[str]) -> None:
    """`copy` must be in a folder of its own, and the stored state of `source` up to date.

    `keep` names the other columns of logs and reader lists to carry, and `include` further views and tables.
    """
    with connect(source, read_only=True, spill=copy.parent) as con, Scope(Connection(con), is_refreshed=True) as scope:
        check_names("view or table to include", include, sorted({*scope.views, *_names("on_request", "always")}))
        of_readers = _reader_columns(scope, keep)
        tables = _tables(scope, keep, include) | {"audience_days": audience_by(of_readers)} | STAMPED
        working_tables = {*shipped_tables(), *(STORED_PREFIX + name for name in recorded_state(scope))} - tables.keys()
        working_views = scope.views.keys() - tables.keys()
        write_copy(scope, copy, tables | {name: f"from {scope.in_file(name)} limit 0" for name in working_tables})
    with connect(copy) as con:
        db = Connection(con)
        with db.transaction():
            _drop(db, "table", working_tables)
            _drop(db, "view", working_views)
            for column in of_readers:
                comment = literal(f"The readers' {column}, in the lists of readers.")
                db.execute(f"comment on column audience_days.{quoted(READER_PREFIX + column)} is {comment}")
        _drop_broken_views(db)
        db.execute("checkpoint")


def _names(*lists: str) -> list[str]:
    return [name for key in lists for name in ALLOWED[key].split()]


def _reader_columns(db: Connection, keep: list[str]) -> list[str]:
    """Those of `keep` that a list of readers has. A name that no log has either is refused."""
    if not keep:
        return []
    keys = {
        table: {key for (key,) in db.rows(f"select distinct unnest(map_keys(extra)) from {table}")}
        for table in (*_LOGS, "raw_readers")
    }
    check_names("other column of a log or reader list", keep, sorted(set().union(*keys.values())))
    return [column for column in dict.fromkeys(keep) if column in keys["raw_readers"]]


def _tables(scope: Scope, keep: list[str], include: list[str]) -> dict[str, str]:
    """A query for each table and view of newsrec's that the copy holds."""
    used = [name for name in _names("if_any_rows") if scope.value(f"select exists (from {name})")]
    with computing("articles"):
        scope.materialise("articles")
        scope.execute(_STORIES)
    tables = {}
    for name in dict.fromkeys([*DASHBOARDS, *_names("always"), *used, *include]):
        with computing(name):
            scope.materialise(name)
            tables[name] = _allowed_rows(scope, name, keep)
    return tables


def _allowed_rows(scope: Scope, name: str, keep: list[str]) -> str:
    columns = scope.con.sql(f"from {quoted(name)}").columns
    selected = ", ".join(ALLOWED["columns"].get(name, "*").split())
    if "extra" in columns and name != "articles":
        kept = f"map_from_entries([e for e in map_entries(extra) if e.key in [{', '.join(map(literal, keep))}]])"
        selected += f" replace ({kept if keep else 'null::map(varchar, varchar)'} as extra)"
    # A result may be older than the load which showed that one of its pages is no story.
    stories = {"article_id"} if name in scope.views else {"article_id", "page_article_id"}
    rows = [f'({column} is null or {column} in (from "newsrec/stories"))' for column in columns if column in stories]
    return f"select {selected} from {quoted(name)} where {' and '.join(rows) or 'true'}"


def _drop(db: Connection, kind: str, names: Collection[str]) -> None:
    db.execute("".join(f"drop {kind} if exists {quoted(name)};" for name in names))


def _drop_broken_views(db: Connection) -> None:
    """The analyst's views that read what the copy does not hold."""
    broken = {}
    for schema, name in db.rows(_VIEWS):
        view = f"{quoted(schema)}.{quoted(name)}"
        try:
            db.execute(f"describe from {view}")
        except (duckdb.ProgrammingError, duckdb.PermissionException) as error:
            broken[view] = str(error).splitlines()[0]
    for view, problem in broken.items():
        db.execute(f"drop view {view}")
        log.info("Note: your view %s is left out. To add a view that it reads, use --include. %s", view, problem)
