"""A few readers' lists, the chosen model's beside the baseline's, with what each reader had read and then opened."""

import polars as pl

from newsrec import pipeline
from newsrec.reporting.contest import Contest
from newsrec.reporting.results import Row
from newsrec.warehouse.scope import Scope

TITLE = "What readers would see"
MOST_OPENED = 8

_LISTS = """
    from task_lists as l
    semi join shown on l.group_id = shown.group_id and coalesce(l.occurred_at = shown.occurred_at, true)
"""
_EXAMPLES = """
    select row_number() over () as example_id, group_id, user_id, article_id, occurred_at, page_article_id
    from task_lists inner join (select distinct group_id, article_id from shown) using (group_id)
"""
_PAGES = """
    select l.group_id, left(coalesce(a.title, a.url, a.article_id), 200)
    from task_lists as l left join articles as a on l.page_article_id = a.article_id where l.user_id is null
"""
_REASONS = "select group_id, article_id, reason from examples inner join reasons using (example_id)"


def build(contest: Contest) -> Row | None:
    if not contest.task.is_ranking:
        return None
    models = list(dict.fromkeys([contest.pick[0], (contest.baseline or contest.pick)[0]]))
    query = contest.query("sample_lists", model=models[0], baseline=models[-1])
    if not any(row["title"] for row in query.rows):
        return None
    found: Row = {"contest": contest, "query": query, "models": models, "most_opened": MOST_OPENED}
    return found | {"context": _context(contest, query.frame)}


def _context(contest: Contest, shown: pl.DataFrame) -> Row | None:
    """The readers' histories, what they opened, and the reasons that `recommend` would give, at each list's time.

    These come from the logs as they are now, so there are none if the file no longer has the run's lists.
    """
    results = contest.run.results
    if "group_id" not in shown.columns:  # the user's own query may not say which lists it drew
        return None
    with Scope(results.db) as scope, scope.lend(shown, "shown"):
        scope.configure(task=contest.task.name)
        pipeline.follow(scope, contest.run.schedule)
        scope.materialise("task_lists")
        scope.replace("task_lists", _LISTS)
        if scope.value("select count(*) from task_lists") < shown["group_id"].n_unique():
            return None
        scope.replace("examples", _EXAMPLES)
        scope.materialise("reasons", "task_truth", "task_reads")
        return {
            "reasons": {(group, story): reason for group, story, reason in scope.rows(_REASONS)},
            "pages": dict(scope.rows(_PAGES)),
            "histories": {row["group_id"]: row for row in scope.frame(results.sql("sample_history")).to_dicts()},
            "opened": scope.frame(results.sql("sample_opened")).to_dicts(),
        }
