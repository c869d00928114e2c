"""Times as people write them, in UTC. A value that cannot be read becomes null."""

from collections.abc import Iterable
from datetime import datetime

import polars as pl

from newsrec.sources.values import texts

EARLIEST, LATEST = datetime(1800, 1, 1), datetime(2100, 1, 1)
_TIME = pl.Datetime("us")
# A written time is cut into these parts, and each is then read by one of the formats below.
_WRITTEN = r"""(?xi)^
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?(?<day>[0-9a-z]+[-/.\s]+[0-9a-z]+[-/.,\s]+[0-9]{1,4})
    (?:[T,\s]+(?:at\s)?(?<clock>[0-9]{1,2}(?:[:.][0-9]{2}){1,2})(?<fraction>[.,][0-9]+)?\s*(?:(?<half>[ap])\.?m\.?)?)?
    \s*(?<utc>z|utc|gmt)?\s*(?<offset>[-+][0-9]{2}(?::?[0-9]{2})?)?
$"""
_NAMED_DAYS = ("%d-%B-%y", "%B-%d-%y", "%d-%B-%Y", "%B-%d-%Y")
_CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p")
_DAY_OR_MONTH = r"^(?:[A-Za-z]+,?\s+)?(?<a>[0-9]{1,2})[-/.\s]+(?<b>[0-9]{1,2})[-/.\s]+[0-9]{2}"


def date_evidence(values: pl.Series) -> dict[str, int]:
    """For `day-first`, `month-first` and `either`, the first row whose date has that order, if any has."""
    if values.dtype != pl.String or not (text := texts(values)).str.contains(_DAY_OR_MONTH).any():
        return {}
    a, b = text.str.extract_groups(_DAY_OR_MONTH).struct.unnest().cast(pl.Int32)
    shows = {
        "day-first": a.is_between(13, 31) & (b <= 12),
        "month-first": b.is_between(13, 31) & (a <= 12),
        "either": a.is_between(1, 12) & b.is_between(1, 12) & (a != b),
    }
    return {order: rows.arg_true()[0] for order, rows in shows.items() if rows.any()}


def times(values: pl.Series, zone: str | None = None, dates: str | None = None) -> pl.Series:
    """`zone` applies to times that name none. `dates` is `day-first` or `month-first`."""
    if isinstance(values.dtype, pl.Datetime) and values.dtype.time_zone:
        result = values.dt.convert_time_zone("UTC").dt.replace_time_zone(None).cast(_TIME)
    elif values.dtype in (pl.Datetime, pl.Date):
        result = pl.select(_utc(pl.lit(values.cast(_TIME)), zone)).to_series()
    else:
        text, result = texts(values).alias("value"), pl.repeat(None, len(values), dtype=_TIME, eager=True)
        for read in (_counted, _iso, _written):  # each costs more than the last, and sees only what that left
            if (unread := (result.is_null() & text.is_not_null()).arg_true()).len():
                found = read(text.gather(unread).to_frame(), zone, dates)
                result = found if len(found) == len(result) else result.scatter(unread, found)
    return pl.select(pl.when(result.is_between(EARLIEST, LATEST)).then(result)).to_series()


def _utc(local: pl.Expr, zone: str | None) -> pl.Expr:
    if zone is None:
        return local
    aware = local.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
    return aware.dt.convert_time_zone("UTC").dt.replace_time_zone(None)


def _counted(rows: pl.DataFrame, zone: str | None, _: str | None) -> pl.Series:
    """Numbers. From 1973 to 2100 the units of Unix time do not overlap, nor do Excel's days or 20240531."""
    text, number, whole = pl.col("value"), pl.col("number"), pl.col("whole")
    rows = rows.with_columns(number=text.cast(pl.Float64, strict=False))
    if rows["number"].is_null().all():
        return rows["number"].cast(_TIME)
    rows = rows.with_columns(whole=text.cast(pl.Int64, strict=False).fill_null(number.cast(pl.Int64, strict=False)))
    micros = (
        pl.when(number >= 1e17).then(whole // 1000)
        .when(number >= 1e14).then(whole)
        .when(number >= 1e11).then((number * 1e3).round().cast(pl.Int64, strict=False))
        .when(number >= 1e8).then((number * 1e6).round().cast(pl.Int64, strict=False))
    )  # fmt: skip
    digits = (
        pl.when(number.is_between(19e6, 21e6)).then(whole * 10**6).when(number.is_between(19e12, 21e12)).then(whole)
    )
    excel = pl.when(number.is_between(20_000, 73_000)).then(((number - 25_569) * 86_400).round() * 1e6)
    local = pl.coalesce(
        digits.cast(pl.String).str.to_datetime("%Y%m%d%H%M%S", time_unit="us", strict=False),
        excel.cast(pl.Int64).cast(_TIME),
    )
    return rows.select(pl.coalesce(_utc(local, zone), micros.cast(_TIME))).to_series()


def _iso(rows: pl.DataFrame, zone: str | None, _: str | None) -> pl.Series:
    """The forms that machines write, chosen by the first value."""
    first = rows["value"][0]
    suffix = next((suffix for suffix in ("Z", " UTC", "+00:00") if first.endswith(suffix)), "")
    form = f"%Y-%m-%d{'T' if first[10:11] == 'T' else ' '}%H:%M:%S{'%.f' if '.' in first else ''}"
    time = pl.col("value").str.to_datetime(form, time_unit="us", strict=False, cache=False)
    rows = rows.select(pl.when(pl.col("value").str.ends_with(suffix)).then(pl.col("value").str.strip_suffix(suffix)))
    return rows.select(_utc(pl.when(time >= EARLIEST).then(time), None if suffix else zone)).to_series()


def _written(rows: pl.DataFrame, zone: str | None, dates: str | None) -> pl.Series:
    def read(part: str, formats: Iterable[str]) -> pl.Expr:
        return pl.coalesce(pl.col(part).str.to_datetime(form, time_unit="us", strict=False) for form in formats)

    parts = (
        rows["value"]
        .str.extract_groups(_WRITTEN)
        .struct.unnest()
        .with_columns(
            day=pl.col("day").str.replace_all(r"(?i)(\d)(st|nd|rd|th)|(sep)t\b", "$1$3").str.replace_all(r"\W+", "-"),
            clock="1970-01-01 "
            + pl.col("clock").fill_null("0:00").str.replace_all(".", ":", literal=True)
            + (pl.col("half") + "m").fill_null(""),
            fraction=pl.col("fraction").str.replace(",", ".").cast(pl.Float64).fill_null(0),
            offset="1970-01-01 00:00" + pl.col("offset"),
        )
    )
    order = "%m-%d" if dates == "month-first" else "%d-%m"
    day = (
        pl.when(pl.col("day").str.contains(r"^\d{4}-"))
        .then(read("day", ["%Y-%m-%d", "%Y-%B-%d"]))
        .otherwise(read("day", [f"{order}-%y", f"{order}-%Y", *_NAMED_DAYS]))
    )
    clock = read("clock", (f"%F {form}" for form in _CLOCKS)).dt.epoch() + (pl.col("fraction") * 1e6).round()
    offset = read("offset", ["%F %R%#z"]).dt.epoch()
    local, has_zone = pl.col("local"), pl.col("utc").is_not_null() | pl.col("offset").is_not_null()
    utc = pl.when(has_zone).then(local + pl.duration(microseconds=offset.fill_null(0))).otherwise(_utc(local, zone))
    return parts.with_columns(local=day + pl.duration(microseconds=clock)).select(utc).to_series()
