"""Shared by the layouts that give an impression or a history as one row of lists."""

from hashlib import blake2b

import polars as pl

from newsrec.sources.files import File


def part_columns(file: File) -> dict[str, pl.Expr]:
    """The publisher's folder, and whether it is set aside for testing."""
    return {"part": pl.lit(file.folder), "is_held_out": pl.lit(file.is_held_out)}


def history_ids(file: File, keys: pl.Series) -> pl.Series:
    """A number for each key in the file's folder, the same in every load, by which impressions find their history."""
    distinct = keys.drop_nulls().unique()
    digests = (blake2b(f"{file.folder}\t{key}".encode(), digest_size=8).digest() for key in distinct.to_list())
    ids = pl.Series([int.from_bytes(digest) >> 1 for digest in digests], dtype=pl.Int64)
    return keys.replace_strict(distinct, ids, default=None, return_dtype=pl.Int64)


def one_row_each(lists: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """A row for each entry of these equally long lists, with its `position`. An empty list gives none."""
    size = pl.col(columns[0]).list.len()
    numbered = lists.filter(size > 0).with_columns(position=pl.int_ranges(1, size + 1, dtype=pl.Int32))
    return numbered.explode("position", *columns)
