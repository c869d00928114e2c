"""Keeping the table `pages` up to date: every URL that the rows name, and the story that each stands for."""

from collections.abc import Iterable

import polars as pl

from newsrec.sources.logs import Log
from newsrec.sources.urls import parts
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import statement

# A section's name makes a front of the page that has it.
_NEW_SECTIONS = (
    "select 1 from raw_articles where source_id >= $1 and section is not null and exists (from pages) limit 1"
)


def update_pages(db: Connection, logs: Iterable[Log], stories: str, from_source: int) -> bool:
    """Add the URLs in the rows of sources from this one on; from 0, also remove those that no row has.

    Returns whether a page that was there before now stands for another story.
    """
    if not db.rows("select 1 from pages limit 1"):  # as after `forget`
        from_source = 0
    named = [f"select page, true as is_logged, source_id from {log.table}" for log in logs]
    named += [f"select on_page, true, source_id from {log.table}" for log in logs if "on_page" in log.values]
    named += [f"select page, false, source_id from {stories}"]
    db.execute(
        f"""
        create or replace temp table load_pages as
        select page, bool_or(is_logged) as is_logged, not bool_and(is_logged) as is_described
        from ({" union all ".join(named)})
        where page is not null and source_id >= $1 group by page
        """,
        from_source,
    )
    if from_source == 0:
        db.execute("delete from pages where page not in (select page from load_pages)")
    else:  # a page that the logs name again is no news
        db.execute("delete from load_pages where not is_described and page in (select page from pages where is_logged)")
    db.execute(
        "update pages set is_logged = found.is_logged from load_pages as found "
        "where pages.page = found.page and pages.is_logged != found.is_logged and (found.is_logged or $1 = 0)",
        from_source,
    )
    unknown = "select page, is_logged from load_pages anti join pages using (page)"
    db.execute(f"create or replace temp table load_new_pages as {unknown}")
    for new in db.frame("from load_new_pages").iter_slices(100_000):
        described = pl.DataFrame([parts(page) for page in new["page"]], _PARTS, orient="row")
        db.append("pages", new.hstack(described).with_columns(is_story=False))
    # The first story list decides for every page. Other rows decide only for the pages that share their path.
    is_first_list = db.value("select min(source_id) >= $1 from raw_articles where is_listed", from_source)
    paths = "from pages" if is_first_list else "from pages semi join load_pages using (page)"
    db.execute(f"create or replace temp table load_paths as select distinct path {paths}")
    if not db.rows("from load_paths limit 1") and not db.rows(_NEW_SECTIONS, from_source):
        return False
    db.execute(f"""
        create or replace temp table load_answers as
        select decided.* from ({statement("load/pages")}) as decided inner join pages using (page)
        where decided.article_id is distinct from pages.article_id order by pages.rowid;
        update pages set article_id = decided.article_id, is_story = decided.article_id is not null
        from load_answers as decided where pages.page = decided.page
    """)
    return bool(db.rows("select 1 from load_answers anti join load_new_pages using (page) limit 1"))


_PARTS = pl.Schema(
    dict.fromkeys(["host", "path"], pl.String())
    | dict.fromkeys(["parameters", "telling_names"], pl.List(pl.String))
    | dict.fromkeys(["listed_url", "safe_url", "bare_url"], pl.String())
    | dict.fromkeys(["is_slug", "has_secret"], pl.Boolean())
)
