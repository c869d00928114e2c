"""The ratings paper's three models on each feature, as published and without the leak."""

from math import inf

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Query, Row, StoredRun

TITLE = "Three models on each feature"
FORMS = {"baseline": "Baseline", "other": "Feedback", "leaky": "As published (leaks)", "honest": "Leak-free"}
ROLES = {"plain": "other", "as published": "leaky", "leak-free": "honest"}
MODELS = ("linear", "logistic", "naive_bayes")


def by_form(rows: list[Row]) -> list[Row]:
    """Rows labelled by their features, and coloured by whether those leak."""
    return [
        row | {"label": words.model(row["model"]).label, "role": "baseline"}
        if row["features"] == "none"
        else row | {"label": words.term(row["features"], "paper_features").label, "role": ROLES[row["form"]]}
        for row in rows
    ]


def build(run: StoredRun) -> Row | None:
    table = run.query("ratings_errors")
    if not table.rows:
        return None
    leak = run.query("ratings_leak")
    errors = {(row["model"], row["form"]): row["value"] for row in leak.rows}
    worse = [name for name in MODELS if errors.get((name, "as published"), 0) > errors.get((name, "leak-free"), inf)]
    return {
        "leak": _leak(leak, errors),
        "worse_with_leak": words.listed([words.model(name).label for name in worse]) if worse else "",
        "best": _linear(run),
        "table": table,
        "models": MODELS,
    }


def _leak(query: Query, errors: dict[tuple[str, str], float]) -> Figure | None:
    published, honest = (errors.get(("extra_trees", form)) for form in ("as published", "leak-free"))
    if published is None or honest is None:
        return None
    rows = [row | {"label": words.model(row["model"]).label} for row in by_form(query.rows)]
    scores = f"{words.number(published)} on JCP as published, and {words.number(honest)} without the leak"
    return Figure(
        f"Extra trees have an error of {scores}", query, charts.bars(rows, "MSE on JCP (lower is better)"), FORMS
    )


def _linear(run: StoredRun) -> Figure | None:
    query = run.query("ratings_single_features")
    rows = by_form(query.rows)
    if not (honest := [row for row in rows if row["role"] in ("other", "honest")]):
        return None
    best = min(honest, key=lambda row: row["value"])
    title = f"{best['label']} has the least error of any single feature, {words.number(best['value'])}"
    return Figure(title, query, charts.bars(rows, "MSE of linear regression (lower is better)"), FORMS)
