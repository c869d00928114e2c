"""Which of a paper's conclusions hold on this data."""

from newsrec.reporting.results import Row, StoredRun

TITLE = "Which conclusions hold"


def build(run: StoredRun) -> Row | None:
    query = run.query("findings")
    verdicts = [row["verdict"] for row in query.rows]
    tally = {verdict: verdicts.count(verdict) for verdict in ("holds", "partly holds", "does not hold")}
    return {"run": run, "query": query, "tally": tally} if query.rows else None
