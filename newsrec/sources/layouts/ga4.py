"""Google Analytics 4, as exported to BigQuery: a row for each event, with the page among its `event_params`."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import find_all
from newsrec.sources.formats.table import MAX_COLUMNS, Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, present, require
from newsrec.sources.values import texts

_VALUES = ("string_value", "int_value", "double_value", "float_value")
_PARAMETERS = pl.List(pl.Struct({"key": pl.String, "value": pl.Struct(dict.fromkeys(_VALUES, pl.String))}))
_LISTS = ("event_params", "user_properties")


def plan(table: Table, options: Options) -> Plan | None:
    if not {"event_name", "event_params"} <= set(table.columns):
        return None
    wanted = {
        "timestamp": "event_timestamp",
        "event_type": "event_name",
        "article_id": "event_params.page_location",
        "title": "event_params.page_title",
        "read_ms": "event_params.engagement_time_msec",
    }
    # JSON leaves out what is null, so a shard of visitors who gave no consent has neither id.
    wanted |= find_all(table.columns, {"user_id": "user_id", "cookie_id": "user_pseudo_id"}) | options.map
    nested = {field: name for field, name in wanted.items() if name.partition(".")[0] in _LISTS}
    columns = require(table, "GA4", {field: name for field, name in wanted.items() if field not in nested}) | nested
    lists = present(table, _LISTS)

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        found = {column.name: column for name in lists for column in _as_columns(table, batch[name])}
        missing = (pl.lit(None, pl.String).alias(name) for name in set(nested.values()) - found.keys())
        return batch.with_columns(*found.values(), *missing)

    return Plan("ga4", "events", table, columns, prepare=prepare, used=tuple(lists))


def _as_columns(table: Table, lists: pl.Series) -> list[pl.Series]:
    """A column for each key in these lists of keys and values."""
    try:
        pairs = (lists if lists.dtype == pl.List else texts(lists).str.json_decode(_PARAMETERS)).alias("pair")
        entries = pairs.to_frame().with_row_index("row").explode("pair").drop_nulls("pair")
        if entries.is_empty():
            return []
        typed = entries["pair"].struct["value"].struct.unnest()
        value = typed.select(pl.coalesce(pl.col(name).cast(pl.String) for name in _VALUES if name in typed))
        entries = entries.select("row", key=pl.col("pair").struct["key"], value=value.to_series()).drop_nulls()
    except pl.exceptions.PolarsError as error:
        raise NewsrecError(f"{table.file} has {lists.name} that are not GA4's list of keys and values.") from error
    if entries["key"].n_unique() > MAX_COLUMNS:
        raise NewsrecError(f"{table.file} has over {MAX_COLUMNS:,} keys in {lists.name}, which is the limit.")
    return [
        pl.Series(f"{lists.name}.{key}", dtype=pl.String)
        .extend_constant(None, len(lists))
        .scatter(*rows["row", "value"])
        for (key,), rows in entries.group_by("key", maintain_order=True)
    ]
