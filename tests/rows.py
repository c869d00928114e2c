"""Tiny raw rows for rows-in, rows-out tests."""

from datetime import datetime, timedelta

import polars as pl

from newsrec.state import follow_load

START = datetime(2024, 1, 1)


def at(**offset):
    """A time after the start of 2024, such as at(days=1, minutes=5)."""
    return START + timedelta(**offset)


def insert(db, table, rows):
    """Add dicts or a frame to a raw table, with the bookkeeping columns filled in."""
    first = db.value(f"select coalesce(max(row_id), 0) + 1 from {table}")
    frame = pl.DataFrame(rows, infer_schema_length=None).with_row_index("row_id", first)
    db.append(table, frame.with_columns(source_id=1, line="row_id"))


def insert_lists(db, lists):
    """Add impressions: dicts with `shown`, such as "a+ b c" (a was clicked), and any columns of the list."""
    first, rows = db.value("select coalesce(max(row_id), 0) + 1 from raw_impressions"), []
    for columns in map(dict, lists):
        shown, group_id = columns.pop("shown").split(), first + len(rows)
        for position, story in enumerate(shown, start=1):
            row = {"group_id": group_id, "list_size": len(shown), "position": position}
            rows.append(row | {"article_id": story.rstrip("+"), "is_clicked": story.endswith("+")} | columns)
    insert(db, "raw_impressions", rows)


def settle(db, language=None):
    """Do what a load does after storing its rows: choose the task and cut, and bring the stored state up to date."""
    with db.transaction():
        follow_load(db, None, language)
