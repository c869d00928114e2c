"""Erasing readers."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.names import Ids, as_ids
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import step
from newsrec.sources.forgotten import PERSON_COLUMN, Forgotten
from newsrec.sources.settling import settle_file
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.rewrite import rewrite


def forget(users: Ids, *, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Erase readers from every table, and keep them out of later loads. Returns the rows removed from each table.

    The file is written anew, so that its bytes do not hold the ids. The stored model is dropped, and is fitted again
    when next needed. Published copies, reports and the loaded files are not touched.
    """
    ids = as_ids(users)
    if not ids or not all(ids):
        raise NewsrecError("Name at least one reader to forget. An id cannot be blank.")
    with open_warehouse(db) as warehouse:
        kept = _rows_to_keep(warehouse, ids)
        removed = {
            table: warehouse.value(f"select (select count(*) from {quoted(table)}) - (select count(*) from ({rows}))")
            for table, rows in sorted(kept.items())
        }
        with step("Writing the file anew"):
            rewrite(warehouse, warehouse.path, kept)
    with open_warehouse(db) as warehouse, warehouse.transaction():
        settle_file(warehouse)
    counts = [(table, count) for table, count in removed.items() if count > 0]
    return pl.DataFrame(counts, {"table": pl.String, "rows_removed": pl.Int64}, orient="row")


def _rows_to_keep(db: Connection, ids: list[str]) -> dict[str, str]:
    """A query for each table that changes. The file itself is not changed."""
    forgotten = Forgotten(db)
    forgotten.add(ids)
    rejected = db.frame("select rowid, text from rejected_rows")
    db.execute("create temp table erased as select unnest($1::varchar[]) as id", ids)
    db.execute(
        "create temp table erased_lines as select unnest($1::bigint[]) as id",
        rejected["rowid"].filter(forgotten.named_in(rejected["text"])).to_list(),
    )
    db.execute("create temp table id_hashes as select unnest($1::varchar[]) as id_hash", sorted(forgotten.hashes))
    is_person = f"regexp_matches(e.key, {literal(PERSON_COLUMN)}) and list_contains(ids, e.value)"
    kept = {
        "forgotten_readers": f"select {literal(forgotten.salt)} as salt, id_hash from id_hashes",
        "rejected_rows": "from rejected_rows where rowid not in (from erased_lines)",
        "raw_articles": f"""
            select a.* replace (map_from_entries([e for e in map_entries(extra) if not ({is_person})]) as extra)
            from raw_articles as a cross join (select list(id) as ids from erased)
        """,
    }
    for table, columns in db.rows("""
        select table_name, list(column_name) filter (regexp_matches(column_name, '(?i)(^|_)user_id$'))
        from duckdb_columns() inner join duckdb_tables() as t using (table_oid, table_name)
        where not t.temporary and t.schema_name = 'main' group by all
    """):
        if table == "stored_models":
            kept[table] = "from stored_models limit 0"
        elif columns:
            is_erased = " or ".join(f"{quoted(column)}::varchar in (from erased)" for column in columns)
            kept[table] = f"from {quoted(table)} where ({is_erased}) is not true"
    return kept
