"""Slicing the test lists by a column: always by the stories' section, and by any that `--by` names.

A list takes a reader's column from its reader. It takes a story's or a log's from what was chosen or rated in it,
so a list in which stories of two sections were opened is in both slices.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.warehouse.connection import literal, quoted
from newsrec.warehouse.runs import RunWriter
from newsrec.warehouse.scope import Scope

SECTION, BY = "section", "by "  # how the names of these slices begin
BLANK, OTHER = " (blank)", " (other)"
MOST_VALUES = 10
FEWEST_READERS = 5  # a rarer value of a reader's or a log's column could single a reader out
LONGEST_VALUE = 80

_LOG_IDS = {"events": "event_id", "impressions": "shown_id", "ratings": "rating_id"}
_IDS = {*_LOG_IDS.values(), "user_id", "cookie_id", "history_id", "group_id", "impression_id"}


@dataclass(frozen=True)
class Column:
    view: str
    name: str
    is_extra: bool = False

    def __str__(self) -> str:
        return f"{self.view}.{self.name}"

    @property
    def sql(self) -> str:
        """Its value as text, in the view under the alias `v`. Null if it is blank."""
        value = f"v.extra[{literal(self.name)}]" if self.is_extra else f"v.{quoted(self.name)}::varchar"
        return f"nullif(left(trim({value}), {LONGEST_VALUE}), '')"


def find_columns(scope: Scope, names: Sequence[str]) -> list[Column]:
    """The column that each name stands for: the first with any value, in the readers, the task's log and the stories.

    A name may start with its view, as in `articles.source`.
    """
    columns = [*_columns(scope)] if names else []
    found = []
    for name in names:
        if name.rpartition(".")[2] in _IDS:
            raise NewsrecError(f"--by needs a column whose values many readers share, and '{name}' is an id.")
        named = [column for column in columns if name in (column.name.lower(), str(column).lower())]
        if not named:
            known = dict.fromkeys(column.name.lower() for column in columns)
            check_names("column of the readers, log or stories", [name], known)
        filled = (c for c in named if scope.value(f"select exists (from {c.view} as v where {c.sql} is not null)"))
        if (column := next(filled, None)) is None:
            raise NewsrecError(f"The column '{name}' is blank in every row, so --by cannot group by it.")
        found.append(column)
    return list(dict.fromkeys(found))


def slice_lists(scope: Scope, columns: Sequence[Column]) -> None:
    """Fill the scope's `column_slices`, for all of the test lists."""
    scope.materialise("test_choices", "story_basics")
    sections = _values(scope, Column("story_basics", "section"))
    parts = [_slices(sections, SECTION, 1)] if sections["value"].count() else []
    for column in columns:
        fewest = 1 if column.view == "articles" else FEWEST_READERS
        parts.append(_slices(_banded(_values(scope, column)), f"{BY}{column}", fewest))
    if parts:
        scope.replace("column_slices", pl.concat(parts))


def named_slices(run: RunWriter) -> pl.DataFrame:
    """The stored metrics of the slices that `--by` made."""
    query = "select * exclude (run_id) from metrics where run_id = $1 and starts_with(slice, $2) order by slice, rowid"
    return run.db.frame(query, run.run_id, BY)


def _logs(scope: Scope) -> list[str]:
    return [scope.task.log] if scope.task.log else [*_LOG_IDS]


def _columns(scope: Scope) -> Iterator[Column]:
    for view in ("readers", *_logs(scope), "articles"):
        own = [name for name, *_ in scope.rows(f"describe {view}")]
        yield from (Column(view, name) for name in own if name not in {*_IDS, "extra"})
        keys = scope.rows(f"select distinct unnest(map_keys(extra)) from {view} order by 1")
        yield from (Column(view, key, is_extra=True) for (key,) in keys)


def _values(scope: Scope, column: Column) -> pl.DataFrame:
    """Each test list's `group_id` and `user_id`, with a row for each `value` that it has."""
    chosen = "(from test_choices where article_id is not null) as l"
    if column.view == "readers":
        # A list made before its reader logged in is under their cookie.
        rows = """test_choices as l
            left join (select cookie_id, arg_max(user_id, (logged_in_at, user_id)) as reader from logins group by all)
                as c on l.user_id = c.cookie_id
            left join readers as v on coalesce(c.reader, l.user_id) = v.user_id"""
    elif column.view not in _LOG_IDS:
        rows = f"{chosen} left join {column.view} as v on l.article_id = v.article_id"
    elif scope.task.log:
        rows = f"{chosen} left join {column.view} as v on l.example_id = v.{_LOG_IDS[column.view]}"
    else:  # no row of a log is the list itself, so take the row in which the reader first opened the story
        opened = "where is_clicked" if column.view == "impressions" else ""
        rows = f"""{chosen} left join (
                select *, case when linked_at is null then user_id else cookie_id end as known_as
                from {column.view} {opened}
                qualify row_number() over (
                    partition by user_id, article_id order by clock_at, {_LOG_IDS[column.view]}
                ) = 1
            ) as v on l.user_id = v.known_as and l.article_id = v.article_id"""
    return scope.frame(f"select distinct l.group_id, l.user_id, {column.sql} as value from {rows}")


def _banded(values: pl.DataFrame) -> pl.DataFrame:
    """A column of many different numbers, cut at its quartiles. Any other is left as it is."""
    numbers = values["value"].cast(pl.Float64, strict=False)
    if numbers.is_finite().sum() < values["value"].count() or numbers.drop_nulls().n_unique() <= MOST_VALUES:
        return values
    edges = sorted({float(f"{numbers.quantile(share):.4g}") for share in (0.25, 0.5, 0.75)})
    words = [f"{edge:.10g}" for edge in edges]
    bands = [f"under {words[0]}", *(f"{a} to under {b}" for a, b in pairwise(words)), f"{words[-1]} or more"]
    place = pl.sum_horizontal((numbers >= edge for edge in edges), ignore_nulls=False)
    return values.with_columns(value=place.replace_strict(dict(enumerate(bands))))


def _slices(values: pl.DataFrame, prefix: str, fewest_readers: int) -> pl.DataFrame:
    """A slice for each of the commonest values, one for the rest, and one for blanks."""
    value = pl.col("value")
    counts = values.drop_nulls("value").group_by("value").agg(pl.len(), readers=pl.col("user_id").n_unique())
    common = counts.filter(pl.col("readers") >= fewest_readers).sort("len", "value", descending=[True, False])
    named = pl.when(value.is_in(common["value"].head(MOST_VALUES).implode())).then(pl.lit(": ") + value)
    ending = named.when(value.is_null()).then(pl.lit(BLANK)).otherwise(pl.lit(OTHER))
    return values.select("group_id", "user_id", slice=pl.lit(prefix) + ending).unique()
