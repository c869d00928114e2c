"""`auto` with and without each feature that the analyst added."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import ROLES, Contest, Gain
from newsrec.reporting.results import Row

TITLE = "Whether your own features help"


def build(contest: Contest) -> Row | None:
    query = contest.query("own_features")
    if not query.rows:
        return None
    has_sets = len(contest.feature_sets) > 1
    rows = [
        row | {"label": f"{row['feature']} ({row['feature_set']})" if has_sets else row["feature"], "role": "auto"}
        for row in query.rows
    ]
    helps = [row["label"] for row in rows if Gain.of(row).is_win]
    hurts = [row["label"] for row in rows if Gain.of(row).is_loss]
    findings = [f"{verb} with {words.listed(names)}" for verb, names in (("better", helps), ("worse", hurts)) if names]
    title = f"Auto is clearly {', and '.join(findings)}" if findings else "With or without your features, Auto ties"
    return {"figure": Figure(title, query, charts.gains(rows, contest.gain_axis), ROLES)}
