"""MIND: headerless, unquoted `behaviors.tsv` and `news.tsv` in each folder."""

import polars as pl

from newsrec.sources.formats.delimited import has_width, without_header
from newsrec.sources.formats.table import Table, header_score
from newsrec.sources.layouts._lists import history_ids, one_row_each, part_columns
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, Rows, reject
from newsrec.sources.times import times

_NEWS = ["article_id", "section", "subsection", "title", "abstract", "url", "title entities", "abstract entities"]
_BEHAVIORS = ["impression_id", "user_id", "timestamp", "history", "candidates"]


def plan(table: Table, options: Options) -> Plan | None:
    return plan_like_mind(table, "mind", _NEWS, _BEHAVIORS, "Label")


def plan_like_mind(table: Table, layout: str, news: list[str], behaviors: list[str], entity_name: str) -> Plan | None:
    """The plan for a file with one of MIND's names, no header, and mostly as many columns as are named here.

    `entity_name` is the key under which each of a story's entities has its name.
    """
    columns = {"news.tsv": news, "behaviors.tsv": behaviors}.get(table.file.name)
    if columns is None or header_score(table.columns, ()) >= 2 or not has_width(table, len(columns)):
        return None
    table = without_header(table, columns)
    if columns is news:
        fields = {name: name for name in news if "entities" not in name}
        return Plan(layout, "stories", table, fields, prepare=lambda batch: _with_entities(batch, entity_name))
    fields = {name: name for name in behaviors[:-2]}
    return Plan(layout, "impressions", table, fields, {}, ("history", "candidates"), _prepare, _Impressions(table))


def _with_entities(batch: pl.DataFrame, key: str) -> pl.DataFrame:
    """The names, from both columns of objects in JSON's or Python's notation, as the column `entities`."""
    pattern = rf"""["']{key}["']: ?("(?:[^"\\]|\\.)*"|'[^']*')"""
    pairs = pl.concat_str("title entities", "abstract entities", ignore_nulls=True).str.extract_all(pattern)
    quoted = pl.element().str.extract(pattern)
    name = quoted.str.json_path_match("$").fill_null(quoted.str.strip_chars("\"'"))
    return batch.with_columns(entities=pairs.list.eval(name).list.unique(maintain_order=True))


def _prepare(batch: pl.DataFrame) -> pl.DataFrame:
    def words(column: str) -> pl.Expr:
        return pl.col(column).str.split(" ").list.filter(pl.element() != "")

    if "timestamp" in batch:
        text = batch["timestamp"]
        usual = text.str.to_datetime("%m/%d/%Y %I:%M:%S %p", time_unit="us", strict=False)
        batch = batch.with_columns(timestamp=times(text, dates="month-first") if usual.has_nulls() else usual)
    labels, size = batch["candidates"].str.count_matches(r"-[01]( |$)"), pl.col("candidates").list.len()
    return (
        batch.with_columns(words("history"), words("candidates"))
        .with_columns(reject(size == 0, "no stories are listed"))
        .with_columns(reject((labels > 0) & (labels != size), "only some of the stories end in -0 or -1"))
    )


class _Impressions:
    """Splits rows into shown stories and histories. A history that several rows repeat is given once."""

    def __init__(self, table: Table) -> None:
        self._file = table.file
        self._seen = pl.Series(dtype=pl.Int64)

    def __call__(self, rows: pl.DataFrame) -> Rows:
        history, story = pl.col("history"), pl.col("article_id")
        keys = rows.select(pl.when(history.list.len() > 0).then(pl.col("user_id") + "\t" + history.list.join(" ")))
        rows = rows.with_columns(**part_columns(self._file), history_id=history_ids(self._file, keys.to_series()))
        is_new = pl.col("history_id").is_first_distinct() & ~pl.col("history_id").is_in(self._seen.implode())
        histories = rows.filter(is_new).select("line", "history_id", "part", "user_id", article_id=history)
        self._seen.append(histories["history_id"])

        lists = rows.drop("history").rename({"candidates": "article_id"}).with_columns(list_size=story.list.len())
        clicked = pl.when(story.str.ends_with("-1")).then(True).when(story.str.ends_with("-0")).then(False)
        shown = one_row_each(lists, "article_id").with_columns(clicked=clicked)
        shown = shown.with_columns(
            article_id=pl.when(pl.col("clicked").is_null()).then(story).otherwise(story.str.head(-2))
        )
        return {"impressions": shown, "histories": one_row_each(histories, "article_id")}
