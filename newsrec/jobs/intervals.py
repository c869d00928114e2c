"""Trying readers' lists at shorter intervals, for the report's chart of how often to remake them."""

import json
from collections.abc import Collection, Iterable

from newsrec.evaluation.comparison import compare
from newsrec.paths import PathLike
from newsrec.progress import quiet
from newsrec.tasks import LISTS_FOR_READERS
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.runs import Run

INTERVALS = ("6h", "1h")  # the last gets a verdict, and is what `recommend` then goes by
MODELS = ("most_read", "auto")


def fresher_lists(runs: Iterable[Run], db: PathLike, named: Collection[str] = ()) -> list[Run]:
    """If one of these runs compared daily lists, repeat its test at each interval. Returns the last such run.

    With any models `named`, only those of `MODELS` are tried.
    """
    daily = next((run for run in runs if run.kind == f"compare {LISTS_FOR_READERS.name}"), None)
    models = [model for model in MODELS if not named or {model, "all"} & {*named}]
    if daily is None or not models:
        return []
    with open_warehouse(db, "read") as warehouse:
        settings = json.loads(warehouse.value("select settings from runs where run_id = $1", daily.run_id))
    same = {"test_from": settings["test_from"], "replay": settings["replay"]}
    for every in INTERVALS:
        with quiet(f"Running `compare --task {LISTS_FOR_READERS.name} --every {every}`"):
            run = compare(LISTS_FOR_READERS.name, db=db, models=models, every=every, **same)
    return [run]
