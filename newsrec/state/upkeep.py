"""Keeping each table of stored state equal to its view, with as little work as is safe.

A table is left alone if nothing that its view reads has changed. After a load it is extended, if its view is tagged
`by reader` or `by time`: the same view makes just the touched rows. In every other case it is made anew.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from newsrec.progress import step
from newsrec.state import checksums
from newsrec.state.checksums import LOGS, differing
from newsrec.state.touched import Touched
from newsrec.text import fit_vectors, fit_words
from newsrec.warehouse import stored
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.install import point_at_task
from newsrec.warehouse.lineage import direct_inputs, upstream
from newsrec.warehouse.scope import FileScope
from newsrec.warehouse.seal import seal, stale_inputs
from newsrec.warehouse.settings import default_settings


def follow_load(db: Connection, changed_readers: str | None, language: str | None = None) -> None:
    """Choose the file's task and cut anew, and bring its text and state up to date, inside the load's transaction.

    `changed_readers` names a table with the `user_id` of everyone whose rows the transaction has changed, if known.
    """
    _update(db, changed_readers, language, chooses_settings=True)


def refresh(db: Connection) -> None:
    """Bring the file's text and state up to date with whatever has changed, inside the caller's transaction."""
    _update(db, None, None, chooses_settings=False)


def refresh_if_stale(db: Connection) -> list[str]:
    """As `refresh`, in a transaction of its own if there is need. Returns what had changed."""
    if changed := stale_inputs(db):
        with step("Refreshing the stored state"), db.transaction():
            refresh(db)
    return changed


@contextmanager
def kept_fresh(db: Connection) -> Iterator[None]:
    """For work that needs the state, and writes only its own results: no raw rows, aliases, settings or views.

    The state is brought up to date first. The file is sealed afterwards, so the next command need not check it.
    """
    refresh_if_stale(db)
    db.keeps_state_fresh = True
    try:
        yield
    finally:
        db.keeps_state_fresh = False
    seal(db)


def _update(db: Connection, changed_readers: str | None, language: str | None, *, chooses_settings: bool) -> None:
    with FileScope(db) as scope:
        upkeep = _Upkeep(scope, changed_readers)
        # The settings are chosen from the first reads, and the rest of the state depends on the settings.
        upkeep.update(name for name in upkeep.names if not upkeep.depends_on_settings(name))
        if chooses_settings:
            scope.materialise("task_periods")
            if settings := default_settings(scope):
                scope.configure(**vars(settings))
        point_at_task(scope, scope.views)
        fit_words(scope, language)
        fit_vectors(scope)
        upkeep.update(name for name in upkeep.names if upkeep.depends_on_settings(name))
        checksums.record(scope, upkeep.sums)
    db.after_commit = seal


class _Upkeep:
    def __init__(self, scope: FileScope, changed_readers: str | None) -> None:
        self._scope, self._views = scope, scope.views
        self.names = stored.stored_views(scope.views, scope.task.name)
        self._made_with, self._old_sums = stored.recorded(scope), checksums.recorded(scope)
        self._changed: set[str] = set()  # tables and stored views in which any row may differ
        self._extended: set[str] = set()  # those in which only touched rows do
        self._touched = self._what_was_touched(changed_readers)
        if self._touched:
            self.sums = self._touched.advance(self._old_sums)
            self._extended |= self._touched.logs
        else:
            self.sums = checksums.of_logs(scope)
            self._changed |= differing(self._old_sums, self.sums, LOGS)

    def _what_was_touched(self, changed_readers: str | None) -> Touched | None:
        if changed_readers is None or not self._old_sums.keys() & LOGS or {*stale_inputs(self._scope)} & {*LOGS}:
            return None
        touched = Touched(self._scope, self._scope.frame(f"select user_id from {changed_readers}"))
        sizes = {log: n for log, (n, _) in touched.advance(self._old_sums).items()}
        return touched if sizes == checksums.log_sizes(self._scope) else None  # else rows came or went by other means

    def depends_on_settings(self, name: str) -> bool:
        inputs = upstream(self._views, name, self._scope.task.name)
        return "settings" in inputs or self._views[name].definition.follows_task

    def update(self, names: Iterable[str]) -> None:
        scope, task = self._scope, self._scope.task.name
        self.sums = {log: self.sums[log] for log in LOGS if log in self.sums} | checksums.of_others(scope)
        self._changed |= differing(self._old_sums, self.sums) - {*LOGS, "settings"}
        for name in names:
            made_with = stored.made_with(scope, self._views, name, task)
            sources = upstream(self._views, name, task, stop_at=self.names)
            is_outdated = made_with != self._made_with.get(name) or bool(sources & self._changed)
            if is_outdated or sources & self._extended:
                self._make(name, is_outdated or scope.is_touched(name))  # an override may not go by reader or time
                update = "update state_versions set version = $2, settings = $3, inputs = $4 where view_name = $1"
                scope.execute(update, name, *made_with, sorted({name, *upstream(self._views, name, task)}))
            scope.redefine(name, f"from {quoted(STORED_PREFIX + name)}")

    def _make(self, name: str, is_outdated: bool) -> None:
        scope, touched = self._scope, self._touched
        columns, widen = _WIDENINGS.get(name, ("", None)) if touched else ("", None)
        watched = f"select {columns} from {STORED_PREFIX}{name}"
        if widen:
            scope.replace("rows_before", watched)
        if touched and not is_outdated and self._views[name].definition.extended_by:
            self._extend(name, touched)
            self._extended.add(name)
        else:
            scope.materialise(*direct_inputs(self._views, name, scope.task.name))
            self._write(name, "true", scope.parts(name))
            (self._extended if widen else self._changed).add(name)
        if touched and widen:
            scope.replace(
                "changed_rows", f"(from rows_before except {watched}) union ({watched} except from rows_before)"
            )
            widen(touched)

    def _extend(self, name: str, touched: Touched) -> None:
        if self._views[name].definition.extended_by == "time":
            later = f"counted_at > timestamp '{touched.since.isoformat()}'"
            self._write(name, later, [f"from {quoted(name)} where {later}"])
            return
        by_reader = [other for other in self.names if self._views[other].definition.extended_by == "reader"]
        theirs = "user_id in (from touched_readers)"
        with touched.alone(*by_reader):
            self._write(name, theirs, [f"from {quoted(name)} where {theirs}"])

    def _write(self, name: str, replaced: str, queries: Iterable[str]) -> None:
        table = self._scope.in_file(STORED_PREFIX + name)
        self._scope.execute(f"delete from {table} where {replaced}")
        for query in queries:
            self._scope.execute(f"insert into {table} {query}")


def _stories_changed(touched: Touched) -> None:
    """A story's dates decide whether a list could have held it, so all who have read it are touched."""
    touched.add_readers("select user_id from stored_first_reads semi join changed_rows using (article_id)")


def _bots_changed(touched: Touched) -> None:
    """All that a new bot ever did must leave the counters, and all that a former one did must come back."""
    touched.add_readers("from changed_rows")
    touched.reach_back_to("select user_id from changed_rows")


# Stored views in which a changed row reaches more of the state than the load itself touched, and the columns
# that matter. The function finds the rows that differ in the table `changed_rows`.
_WIDENINGS = {"story_basics": ("*", _stories_changed), "bots": ("user_id, flagged_at", _bots_changed)}
