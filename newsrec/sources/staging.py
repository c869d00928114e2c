"""Reading files without storing them."""

from newsrec.errors import NewsrecError
from newsrec.sources.files import Inputs, found_files
from newsrec.sources.options import Options
from newsrec.sources.storing import store
from newsrec.sources.writer import TABLES
from newsrec.warehouse.connection import Connection


def stage(db: Connection, paths: Inputs, options: Options) -> set[str]:
    """Fill temporary tables `incoming_*`, shaped like `raw_*`, and return the layouts that were found.

    Row ids follow those stored, and no row is merged with another. A bad row is an error, since a list that went
    missing would shift every later line of a submission.
    """
    for table in TABLES.values():
        create = db.value("select sql from duckdb_tables() where table_name = $1 and not temporary", f"raw_{table}")
        db.execute(create.replace(f"CREATE TABLE raw_{table}", f"create or replace temp table incoming_{table}", 1))
    layouts = set()
    with found_files(paths) as files:
        for file in files:
            account = store(db, file, options, source_id=0, prefix="incoming")
            if account.rejected:
                raise NewsrecError(f"{file} has {account.rejected:,} bad row(s). {account.bad_rows}")
            layouts.add(account.plan.layout)
    db.execute("""
        update incoming_impressions as shown set article_id = listed.article_id from raw_articles as listed
        where shown.page = listed.page and listed.is_current
    """)
    return layouts
