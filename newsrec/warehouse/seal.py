"""Knowing, without reading the logs, that the stored state is up to date.

When the state is known to be right, a time is recorded in the file and, under the same lock, made the file's time of
modification. Any later write, by any program, either leaves a write-ahead log or moves that time. So while there is no
log and the two times agree, nothing has changed. In any other case, as in a copy, the checksums decide.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

import duckdb

from newsrec.warehouse.connection import Connection

_PATH = "select path from duckdb_databases() where database_name = current_database()"
# Another DuckDB may hash differently, and so cannot carry on from the recorded checksums.
_SEALED_AT = "select modified_ns from state_seal where duckdb_version = version()"


def seal(db: Connection) -> None:
    """Vouch for the state as it is now. Call it outside any transaction. If that cannot be done, nothing is lost."""
    if is_sealed(db):
        return
    now = time.time_ns() // 1000 * 1000  # a file system with a coarser clock never agrees, which is safe
    with suppress(OSError, duckdb.Error):
        with db.transaction():
            db.execute("delete from state_seal")
            db.execute("insert into state_seal values ($1, version())", now)
        db.execute("checkpoint")
        os.utime(db.value(_PATH), ns=(now, now))


def is_sealed(db: Connection) -> bool:
    """Whether nothing has been written since `seal`. What an open transaction has changed is not seen."""
    path = db.value(_PATH)
    try:
        log = Path(f"{path}.wal")
        has_log = log.exists() and log.stat().st_size > 0
        return not has_log and Path(path).stat().st_mtime_ns == db.value(_SEALED_AT)
    except (OSError, duckdb.CatalogException):  # the file has gone, or is a published copy without the table
        return False


def stale_inputs(db: Connection) -> list[str]:
    """What has changed since the stored state was made, leaving out any open transaction's own changes."""
    with db.con.cursor() as con:
        file = Connection(con)
        return [] if is_sealed(file) else [name for (name,) in file.rows("select name from stale_inputs order by 1")]
