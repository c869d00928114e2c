"""`predict`: scores for impressions that have no labels, as a table or a leaderboard submission."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.cluster import runner_at
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import step
from newsrec.serving.model import AUTO, Choice, Model
from newsrec.serving.occasion import end_of_data
from newsrec.serving.stored_model import Lesson, current_model
from newsrec.sources.files import Inputs
from newsrec.sources.options import ColumnMap, Options
from newsrec.sources.staging import stage
from newsrec.tasks import SHOWN_LISTS
from newsrec.text import fit_vectors
from newsrec.warehouse.outputs import check_output, named_files, replacing
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import REPLAYS, resolve, settings_for

# The new impressions take the place of any stored from the same moment on. Labels that came with them are dropped.
_WITH_INCOMING = {
    "raw_impressions": """
        from {in_file} where shown_at is null or shown_at < (select min(shown_at) from incoming_impressions)
        union all by name select * exclude (is_clicked, clicked_at) from incoming_impressions
    """,
    "raw_histories": """
        from {in_file} anti join incoming_histories using (history_id) union all by name from incoming_histories
    """,
    "raw_articles": """
        from {in_file} where is_current union all by name
        (select distinct on (article_id) * from incoming_articles anti join {in_file} using (article_id)
        order by article_id, row_id desc)
    """,
}
_LISTS = """
    select group_id, user_id, page_article_id, occurred_at, null::timestamp as due_at, history_id, list_size as size
    from click_lists where group_id >= (select min(row_id) from incoming_impressions) order by occurred_at, group_id
"""
_OUTPUT = """
    select i.group_id, i.impression_id, i.user_id, i.article_id, i.position, s.score, s.rank::integer as rank
    from scores as s inner join impressions as i on s.example_id = i.shown_id
"""


def predict(
    paths: Inputs,
    output: PathLike | None = None,
    *,
    db: PathLike = DEFAULT_DB,
    replay: str | None = None,
    model: Choice = None,
    map: ColumnMap = None,
    timezone: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
    cluster: str | None = None,
) -> pl.DataFrame:
    """Score every shown story in these files, in the files' order, with a `model` fitted on the clicks before them.

    The files are not stored. An `output` that ends in `.zip` is written as a MIND or EB-NeRD submission.
    `replay` is `exposure` by default: features see what the files showed earlier. With `frozen` they do not.
    """
    check_names("replay mode for unlabelled impressions", [replay] if replay else [], REPLAYS[1:])
    if output is not None and Path(output).suffix.lower() != ".zip":
        raise NewsrecError(f"A submission's name must end in .zip; got {output}.")
    if output is not None:
        paths = list(paths) if isinstance(paths, Iterator) else paths
        check_output(output, db, named_files(paths))
    with runner_at(cluster) as runner, pipeline.opened(db) as (warehouse, scope):
        scope.materialise("task_periods")
        known = resolve(scope, SHOWN_LISTS.name, replay=replay)
        layouts = stage(scope, paths, Options.of(map, timezone, dates, encoding=encoding))
        [(shown, timed, start)] = scope.rows(
            "select count(*), count(shown_at), min(shown_at) from incoming_impressions"
        )
        if not shown:
            raise NewsrecError("There are no impressions to score there. `predict` takes lists of shown stories.")
        if bool(timed) != known.is_temporal:
            raise NewsrecError("The impressions to score must have times if, and only if, the loaded ones do.")
        if start and not scope.value("select count(*) from click_lists where is_labelled and occurred_at < $1", start):
            raise NewsrecError(f"These impressions start at {start}, and the file has no clicks before that.")
        end = end_of_data(scope, start or datetime.max)
        assert end  # the click task has outcomes
        first_at = scope.value(f"select first_at from {SHOWN_LISTS.view('period')}")
        cut, mode = min(start or end, end), replay or "exposure"
        settings = settings_for(SHOWN_LISTS.name, first_at, cut, mode, is_temporal=known.is_temporal)
        scope.configure(**vars(settings))
        fitted = current_model(warehouse, scope, Lesson(settings), AUTO if model is None else model)

        for table, rows in _WITH_INCOMING.items():
            scope.redefine(table, rows)
        fit_vectors(scope)
        scope.materialise("click_lists")
        with step("Scoring", f"{shown:,} shown stories"):
            scores = pl.concat(runner.run(scope, Predicting(fitted), scope.frame(_LISTS)))
    scores = scores.sort("group_id", "position")
    if output is not None:
        _write_submission(scores, Path(output), "predictions.txt" if "ebnerd" in layouts else "prediction.txt")
    return scores.drop("group_id")


@dataclass(frozen=True)
class Predicting:
    """The work done on each batch of impressions."""

    model: Model

    @property
    def views(self) -> list[str]:
        return [family.view for family in self.model.families]

    def __call__(self, scope: Scope, batch: pl.DataFrame) -> Iterator[pl.DataFrame]:
        pipeline.candidates(scope, batch)
        examples = pipeline.features(scope, self.model.families)
        ranked = pipeline.ranked(pipeline.scores(examples, self.model)).select("example_id", "score", "rank")
        with scope.lend(ranked, "scores"):
            made = scope.frame(_OUTPUT)
        yield made


def _write_submission(scores: pl.DataFrame, path: Path, member: str) -> None:
    """A line for each impression, such as `7 [2,3,1]`: its id, and the rank of each story in the order listed."""
    lists = scores.group_by("group_id", maintain_order=True).agg(pl.first("impression_id"), pl.col("rank").cast(str))
    name = pl.col("impression_id").fill_null(pl.int_range(1, pl.len() + 1).cast(str))
    lines = lists.select(pl.format("{} [{}]", name, pl.col("rank").list.join(",")))
    with (
        replacing(path) as submission,
        ZipFile(submission, "w", ZIP_DEFLATED) as archive,
        archive.open(member, "w", force_zip64=True) as file,
    ):
        for chunk in lines.iter_slices(100_000):
            file.write(chunk.write_csv(include_header=False, quote_style="never").encode())
