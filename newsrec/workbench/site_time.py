"""`timezone`: the site's time zone, by which the dashboards and the report count days."""

from datetime import datetime
from zoneinfo import available_timezones

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.warehouse.file import open_warehouse

_FIRST, _LAST = datetime(1980, 1, 1), datetime(2080, 1, 1)  # the offsets at these times hold before and after them


def timezone(zone: str | None = None, *, db: PathLike = DEFAULT_DB) -> str:
    """Set the site's time zone, such as `Europe/Berlin`, and return it. With no `zone`, only return it.

    It decides where a day starts in the dashboard views. Stored times stay in UTC, and no model or run changes.
    """
    offsets = None if zone is None else _offsets(zone)
    with open_warehouse(db, "read" if offsets is None else "write") as warehouse:
        if offsets is not None:
            with warehouse.transaction():
                warehouse.execute("delete from utc_offsets")
                warehouse.append("utc_offsets", offsets)
        return warehouse.value("select any_value(timezone) from utc_offsets")


def _offsets(zone: str) -> pl.DataFrame:
    """The rows of `utc_offsets`. Clocks change on a quarter of an hour."""
    check_names("time zone", [zone], available_timezones())
    utc = pl.datetime_range(_FIRST, _LAST, "15m", eager=True)
    try:
        local = utc.dt.replace_time_zone("UTC").dt.convert_time_zone(zone).dt.replace_time_zone(None)
    except pl.exceptions.ComputeError as error:
        raise NewsrecError(f"'{zone}' names no place. Give a time zone such as Europe/Berlin.") from error
    rows = pl.DataFrame({"timezone": zone, "starts_at": utc, "offset_minutes": (local - utc).dt.total_minutes()})
    changes = rows.filter(pl.col("offset_minutes").diff().ne_missing(0))
    return changes.with_columns(pl.col("starts_at").replace(_FIRST, datetime.min))
