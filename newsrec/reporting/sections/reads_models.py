"""The reads paper's table 1 on this data, and how much the choice of text matters."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import ROLES, by_model
from newsrec.reporting.results import Row, StoredRun

TITLE = "The six models"


def build(run: StoredRun) -> Row | None:
    query = run.query("standings", metric="f1", feature_set=run.settings["text"], sign=1)
    if not (rows := by_model(query.rows)):
        return None
    title = f"{rows[0]['label']} has the best F here, {words.number(rows[0]['value'])}"
    if baseline := next((row for row in rows[1:] if row["model"] == "most_read"), None):
        title += f", against {words.number(baseline['value'])} for Most read"
    texts = run.query("reads_texts")
    return {
        "figure": Figure(title, query, charts.dots(rows, "F (higher is better)"), ROLES),
        "text": run.settings["text"],
        "table": run.query("reads_table", feature_set=run.settings["text"]),
        "texts": texts if len({row["text"] for row in texts.rows}) > 1 else None,
    }
