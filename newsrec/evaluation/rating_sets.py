"""The rating task's feature sets. Each adds to the one before, by what is asked of the reader."""

import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError
from newsrec.evaluation.request import Request
from newsrec.families import feature_columns
from newsrec.progress import step
from newsrec.warehouse.connection import Connection

SETS = ("history", "topics", "implicit", "explicit")
# When ratings arrive in blocks, streaks and counts stand still for days. They then only name a reader and a block,
# and a model that learns those by heart falls behind the reader's mean.
_LIVE_ONLY = r"^(rhythm\..*|(past|classes)\.(last_.*|explained_\d+|.*_(lately|run|ratings)))$"
LARGEST = 1e15
_NEEDS = {
    "topics": "classes",
    "implicit": "measures of the visit, such as time on the page",
    "explicit": "other answers, such as relevance or novelty",
}


def check_sizes(db: Connection, numbers: str = "[rating]") -> None:
    """Refuse ratings with a number too large to square and add up. `numbers` is SQL for the list to look at."""
    wild = f"""
        select number, line, source_id from (select line, source_id, unnest({numbers}) as number from raw_ratings
        where is_current) where abs(number) > $1 limit 1
    """
    for number, line, source in db.rows(wild, LARGEST):
        raise NewsrecError(
            f"Line {line} of source {source} has the number {number:g}, which is too large to be a rating or "
            "feedback. Mend the file and load it again, or `newsrec unload` it."
        )


def read_sets(request: Request) -> tuple[pl.DataFrame, dict[str, list[str]]]:
    """The examples with their features and the baselines' inputs, and the columns of each set worth scoring."""
    scope, run = request.scope, request.run
    check_sizes(scope)
    wanted = request.feature_sets or SETS
    needed = SETS[: max(map(SETS.index, wanted)) + 1]
    with step("Computing rating features"):
        pipeline.candidates(scope, pipeline.lists(scope))
        frame = pipeline.features(
            scope, [f for f in (*request.families, *request.unverified) if f.feature_set in needed]
        )
        scope.materialise("baseline_inputs", "extra_feedback")
        for rows in (scope.frame("from baseline_inputs"), _extra_feedback(request, needed)):
            frame = frame.join(rows, "example_id", "left", maintain_order="left")
    if request.settings.replay != "live":
        frame = frame.select(pl.exclude(_LIVE_ONLY))
    train = frame.filter(split="train")
    if train.is_empty():
        raise NewsrecError("No rating comes before the test period. This needs ratings from at least two times.")

    sets: dict[str, list[str]] = {}
    columns: list[str] = []
    for name in needed:
        own = feature_columns(frame, [family for family in request.families if family.feature_set == name])
        own += [column for column in frame.columns if column.startswith(f"{name} columns.")]
        added = [column for column in own if name == "history" or train[column].n_unique() > 1]
        columns = columns + added
        if name in wanted and added:
            sets[name] = columns
        elif name in wanted and name in _NEEDS:
            run.note(f"The feature set {name} is left out: the training period has no {_NEEDS[name]}.")

    has_typed_classes = scope.value("select exists (from rating_classes)")
    after_reading = [name for name in sets if name in SETS[1 if has_typed_classes else 2 :]]
    run.settings["after_reading"] = after_reading
    if after_reading:
        named = ", ".join(f"`{name}`" for name in after_reading)
        run.note(f"These feature sets describe the visit, so exist only after reading: {named}.")
    return frame, sets


def _extra_feedback(request: Request, needed: tuple[str, ...]) -> pl.DataFrame:
    """A column for each further feedback column of the data, in a family such as `implicit columns`."""
    query = """
        select example_id, feature_set || ' columns.' || feature as name, value::float as value
        from extra_feedback where list_contains($1, feature_set)
    """
    return request.scope.frame(query, list(needed)).pivot("name", index="example_id", sort_columns=True)
