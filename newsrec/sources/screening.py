"""What is done to a batch before its values are parsed: padding is set aside, and size limits are enforced."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.formats.table import LEFT_OUT, LINE, PROBLEM, TEXT
from newsrec.sources.plan import Plan

MAX_FIELD_BYTES = 1_000_000
MAX_ID_BYTES = 8_000
MAX_LIST_LENGTH = 100_000

_TOTAL = r"(?i)^\s*((grand |sub)?totals?|summe|gesamt):?\s*$"
_REMARK = r"(?i)^\s*(#|(grand |sub)?totals?\b|sum(me)?\b|gesamt|\(?\d+ (rows|records))"


def without_padding(plan: Plan, batch: pl.DataFrame) -> pl.DataFrame:
    """Drop blank rows, and leave out totals, comments and repeated headers."""
    names = plan.table.columns
    if any(batch.schema[name] not in (pl.String, pl.List) for name in names) or batch.schema[names[0]] != pl.String:
        return batch  # typed columns are a program's work
    needed = ("article_id", "title") if plan.kind == "stories" else ("user_id", "article_id", "timestamp")
    keys = [batch[name] for field in needed if (name := plan.columns.get(field)) in names]
    is_incomplete = batch[PROBLEM].is_not_null()
    for key in keys:
        is_incomplete |= key.fill_null("").str.strip_chars() == ""
    is_header = batch[names[0]].str.strip_chars("\ufeff ") == names[0]
    is_total = (keys[0] if plan.kind == "stories" else batch[names[0]]).str.contains(_TOTAL)
    odd = (is_incomplete | is_header | is_total).fill_null(False).arg_true()
    if odd.is_empty():
        return batch

    cells = (batch[name].gather(odd) for name in (*names, TEXT) if batch.schema.get(name) == pl.String)
    first = pl.select(pl.coalesce(cell.str.strip_chars().replace("", None) for cell in cells)).to_series()
    is_padding = ((is_header | is_total).gather(odd) | first.str.contains(_REMARK)).fill_null(False)
    padding = odd.filter(is_padding)
    return batch.with_columns(
        batch[PROBLEM].clone().scatter(padding, None),
        batch[LEFT_OUT].clone().scatter(padding, "a total, comment or repeated header"),
    ).filter(~pl.int_range(pl.len()).is_in(odd.filter(first.is_null()).implode()))


def check_sizes(plan: Plan, batch: pl.DataFrame) -> None:
    ids = [column for field, column in plan.columns.items() if field.endswith("_id") or field == "url"]
    for column in batch.drop(TEXT, strict=False):
        if column.dtype == pl.String:
            sizes, limit, unit = (
                column.str.len_bytes(),
                MAX_ID_BYTES if column.name in ids else MAX_FIELD_BYTES,
                "bytes",
            )
        elif column.dtype == pl.List:
            sizes, limit, unit = column.list.len(), MAX_LIST_LENGTH, "entries"
        else:
            continue
        if (is_over := sizes > limit).any():
            place = f"{plan.table.file}, line {batch[LINE].filter(is_over)[0]}"
            raise NewsrecError(f"{place}: {column.name} has over {limit:,} {unit}, which is the limit.")
