"""Google Analytics 4, as exported to BigQuery: a row for each event, with the page among its `event_params`."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import find_all
from newsrec.sources.formats.table import Table
from newsrec.sources.layouts._events import classify_events
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, has_columns, require
from newsrec.sources.values import texts

_PARAMETERS = pl.List(
    pl.Struct({"key": pl.String, "value": pl.Struct({"string_value": pl.String, "int_value": pl.String})})
)


def plan(table: Table, options: Options) -> Plan | None:
    if not has_columns(table, "event_name", "event_params"):
        return None
    wanted = {"timestamp": "event_timestamp", "event_type": "event_name", "cookie_id": "user_pseudo_id"}
    columns = require(table, "GA4", wanted) | find_all(table.columns, {"user_id": "user_id"})
    columns |= {"article_id": "page_location", "title": "page_title"}
    columns = {field: name for field, name in (columns | options.map).items() if name}
    keys = {name for name in columns.values() if name not in table.columns}

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        if keys:
            parameters = _nested(table, batch["event_params"])
            batch = batch.with_columns(_parameter(parameters, key) for key in keys)
        return classify_events(batch, columns["event_type"], ["share", *options.strong], reads=["page_view"])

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
    return value.select(pl.coalesce(found).alias(key)).to_series()
