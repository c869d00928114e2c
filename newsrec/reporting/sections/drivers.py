"""The features that `auto` leans on."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import ROLES, Contest
from newsrec.reporting.results import Row

TITLE = "What drives Auto"


def build(contest: Contest) -> Row | None:
    axis = f"Harm to {words.metric(contest.metric)} when shuffled"
    figures = {}
    for level, finding in ("families", "Auto leans most on “{}”"), ("features", "Its most useful feature is “{}”"):
        query = contest.query(f"important_{level}")
        rows: list[Row] = [row | {"label": _label(row), "role": "auto"} for row in query.rows]
        if len(rows) > 1 and rows[0]["value"] > 0:
            figures[level] = Figure(finding.format(rows[0]["label"]), query, charts.bars(rows, axis), ROLES)
    return {"contest": contest, "figures": figures} if figures else None


def _label(row: Row) -> str:
    return words.feature(row["name"]) if "family" in row else words.term(row["name"], "families").label
