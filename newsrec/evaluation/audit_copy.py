"""The audit's private copy of the data, and the two ways in which it is altered. The SQL is in sql/audit/.

A feature that is honest is honest on any data, so a large file is represented by a sample of whole readers.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from newsrec import pipeline
from newsrec.state.checksums import LOGS
from newsrec.warehouse.definitions import FEATURE_PREFIX, statement
from newsrec.warehouse.scope import Scope

LOG_ROWS = 75_000
UNLOGGED_STORIES = 1_000
SHORTLIST_TIMES, SHORTLIST_READERS = 3, 20


def _sql(name: str) -> str:
    return statement(f"audit/{name}")


class Copy:
    """Takes over a scope in which to compute `views`. The settings and the `@fitted` views are held still."""

    def __init__(self, scope: Scope, views: Iterable[str]) -> None:
        self.scope = scope
        read = {name for view in views for name in scope.inputs_of(view) if not name.startswith(FEATURE_PREFIX)}
        fitted = sorted(name for name in read & scope.views.keys() if "fitted" in scope.views[name].definition.tags)
        self._doubted = [name for name in fitted if scope.is_touched(name)]
        self._test_from: datetime = scope.value("select test_from from settings")

        scope.replace("audit_readers", _sql("sample_readers"), LOG_ROWS)
        for table in LOGS:
            scope.replace(table, f"from {table} semi join audit_readers using (user_id) where is_current")
        scope.replace("raw_articles", _sql("sample_articles"), UNLOGGED_STORIES)
        scope.materialise("lists")
        pipeline.candidates(scope, scope.frame(_sql("sample_lists"), SHORTLIST_TIMES, SHORTLIST_READERS))
        # A shortlist is chosen by counters, so it would differ in an altered copy. It is kept, and only relabelled.
        shortlists = ["examples"] if scope.task.ranks_catalogue else []
        self._real = [*LOGS, "raw_articles", "task_lists", *shortlists, *self._doubted]
        for name in (*self._real, "lists", "training_articles"):
            scope.materialise(name)
            scope.replace(f"real_{name}", f"from {name}")
        for name in fitted:
            scope.pin(name)

    def reset(self) -> None:
        """Undo the alterations."""
        for name in self._real:
            self.scope.replace(name, f"from real_{name}")

    def cut(self, group_id: int) -> None:
        """Remove or change all that this list could not know."""
        scope = self.scope
        moment = scope.value("select occurred_at from real_lists where group_id = $1", group_id)
        scope.replace("audit_horizons", _sql("horizons"), group_id)
        scope.replace("audit_lists", _sql("kept_lists"), group_id)
        self._apply()
        scope.materialise("first_logs", "examples")
        scope.replace("raw_articles", _sql("raw_articles"), moment)
        if moment >= self._test_from:
            for name in self._doubted:  # a statistic that is truly of the training period does not move now
                scope.restore(name)

    def change_labels(self, group_ids: Collection[int]) -> None:
        """Change these lists' labels and nothing else."""
        scope = self.scope
        horizons = "select user_id, timestamp 'infinity' as outcomes_until, outcomes_until as shown_until"
        scope.replace("audit_horizons", f"{horizons} from audit_readers")
        lists = "select group_id, $2::varchar as log, group_id in (select unnest($1)) as is_changed from real_lists"
        scope.replace("audit_lists", lists, list(group_ids), scope.task.log)
        self._apply()
        for name in ("raw_articles", "raw_histories"):
            scope.replace(name, f"from real_{name}")

    def _apply(self) -> None:
        scope = self.scope
        for name in self._doubted:
            scope.replace(name, f"from real_{name}")
        for table in LOGS:
            scope.replace(table, _sql(table))
        pipeline.choose_lists(scope, scope.frame("from real_task_lists semi join audit_lists using (group_id)"))
        if scope.task.ranks_catalogue:
            scope.replace("examples", _sql("shortlists"))
