"""Narrowing the stories that may be recommended."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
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
_NOT_OUT = "select article_id from articles where withdrawn_at <= $1 or published_at > $1"
_CAPPED_SHORTLISTS = (Path(__file__).parent / "capped_shortlists.sql").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Filters:
    max_age: str | timedelta | None
    max_per_section: int | None
    exclude: list[str]
    where: str | None

    def __post_init__(self) -> None:
        if self.max_per_section is not None and not 1 <= self.max_per_section <= LONGEST_LIST:
            raise NewsrecError(f"--max-per-section must be from 1 to {LONGEST_LIST:,}; got {self.max_per_section}.")

    def apply(self, scope: Scope, as_of: datetime, shown_at: datetime) -> None:
        """Fix the scope's queue of stories for lists made at `as_of`, of those that are out at `shown_at`."""
        offered = scope.frame("from topn_catalogue").join(scope.frame(_NOT_OUT, shown_at), "article_id", "anti")
        offered = offered.filter(~pl.col("article_id").is_in(self.exclude))
        if self.max_age is not None:
            if not scope.value("select is_temporal from settings"):
                raise NewsrecError("--max-age needs data with times, and this data has none.")
            query = "select article_id from articles where epoch($1::timestamp - available_at) <= $2"
            offered = offered.join(scope.frame(query, as_of, _seconds(self.max_age)), "article_id", "semi")
        if self.where is not None:
            offered = offered.join(_matching(scope, self.where), "article_id", "semi")
        scope.replace("topn_catalogue", offered)
        scope.replace("topn_pool", "from topn_pool")

    def shortlist(self, scope: Scope) -> None:
        """Give the scope's current lists candidates from enough sections."""
        if self.max_per_section is not None:
            scope.replace("topn_shortlists", _CAPPED_SHORTLISTS, self.max_per_section)

    def capped(self, ordered: pl.DataFrame) -> pl.DataFrame:
        """Candidates, best first, without those past their section's limit. Stories with no section have none."""
        if self.max_per_section is None:
            return ordered
        nth = pl.int_range(pl.len()).over("group_id", "section")
        return ordered.filter((nth < self.max_per_section) | pl.col("section").is_null())


def _seconds(age: str | timedelta) -> float:
    if isinstance(age, timedelta):
        return age.total_seconds()
    pattern = r"(\d{1,6}(?:\.\d+)?)\s*(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)"
    if not (found := re.fullmatch(pattern, age.strip().lower())):
        raise NewsrecError(f"--max-age must be a length of time with its unit, such as 90m, 48h or 7d; got '{age}'.")
    return timedelta(**{_UNITS[found[2][0]]: float(found[1])}).total_seconds()


def _matching(scope: Scope, where: str) -> pl.DataFrame:
    scope.prepare(["articles", "article_classes"])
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
