"""`feature`: an analyst's own feature families."""

import re
from collections.abc import Iterable
from pathlib import Path

import duckdb
import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.audit import audit_families, unverified_notes
from newsrec.evaluation.audit_copy import Copy
from newsrec.evaluation.rating_sets import SETS
from newsrec.families import BrokenFamily, Family, every_family
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log
from newsrec.state import refresh_if_stale
from newsrec.tasks import RATINGS, TASKS
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import FEATURE_PREFIX, Definition, shipped_definitions
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import install, installed_views
from newsrec.warehouse.lineage import View, relations_read
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Settings, resolve, supported_tasks
from newsrec.workbench.sql_files import read_select
from newsrec.workbench.views import own_views

# What a rating feature set adds, the last set first.
_SET_WORDS = {
    "explicit": r"relevant|novelty|readability|authority|explicit_feedback|extra_feedback",
    "implicit": r"page_ms|mouse_ms|implicit_feedback",
    "topics": r"(\w+_)?classes",
}
_LIST = """
    select
        v.view_name[length($1) + 1:] as family, v.origin, tags.tasks, tags.feature_set, v.version,
        (select d.column_count - 1 from duckdb_views() as d where d.view_name = v.view_name) as columns,
        coalesce('set aside: ' || v.problem, (
            select string_agg(distinct a.verdict, '; ' order by a.verdict) from feature_audits as a
            where a.version = v.version and $1 || a.family = v.view_name
        ), 'not audited')
        || case when list_contains($2::varchar[], v.view_name) then '; unverified' else '' end as audit
    from (from view_catalog union all by name from broken_views) as v left join tags using (view_name)
    where starts_with(v.view_name, $1)
    order by v.origin, family
"""


def feature_add(
    file: PathLike, *, name: str | None = None, tasks: Iterable[str] = (), db: PathLike = DEFAULT_DB
) -> pl.DataFrame:
    """Add or replace the family in `file`: one SELECT of `example_id` and numeric columns. Returns `audit`'s rows.

    It is named as the file, and serves every task unless `tasks` or an `@tasks` line says otherwise. A family that
    leaks is kept, so that you can study it, but no model is given it.
    """
    name = _family_name(name or Path(file).stem)
    if FEATURE_PREFIX + name in shipped_definitions():
        raise NewsrecError(
            f"newsrec ships a family named {name}. Choose another with --name, or change the shipped one with "
            f"`newsrec views override {FEATURE_PREFIX}{name} FILE`."
        )
    with open_warehouse(db) as warehouse:
        refresh_if_stale(warehouse)
        definition = _tagged(warehouse, FEATURE_PREFIX + name, read_select(warehouse, file), tasks)
        served = [resolve(warehouse, task) for task in supported_tasks(warehouse) if definition.serves(task)]
        view = _rehearse(warehouse, definition)
        for settings in served:
            _check_rows(warehouse, settings, view)
        with warehouse.transaction():
            install(warehouse, add=[definition])
        for note in unverified_notes(warehouse, [name]):
            log.info("Note: %s", note)
        if not served:
            log.info("Note: the file has no examples for %s yet. It will be audited before its first use.", name)
        return audit_families(warehouse, [(settings, TASKS[settings.task].schedule()) for settings in served], [name])


def feature_remove(name: str, *, db: PathLike = DEFAULT_DB) -> None:
    """Drop one of your families. Its SQL stays in `views_history`, and stored runs are unchanged."""
    name = _family_name(name.removesuffix(".sql"))
    with open_warehouse(db) as warehouse, warehouse.transaction():
        own = [view.removeprefix(FEATURE_PREFIX) for view in own_views(warehouse, "feature")]
        check_names("feature of your own", [name], own)
        views = installed_views(warehouse)
        if readers := [reader for reader, view in views.items() if FEATURE_PREFIX + name in view.inputs]:
            raise NewsrecError(f"{min(readers)} reads {name}. Change or remove that first.")
        install(warehouse, remove=[FEATURE_PREFIX + name])


def feature_list(*, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Every feature family: whose it is, its tasks and columns, and what the audit has found in this version."""
    with open_warehouse(db, "read") as warehouse:
        definitions = [view.definition for view in installed_views(warehouse).values()]
        tags = [(d.name, d.tasks, d.feature_set if d.serves(RATINGS.name) else None) for d in definitions]
        with warehouse.lend(pl.DataFrame(tags, ["view_name", "tasks", "feature_set"], orient="row"), "tags"):
            return warehouse.frame(_LIST, FEATURE_PREFIX, [f.view for f in every_family(warehouse) if f.unvouched])


def _family_name(text: str) -> str:
    name = re.sub(r"\W+", "_", text.lower()).strip("_").removeprefix(FEATURE_PREFIX)
    if not name:
        raise NewsrecError(f"'{text}' cannot name a feature: it has no letter or digit. Give a name with --name.")
    return name


def _tagged(db: Connection, view: str, sql: str, tasks: Iterable[str]) -> Definition:
    """The definition, with its tasks in its header, and for ratings the feature set that its inputs call for."""
    if chosen := " ".join(tasks):
        sql = f"-- @tasks {chosen}\n" + re.sub(r"(?m)^\s*--\s*@tasks\b.*\n", "", sql)
    definition = Definition(view, sql, "feature")
    check_names("task", definition.tags.get("tasks", []), TASKS)
    check_names("feature set", definition.tags.get("set", []), SETS)
    if "set" in definition.tags or not definition.serves(RATINGS.name):
        return definition
    code, views = re.sub(r"--.*", "", sql.lower()), installed_views(db)
    inherited = {views[name].definition.feature_set for name in relations_read(db, sql) & views.keys()}
    for feature_set, words in _SET_WORDS.items():
        if feature_set in inherited or re.search(rf"\b({words})\b", code):
            if RATINGS.name in supported_tasks(db):
                log.info(
                    "Note: for ratings it joins the feature set %s. A line `-- @set NAME` chooses another.", feature_set
                )
            return Definition(view, f"-- @set {feature_set}\n{sql}", "feature")
    return definition


def _rehearse(db: Connection, definition: Definition) -> View:
    """The view as it would be installed, which checks its columns. The file is left as it was."""
    with db.transaction(keep=False):
        install(db, add=[definition])
        return installed_views(db)[definition.name]


def _check_rows(warehouse: Connection, settings: Settings, view: View) -> None:
    """Try the query on a sample of the data, and refuse it unless each row belongs to one example."""
    name = view.definition.name
    family = Family(name.removeprefix(FEATURE_PREFIX), view.definition.feature_set, is_own=True)
    with Scope(warehouse, settings) as scope:
        scope.views[name] = view
        if "examples" not in scope.inputs_of(name):
            raise BrokenFamily(family.name, "It must read `examples`, which is where example_id comes from.")
        Copy(scope, [name])
        try:
            scope.materialise(*view.inputs)
            scope.replace(name, view.definition.sql)
        except duckdb.Error as error:
            raise BrokenFamily(family.name, str(error)) from error
        values = pipeline.features(scope, [family]).select(pl.selectors.starts_with(f"{family.name}."))
    for column in values:
        if len(column) and not column.count():
            log.info("Note: for %s, %s is missing on every example tried. Check its joins.", settings.task, column.name)
