"""Reading files without storing them."""

from newsrec.errors import NewsrecError
from newsrec.sources.decisions import Decisions
from newsrec.sources.files import Inputs, found_files
from newsrec.sources.logs import LOGS, TABLES
from newsrec.sources.options import Options
from newsrec.sources.pages import update_pages
from newsrec.sources.reading import Reading
from newsrec.sources.settling import settle_log
from newsrec.sources.storing import store
from newsrec.sources.writer import create_like
from newsrec.warehouse.connection import Connection


def stage(db: Connection, paths: Inputs, options: Options) -> set[str]:
    """Fill temporary tables `incoming_*`, shaped like `raw_*`, and return the layouts that were found.

    Row ids follow those stored, and no row is merged with a stored one. A bad row is an error, since a list that went
    missing would shift every later line of a submission. Where the log has no positions, the file's order gives them.
    """
    for table in TABLES.values():
        create_like(db, f"raw_{table}", f"incoming_{table}")
    layouts, decisions, lists = set(), Decisions(db), LOGS["impressions"].in_table("incoming_impressions")
    with found_files(paths) as files:
        for file in files:
            account = store(db, Reading.of(db, file, options), source_id=0, prefix="incoming")
            if account.rejected:
                raise NewsrecError(f"{file} has {account.rejected:,} bad row(s). {account.bad_rows}")
            layouts.add(account.plan.layout)
            file.close()
    decisions.touch(lists, "list_size = 1 and (logged_at is not null or part = '')")
    db.execute("create temp table pages as from pages")
    every = [*LOGS.values(), lists]
    update_pages(db, every, "(from raw_articles union all by name from incoming_articles)", from_source=0)
    settle_log(decisions, lists, from_source=0)
    db.execute("""
        update incoming_articles as a set article_id = pages.article_id, is_current = true from pages
        where a.page = pages.page and not a.has_own_id;
        drop table temp.pages;
        delete from incoming_articles where article_id is null;
        delete from incoming_impressions where not is_current;
        update incoming_impressions as shown set position = numbered.position
        from (
            select row_id, row_number() over (partition by group_id order by row_id) as position
            from incoming_impressions where position is null
        ) as numbered
        where shown.row_id = numbered.row_id
    """)
    return layouts
