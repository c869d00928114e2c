"""What an ordinary table holds, judged by its fields and its first rows. Where that is not plain, it is refused."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.event_types import USUAL
from newsrec.sources.fields import FIELDS_OF, Kind, find
from newsrec.sources.formats.table import Table, header_score
from newsrec.sources.options import Options
from newsrec.sources.values import texts

_TOTALS = "views pageviews unique_pageviews screen_page_views sessions visits visitors users active_users total_users "
_TOTALS += "event_count clicks impressions reads count"
_OF_STORIES = set(FIELDS_OF["stories"]) - {"article_id", "url"}
_OF_LOGS = {"rating", "clicked", "impression_id", "event_type"}
_OF_SHOWINGS = ("sent", "shown", "served", "delivered", "recommended", "is_sent", "is_shown", "is_fallback")
_SHOWING_TIMES = ("shown_at", "impression_time", "sent_at", "served_at", "delivered_at", "recommended_at")
_READING_TIMES = ("read_at", "viewed_at")
_VAGUE_TIMES = ("created_at", "date")  # which a list of stories or readers may have too
_A_VALUE = r"^(-?[\d.]+|\d{1,4}[-/.]\d\d?[-/.]\d\d.*|https?://.*|/.+)( \(\d+\))?$"


def kind_of(table: Table, found: dict[str, str], options: Options) -> Kind:
    if not (reader := found.get("user_id") or found.get("cookie_id")):
        _check_is_story_list(table, found)
        return "stories"
    if "article_id" not in found:
        if "event_type" in found and not USUAL.classify(texts(table.sample[found["event_type"]]))["is_read"].any():
            return "events"  # such as subscriptions, which are about no story
        is_log = found.keys() & _OF_LOGS or _has_log_times(found) or not _is_unique(table, reader)
        if is_log and options.map.get("article_id") != "":
            raise lacking(table, "names the story", "article_id", " If it is a list of readers, add --map article_id=")
        return "readers"
    if "rating" in found:
        return "ratings"
    return "impressions" if "clicked" in found or _is_of_showings(table, found) else "events"


def is_list_with_authors(table: Table, found: dict[str, str], own_id: str | None) -> bool:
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
        raise lacking(table, "names the story", "article_id")
    ids = table.sample[story]
    if describes_stories:
        is_log = found.keys() & {"timestamp", *_OF_LOGS} and 2 * ids.n_unique() < len(ids)
        is_log = is_log or (_has_log_times(found) and found.keys() & {"clicked", "impression_id", "event_type"})
    else:
        is_log = found.keys() & _OF_LOGS or _has_log_times(found) or not _is_unique(table, story)
    if is_log:
        hint = "" if describes_stories else " If it is a list of stories, add --map title=COLUMN."
        raise lacking(table, "names the reader", "user_id", hint)


def lacking(table: Table, purpose: str, field: str, hint: str = "") -> NewsrecError:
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
