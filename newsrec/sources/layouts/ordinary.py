"""Any table of ratings, events, impressions or stories, known by its column names."""

from dataclasses import replace
from functools import partial

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import FIELDS_OF, USUAL_NAMES, Kind, find, find_all, plain
from newsrec.sources.formats.table import Table
from newsrec.sources.layouts._events import STRONG, classify_events
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, present
from newsrec.sources.values import texts

_TOTALS = "views pageviews unique_pageviews screen_page_views sessions visits visitors users active_users total_users "
_TOTALS += "event_count clicks impressions reads count"
_OF_STORIES = {"title", "abstract", "body", "section", "classes", "published_at", "source"}
_OF_LOGS = {"rating", "clicked", "impression_id", "event_type"}


def plan(table: Table, options: Options) -> Plan:
    found = _fields(table, options)
    kind = _kind(table, found)
    if kind == "stories" and "timestamp" in found:
        found.setdefault("published_at", found["timestamp"])
    if kind == "events" and "clicked_at" in found:
        found.setdefault("timestamp", found["clicked_at"])
    columns = {field: column for field, column in found.items() if field in FIELDS_OF[kind]}
    result = Plan("table", kind, table, columns)
    if kind == "stories":
        return replace(result, bundles={"extra": [name for name in table.columns if name not in columns.values()]})
    if "timestamp" not in columns and "timestamp" not in options.map:
        _check_for_times(table, columns)
    if "timestamp" in columns and "timestamp" not in options.map:
        result = _with_date_and_clock(result)
    if kind == "ratings":
        declared = {"implicit_feedback": options.implicit, "explicit_feedback": options.explicit}
        return replace(result, bundles={name: present(table, names) for name, names in declared.items()})
    if "event_type" in columns and "is_strong" not in columns:
        classify = partial(classify_events, column=columns["event_type"], strong=[*STRONG, *options.strong])
        return replace(result, ready=("is_strong",), prepare=lambda batch: classify(result.prepare(batch)))
    if kind == "impressions" and not columns.keys() & {"impression_id", "timestamp"}:
        raise _lacking(table, "says which list a story was shown in", "impression_id")
    return result


def _fields(table: Table, options: Options) -> dict[str, str]:
    chosen = find_all(table.columns, {field: column for field, column in options.map.items() if column})
    free = [name for name in table.columns if plain(name) not in map(plain, options.columns)]
    usual = {field: column for field, names in USUAL_NAMES.items() if (column := find(free, names))}
    if "event_type" in usual and plain(usual.get("clicked", "")) == "label":
        del usual["clicked"]  # an event's label is text
    found = {field: column for field, column in usual.items() if options.map.get(field) != ""} | chosen
    has_reader = found.keys() & {"user_id", "cookie_id"}
    # In a log, `id` is the row's own.
    if story := found.get("article_id") or (None if has_reader else find(free, ["id"])) or found.get("url"):
        found["article_id"] = story
    return found


def _kind(table: Table, found: dict[str, str]) -> Kind:
    if not found.keys() & {"user_id", "cookie_id"}:
        _check_is_story_list(table, found)
        return "stories"
    if "article_id" not in found:
        raise _lacking(table, "names the story", "article_id")
    if "rating" in found:
        return "ratings"
    is_shown = {"timestamp", "clicked_at"} <= found.keys() or ("impression_id" in found and "event_type" not in found)
    return "impressions" if is_shown or "clicked" in found else "events"


def _check_is_story_list(table: Table, found: dict[str, str]) -> None:
    """With no reader column, a table is a list of stories, a report of totals, or a log that needs --map."""
    story = found.get("article_id")
    has_own_id = story not in (None, found.get("url"))
    describes_stories = found.keys() & _OF_STORIES or (has_own_id and "url" in found)
    is_from_cms = describes_stories and (has_own_id or found.keys() & {"published_at", "body", "classes"})
    if (total := find(table.columns, _TOTALS.split())) and not is_from_cms:
        raise NewsrecError(
            f"{table.file} looks like a report of totals: it has '{total}', and no column that names the reader. "
            "newsrec needs a row for each page view, with a reader id, the page and the time, such as GA4's BigQuery "
            "export or Snowplow's events. If a column does name the reader, add --map user_id=COLUMN."
        )
    if story is None:
        raise _lacking(table, "names the story", "article_id")
    if not describes_stories or found.keys() & _OF_LOGS or ("timestamp" in found and _mostly_repeats(table, story)):
        raise _lacking(table, "names the reader", "user_id")


def _mostly_repeats(table: Table, column: str) -> bool:
    first = next(table.batches(), None)
    return first is not None and 2 * first[column].n_unique() < first.height


def _check_for_times(table: Table, columns: dict[str, str]) -> None:
    """A log read without its times could not be tested on its future, so an unknown time column is not passed over."""
    first = next(table.batches(), pl.DataFrame(schema=table.columns)).head(100)
    for name in (name for name in table.columns if name not in columns.values()):
        text = texts(first[name]).drop_nulls()
        if len(text) and text.str.contains(r"^(\d{1,4}[-/.]\d\d?[-/.]\d{2}|1[0-9]{9}(\d{3}){0,3}$)").all():
            raise NewsrecError(
                f"{table.file} has no column named as a time, but '{name}' looks like one. "
                f"Add --map 'timestamp={name}', or --map timestamp= to load it without times."
            )


def _with_date_and_clock(plan: Plan) -> Plan:
    """Join a `date` and a `time` column. A `time` that has its own date stays as it is."""
    date, clock = find(plan.table.columns, ["date", "event_date"]), plan.columns["timestamp"]
    if date is None or plain(clock) not in ("time", "eventtime"):
        return plan

    def join(batch: pl.DataFrame) -> pl.DataFrame:
        day = texts(batch[date]).str.replace(r"[ T]00:00:00.*", "").str.replace(r"^(\d{4})(\d\d)(\d\d)$", "$1-$2-$3")
        time = texts(batch[clock]).str.replace(r"^1899-12-3[01] ", "")  # Excel's day zero
        joined = pl.when(time.str.contains(r"^\d\d?:")).then(day + " " + time).otherwise(time)
        return batch.with_columns(joined.alias(f"{date} + {clock}"))

    return replace(plan, columns=plan.columns | {"timestamp": f"{date} + {clock}"}, prepare=join)


def _lacking(table: Table, purpose: str, field: str) -> NewsrecError:
    names = ", ".join(name[:40] for name in table.columns[:30])
    return NewsrecError(
        f"{table.file} has no column that {purpose}, such as {field}. Its columns are: {names}. "
        f"If one of them does, add --map {field}=COLUMN."
    )
