"""`study reads`: tune on the last days of training, test on the days after the cut, and store the run."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.evaluation.intervals import estimates
from newsrec.evaluation.reads_data import reads_data
from newsrec.models.reads import ReadsData, ReadsModel
from newsrec.models.reads.logistic import L2Joint
from newsrec.models.reads.neighbours import PAPER_CLUSTERS, SharedTopics
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import step
from newsrec.studies.reads.baselines import baselines
from newsrec.studies.reads.findings import TABLE_1, claims, findings
from newsrec.studies.reads.measures import Rule, choose_rule, reader_totals
from newsrec.studies.reads.plan import Plan, make_plan, stand_in_for_feeds
from newsrec.studies.reads.topics import fit_topics
from newsrec.studies.reads.trial import Trial
from newsrec.studies.reads.tuning import Choices, tune
from newsrec.text import fit_words
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.runs import Run, RunWriter, record_run
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Moment

MOST_CLUSTERS = 1000
CURVE_READERS = 50
CURVE_POINTS = 8


def study_reads(
    *,
    db: PathLike = DEFAULT_DB,
    test_from: Moment | None = None,
    test_days: int = 7,
    clusters: int = PAPER_CLUSTERS,
    language: str | None = None,
) -> Run:
    """Repeat the reads paper's experiments: learn from the reads before `test_from`, and predict the next `test_days`.

    `clusters` is the k of k-means, and the number of LDA topics. `language` overrides the file's, for this run.
    The run's `metrics` are the paper's table 1, a row for each model and text.
    """
    if test_days < 1:
        raise NewsrecError(f"--test-days must be 1 or more; got {test_days}.")
    if not 1 <= clusters <= MOST_CLUSTERS:
        raise NewsrecError(f"--clusters must be from 1 to {MOST_CLUSTERS}; got {clusters}.")
    with open_warehouse(db) as warehouse, Scope(warehouse) as scope, record_run(warehouse, "study reads", {}) as run:
        with step("Reading the stories and reads"):
            stand_in_for_feeds(scope, run)
            fit_words(scope, language)
            plan = make_plan(scope, run, test_from, test_days)
        return run.result(_Study(scope, run, plan, clusters).carry_out())


@dataclass
class _Study:
    scope: Scope
    run: RunWriter
    plan: Plan
    clusters: int

    def carry_out(self) -> pl.DataFrame:
        plan, run = self.plan, self.run
        choices = self._tune()
        totals = []
        for text in plan.texts:
            with step(f"Testing the models on {text}"):
                rules, tested = self._test(text, choices)
            totals.append(tested)
            if text == plan.main_text:
                with step("Varying the training days"):
                    curves = self._curves(choices, rules)

        contenders = pl.concat(totals).select("model", "feature_set").unique(maintain_order=True).rows()
        pairs = [(contender, ("most_read", plan.main_text)) for contender in contenders]
        pairs += [pair for claim in claims(plan.main_text) for pair in claim.pairs]
        metrics, differences = (
            rows.filter(pl.col("metric") != "mse").fill_nan(None).with_columns(task=pl.lit("reads"), n=plan.readers)
            for rows in estimates(pl.concat(totals).with_columns(slice=pl.lit("all")), pairs)
        )
        run.add("metrics", metrics)
        run.add("metric_differences", differences)
        run.add("reads_curves", curves)
        run.add("reads_paper_figures", TABLE_1.unpivot(index="model", variable_name="metric"))
        run.add("study_findings", findings(plan.main_text, metrics, differences, curves, run.settings.get("feed")))
        return metrics.select("task", pl.exclude("task", "slice"))

    def _read(self, text: str) -> tuple[ReadsData, ReadsData]:
        """What is known when the validation days start, and when the test days do."""
        self.scope.configure(text_fields=self.plan.texts[text])
        return reads_data(self.scope, self.plan.validation.start), reads_data(self.scope, self.plan.test.start)

    def _tune(self) -> Choices:
        plan = self.plan
        with step("Choosing beta and k"):
            early, _ = self._read(plan.main_text)
            tuning = tune(self.scope, early, plan.validation, self.clusters)
        if reason := L2Joint().why_not(early):
            self.run.note(f"l2_joint is skipped: {reason}.")
        self.run.add("reads_tuning", tuning)
        choices = Choices.of(tuning, self.clusters)
        self.run.settings |= vars(choices)
        return choices

    def _test(self, text: str, choices: Choices) -> tuple[dict[str, Rule], pl.DataFrame]:
        """Choose each model's threshold on the validation days, refit it, and measure it on the test days."""
        early, late = self._read(text)
        topics = fit_topics(self.scope, late, self.clusters)
        if text == list(self.plan.texts)[-1]:
            self.run.add("topic_words", topics.topic_words)
            self.run.add("story_topics", topics.story_topics)

        def lineup(trial: Trial) -> dict[str, ReadsModel]:
            models = choices.paper_models() | {"lda": SharedTopics(topics.shares)}
            if text != self.plan.main_text:
                return models
            return models | choices.variants() | baselines(self.scope, trial, choices.by_validation["most_read"])

        validation, test = self.plan.validation, self.plan.test
        rules = {name: choose_rule(validation.ranks(model.fit(early))) for name, model in lineup(validation).items()}
        thresholds = [(name, text, rule.top, rule.validation_f1) for name, rule in rules.items()]
        columns = ["model", "feature_set", "top", "validation_f1"]
        self.run.add("reads_thresholds", pl.DataFrame(thresholds, columns, orient="row"))
        return rules, pl.concat(
            reader_totals(test.ranks(model.fit(late)), rules[name]).with_columns(
                model=pl.lit(name), feature_set=pl.lit(text)
            )
            for name, model in lineup(test).items()
        )

    def _curves(self, choices: Choices, rules: dict[str, Rule]) -> pl.DataFrame:
        """The paper's two figures: a few readers' F on the test days, as training reaches further back."""
        trial, models = self.plan.test.sample(CURVE_READERS), choices.paper_models()
        curves = []
        for days in np.unique(np.linspace(1, self.plan.training_days, CURVE_POINTS).round()).astype(int).tolist():
            data = reads_data(self.scope, trial.start, since=trial.start - timedelta(days))
            for name in ("l2_joint" if "l2_joint" in models else "logistic", "kmeans"):
                f1 = reader_totals(trial.ranks(models[name].fit(data)), rules[name]).filter(metric="f1")
                row = {"model": name, "training_days": days, "user_id": trial.user_ids, "f1": f1["total"] / f1["n"]}
                curves.append(pl.DataFrame(row))
        return pl.concat(curves)
