"""From parsed rows to rows of the raw tables. One file may give several kinds, as a log that has titles does."""

from collections.abc import Iterator

import polars as pl

from newsrec.sources.fields import ANSWERS, STORY_TEXT, Kind
from newsrec.sources.logs import LOGS
from newsrec.sources.plan import Plan
from newsrec.sources.urls import safe_urls

_STORY = (*STORY_TEXT, "source", "url", "tags", "published_at", "withdrawn_at")
_OF_RATINGS = ("rating", "source", "classes", *ANSWERS, "page_ms", "mouse_ms", "implicit_feedback", "explicit_feedback")

Shaped = Iterator[tuple[Kind, pl.DataFrame]]


def raw_rows(plan: Plan, rows: pl.DataFrame) -> Shaped:
    for kind, frame in (plan.finish(rows) if plan.finish else {plan.kind: rows}).items():
        if kind == "stories":
            yield kind, _as_versions(frame)
        elif kind == "readers":
            given = _given(frame, ["cookie_id", "is_crawler"])
            yield kind, frame.with_columns(given=given).drop("absent", strict=False)
        elif kind == "histories":
            yield kind, frame
        else:
            yield from _of_log(kind, frame)


def _of_log(kind: Kind, rows: pl.DataFrame) -> Shaped:
    # Classes beside a rating are the reader's own, not the story's.
    of_stories = {*STORY_TEXT, "story_page", "published_at"} | (set() if kind == "ratings" else {"classes"})
    if columns := [column for column in rows.columns if column in of_stories]:
        yield "stories", _described(rows, [column for column in columns if column != "story_page"])
        rows = rows.drop(columns)
    if kind == "ratings" and "event_type" in rows:  # then a row with no rating is whatever its type says
        yield from _of_log("events", rows.filter(pl.col("rating").is_null()).drop(_OF_RATINGS, strict=False))
        rows = rows.drop_nulls("rating").drop("event_type", "is_read", "is_strong")
    if kind == "impressions":
        rows = _as_shown(rows)
    # A first answer, which sql/load corrects where it must.
    has_story = pl.any_horizontal(pl.col("^(article_id|page)$").is_not_null())
    is_current = pl.col("user_id").is_not_null() & has_story & (pl.col("is_read") if "is_read" in rows else True)
    yield kind, rows.rename({"timestamp": LOGS[kind].time_column}, strict=False).with_columns(is_current=is_current)


def _described(log: pl.DataFrame, fields: list[str]) -> pl.DataFrame:
    """What a log says of its stories, as versions: their fields, and which URL goes with which id."""
    first_said = pl.col("timestamp").min() if "timestamp" in log else pl.lit(None, pl.Datetime)
    page = pl.coalesce("page", "^story_page$")
    has_both = pl.col("article_id").is_not_null() & page.is_not_null()
    stories = (
        log.filter(pl.any_horizontal(pl.col(fields).is_not_null(), has_both))
        .group_by("article_id", page.alias("page"), *fields, maintain_order=True)
        .agg(pl.first("line"), updated_at=first_said)
        .filter(pl.any_horizontal(pl.col("article_id", "page").is_not_null()))
    )
    return _as_versions(stories.with_columns(page=safe_urls(stories["page"]), is_listed=False), is_listed=False)


def _as_shown(rows: pl.DataFrame) -> pl.DataFrame:
    if "list_size" in rows:  # a layout has made the lists
        rows = rows.rename({"clicked": "is_clicked"}, strict=False)
        return rows.with_columns(logged_click="is_clicked") if "is_clicked" in rows else rows
    if "timestamp" in rows:
        rows = rows.with_columns(logged_at="timestamp")
    if not {"clicked", "clicked_at"} & set(rows.columns):
        return rows
    has_time = pl.when(pl.col("clicked_at").is_not_null()).then(True) if "clicked_at" in rows else None
    rows = rows.with_columns(logged_click=pl.coalesce("^clicked$", has_time).cast(pl.Boolean))
    if {"clicked_at", "timestamp"} <= set(rows.columns):  # an earlier click would be known when its list is scored
        rows = rows.with_columns(pl.when(pl.col("clicked_at") >= pl.col("timestamp")).then("clicked_at"))
    clicked = pl.col("logged_click")
    return rows.drop("clicked", strict=False).with_columns(is_clicked=clicked, is_click_blank=clicked.is_null())


def _as_versions(stories: pl.DataFrame, is_listed: bool = True) -> pl.DataFrame:
    """A blank in a story list says that there is nothing. One in a log says nothing."""
    stories = stories.rename({"classes": "tags"}, strict=False)
    if is_listed and "tags" in stories and stories.select("article_id", "page").is_duplicated().any():
        # Rows that differ in nothing but their tags are one story, with a row for each tag.
        same = stories.drop("line", "tags").columns
        tags = pl.col("tags").explode().drop_nulls().unique(maintain_order=True)
        stories = stories.group_by(same, maintain_order=True).agg(pl.last("line"), tags).sort("line")
    fields = [name for name in _STORY if name in stories]
    empty = pl.lit([], pl.List(pl.String))
    given = pl.concat_list(empty, *(pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in fields))
    parts = [pl.col(name) for name in ("section", "subsection") if name in stories]
    classes = pl.concat_list(*parts, pl.col("tags").fill_null(empty) if "tags" in stories else empty)
    has_own_id = pl.col("article_id").is_not_null()
    return stories.with_columns(
        given=_given(stories, fields) if is_listed else given.list.drop_nulls(),
        classes=classes.list.drop_nulls().list.unique(maintain_order=True),
        has_own_id=has_own_id,
        is_current=has_own_id,
        version=1,
    ).drop("absent", strict=False)


def _given(rows: pl.DataFrame, fields: list[str]) -> pl.Expr:
    others = [f"extra.{name}" for name in rows["extra"].struct.fields] if "extra" in rows else []
    given = pl.lit([*(name for name in fields if name in rows), *sorted(others)], pl.List(pl.String))
    if "absent" not in rows:
        return given
    return pl.concat_list(given, pl.col("absent").list.head(0)).list.set_difference("absent")
