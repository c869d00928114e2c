"""Which of a paper's conclusions hold on this data."""

from newsrec.reporting.results import Row, StoredRun

TITLE = "Which conclusions hold"


def build(run: StoredRun) -> Row | None:
    query = run.query("findings")
    return {"run": run, "query": query} if query.rows else None
