"""The ratings paper's cleaning funnel, its tables 6.3 and 6.4, and its correlations."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row, StoredRun
from newsrec.reporting.sections.ratings_models import FORMS, by_form

TITLE = "Cleaning and correlations"


def build(run: StoredRun) -> Row:
    return {
        "funnel": run.query("ratings_funnel"),
        "statistics": run.query("ratings_statistics"),
        "correlations": _correlations(run),
    }


def _correlations(run: StoredRun) -> Figure | None:
    query = run.query("ratings_correlations")
    rows = by_form(query.rows)
    if not (honest := [row for row in rows if row["role"] != "leaky"]):
        return None
    top = max(honest, key=lambda row: abs(row["value"]))
    title = f"{top['label']} goes most closely with the rating, at a correlation of {words.number(top['value'])}"
    return Figure(title, query, charts.bars(rows, "Correlation with the rating"), FORMS)
