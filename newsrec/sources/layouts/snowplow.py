"""Snowplow: the `events` table with its header, or enriched events as headerless TSV."""

from functools import partial

from newsrec.sources.fields import find, find_all
from newsrec.sources.formats.delimited import has_width, read_headerless
from newsrec.sources.formats.table import Table
from newsrec.sources.layouts._events import classify_events
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, has_columns, require

_ENRICHED_WIDTH = 131
_ENRICHED_PLACES = {
    3: "collector_tstamp",
    5: "event",
    12: "user_id",
    15: "domain_userid",
    29: "page_url",
    30: "page_title",
    124: "derived_tstamp",
    126: "event_name",
}


def plan(table: Table, options: Options) -> Plan | None:
    if table.separator and not has_columns(table, "domain_userid") and has_width(table.file, _ENRICHED_WIDTH):
        names = [_ENRICHED_PLACES.get(place, f"column {place + 1}") for place in range(_ENRICHED_WIDTH)]
        table = read_headerless(table.file, names)
    time = find(table.columns, ["derived_tstamp", "collector_tstamp"])
    if time is None:
        return None
    page = find(table.columns, ["page_url", "page_urlpath"]) or "page_url"
    wanted = {"timestamp": time, "event_type": find(table.columns, ["event_name"]) or "event", "article_id": page}
    wanted |= find_all(table.columns, {"user_id": "user_id", "title": "page_title"})
    if has_columns(table, "domain_userid") or "user_id" not in wanted:
        wanted["cookie_id"] = "domain_userid"
    columns = require(table, "Snowplow", wanted | options.map)
    prepare = partial(classify_events, column=columns["event_type"], strong=options.strong, reads=["page_view"])
    return Plan("snowplow", "events", table, columns, ready=("is_strong",), prepare=prepare)
