"""EB-NeRD: `articles.parquet`, and `behaviors.parquet` and `history.parquet` in each folder.

The columns `total_*`, `last_modified_time` and `next_*` come from the future, so they are not stored.
"""

import polars as pl

from newsrec.sources.fields import find_all
from newsrec.sources.formats.table import Table
from newsrec.sources.layouts._lists import history_ids, one_row_each, part_columns
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, Rows, has_columns, present, reject, require

LONG_READ_SECONDS = 60

_IDS = pl.List(pl.String)


def plan(table: Table, options: Options) -> Plan | None:
    if not table.file.name.endswith(".parquet"):
        return None
    if has_columns(table, "article_ids_inview"):
        return _behaviors(table)
    if has_columns(table, "article_id_fixed"):
        return _history(table)
    if table.file.name == "articles.parquet" and has_columns(table, "article_id", "subtitle", "subcategory"):
        return _articles(table) if table.sample["subcategory"].dtype == pl.List else None
    return None


def _articles(table: Table) -> Plan:
    section = "category_str" if "category_str" in table.columns else "category"
    columns = require(table, "EB-NeRD", {"article_id": "article_id", "title": "title", "section": section})
    others = {"abstract": "subtitle", "body": "body", "url": "url", "published_at": "published_time"}
    columns |= find_all(table.columns, others) | {"classes": "classes"}

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        lists = (pl.col(name).cast(_IDS).fill_null([]) for name in ("subcategory", "topics") if name in batch)
        entities = {"entities": "ner_clusters"} if "ner_clusters" in batch else {}
        return batch.with_columns(classes=pl.concat_list(lists), **entities)

    return Plan(
        "ebnerd",
        "stories",
        table,
        columns,
        prepare=prepare,
        used=("category", "subcategory", "topics"),
        unstored=_future(table),
    )


def _future(table: Table) -> tuple[str, ...]:
    return tuple(name for name in table.columns if name.startswith(("total_", "next_", "last_modified_time")))


def _behaviors(table: Table) -> Plan:
    wanted = {"impression_id": "impression_id", "user_id": "user_id", "timestamp": "impression_time"}
    columns = require(table, "EB-NeRD", wanted)
    columns |= find_all(table.columns, {"device": "device_type", "page_article_id": "article_id"})
    ready = tuple(present(table, ["article_ids_inview", "article_ids_clicked", "is_beyond_accuracy"]))
    shown = pl.col("article_ids_inview")

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        batch = batch.with_columns(shown.list.drop_nulls())
        return batch.with_columns(reject(shown.list.len().fill_null(0) == 0, "no stories are listed"))

    def finish(rows: pl.DataFrame) -> Rows:
        history_id = history_ids(table.file, rows["user_id"])
        lists = rows.with_columns(**part_columns(table.file), history_id=history_id, list_size=shown.list.len())
        stories = one_row_each(lists, "article_ids_inview").with_columns(article_id=shown.cast(pl.String))
        if "article_ids_clicked" in stories:
            stories = stories.with_columns(clicked=pl.col("article_ids_clicked").list.contains(shown))
        if "is_beyond_accuracy" in stories:  # one long list that the publisher made up, to be scored for its variety
            stories = stories.with_columns(is_shown=~pl.col("is_beyond_accuracy").fill_null(False))
        return {"impressions": stories.drop(ready)}

    return Plan("ebnerd", "impressions", table, columns, {}, ready, prepare, finish, unstored=_future(table))


def _history(table: Table) -> Plan:
    names = {"article_id": "article_id_fixed", "read_at": "impression_time_fixed", "read_seconds": "read_time_fixed"}
    lists = require(table, "EB-NeRD", names)

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        sizes = [pl.col(column).list.len().fill_null(0) for column in lists.values()]
        return batch.with_columns(
            reject(pl.min_horizontal(sizes) != pl.max_horizontal(sizes), "its lists differ in length")
        )

    def finish(rows: pl.DataFrame) -> Rows:
        history_id = history_ids(table.file, rows["user_id"])
        histories = rows.select("line", "user_id", **lists, history_id=history_id, part=pl.lit(table.file.folder))
        histories = histories.drop_nulls("user_id")
        entries = one_row_each(histories, *lists).drop_nulls("article_id")
        is_long = (pl.col("read_seconds").fill_nan(None) >= LONG_READ_SECONDS).fill_null(False)
        return {"histories": entries.with_columns(pl.col("article_id").cast(pl.String), is_strong=is_long)}

    columns = require(table, "EB-NeRD", {"user_id": "user_id"})
    ready = tuple(lists.values())
    unstored = tuple(name for name in table.columns if name not in (*ready, *columns.values()))
    return Plan("ebnerd", "histories", table, columns, {}, ready, prepare, finish, unstored=unstored)
