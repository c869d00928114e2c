"""The sweep of k for k-means, and the penalties that validation and Mallows' Cp choose."""

from newsrec.reporting import charts
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row, StoredRun

TITLE = "The choice of k and β"


def build(run: StoredRun) -> Row | None:
    query, penalties = run.query("reads_clusters"), run.query("reads_penalties")
    rows = [{"x": row["k"], "y": row["validation_f1"], "series": "k", "role": "other"} for row in query.rows]
    figure = None
    if len(rows) > 1:
        title = f"K-means did best on the validation days with k = {max(rows, key=lambda row: row['y'])['x']}"
        figure = Figure(title, query, charts.lines(rows, "Groups of readers (k)", "F", log_x=True, zero=True), {})
    return {"figure": figure, "penalties": penalties} if figure or penalties.rows else None
