"""How many people read each day, and how loyal they are."""

import polars as pl

from newsrec.reporting import charts, words
from newsrec.reporting.audience import Audience
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row

TITLE = "Who reads, and how often"
ROLES = {"loyal": "Loyal", "regular": "Regular", "casual": "Casual", "new": "New"}


def build(audience: Audience) -> Row | None:
    query = audience.query("audience_days")
    if not query.rows:
        return None
    changes = dict(query.frame.select("day", "log_change").drop_nulls().rows())
    days = query.frame.with_columns(pl.col("readers") * audience.one_in)
    rows = days.select("day", value="readers", role="loyalty").to_dicts()
    spec = charts.daily_bars(rows, "People who read", list(ROLES), marked=list(changes))
    groups = {column: audience.query("audience_groups", key=column) for column in audience.named_columns}
    return {
        "figure": Figure(_finding(days), query, spec, ROLES),
        "audience": audience,
        "changes": changes,
        "has_early_days": query.frame["is_early"].any(),
        "groups": {column: found for column, found in groups.items() if found.rows},
    }


def _finding(days: pl.DataFrame) -> str:
    whole = days.filter(pl.col("log_change").is_null(), ~pl.col("is_early"))
    alike = whole.filter(pl.col("logs") == pl.col("logs").last())
    week = alike.filter(pl.col("day").rank("dense", descending=True) <= 7)
    if week.is_empty():
        return "The logs are too short to tell loyal readers from casual ones"
    total, n = week.select(pl.sum("readers"), pl.n_unique("day")).row(0)
    loyal, new = (words.percent(week.filter(loyalty=name)["readers"].sum() / total) for name in ("loyal", "new"))
    lately = f"Lately a day has about {words.count(round(total / n), 'reader')}"
    return f"{lately}: {loyal} of them are loyal, and {new} are new"
