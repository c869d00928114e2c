"""Whether what is read, shown and sent is narrowing."""

from newsrec.reporting import charts, words
from newsrec.reporting.audience import Audience
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row

TITLE = "Whether reading is narrowing"
ROLES = {"read": "Read", "shown": "Shown", "sent": "Sent"}
# Each measure's axis, and its name in a sentence.
MEASURES = {
    "concentration": ("Chance of the same story", "concentration on a few stories"),
    "reader_variety": ("Chance of different sections", "each reader's variety"),
}


def build(audience: Audience) -> Row | None:
    query, changes = audience.query("audience_variety"), audience.query("audience_variety_changes")
    figures = {}
    for measure, (axis, name) in MEASURES.items():
        if found := [row for row in changes.rows if row["measure"] == measure]:
            rows = [{"day": row["day"], "value": row[measure], "role": row["kind"]} for row in query.rows]
            spec = charts.daily_shares([row for row in rows if row["value"] is not None], axis)
            figures[measure] = Figure(_finding(found, name), query, spec, ROLES)
    return {"figures": figures, "changes": changes} if figures else None


def _finding(changes: list[Row], measure: str) -> str:
    clear = [f"what is {row['kind']} is {row['direction']}" for row in changes if row["direction"] != "unclear"]
    return f"By {measure}, {words.listed(clear)}" if clear else f"There is no clear change in {measure}"
