"""A few readers' lists, the chosen model's beside the baseline's."""

from newsrec.reporting.contest import Contest
from newsrec.reporting.results import Row

TITLE = "What readers would see"


def build(contest: Contest) -> Row | None:
    if not contest.task.is_ranking:
        return None
    models = list(dict.fromkeys([contest.pick[0], (contest.baseline or contest.pick)[0]]))
    query = contest.query("sample_lists", model=models[0], baseline=models[-1])
    return {"query": query, "models": models} if any(row["title"] for row in query.rows) else None
