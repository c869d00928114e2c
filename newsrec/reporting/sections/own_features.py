"""`auto` with and without each feature that the analyst added."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import Contest, Gain
from newsrec.reporting.results import Row

TITLE = "Whether your own features help"


def build(contest: Contest) -> Row | None:
    query = contest.query("own_features")
    if not query.rows:
        return None
    has_sets = len(contest.feature_sets) > 1
    rows = [
        row | {"label": _label(row, has_sets), "role": "other" if row["is_unverified"] else "auto"}
        for row in query.rows
    ]
    verified = [row for row in rows if not row["is_unverified"]]
    helps = [row["label"] for row in verified if Gain.of(row).is_win]
    hurts = [row["label"] for row in verified if Gain.of(row).is_loss]
    findings = [f"{verb} with {words.listed(names)}" for verb, names in (("better", helps), ("worse", hurts)) if names]
    title = f"Auto is clearly {', and '.join(findings)}" if findings else "With or without your features, Auto ties"
    if not verified:
        title = "Your features are unverified, so they are not in the verdict"
    elif not findings and len(verified) < len(rows):
        title = "With or without your verified features, Auto ties"
    legend = {"auto": "In the verdict"} | ({"other": "Unverified"} if len(verified) < len(rows) else {})
    figure = Figure(title, query, charts.gains(rows, contest.gain_axis), legend)
    return {"figure": figure, "has_unverified": "other" in legend}


def _label(row: Row, has_sets: bool) -> str:
    remarks = [row["feature_set"]] * has_sets + ["unverified"] * row["is_unverified"]
    return f"{row['feature']} ({', '.join(remarks)})" if remarks else row["feature"]
