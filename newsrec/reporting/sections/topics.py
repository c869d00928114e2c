"""The topic model's topics, by their words."""

from newsrec.reporting.results import Row, StoredRun

TITLE = "Topics in the stories"


def build(run: StoredRun) -> Row | None:
    query = run.query("topics")
    return {"query": query} if query.rows else None
