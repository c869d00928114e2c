"""`run`: load, compare every task that the data supports, and report."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation import rating
from newsrec.evaluation.comparison import compare
from newsrec.evaluation.request import EVERY_MODEL
from newsrec.jobs.intervals import fresher_lists
from newsrec.models.rankers.registry import models_of
from newsrec.names import Names, choices
from newsrec.paths import DEFAULT_DB, DEFAULT_REPORT, PathLike
from newsrec.progress import log
from newsrec.reporting.document import Report, check_paths, report
from newsrec.sources.files import Inputs
from newsrec.sources.loading import load
from newsrec.studies.ratings import study_ratings
from newsrec.tasks import RATINGS, TASKS
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.outputs import named_files
from newsrec.warehouse.runs import Run
from newsrec.warehouse.settings import REPLAYS, Moment, resolve, supported_tasks, to_utc

MODELS = {name: models_of(task) if task.is_ranking else rating.MODELS for name, task in TASKS.items()}


def run(
    paths: Inputs,
    output: PathLike = DEFAULT_REPORT,
    *,
    db: PathLike = DEFAULT_DB,
    models: Names = None,
    test_from: Moment | None = None,
    replay: str | None = None,
    templates: PathLike | None = None,
    **load_options: Any,
) -> Report:
    """Load files, compare models on every task that the data supports, study any ratings, and write the report.

    Readers' lists are also tried at shorter intervals. Each task takes those of `models` that it knows. A task with too
    little data is skipped with a note, unless none is left. Other keywords, such as `map` and `timezone`, go to `load`.
    """
    paths = list(paths) if isinstance(paths, Iterator) else paths
    check_paths(output, db, templates, named_files(paths))
    names = choices(models)
    check_names("model", names, sorted({EVERY_MODEL, *(name for known in MODELS.values() for name in known)}))
    check_names("replay mode", [replay] if replay else [], REPLAYS)
    test_from = None if test_from is None else to_utc(test_from, "--test-from")
    log.info("%s", load(paths, db=db, **load_options))

    with open_warehouse(db, "read") as warehouse:
        tasks = supported_tasks(warehouse) or [resolve(warehouse).task]  # which says what the data lacks
    chosen = {task: [name for name in names if name in (*MODELS[task], EVERY_MODEL)] for task in tasks}
    comparisons = {
        f"compare --task {task}": partial(compare, task, db=db, models=known, test_from=test_from, replay=replay)
        for task, known in chosen.items()
        if known or not names
    }
    if not comparisons:
        raise NewsrecError(f"None of these models is for a task that the data supports ({', '.join(tasks)}).")
    runs, skipped = _attempt(comparisons)
    if not runs:
        raise next(iter(skipped.values()))
    runs += fresher_lists(runs, db, names)
    if RATINGS.name in tasks:
        studies, unfit = _attempt({"study ratings": partial(study_ratings, db=db)})
        runs, skipped = runs + studies, skipped | unfit
    notes = [f"`{command}` was skipped. {error}" for command, error in skipped.items()]
    for note in notes:
        log.info("Note: %s", note)
    return report(output, db=db, runs=[done.run_id for done in runs], templates=templates, notes=notes)


def _attempt(jobs: Mapping[str, Callable[[], Run]]) -> tuple[list[Run], dict[str, NewsrecError]]:
    """The runs of the jobs that could be done, and the reason for each that could not."""
    runs, skipped = [], {}
    for command, job in jobs.items():
        log.info("Running `%s` ...", command)
        try:
            runs.append(job())
        except NewsrecError as error:
            skipped[command] = error
    return runs, skipped
