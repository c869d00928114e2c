"""From a batch of a file's rows to typed rows, with a reason for each row that is bad or of no use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources import values
from newsrec.sources.fields import ANSWERS
from newsrec.sources.formats.table import LEFT_OUT, LINE, PROBLEM, TEXT
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, leave_out, reject
from newsrec.sources.times import date_evidence, times
from newsrec.sources.urls import HOME_PAGE, pages

MAX_FIELD_BYTES = 1_000_000
MAX_ID_BYTES = 8_000
MAX_LIST_LENGTH = 100_000

_IDS = ("user_id", "cookie_id", "article_id", "impression_id", "page_article_id")
_NUMBERS = ("rating", "position", "page_ms", "mouse_ms", *ANSWERS)
_TIMES = ("timestamp", "clicked_at", "published_at", "withdrawn_at", "updated_at")
_FOOTER = r"(?i)^(#|(grand |sub)?totals?\b|sum(me)?\b|gesamt|\(?\d+ (rows|records))"


@dataclass(frozen=True)
class Parsed:
    rows: pl.DataFrame  # the sound rows: their fields, and `line`
    rejected: pl.DataFrame  # line, reason, text
    left_out: pl.Series  # a reason for each row


class Parser:
    """Parses one file. `options` gains the order of day and month once the file has shown it."""

    def __init__(self, plan: Plan, options: Options) -> None:
        self.plan, self.options = plan, options
        self._has_seen_dates = False

    def __iter__(self) -> Iterator[Parsed]:
        return map(self._parse, self.plan.batches())

    def _parse(self, batch: pl.DataFrame) -> Parsed:
        batch = self._without_padding(batch)
        self._check_sizes(batch)
        rows = batch.select(PROBLEM, LEFT_OUT, *self.plan.ready, line=LINE)
        for field, column in self.plan.columns.items():
            parsed, given, expected = self._field(batch, field, column)
            if parsed.null_count() > given.null_count():
                rows = rows.with_columns(reject(parsed.is_null() & given.is_not_null(), f"{column} is not {expected}"))
            rows = rows.with_columns(parsed.alias(field))
        for bundle, columns in self.plan.bundles.items():
            cells = {column: self._field(batch, bundle, column)[0] for column in columns}
            rows = rows.with_columns(pl.DataFrame(cells).to_struct(bundle)) if cells else rows
        rows = self._identified(rows)
        is_bad = rows[PROBLEM].is_not_null() & (rows[LEFT_OUT].is_null() | batch[PROBLEM].is_not_null())
        return Parsed(
            rows.filter(~is_bad & rows[LEFT_OUT].is_null()).drop(PROBLEM, LEFT_OUT),
            self._rejected(batch.with_columns(rows[PROBLEM]).filter(is_bad)),
            rows[LEFT_OUT].filter(~is_bad).drop_nulls(),
        )

    def _field(self, batch: pl.DataFrame, field: str, column: str) -> tuple[pl.Series, pl.Series, str]:
        """A column parsed, the same as given, and what its values should be."""
        read: Callable[[pl.Series], pl.Series]
        given = batch[column]
        if field in _IDS:
            read, expected = values.ids, "a whole id: a spreadsheet or a float has rounded it"
        elif field in _NUMBERS or field.endswith("_feedback"):
            read, expected = partial(values.numbers, separator=self.plan.table.separator), "a number"
        elif field in _TIMES:
            self._settle_dates(given)
            read, expected = partial(times, zone=self.options.timezone, dates=self.options.dates), "a time"
        elif field == "clicked":
            read, expected = values.flags, "yes or no, such as 1 or 0"
        else:
            parsed = values.tag_lists(values.present(given)) if field == "classes" else values.texts(given)
            return parsed, parsed, "text"
        given = values.present(given)
        with self._naming(batch, column):
            return read(given), given, expected

    @contextmanager
    def _naming(self, batch: pl.DataFrame, column: str) -> Iterator[None]:
        try:
            yield
        except values.AmbiguousError as error:
            place = f"{self.plan.table.file}, line {batch[LINE][error.index]}"
            raise NewsrecError(f"{place}: '{batch[column][error.index]}' in {column} {error.advice}.") from None

    def _settle_dates(self, given: pl.Series) -> None:
        """Find whether the day or the month comes first. The whole file's evidence outranks a remembered order."""
        if self._has_seen_dates or not date_evidence(given):
            return
        self._has_seen_dates = True
        examples: dict[str, str] = {}
        for batch in self.plan.batches():
            for column in (column for field, column in self.plan.columns.items() if field in _TIMES):
                for order, index in date_evidence(batch[column]).items():
                    examples.setdefault(order, f"line {batch[LINE][index]} has '{batch[column][index]}' in {column}")
        orders = sorted(examples.keys() - {"either"})
        if len(orders) == 1:
            self.options = replace(self.options, dates=orders[0])
        elif not self.options.dates:
            found = " but ".join(examples[order] for order in orders) or examples["either"]
            raise NewsrecError(
                f"{self.plan.table.file} does not show whether the day or the month comes first: {found}. "
                "Add --dates day-first or --dates month-first."
            )

    def _without_padding(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Drop blank rows, and flag comments, repeated headers and totals. Each lacks a field, or is the header."""
        own = [column for column in self.plan.table.columns if batch.schema.get(column) == pl.String]
        if len(own) < len(self.plan.table.columns):
            return batch
        cells = [pl.nth(batch.columns.index(column)).str.strip_chars().replace("", None) for column in own]
        is_header = pl.all_horizontal(
            cell.str.strip_prefix("\ufeff") == name for cell, name in zip(cells[:3], own[:3], strict=True)
        )
        keys = [self.plan.columns.get(field) for field in ("user_id", "article_id", "timestamp")]
        if self.plan.kind == "stories":
            keys = [self.plan.columns.get(field) for field in ("article_id", "title", "url")]
        lacks = [pl.nth(batch.columns.index(key)).fill_null("").str.strip_chars() == "" for key in keys if key in own]
        is_odd = pl.any_horizontal(pl.col(PROBLEM).is_not_null(), pl.nth(batch.columns.index(own[0])) == own[0], *lacks)
        if not batch.select((is_odd | cells[0].str.contains(_FOOTER)).any()).item():
            return batch
        first = pl.coalesce(*cells, TEXT) if TEXT in batch else pl.coalesce(cells)
        is_total = first.str.contains(r"(?i)^(grand )?totals?:?$") & (self.plan.kind != "stories")
        is_padding = (is_header | is_total | (is_odd & first.str.contains(_FOOTER))).fill_null(False)
        return batch.filter(first.is_not_null()).with_columns(
            pl.when(~is_padding).then(PROBLEM),
            pl.when(is_padding).then(pl.lit("a total, comment or repeated header")).otherwise(LEFT_OUT).alias(LEFT_OUT),
        )

    def _check_sizes(self, batch: pl.DataFrame) -> None:
        ids = {self.plan.columns.get(field) for field in _IDS}
        for column in batch.drop(TEXT, strict=False):
            if column.dtype == pl.String:
                limit = MAX_ID_BYTES if column.name in ids else MAX_FIELD_BYTES
                sizes, unit = column.str.len_bytes(), "bytes"
            elif column.dtype == pl.List:
                sizes, limit, unit = column.list.len(), MAX_LIST_LENGTH, "entries"
            else:
                continue
            if (is_over := sizes > limit).any():
                place = f"{self.plan.table.file}, line {batch[LINE].filter(is_over)[0]}"
                raise NewsrecError(f"{place}: {column.name} has over {limit:,} {unit}, which is the limit.")

    def _identified(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Settle who and what each row is about, and flag the rows that do not say."""
        if readers := [rows[field] for field in ("user_id", "cookie_id") if field in rows]:
            known = pl.coalesce(pl.when(~values.is_nobody(ids)).then(ids) for ids in readers)
            rows = rows.with_columns(user_id=known).drop("cookie_id", strict=False)
            rows = rows.with_columns(leave_out(pl.col("user_id").is_null() & pl.col(PROBLEM).is_null(), "no reader id"))
        if "article_id" in self.plan.columns:
            page = pages(rows["article_id"])
            rows = rows.with_columns(page=page, article_id=page.fill_null(rows["article_id"]))
            if self.plan.kind == "stories" and "url" in rows:
                rows = rows.with_columns(page=page.fill_null(pages(rows["url"])))
            rows = rows.with_columns(
                reject(pl.col("article_id").is_null(), f"{self.plan.columns['article_id']} is empty"),
                leave_out(page.str.contains(HOME_PAGE), "the home page"),
            )
        if "timestamp" in rows:
            rows = rows.with_columns(
                reject(pl.col("timestamp").is_null(), f"{self.plan.columns['timestamp']} is empty")
            )
        return rows

    def _rejected(self, bad: pl.DataFrame) -> pl.DataFrame:
        cells = pl.DataFrame([values.texts(bad[column]).fill_null("") for column in self.plan.table.columns])
        text = cells.select(pl.concat_str(pl.all(), separator=self.plan.table.separator or ",")).to_series()
        return bad.select(line=LINE, reason=PROBLEM, text=bad[TEXT].fill_null(text) if TEXT in bad else text)
