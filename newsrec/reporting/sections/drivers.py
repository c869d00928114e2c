"""The features that `auto` leans on."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import ROLES, Contest
from newsrec.reporting.results import Row

TITLE = "What drives Auto"


def build(contest: Contest) -> Row | None:
    axis = f"Harm to {words.metric(contest.metric)} when shuffled"
    figures = {}
    for level, finding in ("families", "leans most on the family"), ("features", "gets most from the feature"):
        query = contest.query(f"important_{level}")
        rows: list[Row] = [row | {"label": row["name"].replace("_", " "), "role": "auto"} for row in query.rows]
        if len(rows) > 1 and rows[0]["value"] > 0:
            figures[level] = Figure(f"Auto {finding} “{rows[0]['label']}”", query, charts.bars(rows, axis), ROLES)
    return {"figures": figures} if figures else None
