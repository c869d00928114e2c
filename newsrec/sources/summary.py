"""What a load tells the user."""

import polars as pl

from newsrec.sources.logs import LOGS
from newsrec.sources.parsing import is_stored
from newsrec.sources.storing import Account
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import statement

SAMPLES = 3
SHOWN_COLUMNS = 30


def mapping_rows(account: Account) -> list[dict[str, str | None]]:
    """A row for each of the file's columns: the field that it gave, and its first values as parsed."""
    plan, sample = account.plan, account.sample
    if "page" in sample:
        sample = sample.with_columns(article_id=pl.coalesce("article_id", "page"))
    found = [(column, field, sample.get_column(field, default=None)) for field, column in plan.columns.items()]
    found += [(column, column, sample.get_column(column, default=None)) for column in plan.ready]
    for bundle, columns in (plan.bundles | {"extra": _uninterpreted(account)}).items():
        values = sample[bundle].struct.unnest() if bundle in sample else pl.DataFrame()
        found += [(column, bundle, values.get_column(column, default=None)) for column in columns]
    return [
        {"file": str(plan.table.file), "column": column, "field": field, "sample": _first_values(values)}
        for column, field, values in [*found, *((column, None, None) for column in _unstored(account))]
    ]


def column_notes(account: Account) -> list[str]:
    """What became of the columns that are no field, and what kind of table they were taken for if that is unusual."""
    plan, notes = account.plan, []
    if others := _uninterpreted(account):
        notes.append(f"Columns of the {plan.kind} that are kept in `extra`, and not interpreted: {_some(others)}.")
    if unstored := _unstored(account):
        notes.append(f"Columns of the {plan.kind} that are not stored: {_some(unstored)}.")
    if plan.kind == "impressions" and plan.layout == "table" and not plan.columns.keys() & {"clicked", "clicked_at"}:
        sign = next((field for field in ("impression_id", "position") if field in plan.columns), None)
        cure = f"--map {sign}=" if sign else "a column event_type with the value view."
        notes.append(f"Rows with no clicks are taken as stories shown, not read. If they are reads, add {cure}")
    return notes


def _uninterpreted(account: Account) -> list[str]:
    return [column for column in account.others if column not in account.plan.columns.values()]


def _unstored(account: Account) -> list[str]:
    return [name for name in account.plan.table.columns if not is_stored(name, account.plan, account.options)]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - SHOWN_COLUMNS:,} more, which --dry-run lists" if len(names) > SHOWN_COLUMNS else ""
    return ", ".join(name[:60] for name in names[:SHOWN_COLUMNS]) + more


def _first_values(values: pl.Series | None) -> str | None:
    if values is None:
        return None
    return " | ".join(
        str(value)[:40] for value in values.drop_nulls().unique(maintain_order=True).head(SAMPLES).to_list()
    )


def file_notes(db: Connection, first_source: int) -> list[str]:
    """Notes on the data as a whole: how URLs matched stories, withdrawn stories, strays, repeats and bots."""
    notes = _page_notes(db, first_source) if db.rows("select 1 from pages where is_logged limit 1") else []
    if hidden := db.value("select count(*) from raw_articles where is_current and is_hidden"):
        notes.append(f"{hidden:,} story(ies) are withdrawn, as a column marks them hidden, deleted or not published.")
    repeats = " union all ".join(f"select source_id from {log.table} where is_repeat" for log in LOGS.values())
    if count := db.value(f"select count(*) from ({repeats}) where source_id >= $1", first_source):
        notes.append(f"{count:,} row(s) of this load repeat another of its rows, and count once.")
    strays = " union all ".join(f"select last_at from ({log.rows}) where is_stray" for log in LOGS.values())
    [(count, first, last)] = db.rows(f"select count(*), min(last_at), max(last_at) from ({strays})")
    if count:
        notes.append(
            f"{count:,} stray row(s) are dated well after the rest or in the future ({first:%F} to {last:%F}). "
            "They are kept, and count once the other rows reach their time."
        )
    [(crawlers, bots)] = db.rows("select count(*) filter (is_crawler), count(*) from stored_bots")
    if crawlers:
        notes.append(f"{crawlers:,} reader(s) are crawlers, and are kept out of popularity. See the view bots.")
    if busy := bots - crawlers:
        notes.append(f"{busy:,} reader(s) are implausibly busy, and are kept out of popularity. See the view bots.")
    return notes


def _page_notes(db: Connection, first_source: int) -> list[str]:
    """On the views of this load, or on all if it brought only stories."""
    has_logs = db.rows("select 1 from sources where source_id >= $1 and kind != 'stories' limit 1", first_source)
    views = db.frame(statement("load/page_views"), first_source if has_logs else 0)
    others, total = views.filter(~pl.col("is_story")), views["n"].sum()
    if not total:
        return []
    top = ", ".join(f"{url[:100]} ({n:,})" for url, n in others.select("url", "n").head(5).iter_rows())
    if not db.rows("select 1 from raw_articles where is_listed limit 1"):
        rest = f" {others['n'].sum():,} view(s) of other pages do not count: {top}." if top else ""
        return [f"With no story list, each URL is a story, unless it is a front, search or account page.{rest}"]
    share = 1 - int(others["n"].sum()) / int(total)
    rest = f" The others count once a list names their URL. Most viewed unmatched: {top}." if top else ""
    return [f"{share:.1%} of {total:,} views by URL matched a story in a story list.{rest}"]
