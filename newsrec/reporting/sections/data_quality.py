"""What was loaded, and what is wrong with it."""

from newsrec.reporting.results import Results, Row, StoredRun

TITLE = "Data quality"


def build(results: Results, runs: list[StoredRun]) -> Row | None:
    files, checks = results.query("loaded_files"), results.query("data_quality")
    return {"files": files, "checks": checks} if files.rows or checks.rows else None
