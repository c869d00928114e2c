"""Which stories meet an editor's SQL condition."""

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.warehouse.connection import literal, quoted
from newsrec.warehouse.scope import Scope

# An extra column is text in the file. It is compared as a number, truth value or time if all its values are.
_EXTRA_TYPES = """
    select key, case
        when bool_and(regexp_full_match(value, '-?(0|[1-9]\\d*)(\\.\\d+)?')) then 'double'
        when bool_and(lower(value) in ('true', 'false')) then 'boolean'
        when bool_and(try_cast(value as timestamp) is not null) then 'timestamp'
        else 'varchar' end
    from (select unnest(map_entries(extra), recursive := true) from articles) group by key order by key
"""
_CLASSES = "(select list(c.class) from article_classes as c where c.article_id = articles.article_id) as classes"


def matching(scope: Scope, condition: str, option: str) -> pl.Series:
    """The ids of the stories for which it is true. It may name a column of `articles`, an extra one, or `classes`."""
    scope.materialise("articles", "article_classes")
    extras = [f"extra[{literal(key)}]::{kind} as {quoted(key)}" for key, kind in scope.rows(_EXTRA_TYPES)]
    stories = scope.con.sql(f"select {', '.join(['*', _CLASSES, *extras])} from articles")
    try:
        rows = stories.filter(duckdb.SQLExpression(condition)).select("article_id").fetchall()
    except duckdb.Error as error:
        raise NewsrecError(f"{option} needs one SQL condition on: {', '.join(stories.columns)}. {error}") from error
    return pl.Series("article_id", [article_id for (article_id,) in rows], pl.String)
