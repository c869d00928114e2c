"""Any table of ratings, events, impressions, stories or readers, known by its column names."""

from dataclasses import replace

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.event_types import USUAL
from newsrec.sources.fields import FIELDS_OF, USUAL_NAMES, Kind, find, find_all, plain
from newsrec.sources.formats.table import Table, header_score
from newsrec.sources.options import Options
from newsrec.sources.personal import is_dropped
from newsrec.sources.plan import Plan, present
from newsrec.sources.values import flags, texts

_TOTALS = "views pageviews unique_pageviews screen_page_views sessions visits visitors users active_users total_users "
_TOTALS += "event_count clicks impressions reads count"
_OF_STORIES = {
    "title",
    "abstract",
    "body",
    "section",
    "classes",
    "published_at",
    "source",
    "withdrawn_at",
    "updated_at",
}
_OF_LOGS = {"rating", "clicked", "impression_id", "event_type"}
_OF_READERS = ("email", "email_address", "plan", "subscription", "first_name", "last_name", "phone")
_OF_SHOWINGS = ("sent", "shown", "served", "delivered", "recommended", "is_sent", "is_shown", "is_fallback")
_SHOWING_TIMES = ("shown_at", "impression_time", "sent_at", "served_at", "delivered_at", "recommended_at")
_READING_TIMES = ("read_at", "viewed_at")
_VAGUE_TIMES = ("created_at", "date")  # which a list of stories or readers may have too
# A column with one of these names says what happened only if its values do. It may be the kind of story instead.
_VAGUE_TYPES = ("type", "kind", "activity", "verb", "hit_type")
_OTHER_TYPES = r"(?i)^(track|identify|alias)$|impression|scroll|ping|subscri|sent$|shown$|log_?in"
_A_VALUE = r"^(-?[\d.]+|\d{1,4}[-/.]\d\d?[-/.]\d\d.*|https?://.*|/.+)( \(\d+\))?$"


def plan(table: Table, options: Options) -> Plan:
    found = _fields(table, options)
    kind = _kind(table, found, options)
    if kind == "stories" and "timestamp" in found:
        found.setdefault("published_at", found["timestamp"])
    if kind == "events" and "clicked_at" in found:
        found.setdefault("timestamp", found["clicked_at"])
    columns = {field: column for field, column in found.items() if field in FIELDS_OF[kind]}
    result = Plan("table", kind, table, columns)
    if kind in ("stories", "readers"):
        return result
    if "timestamp" not in columns and "timestamp" not in options.map:
        _check_for_times(table, columns)
    if "timestamp" in columns and "timestamp" not in options.map:
        result = _with_date_and_clock(result)
    if kind == "ratings":
        declared = {"implicit_feedback": options.implicit, "explicit_feedback": options.explicit}
        return replace(result, bundles={name: present(table, names) for name, names in declared.items()})
    if kind == "impressions" and not columns.keys() & {"impression_id", "timestamp"}:
        raise _lacking(table, "says which list a story was shown in", "impression_id")
    return _with_call_types(result) if kind == "events" and "event_type" not in options.map else result


def _fields(table: Table, options: Options) -> dict[str, str]:
    chosen = find_all(table.columns, {field: column for field, column in options.map.items() if column})
    taken = set(map(plain, options.columns))
    free = [name for name in table.columns if plain(name) not in taken and not is_dropped(name, options.drop)]
    usual = {field: column for field, names in USUAL_NAMES.items() if (column := find(free, names))}
    if "event_type" in usual and plain(usual.get("clicked", "")) == "label":
        del usual["clicked"]  # an event's label is text
    if "event_type" not in usual and (column := find(free, _VAGUE_TYPES)) and _names_events(table, column, options):
        usual["event_type"] = column
    if "published_at" in usual and flags(table.sample[usual["published_at"]]).count():
        del usual["published_at"]  # it says whether, not when
    if not usual.keys() & {"user_id", "article_id", "url", "title"} and find(free, _OF_READERS) and find(free, ["id"]):
        usual["user_id"] = find(free, ["id"]) or ""
    found = {field: column for field, column in usual.items() if options.map.get(field) != ""} | chosen
    own_id = find(free, ["id"])
    # In a log, `id` is the row's own. Beside it, a story list's `user_id` is the author.
    is_log = found.keys() & {"user_id", "cookie_id"} and not _is_list_with_authors(table, found, own_id)
    if story := found.get("article_id") or (None if is_log else own_id) or found.get("url"):
        found["article_id"] = story
    if options.map.get("article_id") == "":
        found.pop("article_id", None)
    return found if is_log else {field: column for field, column in found.items() if field not in FIELDS_OF["readers"]}


def _names_events(table: Table, column: str, options: Options) -> bool:
    types = texts(table.sample[column])
    known = USUAL.and_also(options.reads, options.strong).classify(types)["is_read"]
    return bool(known.any() or types.str.contains(_OTHER_TYPES).any())


def _is_list_with_authors(table: Table, found: dict[str, str], own_id: str | None) -> bool:
    story = found.get("article_id") or own_id
    is_whole = found.keys() & {"body", "abstract", "published_at"} or not found.keys() & {"article_id", "url"}
    is_log = found.keys() & {"cookie_id", *_OF_LOGS} or _has_log_times(found)
    return bool(story and "title" in found and is_whole and not is_log and _is_unique(table, story))


def _has_log_times(found: dict[str, str]) -> bool:
    return "timestamp" in found and not find([found["timestamp"]], _VAGUE_TIMES)


def _is_unique(table: Table, column: str) -> bool:
    """Whether few of the first rows repeat a value, as in a list and unlike in a log."""
    ids = texts(table.sample[column]).drop_nulls()
    return ids.n_unique() >= 0.9 * len(ids)


def _kind(table: Table, found: dict[str, str], options: Options) -> Kind:
    if not (reader := found.get("user_id") or found.get("cookie_id")):
        _check_is_story_list(table, found)
        return "stories"
    if "article_id" not in found:
        if "event_type" in found and not USUAL.classify(texts(table.sample[found["event_type"]]))["is_read"].any():
            return "events"  # such as subscriptions, which are about no story
        is_log = found.keys() & _OF_LOGS or _has_log_times(found) or not _is_unique(table, reader)
        if is_log and options.map.get("article_id") != "":
            raise _lacking(table, "names the story", "article_id", " If it is a list of readers, add --map article_id=")
        return "readers"
    if "rating" in found:
        return "ratings"
    return "impressions" if "clicked" in found or _is_of_showings(table, found) else "events"


def _is_of_showings(table: Table, found: dict[str, str]) -> bool:
    """Whether rows with no column for clicks tell what readers were offered, and not what they opened."""
    time = [found.get("timestamp", "")]
    if {"timestamp", "clicked_at"} <= found.keys():
        return True
    if found.keys() & {"event_type", "is_strong", "clicked_at", "read_seconds", "read_ms"}:
        return False
    if "impression_id" in found or find(time, _SHOWING_TIMES) or find(table.columns, _OF_SHOWINGS):
        return True
    return not find(time, _READING_TIMES) and ("position" in found or _has_several_at_once(table, found))


def _has_several_at_once(table: Table, found: dict[str, str]) -> bool:
    """Whether a placement mostly has several stories for one reader at one time, which nobody can have opened."""
    if not {"placement", "timestamp"} <= found.keys():
        return False
    keys = [found[field] for field in ("user_id", "cookie_id", "timestamp", "placement") if field in found]
    rows = table.sample.select(*keys, found["article_id"]).unique()
    return 2 * int(rows.select(keys).is_duplicated().sum()) > rows.height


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
    ids = table.sample[story]
    if describes_stories:
        is_log = found.keys() & {"timestamp", *_OF_LOGS} and 2 * ids.n_unique() < len(ids)
        is_log = is_log or (_has_log_times(found) and found.keys() & {"clicked", "impression_id", "event_type"})
    else:
        is_log = found.keys() & _OF_LOGS or _has_log_times(found) or not _is_unique(table, story)
    if is_log:
        hint = "" if describes_stories else " If it is a list of stories, add --map title=COLUMN."
        raise _lacking(table, "names the reader", "user_id", hint)


def _check_for_times(table: Table, columns: dict[str, str]) -> None:
    """A log read without its times could not be tested on its future, so an unknown time column is not passed over."""
    first = table.sample.head(100)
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

    return replace(plan, columns=plan.columns | {"timestamp": f"{date} + {clock}"}, prepare=join, used=(date, clock))


def _with_call_types(plan: Plan) -> Plan:
    """Segment and its like name only a `track` call in `event`. Any other goes by its `type`, such as `page`."""
    name, call = plan.columns.get("event_type"), find(plan.table.columns, ["type"])
    if not name or not call or not texts(plan.table.sample[call]).is_in(["page", "track"]).any():
        return plan

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        return plan.prepare(batch).with_columns(texts(batch[name]).fill_null(texts(batch[call])))

    return replace(plan, prepare=prepare)


def _lacking(table: Table, purpose: str, field: str, hint: str = "") -> NewsrecError:
    if header_score(table.columns, ()) < 2 and pl.Series(table.columns).str.contains(_A_VALUE).any():
        return NewsrecError(
            f"{table.file} has no header: its first row holds values. Put a line above them that names the columns, "
            "such as user_id,article_id,timestamp."
        )
    names = ", ".join(name[:40] for name in table.columns[:30])
    return NewsrecError(
        f"{table.file} has no column that {purpose}, such as {field}. Its columns are: {names}. "
        f"If one of them does, add --map {field}=COLUMN.{hint}"
    )
