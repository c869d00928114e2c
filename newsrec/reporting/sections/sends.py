"""How each send did, and the share of reads that came from it and from other placements."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Results, Row

TITLE = "Clicks on what was sent"


def build(results: Results) -> Row | None:
    if not results.db.value("select exists (from sends)"):
        return None
    totals = results.query("send_totals")
    clicks, shown = totals.frame["clicks"].sum(), totals.frame["shown"].sum()
    return {
        "headline": f"Readers opened {clicks:,} of the {shown:,} stories that were sent to them",
        "totals": totals,
        "latest": results.query("latest_sends"),
        "untagged": totals.frame.filter(is_tagged=False)["send"].unique(maintain_order=True).to_list(),
        "hours": results.db.value("select hours from send_window"),
        "placements": _placements(results),
    }


def _placements(results: Results) -> Figure | None:
    query = results.query("placement_reads")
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
    title = f"Sends brought {words.percent(query.rows[0]['share_of_sends'])} of all reads since the first of them"
    return Figure(title, query, charts.bars(rows, "First reads"), {"auto": "A send", "other": "Anything else"})
