"""Accuracy against the variety of the lists, and against the time taken."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import BASELINES, ROLES, Contest, by_model
from newsrec.reporting.results import Row

TITLE = "What accuracy costs"


def build(contest: Contest) -> Row | None:
    query = contest.query("tradeoffs")
    rows = by_model(query.rows)
    figures = {}
    for column, axis, finding in (
        ("diversity", "Diversity (higher is more varied)", _variety),
        ("seconds", "Seconds to fit and score", _time),
    ):
        points = [row | {"x": row[column], "y": row["value"]} for row in rows if row[column] is not None]
        points.sort(key=lambda row: (row["model"] not in (contest.pick[0], *BASELINES), row["role"] == "other"))
        pick = next((row for row in points if row["model"] == contest.pick[0]), None)
        if pick and len({row["x"] for row in points}) > 1:
            other = next(row for row in points if row is not pick)
            figures[column] = Figure(
                finding(pick, other), query, charts.scatter(points, axis, contest.score_axis), ROLES
            )
    return {"figures": figures} if figures else None


def _variety(pick: Row, other: Row) -> str:
    change = pick["x"] - other["x"]
    how = "about as varied as" if abs(change) < 0.01 else f"{'more' if change > 0 else 'less'} varied than"
    scores = f"{words.number(pick['x'])} against {words.number(other['x'])}"
    return f"Lists from {pick['label']} are {how} those from {other['label']}: {scores}"


def _time(pick: Row, other: Row) -> str:
    return f"{pick['label']} took {pick['x']:,.1f} seconds, against {other['x']:,.1f} for {other['label']}"
