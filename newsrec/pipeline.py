"""The stages that `compare`, `predict`, `recommend`, `related` and `audit` all run:

    lists → candidates → features → scores → rules

The task's SQL supplies the first two. Each stage materialises what it reads in the run's scope, so that later stages
and later batches find it there.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from typing import Protocol, TypeVar

import polars as pl

from newsrec.families import Family, family_columns
from newsrec.models.rankers.base import Scores
from newsrec.paths import PathLike
from newsrec.rules.editor import Editor
from newsrec.rules.offer import Offer
from newsrec.state import kept_fresh
from newsrec.tasks.schedule import Schedule
from newsrec.warehouse.file import Warehouse, open_warehouse
from newsrec.warehouse.runs import SEED
from newsrec.warehouse.scope import Scope

_LIST_COLUMNS = ("group_id", "user_id", "page_article_id", "occurred_at", "due_at", "history_id", "size")
_OFFER = """
    select $1::varchar[] as excluded, $2::varchar[] as pinned, $3::interval as max_age, $4::integer as skip,
        $5::integer as stories, $6::boolean as by_section
"""
_IN_LIST = ["group_id", "article_id"]

Key = TypeVar("Key", bound=Hashable)


class Scorer(Protocol):
    def score(self, examples: pl.DataFrame) -> Scores: ...


@contextmanager
def opened(db: PathLike) -> Iterator[tuple[Warehouse, Scope]]:
    """The file with its stored state up to date, and a scope to run the stages in."""
    with open_warehouse(db) as warehouse, kept_fresh(warehouse), Scope(warehouse, is_refreshed=True) as scope:
        yield warehouse, scope


def follow(scope: Scope, schedule: Schedule | None) -> None:
    """From here on the lists of the scope's task are those made on this schedule."""
    if schedule is None or schedule == scope.task.schedule():
        scope.restore("schedule")
        return
    scope.materialise(scope.task.view("period"))
    [(first, last)] = scope.rows(f"select first_at, last_at from {scope.task.view('period')}")
    rows = pl.DataFrame([*schedule.stretches(first, last)], ["from_at", "until_at", "step_us"], orient="row")
    step = pl.col("step_us").dt.total_microseconds()
    scope.replace("schedule", rows.with_columns(step, task=pl.lit(scope.task.name)))


def lists(scope: Scope) -> pl.DataFrame:
    """The task's lists in time order, each with its `split`, and its number of examples in `size`."""
    scope.materialise("lists")
    rows = scope.frame("select l.*, lists.split from task_lists as l inner join lists using (group_id)")
    if rows["size"].has_nulls():
        rows = rows.with_columns(pl.col("size").fill_null(shortlist_length(scope)))
    return rows.sort("occurred_at", "group_id")


def shortlist_length(scope: Scope) -> int:
    scope.materialise("shortlist_length")
    return scope.value("from shortlist_length")


def candidates(scope: Scope, batch: pl.DataFrame, offer: Offer | None = None) -> None:
    """Make `examples` the candidates of this batch of lists. A list whose `due_at` is null gets no labels."""
    choose_lists(scope, batch)
    if offer:
        scope.replace("task_offer", _OFFER, *([*v] if isinstance(v, tuple) else v for v in astuple(offer)))
    if batch["due_at"].count() == 0 < len(batch) and scope.task.view("truth") not in scope.replaced:
        scope.empty(scope.task.view("truth"))
    scope.materialise("examples")


def choose_lists(scope: Scope, batch: pl.DataFrame) -> None:
    """The first half of `candidates`. What was materialised for the same batch is kept."""
    rows = batch.select(_LIST_COLUMNS)
    if not ("task_lists" in scope.replaced and scope.frame("from task_lists").equals(rows)):
        scope.replace("task_lists", rows)


def features(scope: Scope, families: Iterable[Family]) -> pl.DataFrame:
    """The examples in time order, with a Float32 column `family.column` for each feature.

    Null stands for a missing row and for any value that is not a finite number.
    """
    scope.materialise("examples")
    examples = scope.frame("select * exclude (counted_at) from examples").sort("occurred_at", "group_id", "example_id")
    return examples.hstack([c for family in families for c in family_columns(scope, family, examples["example_id"])])


def scores(examples: pl.DataFrame, model: Scorer) -> pl.DataFrame:
    """The examples with the model's `score` in place of their features."""
    return examples.select(pl.exclude(r"^.*\..*$"), score=model.score(examples))


def ranked(scored: pl.DataFrame, k: int | None = None) -> pl.DataFrame:
    """The last stage with no rules: each list in order, or its best `k`, with a `rank` from 1."""
    rows = _in_order(scored).with_columns(rank=pl.int_range(1, pl.len() + 1).over("group_id"))
    return rows if k is None else rows.filter(pl.col("rank") <= k)


def _in_order(scored: pl.DataFrame) -> pl.DataFrame:
    """Ties go by a seeded draw, never by label or file order."""
    draw = pl.struct("user_id", "article_id").hash(SEED)
    return scored.sort("group_id", "score", draw, descending=[False, True, False])


def rules(
    scope: Scope, batch: pl.DataFrame, editor: Editor, score: Callable[[Scope], Mapping[Key, pl.DataFrame]]
) -> dict[Key, pl.DataFrame]:
    """Each model's lists under an editor's rules. `score` runs the two stages before, for each model.

    A list that its shortlist cannot fill is offered more candidates, which all go below the earlier ones. So a list
    starts the same, however long it is.
    """
    pools: dict[Key, pl.DataFrame] = {}
    twins: list[pl.DataFrame] = []

    def offer(some: pl.DataFrame, stories: Offer) -> None:
        candidates(scope, some, stories)
        scope.materialise("ruled_out")
        ruled_out = scope.frame("from ruled_out")
        twins.append(scope.frame("from story_twins"))
        for key, scored in score(scope).items():
            new = _in_order(editor.boosted(scored.join(ruled_out, _IN_LIST, "anti"))).with_columns(round=len(twins))
            pool = pl.concat([pools.get(key, new.clear()), new])
            pools[key] = pool.unique(_IN_LIST, keep="first", maintain_order=True).sort("group_id", maintain_order=True)

    def pick() -> tuple[dict[Key, pl.DataFrame], pl.DataFrame]:
        """The lists so far, and those that are short for any model, with how many stories they have in all."""
        picks = {key: editor.picks(pool, pl.concat(twins).unique(), batch) for key, pool in pools.items()}
        sizes = pl.concat(picked["group_id"] for picked in picks.values()).value_counts(name="picked")
        counted = batch.join(sizes, "group_id", "left", maintain_order="left").with_columns(
            pl.col("picked").fill_null(0)
        )
        return picks, counted.filter(pl.col("picked") < editor.k * len(picks))

    for stories in editor.required_offers():
        offer(batch, stories)
    picks, short = pick()
    for stories in editor.wider_offers():
        if len(short):
            offer(short, stories)
            picks, short = pick()
    for stories in editor.deeper_offers():
        if len(short):
            offer(before := short, stories)
            picks, short = pick()
            short = short.join(before, ["group_id", "picked"], "anti").join(before, "group_id", "semi")  # still growing
    choose_lists(scope, batch)
    return picks
