"""From a batch of a file's rows to typed rows, with a reason for each row that is bad or of no use."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources import values
from newsrec.sources.fields import ANSWERS
from newsrec.sources.formats.table import LEFT_OUT, LINE, PROBLEM, TEXT, Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, leave_out, reject
from newsrec.sources.screening import check_sizes, without_padding
from newsrec.sources.times import date_evidence, times
from newsrec.sources.urls import HOME_PAGE, pages

_NUMBERS = ("rating", "position", "page_ms", "mouse_ms", *ANSWERS)
_TIMES = ("timestamp", "clicked_at", "published_at", "withdrawn_at", "updated_at")


@dataclass(frozen=True)
class Parsed:
    rows: pl.DataFrame  # the sound rows: their fields, and `line`
    rejected: pl.DataFrame  # line, reason, text
    left_out: pl.Series  # a reason for each row


class Parser:
    """Parses one file. `options` gains the order of day and month once the file, or else one of `others`, shows it."""

    def __init__(self, plan: Plan, options: Options, others: Iterable[Table] = ()) -> None:
        self.plan, self.options, self._others = plan, options, others
        self._has_seen_dates = False

    def __iter__(self) -> Iterator[Parsed]:
        return map(self._parse, self.plan.batches())

    def _parse(self, batch: pl.DataFrame) -> Parsed:
        batch = without_padding(self.plan, batch)
        check_sizes(self.plan, batch)
        flags: list[pl.Expr] = []
        fields = {field: self._field(batch, field, column, flags) for field, column in self.plan.columns.items()}
        for bundle, columns in self.plan.bundles.items():
            if cells := {column: self._field(batch, bundle, column, flags) for column in columns}:
                fields[bundle] = pl.DataFrame(cells).to_struct()
        rows = batch.select(PROBLEM, LEFT_OUT, *self.plan.ready, line=LINE, **fields)
        for flag in flags:
            rows = rows.with_columns(flag)
        rows = self._identified(rows)
        is_bad = rows[PROBLEM].is_not_null() & (rows[LEFT_OUT].is_null() | batch[PROBLEM].is_not_null())
        return Parsed(
            rows.filter(~is_bad & rows[LEFT_OUT].is_null()).drop(PROBLEM, LEFT_OUT),
            self._rejected(batch.with_columns(rows[PROBLEM]).filter(is_bad)),
            rows[LEFT_OUT].filter(~is_bad).drop_nulls(),
        )

    def _field(self, batch: pl.DataFrame, field: str, column: str, flags: list[pl.Expr]) -> pl.Series:
        """A column parsed. If some values cannot be read, `flags` gains an expression that rejects their rows."""
        read: Callable[[pl.Series], pl.Series]
        given = batch[column]
        if field.endswith("_id"):
            read, expected = values.ids, "a whole id: it is nested, or was rounded by a spreadsheet"
        elif field in _NUMBERS or field.endswith("_feedback"):
            read, expected = partial(values.numbers, separator=self.plan.table.separator), "a number"
        elif field in _TIMES:
            self._settle_dates(given)
            read, expected = partial(times, zone=self.options.timezone, dates=self.options.dates), "a time"
        elif field in ("clicked", "is_strong"):
            read, expected = values.flags, "yes or no, such as 1 or 0"
        else:
            return values.tag_lists(values.present(given)) if field == "classes" else values.texts(given)
        given = values.present(given)
        try:
            parsed = read(given)
        except values.AmbiguousError as error:
            place = f"{self.plan.table.file}, line {batch[LINE][error.index]}"
            raise NewsrecError(f"{place}: '{given[error.index]}' in {column} {error.advice}.") from None
        if parsed.null_count() > given.null_count():
            flags.append(reject(parsed.is_null() & given.is_not_null(), f"{column} is not {expected}"))
        return parsed

    def _settle_dates(self, given: pl.Series) -> None:
        """Find whether the day or the month comes first. The whole file's evidence outranks a remembered order."""
        if self._has_seen_dates or not date_evidence(given):
            return
        self._has_seen_dates = True
        examples = self._date_examples(self.plan.table)
        orders = shown = sorted(examples.keys() - {"either"})
        if not orders and not self.options.dates:
            alike = (table for table in self._others if table.columns == self.plan.table.columns)
            shown = sorted({order for table in alike for order in self._date_examples(table)} - {"either"})
        if len(shown) == 1:
            self.options = replace(self.options, dates=shown[0])
        elif not self.options.dates:
            found = " but ".join(examples[order] for order in orders) or examples["either"]
            raise NewsrecError(
                f"{self.plan.table.file} does not show whether the day or the month comes first: {found}. "
                "Add --dates day-first or --dates month-first."
            )

    def _date_examples(self, table: Table) -> dict[str, str]:
        examples: dict[str, str] = {}
        for batch in replace(self.plan, table=table).batches():
            for column in (column for field, column in self.plan.columns.items() if field in _TIMES):
                for order, index in date_evidence(batch[column]).items():
                    examples.setdefault(order, f"line {batch[LINE][index]} has '{batch[column][index]}' in {column}")
        return examples

    def _identified(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Settle who and what each row is about, and flag the rows that do not say."""
        if readers := [rows[field] for field in ("user_id", "cookie_id") if field in rows]:
            known = pl.coalesce(pl.when(~values.is_nobody(ids)).then(ids) for ids in readers)
            rows = rows.with_columns(user_id=known).drop("cookie_id", strict=False)
            rows = rows.with_columns(leave_out(pl.col("user_id").is_null() & pl.col(PROBLEM).is_null(), "no reader id"))
        if "article_id" in self.plan.columns:
            page = pages(rows["article_id"])
            rows = rows.with_columns(page=page, article_id=page.fill_null(rows["article_id"]))
            if self.plan.kind == "stories":
                url = rows.get_column("url", default=page)
                rows = rows.with_columns(url=url, page=page.fill_null(pages(url)))
            rows = rows.with_columns(
                reject(pl.col("article_id").is_null(), f"{self.plan.columns['article_id']} is empty"),
                leave_out(pl.col("article_id").str.contains(HOME_PAGE), "the home page"),
            )
            if self.plan.layout == "table":  # a CMS may list its home page under an id
                rows = rows.with_columns(leave_out(pl.col("page").str.contains(HOME_PAGE), "the home page"))
        if "is_strong" in rows:
            rows = rows.with_columns(pl.col("is_strong").fill_null(False))
        if "timestamp" in rows:
            rows = rows.with_columns(
                reject(pl.col("timestamp").is_null(), f"{self.plan.columns['timestamp']} is empty")
            )
        return rows

    def _rejected(self, bad: pl.DataFrame) -> pl.DataFrame:
        if bad.is_empty():
            return bad.select(line=LINE, reason=PROBLEM, text=PROBLEM)
        cells = pl.DataFrame([values.texts(bad[column]).fill_null("") for column in self.plan.table.columns])
        text = cells.select(pl.concat_str(pl.all(), separator=self.plan.table.separator or ",")).to_series()
        return bad.select(line=LINE, reason=PROBLEM, text=bad[TEXT].fill_null(text) if TEXT in bad else text)
