"""The sections, classes and authors after which readers come back more or less than is usual for them."""

from newsrec.reporting import charts
from newsrec.reporting.audience import Audience
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row

TITLE = "What readers come back after"
ROLES = {"clear": "Clear", "other": "Could be chance"}


def build(audience: Audience) -> Row | None:
    query = audience.query("audience_returns")
    if not query.rows:
        return None
    rows = [
        {
            "label": f"{row['kind'].capitalize()} {row['name']}",
            "role": "other" if row["association"] == "unclear" else "clear",
            "value": 7 * row["difference"],
            "low": 7 * row["low"],
            "high": 7 * row["high"],
        }
        for row in query.rows
    ]
    spec = charts.gains(rows, "Extra days back in the next week")
    return {"figure": Figure(_finding(query.rows), query, spec, ROLES), **query.rows[0]}


def _finding(rows: list[Row]) -> str:
    clear = [row for row in rows if row["association"] != "unclear"]
    if not clear:
        return "No section, class or author clearly goes with coming back more or less"
    top = max(clear, key=lambda row: (row["association"] == "higher", round(abs(row["difference"]), 9)))
    return (
        f"After reading {top['kind']} {top['name']}, people came back on {7 * top['return_rate']:.1f} of the next "
        f"seven days, against {7 * top['expected_rate']:.1f} for equally active readers"
    )
