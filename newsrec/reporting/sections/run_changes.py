"""Two runs of one kind: how their scores differ, and which views, data or settings did."""

import polars as pl

from newsrec.evaluation.intervals import READER_GROUPS, estimates
from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import Contest, Gain
from newsrec.reporting.results import Row, StoredRun, differing

TITLE = "What changed"


def build(first: StoredRun, second: StoredRun) -> Row:
    figure = _scores(first, second) if first.kind.startswith("compare") else None
    return {
        "headline": figure.title if figure else "What differed between the two is listed below",
        "first": first,
        "second": second,
        "figure": figure,
        "changes": {
            "setting": _changes(_flat(first.settings), _flat(second.settings)),
            "view": _changes(first.view_versions, second.view_versions),
            "library": _changes(first.libraries, second.libraries),
        },
    }


def _changes(first: Row, second: Row) -> Row:
    return {key: (first.get(key), second.get(key)) for key in differing(first, second)}


def _flat(settings: Row, prefix: str = "") -> Row:
    """Nested settings under dotted names, such as tuned.auto.trees, with lists as text."""
    flat: Row = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = ", ".join(map(str, value)) if isinstance(value, list) else value
    return flat


def _scores(first: StoredRun, second: StoredRun) -> Figure | None:
    contest = Contest(second)
    query = contest.query("two_runs", first_run_id=first.run_id)
    picked = [row for row in query.rows if row["model"] == contest.pick[0]]
    if len(picked) != 2:
        return None
    before, after = (words.number(row["value"]) for row in picked)
    title = f"{words.model(contest.pick[0])} went from {before} to {after}"
    if gain := _paired_gain(contest, first, picked[0]["feature_set"]):
        title += ": a tie" if gain.is_tie else f": clearly {'better' if gain.is_win else 'worse'}"
    else:
        title += ", but the two cannot be paired"
    roles = {first.run_id: "earlier", second.run_id: "ink"}
    rows = [row | {"label": words.model(row["model"]).label, "role": roles[row["run_id"]]} for row in query.rows]
    labels = {role: f"Run {run_id}" for run_id, role in roles.items()}
    return Figure(title, query, charts.dots(rows, contest.score_axis), labels)


def _paired_gain(contest: Contest, first: StoredRun, first_feature_set: str) -> Gain | None:
    """The second run's pick against itself in the first, if both were tested on the same lists."""
    second, (model, feature_set) = contest.run, contest.pick
    if (first.data_version, first.settings["test_from"]) != (second.data_version, second.settings["test_from"]):
        return None
    totals = pl.concat(
        contest.query("reader_totals", run_id=run.run_id, model=model, feature_set=name, groups=READER_GROUPS).frame
        for run, name in ((first, first_feature_set), (second, feature_set))
    )
    _, differences = estimates(
        totals.rename({"run": "feature_set"}), [((model, str(second.run_id)), (model, str(first.run_id)))]
    )
    row = differences.filter(metric=contest.metric).row(0, named=True)
    return None if row["low"] is None else Gain.of(row, contest.sign)
