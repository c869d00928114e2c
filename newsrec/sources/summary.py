"""What a load tells the user."""

import polars as pl

from newsrec.sources.storing import Account
from newsrec.warehouse.connection import Connection

SAMPLES = 3


def mapping_rows(account: Account) -> list[dict[str, str | None]]:
    """A row for each of the file's columns: the field that it gave, and its first values as parsed."""
    plan, sample = account.plan, account.sample
    found = [(column, field, sample.get_column(field, default=None)) for field, column in plan.columns.items()]
    found += [
        (column, column, sample.get_column(column, default=None))
        for column in plan.ready
        if column in plan.table.columns
    ]
    for bundle, columns in plan.bundles.items():
        found += [(column, bundle, sample[bundle].struct[column] if bundle in sample else None) for column in columns]
    used = {column for column, _, _ in found}
    unused = [column for column in plan.table.columns if column not in used]
    return [
        {"file": str(plan.table.file), "column": column, "field": field, "sample": _first_values(values)}
        for column, field, values in [*found, *((column, None, None) for column in unused)]
    ]


def _first_values(values: pl.Series | None) -> str | None:
    if values is None:
        return None
    return " | ".join(
        str(value)[:40] for value in values.drop_nulls().unique(maintain_order=True).head(SAMPLES).to_list()
    )


def file_notes(db: Connection) -> list[str]:
    """Notes on the data as a whole: how URLs matched stories, and bots."""
    notes = []
    if db.value("select count(*) from pages"):
        notes += _page_notes(db)
    if bots := db.value("select count(*) from bots"):
        notes.append(f"{bots:,} reader(s) are implausibly busy, and are kept out of popularity. See the view bots.")
    return notes


def _page_notes(db: Connection) -> list[str]:
    views = db.frame("""
        select page, pages.article_id is not null as is_matched, is_story, count(*) as n
        from (
            select page, is_current from raw_events union all select page, is_current from raw_ratings
            union all select page, is_current from raw_impressions
        ) inner join pages using (page)
        where is_current or not is_story
        group by all order by n desc, page
    """)
    fronts, stories = views.filter(~pl.col("is_story")), views.filter("is_story")
    notes = []
    if fronts.height:
        notes.append(f"{fronts['n'].sum():,} view(s) of pages that are not stories do not count: {_top(fronts)}.")
    if stories.height:
        share = stories.filter("is_matched")["n"].sum() / stories["n"].sum()  # type: ignore[operator]
        unmatched = stories.filter(~pl.col("is_matched"))
        rest = (
            f" Each other URL counts as a story. Most viewed unmatched: {_top(unmatched)}." if unmatched.height else ""
        )
        notes.append(f"{share:.1%} of {stories['n'].sum():,} views by URL matched a story in a story list.{rest}")
    return notes


def _top(views: pl.DataFrame) -> str:
    return ", ".join(f"{page} ({n:,})" for page, n in views.select("page", "n").head(5).iter_rows())
