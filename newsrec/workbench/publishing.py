"""`publish`: a copy of the file for BI tools, so that they never lock the working file."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.evaluation.batches import sized_lists
from newsrec.limits import limits
from newsrec.paths import DEFAULT_DB, PathLike, is_same_file, shipped
from newsrec.progress import log, step
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import FEATURE_PREFIX
from newsrec.warehouse.file import connect, open_warehouse
from newsrec.warehouse.install import installed_views
from newsrec.warehouse.rewrite import rewrite
from newsrec.warehouse.scope import Scope

_STAMPED = "select * replace (timezone('UTC', now()) as published_at) from file_info"
_AS_QUICK_AS_A_TABLE = {"events", "histories", "impressions"}
_EMPTIED = ("forgotten_readers", "remembered_options", "stored_models")

# All that `aggregates_only` keeps. Nothing gets in by default.
_AGGREGATES = {
    "daily_class_trends": "*",
    "daily_section_trends": "*",
    "data_period": "*",
    "data_quality": "*",
    "leaderboard": "*",
    "metric_differences": "*",
    "metrics": "*",
    "runs": "run_id, kind, started_at, seconds",
    "story_days": "*",
    "story_performance": "* exclude (url)",
}
# Shorter ids cannot be told from the ordinary numbers and words of a headline.
_TELLING_IDS = r"""
    select user_id from (
        select user_id from raw_ratings union select user_id from raw_events
        union select user_id from raw_impressions union select user_id from raw_histories
    )
    where length(user_id) >= case when regexp_full_match(user_id, '-?\d+') then 8 else 5 end
    order by length(user_id) desc, user_id
"""
_IDS_AT_ONCE = 50_000


def publish(file: PathLike, *, aggregates_only: bool = False, db: PathLike = DEFAULT_DB) -> Path:
    """Write a copy in which the dashboard and clean views are tables, and swap it in whole for any earlier one.

    With `aggregates_only`, it holds just the dashboards and metrics that name no reader.
    """
    target = Path(file)
    if is_same_file(target, db):
        raise NewsrecError(f"{target} is the working file. Publish to another name, such as dashboards.duckdb.")
    if target.exists() and not _is_replaceable(target):
        raise NewsrecError(f"{target} is not a published copy, so it is left alone. Choose another name, or delete it.")
    with open_warehouse(db, "read", other_files=True) as warehouse, step("Publishing"):
        if warehouse.value("select published_at from file_info"):
            raise NewsrecError(f"{db} is itself a published copy. Name the working file with --db.")
        tables = _aggregates(warehouse) if aggregates_only else _everything(warehouse)
        rewrite(warehouse, target, tables | {"file_info": _STAMPED}, only=aggregates_only)
    return target


def _is_replaceable(target: Path) -> bool:
    with suppress(NewsrecError):
        return target.is_file() and (target.stat().st_size == 0 or _is_published(target))
    # A dashboard that has the file open for writing locks us out of it, but not out of a snapshot.
    with suppress(NewsrecError, OSError), TemporaryDirectory() as folder:
        return _is_published(Path(shutil.copy(target, Path(folder) / "snapshot.duckdb")))
    return False


def _is_published(path: Path) -> bool:
    with connect(path, read_only=True) as con, suppress(duckdb.ProgrammingError):
        return bool(con.sql("from file_info where published_at is not null").fetchall())
    return False


def _everything(db: Connection) -> dict[str, str]:
    names = {file.stem for folder in ("clean", "dashboards") for file in (shipped("sql") / folder).glob("*.sql")}
    names = names - _AS_QUICK_AS_A_TABLE | _feature_inputs(db)
    _compute(db, names)
    return {name: f"from {name}" for name in sorted(names)} | {name: f"from {name} limit 0" for name in _EMPTIED}


def _feature_inputs(db: Connection) -> set[str]:
    """The cached views that shipped features read, if the examples fit in one batch. More would swamp the copy."""
    with Scope(db) as scope:
        if scope.log_rows > limits.part_rows or sized_lists(scope)["size"].sum() > limits.batch_rows:
            return set()
        views = {
            name: view
            for name, view in scope.views.items()
            if view.definition.origin == "shipped" and view.definition.serves(scope.task)
        }

    def nearest(name: str) -> set[str]:
        if views[name].definition.is_cached and not name.startswith(FEATURE_PREFIX):
            return {name}
        return {found for source in views.keys() & views[name].inputs for found in nearest(source)}

    return {found for name in views if name.startswith(FEATURE_PREFIX) for found in nearest(name)}


def _aggregates(db: Connection) -> dict[str, str]:
    overridden = {name for name, view in installed_views(db).items() if view.definition.origin != "shipped"}
    for name in sorted(overridden & _AGGREGATES.keys()):
        log.info("Note: %s is left out, as your override of it might name readers.", name)
    names = sorted(_AGGREGATES.keys() - overridden)
    _compute(db, set(names))
    ids = db.frame(_TELLING_IDS).to_series()
    for name in names:
        db.execute(f"create or replace temp table {name} as select {_AGGREGATES[name]} from {name}")
    _mask(db, names, ids)
    return {name: f"from {name}" for name in names}


def _compute(db: Connection, names: set[str]) -> None:
    """Make temporary tables of these views and of the cached views that they read, so that none is computed twice."""
    with Scope(db) as scope:
        inputs = {name: scope.inputs_of(name) for name in scope.views}
        cached = {name for name, view in scope.views.items() if view.definition.is_cached}
    wanted = names & inputs.keys()
    wanted |= cached & {source for name in wanted for source in inputs[name]}
    for name in sorted(wanted, key=lambda name: (len(inputs[name]), name)):  # a view has more inputs than its inputs
        try:
            db.execute(f"create temp table {quoted(name)} as from {quoted(name)}")
        except (duckdb.DataError, duckdb.ProgrammingError) as error:
            raise NewsrecError(f"Nothing is published, as the view {name} fails. {error}") from error


def _mask(db: Connection, tables: list[str], ids: pl.Series) -> None:
    """Hide readers' ids where they turn up in other text: in a story's address, say, or in a typed class."""
    columns = db.rows(
        "select table_name, column_name from duckdb_columns() "
        "where database_name = 'temp' and data_type = 'VARCHAR' and list_contains($1, table_name)",
        tables,
    )
    texts = db.frame(" union ".join(f"select {quoted(column)} as text from {table}" for table, column in columns))
    masked = texts["text"]
    for start in range(0, len(ids), _IDS_AT_ONCE):
        chunk = ids.slice(start, _IDS_AT_ONCE).to_list()
        masked = masked.str.replace_many(chunk, ["[reader]"], ascii_case_insensitive=True, leftmost=True)
    with db.lend(texts.with_columns(masked=masked).filter(pl.col("text") != pl.col("masked")), "changes"):
        for table, column in columns:
            db.execute(f"update temp.{table} set {quoted(column)} = masked from changes where {quoted(column)} = text")
