"""What `recommend` and `related` share: a scope set to the lists' moment, and their models."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from newsrec import pipeline
from newsrec.evaluation.batches import Runner
from newsrec.evaluation.cluster import runner_at
from newsrec.limits import limits
from newsrec.paths import PathLike
from newsrec.progress import log
from newsrec.rules.editor import Editor
from newsrec.rules.options import Rules
from newsrec.serving.advice import Advice
from newsrec.serving.model import AUTO, Choice, Model
from newsrec.serving.occasion import Occasion, When, in_words
from newsrec.serving.picking import Picking
from newsrec.serving.stored_model import Lesson, current_model
from newsrec.tasks import Task
from newsrec.tasks.schedule import DAY, HOUR
from newsrec.text import fit_vectors, keep_fitted_text
from newsrec.warehouse.file import Warehouse
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import settings_for

DEFAULT_MEMORY = 4 * 10**9


@dataclass
class Server:
    warehouse: Warehouse
    scope: Scope
    runner: Runner
    occasion: Occasion

    def models(self, task: Task, choices: list[Choice], are_arms: bool = False) -> list[Model]:
        """These models, with None for the default, fitted on `task` for the lists' moment. Says which they are."""
        scope, occasion = self.scope, self.occasion
        advice = Advice.of(self.warehouse, task, occasion)
        cut = occasion.midnight if advice.schedule else occasion.known_until
        settings = settings_for(task.name, occasion.first_at or cut, cut, "live", is_temporal=bool(occasion.last_at))
        if not occasion.is_replay:
            keep_fitted_text(scope)
        # A bot of the last day is known by now, though that day has not ended.
        bots_known_by = occasion.known_until + DAY * (occasion.as_of >= occasion.end)
        scope.configure(**vars(settings), bots_known_by=bots_known_by)
        lesson, models = Lesson(settings, advice.schedule), []
        for choice in choices:
            name = choice.strip().lower() if isinstance(choice, str) else choice
            models.append(current_model(self.warehouse, scope, lesson, AUTO if name is None else name))
            remark = (
                "It is an arm of the live test."
                if are_arms
                else advice.remark(task, models[-1].name, choice is not None)
            )
            log.info("The model is %s, fitted on %s. %s", models[-1].name, lesson, remark.strip())
        if occasion.is_replay:
            fit_vectors(scope)
        return models

    def made(
        self, task: Task, model: Model, rules: Rules, k: int, lists: pl.DataFrame, among: int | None = None
    ) -> Iterator[pl.DataFrame]:
        """The stories of these lists, a batch at a time, in the lists' order.

        `lists` has `asked_as`, `user_id`, `page_article_id`, `history_id` and `is_fallback`, which the rows keep.
        If they are only some `among` a job's lists, they get their share of a cap.
        """
        scope = self.scope
        scope.configure(task=task.name)
        scope.replace("shortlist_length", "select $1::integer as stories", model.shortlist)
        editor = Editor.of(scope, rules, k, model.shortlist, self.occasion.shown_at)
        lists = editor.with_allowances(self.timed(lists).with_columns(size=pl.lit(max(model.shortlist, 2 * k))), among)
        if lists.is_empty():
            return
        pipeline.choose_lists(scope, lists.head(1))
        for view in ("story_counters", "story_readership"):  # every list has the same time, so no batch changes these
            scope.pin(view)
        unmet: dict[str, int] = {}
        for picks in self.runner.run(scope, Picking(model, editor, task.name), lists):
            unmet = {rule: unmet.get(rule, 0) + count for rule, count in editor.unmet(picks).items()}
            named = lists.select("group_id", "asked_as", "is_fallback")
            yield picks.drop("^at_least .*$").join(named, "group_id", maintain_order="left").drop("group_id")
        for rule, count in unmet.items():
            if count:
                log.info('Note: %s list(s) miss --at-least "%s": too few such stories are left.', f"{count:,}", rule)

    def timed(self, lists: pl.DataFrame) -> pl.DataFrame:
        """With the columns of `task_lists`. The ids are negative, so that no feature takes one for an impression's."""
        return lists.with_columns(
            group_id=pl.int_range(pl.len()) - pl.len().cast(pl.Int64),
            occurred_at=pl.lit(self.occasion.as_of),
            due_at=pl.lit(None, pl.Datetime),
            size=pl.lit(0),
        )

    def stamps(self, made_at: datetime) -> dict[str, pl.Expr]:
        """The columns that date a stored list."""
        last_at = self.occasion.last_at
        times = {"made_at": made_at, "as_of": last_at and self.occasion.as_of, "data_until": last_at}
        return {name: pl.lit(time, pl.Datetime) for name, time in times.items()}

    def say_when(self) -> None:
        as_of, last_at = self.occasion.as_of, self.occasion.last_at
        if last_at:
            age = f", {in_words(as_of - last_at)} before" if as_of - last_at > HOUR else ""
            log.info("The lists are for %s UTC. The data runs to %s%s.", as_of, last_at, age)


@contextmanager
def serving(db: PathLike, when: When, cluster: str | None) -> Iterator[Server]:
    with limits.by_default(DEFAULT_MEMORY), runner_at(cluster) as runner, pipeline.opened(db) as (warehouse, scope):
        yield Server(warehouse, scope, runner, Occasion.of(warehouse, when))
