"""How each send did, and the share of reads that came from it and from other placements."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Query, Results, Row
from newsrec.warehouse.scope import Scope

TITLE = "Clicks on what was sent"


def build(results: Results) -> Row | None:
    if not results.db.value("select exists (from sends)"):
        return None
    with Scope(results.db) as scope:  # so that the queries share the work of crediting
        scope.materialise("send_performance", "placement_days")
        texts = map(results.sql, ("send_totals", "latest_sends", "placement_reads"))
        totals, latest, placements = (Query(sql, scope.frame(sql)) for sql in texts)
    if not totals.rows:  # all went to bots
        return None
    clicks, shown = totals.frame["clicks"].sum(), totals.frame["shown"].sum()
    return {
        "headline": f"Readers opened {clicks:,} of the {shown:,} stories that were sent to them",
        "totals": totals,
        "latest": latest,
        "untagged": totals.frame.filter(is_tagged=False)["send"].unique(maintain_order=True).to_list(),
        "hours": results.db.value("select hours from send_window"),
        "placements": _placements(placements),
    }


def _placements(query: Query) -> Figure | None:
    if not query.rows:
        return None
    rows = [
        {
            "label": row["placement"] or "None named",
            "value": row["reads"],
            "role": "auto" if row["is_send"] else "other",
        }
        for row in query.rows
    ]
    title = f"Sends are credited with {words.percent(query.rows[0]['share_of_sends'])} of all reads since they began"
    return Figure(title, query, charts.bars(rows, "First reads"), {"auto": "A send", "other": "Anything else"})
