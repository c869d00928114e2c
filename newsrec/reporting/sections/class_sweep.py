"""The ratings paper's sweep over the number of classes, each point beside its own baseline."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row, StoredRun
from newsrec.reporting.sections.ratings_models import FORMS, MODELS, by_form

TITLE = "Fewer classes"


def build(run: StoredRun) -> Row | None:
    query = run.query("ratings_class_sweep")
    rows = [
        row | {"x": row["classes"], "y": row["mse"], "series": row["role"]}
        for row in by_form(query.rows)
        if row["model"] in ("linear", "most_frequent") and row["features"] in ("JCP", "none")
    ]
    honest = [row for row in rows if row["role"] == "honest"]
    if len(honest) < 2:
        return None
    most, fewest = honest[0], honest[-1]
    title = (
        f"Leak-free error goes from {words.number(most['y'])} with "
        f"{most['x']:,} classes to {words.number(fewest['y'])} with {fewest['x']:,}"
    )
    spec = charts.lines(rows, "Classes kept", "MSE of linear regression on JCP", log_x=True)
    return {"figure": Figure(title, query, spec, FORMS), "models": MODELS}
