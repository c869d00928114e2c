"""The files of one load: which are read, which earlier ones they replace, and what is recorded of each."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.progress import step
from newsrec.sources.decisions import Decisions
from newsrec.sources.event_types import OF_LAYOUT, USUAL
from newsrec.sources.fields import find, plain
from newsrec.sources.files import File
from newsrec.sources.formats import read_table
from newsrec.sources.formats.table import EmptyFileError, Table
from newsrec.sources.logs import LOGS
from newsrec.sources.merging import Changes
from newsrec.sources.options import Options, remember, remembered
from newsrec.sources.personal import is_dropped
from newsrec.sources.reading import Reading
from newsrec.sources.settling import OTHER_TABLES, settle
from newsrec.sources.storing import Account, store
from newsrec.sources.summary import column_notes, file_notes, mapping_rows
from newsrec.sources.unloading import remove_sources
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.migration import FORMAT_VERSION
from newsrec.warehouse.settings import utc_now


class Batch:
    def __init__(
        self, db: Connection, given: list[File], options: Options, *, is_simulated: bool, is_trial: bool, replaces: bool
    ) -> None:
        self._db, self._given, self._options = db, given, options
        self._is_simulated, self._is_trial, self._replaces = is_simulated, is_trial, replaces
        self._decisions = Decisions(db)
        self._next_id = self._first_id = db.value("select coalesce(max(source_id), 0) + 1 from sources")
        self._dropped_before = [column for options in remembered(db) for column in options.drop]
        self._columns: list[str] = []
        self._accounts: list[Account] = []
        self._has_removed = False
        self.files: list[dict[str, Any]] = []
        self.mapping: list[dict[str, str | None]] = []
        self.notes: list[str] = []

    def add(self, file: File) -> None:
        described: dict[str, Any] = {"source_id": None, "file": str(file), "layout": None, "kind": None}
        try:
            source_id, changes = self._take(file)
        except EmptyFileError:
            self.notes.append(f"{file} is empty.")
            self.files.append(described | Changes()._asdict() | {"left_out": 0, "rejected": 0})
            return
        finally:
            file.close()
        query = "select kind, layout, rows_left_out, rows_rejected, mapping from sources where source_id = $1"
        [(kind, layout, left_out, rejected, mapping)] = self._db.rows(query, source_id)
        self._columns += json.loads(mapping)["header"]
        described |= {"source_id": source_id, "layout": layout, "kind": kind}
        self.files.append(described | changes._asdict() | {"left_out": left_out, "rejected": rejected})

    def finish(self, language: str | None, is_everything: bool) -> None:
        """Check the load as a whole, and settle what its rows mean."""
        db = self._db
        if not db.rows("select 1 from sources limit 1"):
            raise NewsrecError(f"{self._given[0]} is empty, so there is nothing to load.")
        self._check_columns()
        self._check_readers()
        if self._accounts or self._has_removed or language:
            self._erase_forgotten_cookies()
            if self._options.reads or self._options.strong:
                for account in {tuple(account.plan.table.header): account for account in self._accounts}.values():
                    self._reclassify(account)
            settle(self._decisions, 0 if self._has_removed else self._first_id, language, is_everything)
            self.notes += dict.fromkeys(note for account in self._accounts for note in column_notes(account))
            self.notes += file_notes(db, self._first_id)

    def _take(self, file: File) -> tuple[int, Changes]:
        """A file that has not changed is read again only with other options, or if an older format stored it."""
        known = self._db.frame(
            """
            select source_id, path = $1 as is_here, digest = $2 as is_same, format_version, records,
                mapping::varchar as mapping
            from sources where path = $1 or (digest = $2 and format_version < $3 and source_id < $4)
            order by is_here desc, source_id desc
            """,
            str(file.path),
            file.digest,
            FORMAT_VERSION,
            self._first_id,
        )
        latest = known.row(0, named=True) if known.height and known["is_same"][0] else None
        outdated = known.filter("is_same", pl.col("format_version") < FORMAT_VERSION)["source_id"].head(1).to_list()
        earlier = known.filter("is_here")["source_id"].to_list() if self._replaces else []
        if self._replaces and not earlier:
            self.notes.append(f"{file} replaces nothing, as no earlier file had its path. `unload` removes any other.")
        if latest is None or outdated:
            return self._store(file, sorted({*earlier, *outdated}), is_same_file=bool(outdated))
        stored = json.loads(latest["mapping"])
        used = Options(**stored["options"])
        if self._options.within(stored["header"]).over(used) != used or self._is_trial or len(earlier) > 1:
            return self._store(file, sorted({*earlier, latest["source_id"]}), is_same_file=not self._replaces)
        return latest["source_id"], Changes(unchanged=latest["records"])

    def _store(self, file: File, replaced: list[int], is_same_file: bool) -> tuple[int, Changes]:
        db, source_id = self._db, self._next_id
        with step(f"Reading {file}", is_minor=True):
            reading = Reading.of(db, file, self._options)
            account = store(db, reading, source_id, others=self._other_tables(file), replacing=replaced)
        self._next_id += 1
        self._record(source_id, file, account)
        for log in LOGS.values():
            self._decisions.touch(log, "source_id = $1", source_id, is_open=not account.has_whole_lists)
        for table in OTHER_TABLES:
            self._decisions.touch_others(table, "source_id = $1", source_id)
        changes = account.changes
        if replaced:
            self._has_removed = True
            for log in LOGS.values():
                revised = "revised_by in (select unnest($2::integer[]))"
                db.execute(f"update {log.table} set revised_by = $1 where {revised}", source_id, replaced)
            gone = max(sum(remove_sources(self._decisions, replaced).values()) - changes.replaced, 0)
            again = min(gone, changes.new) if is_same_file else 0  # the same rows, read another way
            changes = Changes(changes.new - again, changes.replaced + again, changes.unchanged, gone - again)
            if changes.removed:
                self.notes.append(f"{file}: {changes.removed:,} record(s) of the earlier file were removed.")
        return source_id, changes

    def _record(self, source_id: int, file: File, account: Account) -> None:
        plan = account.plan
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
            "rows_read": account.loaded + account.left_out + account.rejected,
            "rows_loaded": account.loaded,
            "rows_left_out": account.left_out,
            "rows_rejected": account.rejected,
            "records": sum(account.changes),
            "first_at": account.span[0],
            "last_at": account.span[1],
            "notes": account.notes,
        }
        types = {"notes": pl.List(pl.String), "first_at": pl.Datetime(), "last_at": pl.Datetime()}
        self._db.append("sources", pl.DataFrame([source], schema_overrides=types))
        remember(self._db, str(file.path), plan.table.header, account.options)
        self._accounts.append(account)
        self.mapping += mapping_rows(account)
        self.notes += [f"{file}: {note}" for note in account.notes]

    def _other_tables(self, file: File) -> Iterator[Table]:
        """These are read only if the file does not show the order of day and month."""
        for other in self._given:
            if other is not file:
                with suppress(NewsrecError):
                    yield read_table(other, self._options.columns, self._options.encoding)
                other.close()

    def _reclassify(self, account: Account) -> None:
        """`--reads` and `--strong` also hold for the stored rows of files like this one."""
        plan, options = account.plan, account.options
        if "event_type" not in plan.columns or "is_strong" in plan.columns:
            return
        header, alike = set(map(plain, plan.table.header)), []
        for source_id, text in self._db.rows("select source_id, mapping from sources where layout = $1", plan.layout):
            mapping = json.loads(text)
            other = {plain(name.split(".")[0]) for name in mapping["header"]}
            if "event_type" in mapping["fields"] and (header <= other or other <= header or plan.layout in OF_LAYOUT):
                alike.append(source_id)
        theirs = "source_id in (select unnest($1::integer[]))"
        types = self._db.frame(f"select distinct event_type from raw_events where {theirs}", alike)
        kinds = OF_LAYOUT.get(plan.layout, USUAL).and_also(options.reads, options.strong)
        with self._db.lend(types.hstack(kinds.classify(types["event_type"])), "load_event_types"):
            self._decisions.decide(LOGS["events"], "event_kinds", alike)

    def _check_columns(self) -> None:
        """A column that no file has is a slip, and with --drop it would store what was meant to be kept out."""
        options, columns = self._options, list(dict.fromkeys(self._columns))
        unknown = [name for name in options.columns if name not in options.within(columns).columns]
        unknown += [name for name in options.drop if not any(is_dropped(column, [name]) for column in columns)]
        if columns and (unknown := [name for name in unknown if not find(self._dropped_before, [name])]):
            raise NewsrecError(
                f"No file has a column named '{unknown[0]}'. The columns are: {', '.join(columns[:40])}."
            )

    def _check_readers(self) -> None:
        """One shard may have no readers. If no file has any, the wrong column was taken for them."""
        nameless = [account for account in self._accounts if account.nobodys and account.nobodys == account.stored]
        has_any = " or ".join(f"exists (from {log.table} where user_id is not null)" for log in LOGS.values())
        if nameless and nameless[0].plan.layout != "ga4" and not self._db.value(f"select {has_any}"):
            raise NewsrecError(
                f"No row of {nameless[0].plan.table.file} has a reader id. "
                "If another column names the reader, add --map user_id=COLUMN."
            )

    def _erase_forgotten_cookies(self) -> None:
        """Rows that were stored under a cookie before a forgotten reader was seen to log in on it."""
        if self._accounts and self._db.rows("select 1 from load_forgotten limit 1"):
            theirs = "is_anonymous and user_id in (from load_forgotten)"
            for log in LOGS.values():
                self._decisions.touch(log, theirs)
                self._db.execute(f"delete from {log.table} where {theirs}")
            self._has_removed = True
