"""Keeping each table of stored state equal to its view, with as little work as is safe.

A table is left alone if nothing that its view reads has changed. After a load it is extended, if its view is tagged
`by reader`, `by story` or `by time`: the same view, run on the touched part of its inputs, makes just the touched rows.
In every other case it is made anew.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from newsrec.embeddings.upkeep import fit_embedded
from newsrec.progress import step
from newsrec.state import checksums, default_cut
from newsrec.state.checksums import LOGS, RAW, among, differing
from newsrec.state.narrowing import narrowed, time_column
from newsrec.state.touched import Touched
from newsrec.text import extend_words, fit_words, place_stories
from newsrec.warehouse import stored
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.install import point_at_task
from newsrec.warehouse.lineage import direct_inputs, upstream
from newsrec.warehouse.scope import FileScope
from newsrec.warehouse.seal import seal, stale_inputs

FEW_ROWS = 100_000  # past this, and past a quarter of the rows that are stored, making the state anew is quicker
_WORD_TABLES = {"article_languages", "word_stems"}


def follow_load(db: Connection, written_rows: str | None, language: str | None = None) -> None:
    """Choose the file's task and cut anew, and bring its text and state up to date, inside the load's transaction.

    `written_rows` names a table with the `name` of the raw table, and the `row_id`, of each row that the transaction
    has added, changed or removed, if those are known.
    """
    _update(db, written_rows, language, chooses_settings=True)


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


def _update(db: Connection, written_rows: str | None, language: str | None, *, chooses_settings: bool) -> None:
    with FileScope(db) as scope:
        upkeep = _Upkeep(scope, written_rows)
        # The settings are chosen from the first reads, and the rest of the state depends on the settings.
        upkeep.update(name for name in (*_WIDENINGS, *upkeep.names) if not upkeep.depends_on_settings(name))
        if chooses_settings:
            default_cut.choose_settings(scope, upkeep.log_rows, upkeep.changed_from)
        else:
            default_cut.forget_choice(scope)
        point_at_task(scope, scope.views)
        upkeep.update_words(language)
        upkeep.update(upkeep.names)
        upkeep.update_vectors()
        fit_embedded(scope)
        checksums.record(scope, upkeep.sums)
    db.after_commit = seal


class _Upkeep:
    def __init__(self, scope: FileScope, written_rows: str | None) -> None:
        self._scope, self._views = scope, scope.views
        self.names = stored.stored_views(scope.views, scope.task.name)
        self._made_with, self._old_sums = stored.recorded(scope), checksums.recorded(scope)
        self._done: set[str] = set()
        self._touched = self._what_was_touched(written_rows)
        self.sums = self._touched.advance(self._old_sums) if self._touched else checksums.of_raw(scope)
        raw = differing(among(self._old_sums, RAW), self.sums)
        self._changed = set() if self._touched else raw  # tables and stored views in which any row may differ
        self._extended = raw - self._changed  # those in which only touched rows do
        self._measure_others()

    def _what_was_touched(self, written_rows: str | None) -> Touched | None:
        stored_rows = sum(n for n, _ in among(self._old_sums, RAW).values())
        if written_rows is None or not stored_rows:
            return None
        if self._scope.value(f"select count(*) from {written_rows}") > max(FEW_ROWS, stored_rows / 4):
            return None
        if {*stale_inputs(self._scope)} & {*RAW, *_WORD_TABLES, "hash"}:  # another program has been at work
            return None
        return Touched(self._scope, self._scope.frame(f"select distinct name, row_id from {written_rows}"))

    def _measure_others(self, extended: Iterable[str] = ()) -> None:
        self.sums = among(self.sums, RAW) | checksums.of_others(self._scope)
        others = differing(self._old_sums, self.sums) - {*RAW, "settings"}
        self._extended |= others.intersection(extended)
        self._changed |= others.difference(extended)

    @property
    def log_rows(self) -> int:
        return sum(n for n, _ in among(self.sums, LOGS).values())

    @property
    def changed_from(self) -> datetime:
        """The time of the first row of the logs that counts differently now."""
        if not self._touched or self._changed & {"first_reads", "bots"} or self._scope.is_touched("task_periods"):
            return datetime.min
        return self._touched.earliest

    def depends_on_settings(self, name: str) -> bool:
        inputs = upstream(self._views, name, self._scope.task.name)
        return "settings" in inputs or self._views[name].definition.follows_task

    def update_words(self, language: str | None) -> None:
        scope, touched = self._scope, self._touched
        is_extended = False
        if touched and language is None and not self._is_outdated("article_terms"):
            with self._part("article_texts", "story", touched):
                is_extended = extend_words(scope, "touched_stories")
        if not is_extended:
            fit_words(scope, language)
        self._measure_others(_WORD_TABLES if is_extended else ())

    def update_vectors(self) -> None:
        scope, text = self._scope, {"article_terms", "training_articles", "key_terms"}
        if not self._touched or text & self._changed:
            place_stories(scope)
        elif text & self._extended:
            place_stories(scope, "touched_stories")

    def update(self, names: Iterable[str]) -> None:
        """Bring these tables up to date, each after those that it reads."""
        scope = self._scope
        for name in names:
            if name in self._done:
                continue
            self._done.add(name)
            self.update(source for source in self.names if source in self._sources(name))
            is_outdated = self._is_outdated(name)
            is_reached, by = not is_outdated and self._is_reached(name), self._by(name)
            if is_reached and by and self._touched:
                self._extend(name, by, self._touched)
            elif is_reached or is_outdated:
                self._make(name, is_outdated)
            if is_outdated:
                task = scope.task.name
                made_with, inputs = stored.made_with(scope, self._views, name, task), upstream(self._views, name, task)
                update = "update state_versions set version = $2, settings = $3, inputs = $4 where view_name = $1"
                scope.execute(update, name, *made_with, sorted({name, *inputs}))
            scope.redefine(name, f"from {quoted(STORED_PREFIX + name)}")

    def _sources(self, name: str) -> set[str]:
        return upstream(self._views, name, self._scope.task.name, stop_at=self.names)

    def _readers_of(self, name: str) -> list[str]:
        return [other for other in self.names if name in self._sources(other)]

    def _is_outdated(self, name: str) -> bool:
        """Whether it must be made whole. An override may not go by reader, story or time as the shipped view does."""
        scope, sources = self._scope, self._sources(name)
        if sources & self._changed or (sources & self._extended and scope.is_touched(name)):
            return True
        return stored.made_with(scope, self._views, name, scope.task.name) != self._made_with.get(name)

    def _is_reached(self, name: str) -> bool:
        """Whether what the load touched can change its rows."""
        if not self._touched or not self._sources(name) & self._extended:
            return False
        definition = self._views[name].definition
        if "fitted" in definition.tags and not definition.extended_by:
            return self._touched.reaches_before(self._scope.value("select test_from from settings"))
        return True

    def _make(self, name: str, is_outdated: bool) -> None:
        scope, table = self._scope, STORED_PREFIX + name
        scope.materialise(*direct_inputs(self._views, name, scope.task.name))
        # A statistic of the training period often comes out the same, and then nothing above it need be made.
        is_watched = not is_outdated and self._readers_of(name)
        if is_watched:
            scope.replace("rows_before", f"from {table}")
        scope.execute(f"delete from {scope.in_file(table)}")
        self._insert(table, scope.parts(name))
        if not is_watched or self._differs(f"from {table}"):
            self._changed.add(name)

    def _extend(self, name: str, by: str, touched: Touched) -> None:
        scope, table = self._scope, STORED_PREFIX + name
        if name == "first_reads":  # a like changes the row of the read, however long before that was
            touched.reach_back("semi join (from changed_rows where is_strong) using (user_id, article_id)")
        replaced = touched.clause(by, time_column(scope, table))
        columns, widen = _WIDENINGS.get(name, ("", None))
        if widen:
            scope.replace("rows_before", f"select {columns} from {table} {replaced}")
        with self._part(name, by, touched):
            rows = f"from {quoted(name)}"
            if by == "reader" and "reader" in map(self._by, self._readers_of(name)):
                rows = touched.keep(table, rows)
            scope.execute(
                f"delete from {scope.in_file(table)} where rowid in (select {table}.rowid from {table} {replaced})"
            )
            self._insert(table, [f"{rows} {replaced}"])
        if widen:
            if not self._differs(f"select {columns} from {table} {replaced}"):
                return
            widen(touched)
        self._extended.add(name)

    def _insert(self, table: str, queries: Iterable[str]) -> None:
        at = time_column(self._scope, table)
        for query in queries:
            self._scope.execute(f"insert into {self._scope.in_file(table)} {query} {f'order by {at}' if at else ''}")

    def _differs(self, rows: str) -> bool:
        """Whether these are not the `rows_before`. The rows that differ are left in the table `differences`."""
        self._scope.replace("differences", f"(from rows_before except {rows}) union ({rows} except from rows_before)")
        return bool(self._scope.rows("select 1 from differences limit 1"))

    def _by(self, name: str) -> str | None:
        return self._views[name].definition.extended_by if name in self.names else None

    @contextmanager
    def _part(self, name: str, by: str, touched: Touched) -> Iterator[None]:
        """Inside the block, what the view reads holds only the touched readers, stories or days."""
        raw, kinds, rows = {
            "reader": ({*LOGS, "raw_readers"}, {"reader"}, touched.of_readers),
            "story": ({*LOGS, "raw_articles"}, {"story"}, touched.of_stories),
            "time": ({*LOGS}, {"reader", "time"}, touched.of_last_days),
        }[by]
        sources = self._sources(name)
        tables = [*(sources & raw & self.sums.keys()), *(STORED_PREFIX + s for s in sources if self._by(s) in kinds)]
        with narrowed(self._scope, {table: rows(table) for table in tables}):
            yield


def _stories_changed(touched: Touched) -> None:
    """A story's dates decide whether a list could have held it, so all who have read it are touched."""
    touched.note_differing_stories()
    touched.add_readers("""
        select user_id, due_at as since from stored_first_reads semi join differences using (article_id)
        where due_at >= (select min(first_logged_at) from stored_first_logs semi join differences using (article_id))
    """)


def _bots_changed(touched: Touched) -> None:
    """All that a new bot ever did must leave the counters, and all that a former one did must come back."""
    touched.add_readers("select user_id, timestamp '9999-01-01' as since from differences")
    first_at = touched.reach_back("semi join differences using (user_id)")
    touched.since, touched.earliest = min(touched.since, first_at), min(touched.earliest, first_at)


# Stored views in which a changed row reaches more of the state than the load itself touched, and the columns
# that matter. The function finds the rows that differ in the table `differences`.
_WIDENINGS = {
    "story_basics": ("*", _stories_changed),
    "bots": ("user_id, flagged_at", _bots_changed),
    "article_terms": ("*", Touched.note_differing_stories),
}
