"""`study ratings`: the ratings paper's experiments, as published and leak-free, beside its printed figures."""

import tomllib
from pathlib import Path
from typing import Any

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.evaluation.rating_sets import check_sizes
from newsrec.limits import one_blas_thread
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import step
from newsrec.studies.rating_experiments import (
    MOST_READERS,
    Errors,
    by_class_count,
    by_reader,
    correlations,
    feature_lists,
)
from newsrec.studies.rating_findings import findings
from newsrec.studies.rating_folds import FEEDBACK, FEWEST_ROWS, FOLDS, LEAK_FREE, Sample, cross_validate, leak_probe
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.runs import Run, RunWriter, record_run
from newsrec.warehouse.scope import Scope

MOST_ROWS = 30_000
STATISTICS = ["min", "max", "mean", "variance"]
_NUMBERS = """list_concat(
    [rating, relevant, novelty, readability, authority, page_ms, mouse_ms],
    map_values(explicit_feedback), map_values(implicit_feedback)
)"""


def study_ratings(*, db: PathLike = DEFAULT_DB) -> Run:
    """Repeat the ratings paper's experiments on any ratings with classes, and store the run.

    The run's `metrics` are the errors on all readers. The rest is in `rating_study_*` and `study_findings`.
    """
    paper = tomllib.loads(Path(__file__).with_name("ratings_paper.toml").read_text(encoding="utf-8"))
    with (
        open_warehouse(db) as warehouse,
        Scope(warehouse) as scope,
        record_run(warehouse, "study ratings", {"folds": FOLDS}) as run,
        one_blas_thread(),
    ):
        check_sizes(scope, _NUMBERS)
        with step("Cleaning as the ratings paper does"):
            scope.materialise("paper_funnel", "paper_statistics", "paper_rows")
            funnel = scope.frame("from paper_funnel").join(pl.DataFrame(paper["funnel"]), "position", "left")
            statistics = _statistics(scope, paper["statistics"])
            sample = _sample(scope, run)
        with step("Cross-validating the paper's models"):
            errors = Errors(cross_validate(sample, feature_lists(sample)) | leak_probe(sample), sample.rows["user_id"])
            table = _error_table(scope, sample, errors, paper["errors"])
        correlated = correlations(sample)
        results = {
            "rating_study_funnel": funnel.sort("position").drop("position"),
            "rating_study_statistics": statistics,
            "rating_study_correlations": correlated,
            "rating_study_errors": table,
            "study_findings": findings(errors, table, correlated),
        }
        for name, rows in results.items():
            run.add(name, rows.with_row_index("position", 1))
        return run.result(table.filter(experiment="all").drop("experiment", "user_id", "classes"))


def _sample(scope: Scope, run: RunWriter) -> Sample:
    """The rows to cross-validate on, with a note of whatever is left out."""
    kept = scope.value("select count(*) from paper_rows")
    if kept > MOST_ROWS:
        run.note(f"The models are tried on a random {MOST_ROWS:,} of the {kept:,} cleaned ratings.")
        drawn = "from paper_visits semi join paper_rows using (rating_id) order by hash(rating_id) limit $1"
        scope.replace("paper_visits", drawn, MOST_ROWS)
    sample = Sample.read(scope)
    if not sample.is_testable:
        raise NewsrecError(
            f"`study ratings` needs at least {FEWEST_ROWS} ratings, of several stories, with a class that occurs more "
            f"than once; this file has {kept}. Load ratings or stories that have a `classes` column."
        )
    run.note("The study cross-validates without regard to time. For accuracy on later ratings, see `compare`.")
    if missing := [column for alias, column in FEEDBACK.items() if not sample.has(alias)]:
        run.note(f"Experiments on these are left out, as they are absent or never vary: {', '.join(missing)}.")
    if sample.rows["user_id"].n_unique() > MOST_READERS:
        run.note(f"Only the {MOST_READERS} most active readers are also fitted one at a time.")
    return sample


def _statistics(scope: Scope, printed: dict[str, list[float]]) -> pl.DataFrame:
    """Tables 6.3 and 6.4, a cell a row, in the paper's order and then by name."""
    ours = {(row["variable"], row["feedback"]): row for row in scope.frame("from paper_statistics").to_dicts()}
    places = {name: place for place, name in enumerate(printed)}
    cells = [
        (feedback, name, statistic, ours[name, feedback][statistic], printed[name][i] if name in printed else None)
        for name, feedback in sorted(ours, key=lambda key: (key[1], places.get(key[0], len(places)), key[0]))
        for i, statistic in enumerate(STATISTICS)
    ]
    texts = dict.fromkeys(["feedback", "variable", "statistic"], pl.String)
    return pl.DataFrame(cells, texts | {"value": pl.Float64, "paper_value": pl.Float64}, orient="row")


def _error_table(scope: Scope, sample: Sample, errors: Errors, printed: list[dict[str, Any]]) -> pl.DataFrame:
    """Rows of `rating_study_errors`."""
    classes = scope.value("select count(distinct class) from paper_tokens")
    everyone = errors.table().join(
        pl.DataFrame(printed).explode("features"), ["model", "features"], "left", maintain_order="left"
    )
    parts = [
        everyone.with_columns(
            pl.when(pl.col("form") != LEAK_FREE).then("paper_mse"),
            experiment=pl.lit("all"),
            user_id=pl.lit(None, pl.String),
            classes=classes,
        ),
        *(rows.with_columns(experiment=pl.lit("reader"), classes=classes) for rows in by_reader(sample)),
        *(rows.with_columns(experiment=pl.lit("classes")) for rows in by_class_count(scope, errors)),
    ]
    return pl.concat(parts, how="diagonal_relaxed")
