"""Weighing a file's rows against those stored, so that a row which is there already is not stored again.

The file's rows wait in a temporary table. Those that repeat stored ones are only noted in `repeated_rows`.
"""

from typing import NamedTuple

from newsrec.sources.logs import Log
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import statement


class Changes(NamedTuple):
    """Counts of stories, readers, ratings, events, lists or histories."""

    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0

    def plus(self, other: "Changes") -> "Changes":
        return Changes(*map(sum, zip(self, other, strict=True)))


def merge_log(db: Connection, log: Log, waiting: str, source_id: int, replacing: list[int]) -> Changes:
    """A row that updates a stored one keeps that one's values where it has none, unless its file is being replaced."""
    db.execute(f"create or replace temp view load_incoming as {log.in_table(waiting).rows}")
    log.show(db)
    [span] = db.rows("select min(row_at), max(row_at) from load_incoming")
    db.execute(f"create or replace temp table load_pairs as {statement('load/stored_copies')}", *span)

    def kept(column: str) -> str:
        return f"case when not list_contains($1::integer[], s.source_id) then s.{column} end"

    filled = [f"coalesce(i.{column}, {kept(column)}) as {column}" for column in log.values]
    filled += [f"map_concat({kept(column)}, i.{column}) as {column}" for column in log.maps]
    filled += [f"i.is_crawler or coalesce({kept('is_crawler')}, false) as is_crawler"]
    rows = f"""
        select i.* replace ({", ".join(filled)}), p.stored_id, {_content(log, "s.")} as stored_content
        from load_incoming as i left join load_pairs as p using (row_id)
        left join (from {log.table} where row_id in (select stored_id from load_pairs)) as s on p.stored_id = s.row_id
    """
    # If the file has a row twice, it is enough that one of the two says what is stored.
    db.execute(
        f"""
        create or replace temp table load_verdicts as
        select row_id, stored_id, hash(user_id, row_at, {log.record}) as record, stored_id is not null
            and bool_or({_content(log)} = stored_content) over (partition by stored_id) as is_repeated
        from ({rows})
        """,
        replacing,
    )
    db.execute(
        f"""
        insert into {log.table} by name
        select * exclude (row_at, subject, can_count, last_at, stored_id, stored_content) replace (
            row_number() over (order by row_id) + (select coalesce(max(row_id), 0) from {log.table}) as row_id)
        from ({rows}) where row_id in (select row_id from load_verdicts where not is_repeated) order by row_id
        """,
        replacing,
    )
    return _concluded(db, log.table, source_id)


def _content(log: Log, row: str = "") -> str:
    maps = (f"list_sort(coalesce(map_entries({row}{column}), []))" for column in log.maps)
    return f"hash({', '.join([*(row + column for column in (*log.values, 'is_crawler', 'is_anonymous')), *maps])})"


def merge_versions(db: Connection, table: str, waiting: str, source_id: int) -> Changes:
    """For `raw_articles` and `raw_readers`."""
    versions = statement(f"load/versions_of_{table.removeprefix('raw_')}")
    db.execute(f"create or replace temp view load_incoming as {versions.replace('load_rows', waiting)}")
    db.execute(f"create or replace temp view load_stored as {versions.replace('load_rows', table)}")
    # Only the stored versions of what the file names are compared, as the others may be many.
    named = "select id from load_stored semi join load_incoming using (name)"
    db.execute(f"create or replace temp table load_named as select row_id from load_stored where id in ({named})")
    theirs = f"(from {table} semi join load_named using (row_id))"
    db.execute(f"create or replace temp view load_stored as {versions.replace('load_rows', theirs)}")
    if table == "raw_articles":  # each batch of a log describes its stories anew
        db.execute(f"delete from {waiting} where row_id in ({statement('load/later_descriptions')})")
    db.execute(f"create or replace temp table load_verdicts as {statement('load/repeated_versions')}")
    if table == "raw_articles":
        db.execute(statement("load/first_descriptions"))
    return _store_the_rest(db, table, waiting, source_id)


def merge_histories(db: Connection, waiting: str, source_id: int) -> Changes:
    db.execute(f"create or replace temp view load_incoming as from {waiting}")
    db.execute(f"create or replace temp table load_verdicts as {statement('load/repeated_histories')}")
    return _store_the_rest(db, "raw_histories", waiting, source_id)


def _store_the_rest(db: Connection, table: str, waiting: str, source_id: int) -> Changes:
    rest = f"from {waiting} where row_id not in (select row_id from load_verdicts where is_repeated) order by row_id"
    db.execute(f"insert into {table} by name {rest}")
    return _concluded(db, table, source_id)


def _concluded(db: Connection, table: str, source_id: int) -> Changes:
    db.execute(statement("load/note_repeats"), source_id, table)
    return Changes(*db.rows(statement("load/changes"))[0])
