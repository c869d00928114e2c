"""`demo`: every task and both studies, on a small simulated site."""

from pathlib import Path

from newsrec.errors import NewsrecError
from newsrec.evaluation.comparison import compare
from newsrec.jobs.intervals import fresher_lists
from newsrec.paths import DEFAULT_DB, DEFAULT_REPORT, PathLike
from newsrec.progress import quiet
from newsrec.reporting.document import Report, check_paths, report
from newsrec.simulation import Site
from newsrec.sources.demo_data import holds_only_demo, mark_as_demo
from newsrec.sources.loading import load
from newsrec.studies.ratings import study_ratings
from newsrec.studies.reads.study import study_reads
from newsrec.tasks import TASKS
from newsrec.warehouse.file import open_warehouse


def demo(output: PathLike = DEFAULT_REPORT, *, db: PathLike = DEFAULT_DB) -> Report:
    """Load made-up readers and stories, run every task and both studies, and write the report.

    A database that holds other data is refused. The first real data that is loaded takes the demo's place.
    """
    check_paths(output, db)
    if Path(db).exists():
        with open_warehouse(db, "read") as warehouse:
            is_used = warehouse.value("select exists (from sources) or exists (from runs)")
            if is_used and not holds_only_demo(warehouse):
                raise NewsrecError(f"{db} holds your own data, so it is left alone. Name a new file with --db.")
    with quiet("Simulating a news site"):
        site = Site(readers=50, stories=300, days=12)
        load(
            [site.stories(), site.events(300), site.visits(1500), site.impressions(1000), site.ratings(1200)],
            db=db,
            simulated=True,
        )
        with open_warehouse(db) as warehouse:
            mark_as_demo(warehouse)
    runs = []
    for task in TASKS:
        with quiet(f"Running `compare --task {task}`"):
            runs.append(compare(task, db=db))
    runs += fresher_lists(runs, db)
    for paper, study in (("ratings", study_ratings), ("reads", study_reads)):
        with quiet(f"Running `study {paper}`"):
            runs.append(study(db=db))
    return report(output, db=db, runs=[run.run_id for run in runs])
