"""Opening the database file."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import duckdb

from newsrec.errors import NewsrecError
from newsrec.limits import limits
from newsrec.paths import PathLike
from newsrec.progress import log
from newsrec.warehouse.connection import Connection, literal
from newsrec.warehouse.install import release
from newsrec.warehouse.migration import FORMAT_VERSION, UNFINISHED, migrate
from newsrec.warehouse.seal import is_sealed

CONFIG: dict[str, Any] = {
    "storage_compatibility_version": "v1.4.0",  # what BI drivers embed
    # The file may be someone else's, and its views must not fetch extensions or reach Python's variables.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
WAIT_VARIABLE, WAIT_SECONDS = "NEWSREC_WAIT", 120  # for a file that another process has open

_LOCKED = re.compile("Could not set lock|used by another process|already open")
_OPEN_HERE = re.compile("different configuration|Unique file handle conflict")
_NO_ROOM = re.compile("No space left on device|Disk quota exceeded|File too large|not enough space on the disk")


class Warehouse(Connection):
    """An open newsrec file."""

    def __init__(self, con: duckdb.DuckDBPyConnection, path: Path, *, was_missing: bool = False) -> None:
        super().__init__(con)
        self.path = path
        self._is_new = was_missing and not self.rows("from duckdb_tables() limit 1")  # else another process came first

    def remove_if_new(self) -> None:
        """Leave no file, if opening it made it. Nothing more can be done with it then."""
        if self._is_new:
            self.before_replacing()
            Path(f"{self.path}.wal").unlink(missing_ok=True)
            self.path.unlink(missing_ok=True)

    def before_replacing(self) -> None:
        """The lock is kept if it can be, so that no waiting job writes to a file that is about to go."""
        if os.name == "nt":  # which cannot remove an open file
            self.con.close()
        else:
            with suppress(duckdb.Error):  # so that closing it leaves the next file's write-ahead log alone
                self.execute("pragma disable_checkpoint_on_shutdown")


@contextmanager
def open_warehouse(db: PathLike, mode: Literal["read", "write", "create"] = "write") -> Iterator[Warehouse]:
    """Open `db` with its views up to date. `create` also makes a missing file, and leaves none if the block fails.

    No SQL can read or write any file but this one.
    """
    path = Path(db)
    is_new = not path.exists()
    if is_new and mode != "create":
        raise NewsrecError(f"There is no database at {path}. Make one with `newsrec load PATH`, or name it with --db.")
    if not path.parent.is_dir():
        raise NewsrecError(f"There is no folder {path.parent} to make the database in.")
    is_summary = False
    try:
        with connect(path, read_only=mode == "read") as con:
            warehouse = Warehouse(con, path, was_missing=is_new)
            try:
                is_current = _check(warehouse, mode)
                has_views = warehouse.rows("from duckdb_tables() where table_name = 'view_catalog'")
                is_summary = is_current and not has_views
                if mode != "read" and not (is_current and is_sealed(warehouse)):
                    migrate(warehouse)
                if mode != "read" or is_current:
                    yield warehouse
                    return
            except BaseException:
                warehouse.remove_if_new()
                raise
    except duckdb.Error as error:
        if isinstance(error, duckdb.OutOfMemoryException):
            raise NewsrecError(f"This needs more memory or disk; try a larger --memory. {error}") from error
        if _NO_ROOM.search(str(error)):
            raise NewsrecError(_why_not(path, str(error))) from error
        if isinstance(error, duckdb.PermissionException):
            raise NewsrecError(
                f"A view or macro in {path} tries to reach another file, which is never allowed. {error}"
            ) from error
        if isinstance(error, duckdb.CatalogException) and is_summary:
            raise NewsrecError(f"{path} is a published copy, which holds too little. Use the working file.") from error
        raise
    with open_warehouse(path):
        pass  # upgrades the file
    with open_warehouse(path, "read") as warehouse:
        yield warehouse


def connect(
    path: Path, *, read_only: bool = False, other_files: bool = False, spill: Path | None = None
) -> duckdb.DuckDBPyConnection:
    """A bare DuckDB connection with our settings and limits. It spills to a folder beside the file, or to `spill`."""
    config = CONFIG | {"temp_directory": str(spill or f"{path.resolve()}.tmp")}
    con = _when_free(path, read_only, config)
    con.execute(f"set threads = {limits.threads}; set memory_limit = {literal(f'{limits.duckdb_memory}B')}")
    con.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
    if not other_files:
        con.execute("set enable_external_access = false")
    return con


def _when_free(path: Path, read_only: bool, config: dict[str, Any]) -> duckdb.DuckDBPyConnection:
    """Connect, waiting for a while if another process has the file."""
    patience, started, has_told = _seconds_to_wait(), time.monotonic(), False
    while True:
        try:
            # With the prefix, DuckDB does not open a CSV or Parquet file as a throwaway database.
            return duckdb.connect(f"duckdb:{path.resolve()}", read_only, config)
        except duckdb.Error as error:
            if not (holder := _other_process(str(error))):
                raise NewsrecError(_why_not(path, str(error))) from error
            if time.monotonic() - started >= patience:
                raise NewsrecError(
                    f"{path} is open in {holder}. Close that or wait for it to finish, then try again. newsrec waited "
                    f"{patience:g} seconds; {WAIT_VARIABLE} sets how long. Point dashboards at a copy made by "
                    "`newsrec publish`, not at this file."
                ) from error
        if not has_told:
            log.info("%s is open in %s. Waiting up to %g seconds for it ...", path, holder, patience)
            has_told = True
        time.sleep(0.1)


def _seconds_to_wait() -> float:
    text = os.environ.get(WAIT_VARIABLE, "").strip() or str(WAIT_SECONDS)
    if not re.fullmatch(r"\d+(\.\d+)?", text):
        raise NewsrecError(f"{WAIT_VARIABLE} must be a number of seconds, such as 600; got '{text}'.")
    return float(text)


def _other_process(error: str) -> str | None:
    """The one that has the file, if that is the trouble."""
    if not _LOCKED.search(error) or f"(PID {os.getpid()})" in error:
        return None
    holder = re.search(r"(?:held|open) in\s+(.+? \(PID \d+\))", error)
    return holder[1] if holder else "another program"


def _why_not(path: Path, error: str) -> str:
    if _LOCKED.search(error) or _OPEN_HERE.search(error):
        return (
            f"{path} is open in this same Python process, as after `con = duckdb.connect(...)`. Call `con.close()`, "
            "or restart the notebook's kernel, then try again. `newsrec.sql` runs a query and leaves nothing open."
        )
    if no_room := _NO_ROOM.search(error):
        return f"The disk is full ({no_room[0]}). {path} keeps its earlier content. Free some space and try again."
    return f"{path} cannot be opened as a database. {error}"


def _check(warehouse: Warehouse, mode: str) -> bool:
    """Refuse a file that we must not use, and say whether it can be read without an upgrade."""
    path = warehouse.path
    tables = {name for (name,) in warehouse.rows("select table_name from duckdb_tables()")}
    if "file_info" not in tables:
        if tables or mode != "create":
            raise NewsrecError(f"{path} is not a newsrec database. Name another file with --db.")
        return False
    version = warehouse.value("select format_version from file_info")
    if version > FORMAT_VERSION:
        raise NewsrecError(
            f"{path} has format version {version}, from a newer newsrec; this one reads up to version "
            f"{FORMAT_VERSION}. Upgrade newsrec to open it."
        )
    [(installed, is_published)] = warehouse.rows("select release, published_at is not null from file_info")
    if is_published and mode != "read":
        raise NewsrecError(f"{path} is a published copy, which is read-only. Use the working file with --db.")
    return is_published or (installed == release() and UNFINISHED not in tables)
