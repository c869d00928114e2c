"""Loading files, all of them or none."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from newsrec.names import Names
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log
from newsrec.sources.batch import Batch
from newsrec.sources.databases import with_results
from newsrec.sources.demo_data import holds_only_demo, remove_demo
from newsrec.sources.embedding import embed_new
from newsrec.sources.files import Inputs, found_files
from newsrec.sources.options import ColumnMap, Options
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.notebook import as_html


@dataclass(frozen=True)
class Loaded:
    files: pl.DataFrame  # a row for each file: what it holds, and how much was new, replaced, unchanged and removed
    mapping: pl.DataFrame  # a row for each column of the files that were read: its field, and some values as parsed
    notes: list[str]

    def __str__(self) -> str:
        files = self.files.drop_nulls("kind").group_by("kind", maintain_order=True)
        totals = files.agg(pl.len(), pl.sum("new", "replaced", "unchanged"))
        line = "{kind} in {len:,} file(s): {new:,} new, {replaced:,} replaced, {unchanged:,} unchanged."
        return "\n".join(line.format_map(row).capitalize() for row in totals.iter_rows(named=True))

    def _repr_html_(self) -> str:
        return as_html("Loaded", str(self), self.files, self.mapping, *self.notes)


def load(
    paths: Inputs,
    *,
    db: PathLike = DEFAULT_DB,
    query: str | Sequence[str] | None = None,
    map: ColumnMap = None,
    timezone: str | None = None,
    dates: str | None = None,
    implicit: Names = None,
    explicit: Names = None,
    strong: Names = None,
    reads: Names = None,
    drop: Names = None,
    encoding: str | None = None,
    replace: bool = False,
    language: str | None = None,
    dry_run: bool = False,
    simulated: bool = False,
) -> Loaded:
    """Add files, folders, zips, globs, frames, DuckDB relations or Arrow tables to the database, made if need be.

    `query` is a SELECT, or several, for each DuckDB file, SQLite file or PostgreSQL address among `paths`.
    `map` names a field's column, as `{"user_id": "visitor"}`. `timezone` is that of times that name none, and `dates`
    is `day-first` or `month-first`. `implicit` and `explicit` name further rating columns. `reads` names further event
    types that are reads, and `strong` those that are stronger. `drop` names columns not to store, and `encoding` is
    that of text which is not UTF-8. All these are remembered for later files with the same columns.
    A load only adds rows or updates them. With `replace`, it also removes those of earlier files at the same paths.
    `dry_run` does all the work and keeps nothing. `simulated` marks the rows as made up.
    """
    options = Options.of(map, timezone, dates, implicit, explicit, strong, reads, drop, encoding)
    queries = [query] if isinstance(query, str) else list(query or [])
    with (
        found_files(with_results(paths, queries) if queries else paths) as files,
        _changing(Path(db), dry_run) as warehouse,
    ):
        replaces_demo = not simulated and holds_only_demo(warehouse)
        if replaces_demo:
            remove_demo(warehouse)
        batch = Batch(warehouse, files, options, is_simulated=simulated, is_trial=dry_run, replaces=replace)
        if replaces_demo:
            batch.notes.append("This replaces the demo's data and runs. Your own features, aliases and views stay.")
        for file in files:
            batch.add(file)
        batch.finish(language, is_everything=replaces_demo)
    for note in batch.notes:
        log.info("Note: %s", note)
    files_done, mapping = (pl.DataFrame(rows, infer_schema_length=None) for rows in (batch.files, batch.mapping))
    return Loaded(files_done, mapping, batch.notes)


@contextmanager
def _changing(db: Path, dry_run: bool) -> Iterator[Connection]:
    """The database inside a transaction. A dry run rolls it back, and leaves no new file."""
    with open_warehouse(db, "create") as warehouse:
        with warehouse.transaction(keep=not dry_run):
            yield warehouse
        if dry_run:
            warehouse.remove_if_new()
        else:
            embed_new(warehouse)
