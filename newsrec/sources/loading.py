"""Loading files, all of them or none."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.names import Names
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log, step
from newsrec.sources.demo_data import holds_only_demo, remove_demo
from newsrec.sources.files import File, Inputs, found_files
from newsrec.sources.options import ColumnMap, Options, remember
from newsrec.sources.settling import Changes, settle_file, settle_source
from newsrec.sources.storing import store
from newsrec.sources.summary import file_notes, mapping_rows
from newsrec.sources.unloading import remove_sources
from newsrec.sources.writer import statement
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.settings import utc_now


@dataclass(frozen=True)
class Loaded:
    files: pl.DataFrame  # a row for each file: what it holds, and how much was new, replaced, unchanged and removed
    mapping: pl.DataFrame  # a row for each column of the files that were read: its field, and some values as parsed
    notes: list[str]

    def __str__(self) -> str:
        totals = self.files.group_by("kind", maintain_order=True).agg(pl.len(), pl.sum("new", "replaced", "unchanged"))
        line = "{kind} in {len:,} file(s): {new:,} new, {replaced:,} replaced, {unchanged:,} unchanged."
        return "\n".join(line.format_map(row).capitalize() for row in totals.iter_rows(named=True))


def load(
    paths: Inputs,
    *,
    db: PathLike = DEFAULT_DB,
    map: ColumnMap = None,
    timezone: str | None = None,
    dates: str | None = None,
    implicit: Names = None,
    explicit: Names = None,
    strong: Names = None,
    language: str | None = None,
    dry_run: bool = False,
    simulated: bool = False,
) -> Loaded:
    """Add files, folders, zips, globs, or Polars or pandas frames to the database, which is made if need be.

    `map` names a field's column, as `{"user_id": "visitor"}`. `timezone` is that of times that name none, and `dates`
    is `day-first` or `month-first`. `implicit` and `explicit` name further rating columns, and `strong` further event
    types that are stronger than a read. All six are remembered for later files with the same columns.
    `dry_run` does all the work and keeps nothing. `simulated` marks the rows as made up.
    """
    options = Options.of(map, timezone, dates, implicit, explicit, strong)
    with found_files(paths) as files, _changing(Path(db), dry_run) as warehouse:
        batch = _Batch(warehouse, files, options, simulated, dry_run)
        if not simulated and holds_only_demo(warehouse):
            remove_demo(warehouse)
            batch.notes.append("This replaces the demo's data and runs. Your own features, aliases and views stay.")
        for file in files:
            batch.add(file)
        if unknown := [column for column in options.columns if column not in options.within(batch.columns).columns]:
            known = ", ".join(list(dict.fromkeys(batch.columns))[:40])
            raise NewsrecError(f"No file has a column named '{unknown[0]}'. The columns are: {known}.")
        if batch.has_changed or language:
            settle_file(warehouse, language)
            batch.notes += file_notes(warehouse)
    for note in batch.notes:
        log.info("Note: %s", note)
    return Loaded(pl.DataFrame(batch.files), pl.DataFrame(batch.mapping, infer_schema_length=None), batch.notes)


@contextmanager
def _changing(db: Path, dry_run: bool) -> Iterator[Connection]:
    """The database inside a transaction. A dry run rolls it back, and makes no file."""
    with TemporaryDirectory(prefix="newsrec-") as scratch:
        path = Path(scratch) / "trial.duckdb" if dry_run and not db.exists() else db
        with open_warehouse(path, "create") as warehouse, warehouse.transaction(keep=not dry_run):
            yield warehouse


class _Batch:
    """The files of one load."""

    def __init__(self, db: Connection, given: list[File], options: Options, is_simulated: bool, is_trial: bool) -> None:
        self._db, self._options, self._is_simulated, self._is_trial = db, options, is_simulated, is_trial
        self._given = given
        self.files: list[dict[str, Any]] = []
        self.mapping: list[dict[str, str | None]] = []
        self.notes: list[str] = []
        self.columns: list[str] = []
        self.has_changed = False

    def add(self, file: File) -> None:
        source_id, changes = self._take(file)
        query = "select kind, layout, rows_left_out, rows_rejected, mapping from sources where source_id = $1"
        [(kind, layout, left_out, rejected, mapping)] = self._db.rows(query, source_id)
        self.columns += json.loads(mapping)["header"]
        described = {"source_id": source_id, "file": str(file), "layout": layout, "kind": kind}
        self.files.append(described | changes._asdict() | {"left_out": left_out, "rejected": rejected})

    def _take(self, file: File) -> tuple[int, Changes]:
        """A file that has not changed is read again only with other options, and then replaces what it gave."""
        query = "select digest, source_id, records, mapping from sources where path = $1 order by source_id desc"
        known = self._db.rows(query, str(file.path))
        if not known or known[0][0] != file.digest:
            return self._store(file)
        _, earlier, records, mapping = known[0]
        stored = json.loads(mapping)
        used = Options(**stored["options"])
        is_same = self._options.within(stored["header"]).over(used) == used
        if is_same and not self._is_trial:
            return earlier, Changes(unchanged=records)
        remove_sources(self._db, [earlier])
        source_id, changes = self._store(file)
        if is_same:
            return source_id, Changes(unchanged=records)
        again = min(changes.new, records)
        return source_id, changes._replace(new=changes.new - again, replaced=changes.replaced + again)

    def _store(self, file: File) -> tuple[int, Changes]:
        source_id = self._db.value("select coalesce(max(source_id), 0) + 1 from sources")
        with step(f"Reading {file}", is_minor=True):
            account = store(self._db, file, self._options, source_id, others=self._given)
        plan, left_out = account.plan, account.left_out.total()
        mapping = {"fields": plan.columns, "options": account.options.given, "header": plan.table.columns}
        source = {
            "source_id": source_id,
            "path": str(file.path),
            "layout": plan.layout,
            "kind": plan.kind,
            "loaded_at": utc_now(),
            "is_simulated": self._is_simulated,
            "digest": file.digest,
            "mapping": json.dumps(mapping),
            "rows_read": account.loaded + left_out + account.rejected,
            "rows_loaded": account.loaded,
            "rows_left_out": left_out,
            "rows_rejected": account.rejected,
            "notes": account.notes,
        }
        self._db.append("sources", pl.DataFrame([source], schema_overrides={"notes": pl.List(pl.String)}))
        remember(self._db, str(file.path), plan.table.columns, account.options)
        changes = settle_source(self._db, source_id, plan.kind)
        self.has_changed = True
        self.mapping += mapping_rows(account)
        self.notes += [f"{file}: {note}" for note in account.notes]
        for (earlier,) in self._db.rows(statement("unrevised_versions"), source_id):
            self.notes.append(
                f"{file} covers the period of its earlier version, but with mostly other rows, so both count. "
                f"If it was meant to replace that, run `newsrec unload {earlier}`."
            )
        return source_id, changes
