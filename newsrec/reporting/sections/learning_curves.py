"""F against the number of training days, for a sample of readers and on average."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row, StoredRun

TITLE = "More days of training"
ROLES = {"other": "One reader", "ink": "Their mean"}


def build(run: StoredRun) -> Row | None:
    models = [row["model"] for row in run.query("reads_curve_models").rows]
    return {"figures": [_curves(run, model) for model in models]} if models else None


def _curves(run: StoredRun, model: str) -> Figure:
    query = run.query("reads_curves", model=model)
    rows: list[Row] = [
        {"x": row["training_days"], "y": row["f1"], "series": row["reader"]}
        | ({"role": "other", "is_thin": True} if row["reader"] else {"role": "ink"})
        for row in query.rows
    ]
    first, *_, last = (row for row in rows if row["role"] == "ink")
    title = (
        f"{words.model(model)}: mean F is {words.number(first['y'])} after {words.count(first['x'], 'day')} "
        f"and {words.number(last['y'])} after {last['x']:,}"
    )
    return Figure(title, query, charts.lines(rows, "Days of training", "F", zero=True), ROLES)
