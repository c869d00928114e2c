"""What follows from a parsed row alone: how it names its reader and story, and what kind of event it is."""

import polars as pl

from newsrec.sources import values
from newsrec.sources.event_types import OF_LAYOUT, USUAL
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, reject
from newsrec.sources.urls import pages

_NOTHING = pl.lit(None, pl.String)


def completed(rows: pl.DataFrame, plan: Plan, options: Options) -> pl.DataFrame:
    """The rows with the raw tables' columns in place of the fields that they come from. Bad ones are flagged."""
    if plan.kind != "stories":
        rows = _with_readers(rows, plan)
    if plan.kind in ("events", "ratings"):
        rows = _with_engaged_time(_with_event_kinds(rows, plan, options), plan)
    if plan.kind != "readers" and plan.kind != "histories" and not plan.ready:
        rows = _with_stories(rows, plan)
    if "timestamp" in rows and plan.kind != "stories":
        rows = rows.with_columns(
            reject(pl.col("timestamp").is_null() & _is_somebodys(plan), f"{plan.columns['timestamp']} is empty")
        )
    return rows


def _is_somebodys(plan: Plan) -> pl.Expr:
    """A log's row with no reader counts for nothing, so it is not bad for what else it lacks."""
    return pl.lit(True) if plan.kind == "stories" else pl.col("user_id").is_not_null()


def _with_readers(rows: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """A row that names no reader goes by its cookie, until sql/load/readers.sql finds a login on that."""
    has_cookies = "cookie_id" in rows
    user = pl.lit(values.somebody(rows["user_id"], has_cookies)) if "user_id" in rows else _NOTHING
    if has_cookies:
        cookie = pl.lit(values.somebody(rows["cookie_id"], has_cookies))
        is_anonymous = cookie.is_not_null() & (user.is_null() | (user == cookie))
        rows = rows.with_columns(user_id=user.fill_null(cookie), cookie_id=cookie, is_anonymous=is_anonymous)
    else:
        rows = rows.with_columns(user_id=user)
    if signs := [name for name in ("user_agent", "is_bot") if name in rows]:
        rows = rows.with_columns(is_crawler=pl.any_horizontal(signs)).drop(signs)
    if plan.kind == "readers":
        rows = rows.drop("is_anonymous", strict=False).with_columns(reject(pl.col("user_id").is_null(), "it has no id"))
    return rows


def _with_event_kinds(rows: pl.DataFrame, plan: Plan, options: Options) -> pl.DataFrame:
    flagged = pl.lit(rows["is_strong"]).fill_null(False) if "is_strong" in rows else None
    if "event_type" not in rows:
        return rows if flagged is None else rows.with_columns(is_strong=flagged)
    kinds = OF_LAYOUT.get(plan.layout, USUAL).and_also(options.reads, options.strong).classify(rows["event_type"])
    rows = rows.with_columns(kinds)
    return rows if flagged is None else rows.with_columns(is_strong=flagged, is_read=pl.col("is_read") | flagged)


def _with_engaged_time(rows: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    units = {"read_seconds": 1, "read_ms": 1000} | ({"page_ms": 1000} if plan.kind == "events" else {})
    if not (given := [name for name in units if name in rows]):
        return rows
    is_in_parts = plan.layout in OF_LAYOUT and "event_type" in rows  # sql/load/engaged_time.sql adds those up
    seconds = rows.select(pl.coalesce(pl.col(name) / units[name] for name in given)).to_series()
    return rows.drop(given).with_columns(seconds.alias("logged_seconds" if is_in_parts else "read_seconds"))


def _with_stories(rows: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """A story is named by an id, or else by its `page`, which sql/load/pages.sql turns into one."""
    url = rows.get_column("url", default=pl.Series("url", dtype=pl.String).extend_constant(None, rows.height))
    name = rows["article_id"].fill_null(url) if "article_id" in rows else url
    page = pages(name)
    is_by_page = page.is_not_null()
    rows = rows.with_columns(article_id=pl.when(~is_by_page).then(name), page=page)
    if plan.kind == "stories":
        if "url" in rows or is_by_page.any():
            rows = rows.with_columns(url=pl.lit(url).fill_null(pl.when(is_by_page).then(name)))
        rows = rows.with_columns(page=page.fill_null(pages(url)))
    else:
        if "url" in rows and plan.columns["url"] != plan.columns.get("article_id"):
            rows = rows.with_columns(story_page=pages(url))
        logged = pl.when(is_by_page).then(name).otherwise(url)
        rows = rows.with_columns(url=pl.when(logged.ne_missing(page)).then(logged))
    if "page_article_id" in rows and (on_page := pages(rows["page_article_id"])).count():
        rows = rows.with_columns(on_page=on_page, page_article_id=pl.when(on_page.is_null()).then("page_article_id"))
    # A log of many kinds of events, or of all pages, has rows that are about no story.
    if plan.kind == "stories" or (plan.layout != "ga4" and not plan.columns.keys() & {"event_type", "url"}):
        rows = rows.with_columns(
            reject(_is_somebodys(plan) & name.is_null(), f"{plan.columns.get('article_id', 'its story')} is empty")
        )
    return rows
