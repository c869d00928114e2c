"""A live test's lifts, with the figures that they come from."""

import polars as pl

from newsrec.experiments.reading import Reading
from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.experiment_verdicts import about, noun, signed
from newsrec.reporting.results import Row, StoredRun

TITLE = "How the arms compare"
ROLES = {"auto": "Decides the test", "other": "Also measured"}


def reading(run: StoredRun) -> Reading:
    return Reading(run.run_id, run.query("experiment_metrics").frame, run.settings, run.notes)


def build(run: StoredRun) -> Row:
    query = run.query("experiment_metrics")
    drawn = query.frame.drop_nulls("low")
    figures = [Figure(_title(rows), query, _chart(rows, run), ROLES) for rows in drawn.partition_by("arm")]
    return {"run": run, "query": query, "figures": figures, "noun": noun, "signed": signed, "about": about}


def _title(rows: pl.DataFrame) -> str:
    found = {
        word: [noun(metric) for metric in rows.filter(finding=finding)["metric"]]
        for finding, word in (("more", "up"), ("fewer", "down"))
    }
    changes = [f"clearly {word} on {words.listed(names)}" for word, names in found.items() if names]
    return f"“{rows['arm'][0]}” {'is ' + ', and '.join(changes) if changes else 'shows no clear difference'}"


def _chart(rows: pl.DataFrame, run: StoredRun) -> charts.Spec:
    points = [
        {
            "label": noun(row["metric"]).capitalize(),
            "role": "auto" if row["metric"] == run.settings["metric"] else "other",
        }
        | {"value": 100 * row["lift"], "low": 100 * row["low"], "high": 100 * row["high"], "text": signed(row["lift"])}
        for row in rows.iter_rows(named=True)
    ]
    spec = charts.gains(points, "Lift over the control (%)")
    for drawn, point in zip(spec["data"]["values"], points, strict=True):
        drawn["text"] = point["text"]
    return spec
