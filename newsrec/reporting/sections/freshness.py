"""Reads caught against how often the lists are remade."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import role
from newsrec.reporting.results import Row, StoredRun
from newsrec.reporting.verdicts import Answer, in_100
from newsrec.tasks import LISTS_FOR_READERS
from newsrec.tasks.schedule import Schedule

TITLE = "Reads caught at each interval"
ROLES = {"auto": "Auto", "baseline": "Most read"}


def build(runs: list[StoredRun]) -> Row | None:
    compared = [run for run in runs if run.kind == f"compare {LISTS_FOR_READERS.name}"]
    if not compared:
        return None
    query = max(compared, key=lambda run: run.run_id).query("caught_by_interval")
    rows: list[Row] = [row | {"schedule": Schedule.of(row["every"]), "role": role(row["model"])} for row in query.rows]
    rows.sort(key=lambda row: (-row["schedule"].every, row["model"] == "auto"))
    if len({row["every"] for row in rows}) < 2:
        return None
    drawn = [
        {key: row[key] for key in ("role", "value", "low", "high")} | {"label": _when(row).capitalize()} for row in rows
    ]
    slowest, fastest = ([row for row in rows if row["every"] == end["every"]] for end in (rows[0], rows[-1]))
    title = (
        f"{_caught(fastest[-1])} of 100 reads. {words.model(slowest[-1]['model'])}, remade {_when(slowest[-1])}, "
        f"catches {in_100(slowest[-1]['value'])}"
    )
    figure = Figure(title, query, charts.bars(drawn, "Share of all reads that were on the list"), ROLES)
    return {"figure": figure, "headline": title, "lead": _lead(fastest[0], slowest[-1])}


def _when(row: Row) -> str:
    return row["schedule"].how_often


def _caught(row: Row) -> str:
    return f"{words.model(row['model'])}, remade {_when(row)}, catches {in_100(row['value'])}"


def _lead(fresh_rule: Row, stale_model: Row) -> Answer | None:
    """For the first screen, if the simple rule remade often clearly beats the model remade seldom."""
    is_paired = (fresh_rule["model"], stale_model["model"]) == ("most_read", "auto")
    if not (is_paired and fresh_rule["low"] is not None and fresh_rule["low"] > stale_model["high"]):
        return None
    return Answer(
        "Remaking lists often is worth more than the model",
        f"{_caught(fresh_rule)} of every 100 reads. {_caught(stale_model)}.",
    )
