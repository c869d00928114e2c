"""For ratings: what each further kind of information buys, and which kinds exist only after reading."""

from itertools import pairwise

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import Contest
from newsrec.reporting.results import Row

TITLE = "What more information buys"
ROLES = {"baseline": "Baseline", "auto": "Auto, before reading", "late": "Known only after reading"}


def build(contest: Contest) -> Row | None:
    if contest.auto is None or len(contest.feature_sets) < 2:
        return None
    query = contest.query("feature_sets", baseline=contest.baseline[0] if contest.baseline else "")
    rows = [row | _look(contest, row) for row in query.rows]
    first, last = (words.number(contest.score(("auto", contest.feature_sets[i]))) for i in (0, -1))
    title = f"Auto's error goes from {first} to {last} as it is told more"
    if contest.is_after_reading(contest.feature_sets[-1]) and not contest.is_after_reading(contest.feature_set):
        title = f"Auto's error is {words.number(contest.score(contest.auto))} before a story is read, and {last} after"
    steps = pairwise([contest.baseline, *(("auto", name) for name in contest.feature_sets)])
    return {
        "contest": contest,
        "figure": Figure(title, query, charts.bars(rows, contest.score_axis), ROLES),
        "steps": {step[1]: contest.gain(step, before) for before, step in steps if step},
        "over_asking": contest.gain(("auto", "topics"), ("linear", "novelty")),
    }


def _look(contest: Contest, row: Row) -> Row:
    if row["feature_set"] == "none":
        return {"label": words.model(row["model"]).label, "role": "baseline"}
    role = "late" if contest.is_after_reading(row["feature_set"]) else "auto"
    return {"label": words.term(row["feature_set"], "feature_sets").label, "role": role}
