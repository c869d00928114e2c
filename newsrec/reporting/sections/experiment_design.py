"""Who was in a live test, for how long, and what counted as a click."""

from newsrec.reporting.results import Row, StoredRun

TITLE = "How the test was run"


def build(run: StoredRun) -> Row:
    sizes = run.query("experiment_metrics").frame.filter(metric="reads")
    served = {row["arm"]: row for row in run.query("experiment_arms").rows}
    hours = run.results.db.value("select hours from send_window")
    return {"settings": run.settings, "arms": sizes.to_dicts(), "served": served, "hours": hours}
