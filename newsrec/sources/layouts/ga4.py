"""Google Analytics 4, as exported to BigQuery: a row for each event, with the page among its `event_params`."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import find_all
from newsrec.sources.formats.table import Table
from newsrec.sources.layouts._events import classify_events
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, leave_out, require
from newsrec.sources.values import texts

_PARAMETERS = pl.List(
    pl.Struct({"key": pl.String, "value": pl.Struct({"string_value": pl.String, "int_value": pl.String})})
)


def plan(table: Table, options: Options) -> Plan | None:
    if not {"event_name", "event_params"} <= set(table.columns):
        return None
    wanted = {
        "cookie_id": "user_pseudo_id",
        "timestamp": "event_timestamp",
        "event_type": "event_name",
        "article_id": "event_params.page_location",
        "title": "event_params.page_title",
    }
    wanted |= find_all(table.columns, {"user_id": "user_id"}) | options.map
    nested = {field: name for field, name in wanted.items() if name.startswith("event_params.")}
    columns = require(table, "GA4", {field: name for field, name in wanted.items() if field not in nested}) | nested
    keys = set(nested.values())

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        parameters = _nested(table, batch["event_params"])
        batch = batch.with_columns(_parameter(parameters, name.split(".", 1)[1]).alias(name) for name in keys)
        batch = classify_events(batch, columns["event_type"], ["share", *options.strong], reads=["page_view"])
        return batch.with_columns(leave_out(batch[columns["article_id"]].is_null(), "a view that names no story"))

    return Plan("ga4", "events", table, columns, ready=("is_strong",), prepare=prepare)


def _nested(table: Table, values: pl.Series) -> pl.Series:
    try:
        return values if values.dtype == pl.List else texts(values).str.json_decode(_PARAMETERS)
    except pl.exceptions.PolarsError as error:
        raise NewsrecError(f"{table.file} has event_params that are not GA4's list of keys and values.") from error


def _parameter(parameters: pl.Series, key: str) -> pl.Series:
    entry = parameters.list.filter(pl.element().struct["key"] == key).list.first()
    value = entry.struct["value"].struct.unnest()
    found = (pl.col(name).cast(pl.String) for name in ("string_value", "int_value") if name in value)
    return value.select(pl.coalesce(found)).to_series()
