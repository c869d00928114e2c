"""`demo`: every task and both studies, on a small simulated site."""

from pathlib import Path

from newsrec.errors import NewsrecError
from newsrec.evaluation.comparison import compare
from newsrec.paths import DEMO_DB, DEMO_REPORT, PathLike
from newsrec.reporting.document import Report, check_paths, report
from newsrec.simulation import Site
from newsrec.sources.loading import load
from newsrec.studies.ratings import study_ratings
from newsrec.studies.reads.study import study_reads
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.settings import TASKS


def demo(output: PathLike = DEMO_REPORT, *, db: PathLike = DEMO_DB) -> Report:
    """Load made-up readers and stories into a database of their own, and write their report.

    An existing file is used only if all that it holds is simulated, as after an earlier demo.
    """
    check_paths(output, None)
    if Path(db).exists():
        with open_warehouse(db, "read") as warehouse:
            if not warehouse.value("select bool_and(is_simulated) from sources"):
                raise NewsrecError(f"{db} is not a demo database, so it is left as it is. Name a new file with --db.")
    site = Site(readers=50, stories=300, days=12)
    load([site.stories(), site.events(600), site.impressions(1000), site.ratings(1200)], db=db, simulated=True)
    runs = [*(compare(task, db=db) for task in TASKS), study_ratings(db=db), study_reads(db=db)]
    return report(output, db=db, runs=[run.run_id for run in runs])
