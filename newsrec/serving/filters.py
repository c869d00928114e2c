"""Narrowing the stories that may be recommended."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.pipeline import Offer
from newsrec.warehouse.connection import literal, quoted
from newsrec.warehouse.scope import Scope

LONGEST_LIST = 1000
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}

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
_NOT_OUT = "select article_id from story_basics where withdrawn_at <= $1 or published_at > $1"
_TOO_OLD = "select article_id from story_basics where (epoch($1::timestamp - available_at) <= $2) is not true"


@dataclass(frozen=True)
class Filters:
    max_age: str | timedelta | None
    max_per_section: int | None
    exclude: list[str]
    where: str | None

    def __post_init__(self) -> None:
        if self.max_per_section is not None and not 1 <= self.max_per_section <= LONGEST_LIST:
            raise NewsrecError(f"--max-per-section must be from 1 to {LONGEST_LIST:,}; got {self.max_per_section}.")

    def offer(self, scope: Scope, k: int, as_of: datetime, shown_at: datetime) -> Offer:
        """The candidates stage's argument, for lists of `k` made at `as_of` from stories that are out at `shown_at`."""
        scope.materialise("story_basics")
        excluded = {*self.exclude, *scope.frame(_NOT_OUT, shown_at).to_series()}
        if self.max_age is not None:
            if not scope.value("select is_temporal from settings"):
                raise NewsrecError("--max-age needs data with times, and this data has none.")
            excluded.update(scope.frame(_TOO_OLD, as_of, _seconds(self.max_age)).to_series())
        if self.where is not None:
            stories = scope.frame("select article_id from story_basics")
            excluded.update(stories.join(_matching(scope, self.where), "article_id", "anti").to_series())
        return Offer(tuple(sorted(excluded)), 3 * k, self.max_per_section)


def _seconds(age: str | timedelta) -> float:
    if isinstance(age, timedelta):
        return age.total_seconds()
    pattern = r"(\d{1,6}(?:\.\d+)?)\s*(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)"
    if not (found := re.fullmatch(pattern, age.strip().lower())):
        raise NewsrecError(f"--max-age must be a length of time with its unit, such as 90m, 48h or 7d; got '{age}'.")
    return timedelta(**{_UNITS[found[2][0]]: float(found[1])}).total_seconds()


def _matching(scope: Scope, where: str) -> pl.DataFrame:
    scope.materialise("articles", "article_classes")
    extras = [f"extra[{literal(key)}]::{kind} as {quoted(key)}" for key, kind in scope.rows(_EXTRA_TYPES)]
    stories = scope.con.sql(f"select {', '.join(['*', _CLASSES, *extras])} from articles")
    try:
        return pl.DataFrame(
            stories.filter(duckdb.SQLExpression(where)).select("article_id").fetchall(),
            {"article_id": str},
            orient="row",
        )
    except duckdb.Error as error:
        raise NewsrecError(f"--where must be one SQL condition on: {', '.join(stories.columns)}. {error}") from error
