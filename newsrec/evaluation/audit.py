"""`audit`: which feature columns see their own label or the future. Its verdicts keep leaks out of models."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import time

import polars as pl

from newsrec import pipeline
from newsrec.evaluation.audit_trials import PASSES, Trials
from newsrec.families import Family, every_family, families
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log, step
from newsrec.tasks.schedule import Length, Schedule
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import FEATURE_PREFIX
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Moment, Settings, resolve, resolve_scheduled, supported_tasks
from newsrec.warehouse.stored import data_version

_VERDICTS = pl.Schema(
    dict.fromkeys(["task", "replay", "family", "feature", "verdict", "user_id", "article_id"], pl.String())
    | {"occurred_at": pl.Datetime(), "value": pl.Float64(), "altered_value": pl.Float64(), "schedule": pl.String()}
)
# Features can hide a run's test labels in these, and they are often empty when the audit looks.
_RESULT_TABLES = """
    select table_name from duckdb_columns() semi join duckdb_tables() using (table_oid) where column_name = 'run_id'
    union values ('recommendations'), ('related_stories'), ('feature_audits')
"""
_STORED = """
    select * exclude (version, data_version) from feature_audits
    where task = $1 and replay = $2 and family = $3 and version = $4 and schedule is not distinct from $6
    qualify bool_or(verdict != 'passes' or coalesce(data_version = $5, true)) over ()
    order by rowid
"""


def audit(
    task: str | None = None,
    *,
    db: PathLike = DEFAULT_DB,
    test_from: Moment | None = None,
    replay: str | None = None,
    every: Length | None = None,
    at: str | time | None = None,
    timezone: str | None = None,
) -> pl.DataFrame:
    """Test every feature family by experiment, on one task or on each that the data supports.

    One row is a column. Its `verdict` is `passes` or says what is wrong, and then the row shows an example.
    `every`, `at` and `timezone` say when lists are remade, as for `compare`.
    """
    with pipeline.opened(db) as (warehouse, scope):
        scope.materialise("task_periods")
        is_one = any(option is not None for option in (task, every, at, timezone))
        tasks = [task] if is_one else supported_tasks(scope) or [resolve(scope).task]
        runs = [resolve_scheduled(scope, name, test_from, replay, every, at, timezone) for name in tasks]
        for note in _set_aside(warehouse):
            log.info("Note: %s", note)
        for note in unverified_notes(scope):
            log.info("Note: %s", note)
        return audit_families(warehouse, runs)


def unverified_notes(db: Connection, names: Collection[str] | None = None) -> list[str]:
    """A note on each unverified family of any task, or on each of those named."""
    return [
        family.unverified_note
        for family in every_family(db)
        if family.unvouched and family.name in (names or [family.name])
    ]


def usable_families(
    warehouse: Connection, scope: Scope, schedule: Schedule | None = None, trusts_old_passes: bool = False
) -> tuple[list[Family], list[str]]:
    """As `leak_free_families`, less the unverified ones: those that a served model may learn from."""
    passed, notes = leak_free_families(warehouse, scope, schedule, trusts_old_passes)
    return [family for family in passed if not family.unvouched], notes


def leak_free_families(
    warehouse: Connection, scope: Scope, schedule: Schedule | None, trusts_old_passes: bool = False
) -> tuple[list[Family], list[str]]:
    """The families of the scope's task in which no leak is found, and a note on each other or unverified one.

    A family that the analyst wrote, or that reads a view of theirs, is audited first unless it has a verdict. A leak
    stands until the SQL changes; a pass, until the data does too, unless it `trusts_old_passes`. Call this before
    `record_run`, on a new scope.
    """
    every, notes = families(scope, on_request=True), _set_aside(warehouse)
    doubted = [family for family in every if scope.is_touched(family.view)]
    if doubted:
        scope.materialise("task_periods")
    if not doubted or scope.task.name not in supported_tasks(scope):  # with no examples, nothing is learnt
        return every, notes + [family.unverified_note for family in every if family.unvouched]
    # The default cut, as the scope's own may leave no test period.
    settings = resolve(scope, scope.task.name, None, scope.value("select replay from settings"), schedule)
    data = None if trusts_old_passes else data_version(warehouse)
    stored = {
        family: warehouse.frame(
            _STORED, settings.task, settings.replay, family.name, scope.views[family.view].version, data, _key(schedule)
        )
        for family in doubted
    }
    fresh = audit_families(
        warehouse, [(settings, schedule)], [family.name for family, rows in stored.items() if rows.is_empty()]
    )
    failed = pl.concat([fresh, *stored.values()]).filter(pl.col("verdict") != PASSES).unique("family", keep="first")
    for family, feature, verdict in failed.select("family", "feature", "verdict").sort("family").rows():
        why = f"its column {feature} {verdict}. `newsrec audit` shows an example." if feature else f"it {verdict}"
        notes.append(f"The feature family {family} is left out: {why}")
    passed = [family for family in every if family.name not in failed["family"]]
    return passed, notes + [family.unverified_note for family in passed if family.unvouched]


def audit_families(
    warehouse: Connection, runs: Iterable[tuple[Settings, Schedule | None]], names: Collection[str] | None = None
) -> pl.DataFrame:
    """Test the named families, or all, under each of the settings, and store their verdicts.

    A family that cannot be tested gets one row with no `feature`, which is not stored.
    """
    verdicts = pl.concat([_VERDICTS.to_frame(), *(_test(warehouse, *run, names) for run in runs)])
    if verdicts["feature"].count():
        _store(warehouse, verdicts.drop_nulls("feature"))
    return verdicts


def _test(
    warehouse: Connection, settings: Settings, schedule: Schedule | None, names: Collection[str] | None
) -> pl.DataFrame:
    with Scope(warehouse, settings) as scope:
        wanted = [family for family in families(scope, on_request=True) if names is None or family.name in names]
        if not wanted:
            return _VERDICTS.to_frame()
        pipeline.follow(scope, schedule)
        results = {name for (name,) in warehouse.rows(_RESULT_TABLES)}
        untested = {
            family.name: f"reads {min(read)}, which holds the results of earlier runs."
            for family in wanted
            if (read := scope.inputs_of(family.view) & results)
        }
        with step(f"Auditing {settings.task} features", settings.replay):
            trials = Trials(scope, [family for family in wanted if family.name not in untested])
            findings = trials.findings()
    untested |= {family: f"cannot be computed. {problem}" for family, problem in trials.broken.items()}
    rows = [{"family": family, "verdict": verdict} for family, verdict in untested.items()]
    for column, finding in findings.items():
        family, _, feature = column.partition(".")
        if family not in untested:
            rows.append({"family": family, "feature": feature} | asdict(finding))
    return pl.DataFrame(rows, _VERDICTS).with_columns(
        task=pl.lit(settings.task),
        replay=pl.lit(settings.replay),
        schedule=pl.lit(_key(schedule), pl.String),
        occurred_at=pl.when(settings.is_temporal).then("occurred_at"),
    )


def _key(schedule: Schedule | None) -> str | None:
    return str(schedule) if schedule else None


def _store(warehouse: Connection, verdicts: pl.DataFrame) -> None:
    versions = dict(warehouse.rows("select view_name, version from view_catalog"))
    rows = verdicts.with_columns(
        version=(FEATURE_PREFIX + pl.col("family")).replace(versions), data_version=pl.lit(data_version(warehouse))
    )
    with warehouse.transaction(), warehouse.lend(rows, "verdicts"):
        key = "(task, replay, family, version, coalesce(schedule, ''))"
        warehouse.execute(f"delete from feature_audits where {key} in (select {key} from verdicts)")
        warehouse.execute("insert into feature_audits by name from verdicts")


def _set_aside(warehouse: Connection) -> list[str]:
    return [
        f"Your {name} is set aside until you mend or remove it. {problem}"
        for name, problem in warehouse.rows("select view_name, problem from broken_views order by 1")
    ]
