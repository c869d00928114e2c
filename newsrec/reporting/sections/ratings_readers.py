"""The ratings paper's models, fitted for each reader alone."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row, StoredRun
from newsrec.reporting.sections.ratings_models import FORMS, MODELS, by_form

TITLE = "Each reader alone"


def build(run: StoredRun) -> Row | None:
    table, query = run.query("ratings_reader_summary"), run.query("ratings_readers")
    wins = {row["form"]: row for row in table.rows if (row["features"], row["model"]) == ("JCP", "linear")}
    if len(wins) < 2:
        return None
    honest, published = wins["leak-free"], wins["as published"]
    title = (
        f"Leak-free JCP has less error than the commonest rating for {honest['wins']} of "
        f"{words.count(honest['readers'], 'reader')}; "
        f"JCP as published, for {published['wins']} of {published['readers']}"
    )
    rows = [row | {"label": f"Reader {row['reader']}"} for row in by_form(query.rows)]
    figure = Figure(title, query, charts.strips(rows, "MSE of linear regression (lower is better)"), FORMS)
    return {"figure": figure, "table": table, "models": MODELS}
