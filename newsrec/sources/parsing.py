"""From a batch of a file's rows to typed rows, with a reason for each row that is bad."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources import crawlers, values
from newsrec.sources.fields import ANSWERS, plain
from newsrec.sources.formats.table import LEFT_OUT, LINE, PROBLEM, TEXT, Table, column_names
from newsrec.sources.options import Options
from newsrec.sources.personal import holds_ips, is_dropped, urls_without_ips, without_ips
from newsrec.sources.plan import Plan, reject
from newsrec.sources.rows import completed
from newsrec.sources.screening import check_sizes, without_padding
from newsrec.sources.times import date_evidence, times
from newsrec.sources.vector_columns import vectors

_NUMBERS = ("rating", "page_ms", "mouse_ms", "read_seconds", "read_ms", *ANSWERS)
_TIMES = ("timestamp", "clicked_at", "published_at", "withdrawn_at", "updated_at")
_READERS: dict[str, Callable[[pl.Series], pl.Series]] = {
    "classes": lambda given: values.tag_lists(values.present(given)),
    "user_agent": crawlers.by_user_agent,
    "is_bot": crawlers.by_flag,
}


@dataclass(frozen=True)
class Parsed:
    rows: pl.DataFrame  # the sound rows: their fields, `extra` and `line`
    rejected: pl.DataFrame  # line, reason, text
    left_out: pl.Series  # a reason for each line that is not stored


def is_stored(column: str, plan: Plan, options: Options) -> bool:
    return not (
        column in plan.unstored or holds_ips(column) or (column not in plan.used and is_dropped(column, options.drop))
    )


class Parser:
    """Parses one file. `options` gains the order of day and month once the file, or else one of `others`, shows it."""

    def __init__(self, plan: Plan, options: Options, others: Iterable[Table] = ()) -> None:
        self.plan, self.options, self._others = plan, options, others
        self._has_seen_dates = False

    def __iter__(self) -> Iterator[Parsed]:
        return map(self._parse, self.plan.batches())

    def _is_stored(self, column: str) -> bool:
        return is_stored(column, self.plan, self.options)

    def _parse(self, batch: pl.DataFrame) -> Parsed:
        batch = without_padding(self.plan, batch)
        check_sizes(self.plan, batch)
        flags: list[pl.Expr] = []
        others = {name: batch[name] for name in self.plan.others(batch.columns) if self._is_stored(name)}
        fields = {}
        for field, column in self.plan.columns.items():
            # A read is sound even if its engaged time cannot be read. That value then goes under `extra`.
            is_aside = field.startswith("read_") or (field == "page_ms" and self.plan.kind == "events")
            fields[field] = self._field(batch, field, column, [] if is_aside else flags)
            if field in ("url", "article_id") and self.plan.kind != "stories" and _has_queries(fields[field]):
                fields[field] = urls_without_ips(fields[field])
            if is_aside and (unread := values.present(batch[column]).set(fields[field].is_not_null(), None)).count():
                others[column] = unread
        for bundle, columns in self.plan.bundles.items():
            if cells := {column: self._field(batch, bundle, column, flags) for column in columns}:
                fields[bundle] = pl.DataFrame(cells).to_struct()
        if others:
            kept = (without_ips(values.texts(c)) if _is_text(c) else values.texts(c) for c in others.values())
            fields["extra"] = pl.DataFrame(dict(zip(column_names(list(others)), kept, strict=True))).to_struct()
        if self.plan.kind in ("stories", "readers") and TEXT in batch and not self.plan.table.separator:
            fields["absent"] = self._absent(batch, list(others))
        rows = batch.select(PROBLEM, LEFT_OUT, *self.plan.ready, line=LINE, **fields)
        for flag in flags:
            rows = rows.with_columns(flag)
        rows = completed(rows, self.plan, self.options)
        is_bad = rows[PROBLEM].is_not_null() & rows[LEFT_OUT].is_null()
        return Parsed(
            rows.filter(~is_bad & rows[LEFT_OUT].is_null()).drop(PROBLEM, LEFT_OUT),
            self._rejected(batch.with_columns(rows[PROBLEM]).filter(is_bad)),
            rows[LEFT_OUT].drop_nulls(),
        )

    def _absent(self, batch: pl.DataFrame, others: list[str]) -> pl.Series:
        """For each JSON object, the fields that it has no key for. Unlike a null, these say nothing."""
        named = {"tags" if field == "classes" else field: column for field, column in self.plan.columns.items()}
        named = {field: column for field, column in named.items() if column in self.plan.table.columns}
        named |= {f"extra.{column}": column for column in others if column not in self.plan.table.file.partitions}
        keys = (() if problem else set(map(plain, json.loads(text))) for text, problem in batch[TEXT, PROBLEM].rows())
        absent = [
            [field for field, column in named.items() if {plain(column), plain(column.split(".")[0])}.isdisjoint(has)]
            for has in keys
        ]
        return pl.Series(absent, dtype=pl.List(pl.String))

    def _field(self, batch: pl.DataFrame, field: str, column: str, flags: list[pl.Expr]) -> pl.Series:
        """A column parsed. If some values cannot be read, `flags` gains an expression that rejects their rows."""
        read: Callable[[pl.Series], pl.Series]
        given = batch[column]
        if field.endswith("_id"):
            read, expected = values.ids, "a whole id: it is nested, or was rounded by a spreadsheet"
        elif field == "position":
            read, expected = values.slots, "a whole number"
        elif field in _NUMBERS or field.endswith("_feedback"):
            read, expected = (
                partial(values.numbers, separator=self.plan.table.separator),
                f"a number of up to {values.LARGEST_NUMBER:.0e}",
            )
        elif field in _TIMES:
            self._settle_dates(given)
            read, expected = partial(times, zone=self.options.timezone, dates=self.options.dates), "a time"
        elif field == "vector":
            read, expected = vectors, "a list of numbers"
        elif field in ("clicked", "is_strong"):
            read, expected = values.flags, "yes or no, such as 1 or 0"
        else:
            return _READERS.get(field, values.texts)(given)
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

    def _rejected(self, bad: pl.DataFrame) -> pl.DataFrame:
        """A row that could not be split may have a dropped value in any cell, so then its text is not kept."""
        if bad.is_empty():
            return bad.select(line=LINE, reason=PROBLEM, text=PROBLEM)
        table = self.plan.table
        names = [name for name in table.columns if self._is_stored(name) and not is_dropped(name, self.options.drop)]
        cells = pl.DataFrame([values.texts(bad[name]).fill_null("") for name in names])
        text = cells.select(pl.concat_str(pl.all(), separator=table.separator or ",")).to_series()
        if TEXT in bad:
            is_unsplit = bad[PROBLEM].str.contains(r"column\(s\) where|not a JSON object")
            has_dropped = any(is_dropped(name, self.options.drop) for name in table.columns)
            text = pl.select(pl.when(is_unsplit).then(None if has_dropped else bad[TEXT]).otherwise(text)).to_series()
        return bad.select(line=LINE, reason=PROBLEM, text=without_ips(text.alias("text")))


def _has_queries(texts: pl.Series) -> bool:
    return bool(texts.str.contains("=", literal=True).any())


def _is_text(column: pl.Series) -> bool:
    return not (column.dtype.is_numeric() or column.dtype.is_temporal() or column.dtype == pl.Boolean)
