"""The audience views, as the sections of the chapter "Your audience" read them."""

from newsrec.reporting.results import Query, Results, StoredRun
from newsrec.warehouse.lineage import relations_read
from newsrec.warehouse.scope import Scope

MOST_ROWS = 1_500_000  # of the logs. Past this, a sample of readers keeps the report quick
SAMPLE_ROWS = 750_000


class Audience:
    """Its queries share one scope, so that what several views read is worked out once."""

    def __init__(self, results: Results, scope: Scope, runs: list[StoredRun]) -> None:
        self._results, self._scope, self._runs = results, scope, runs
        self.timezone: str = scope.value("select any_value(timezone) from utc_offsets")
        self.one_in = scope.log_rows // SAMPLE_ROWS if scope.log_rows > MOST_ROWS else 1
        if self.one_in > 1:
            sampled = f"where hash(user_id) % {self.one_in} = 0"
            scope.pin("log_days")
            scope.materialise("first_reads")
            scope.replace("first_reads", f"from first_reads {sampled}")
            for name in ("openings", "audience_showings", "sends"):
                scope.redefine(name, f"from {{in_file}} {sampled}")

    def query(self, name: str, **values: str | int) -> Query:
        sql = self._results.sql(name, **values)
        self._scope.materialise(*relations_read(self._scope, sql))
        return Query(sql, self._scope.frame(sql))

    @property
    def named_columns(self) -> list[str]:
        """Those that a run was sliced by. A reader's other columns reach a report in no other way."""
        named = (name.partition(".") for run in self._runs for name in run.settings.get("by") or [])
        return list(dict.fromkeys(column for view, _, column in named if view == "readers"))
