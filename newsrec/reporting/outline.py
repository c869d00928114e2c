"""Which sections the report has, and in what order.

A section is a module in `sections` and the template of the same name. The module has a `TITLE`, and a `build` that
returns the template's variables, or nothing if the section would be empty.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from types import ModuleType

from newsrec.reporting.audience import Audience
from newsrec.reporting.contest import Contest
from newsrec.reporting.experiment_verdicts import experiment_verdict
from newsrec.reporting.results import Results, Row, StoredRun
from newsrec.reporting.sections import (
    all_figures,
    audiences,
    class_sweep,
    data_quality,
    drivers,
    engagement,
    experiment_design,
    experiment_lifts,
    feature_sets,
    findings,
    freshness,
    learning_curves,
    loyalty,
    own_features,
    ratings_data,
    ratings_models,
    ratings_readers,
    reads_models,
    reads_tuning,
    reproduce,
    returns,
    run_changes,
    sample_lists,
    sends,
    standings,
    stories_now,
    topics,
    tradeoffs,
    variety,
)
from newsrec.reporting.verdicts import Verdict, verdict
from newsrec.warehouse.scope import Scope

COMPARISON = (standings, feature_sets, own_features, audiences, tradeoffs, drivers, sample_lists, all_figures)
AUDIENCE = (loyalty, returns, stories_now, engagement, variety)
STUDIES = {
    "ratings": ("The ratings paper, retested", (findings, ratings_data, ratings_models, ratings_readers, class_sweep)),
    "reads": ("The reads paper, retested", (findings, reads_models, learning_curves, reads_tuning, topics)),
}


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    variables: Row


@dataclass(frozen=True)
class Chapter:
    anchor: str
    title: str
    sections: list[Section]
    verdict: Verdict | None = None


def outline(results: Results, runs: list[StoredRun]) -> list[Chapter]:
    with Scope(results.db) as scope:
        audience = Chapter("audience", "Your audience", _sections(AUDIENCE, Audience(results, scope, runs)))
    closing = Chapter("about", "The data and the method", _sections([data_quality, reproduce], results, runs))
    fresh = Chapter("freshness", "How often should lists be remade?", _sections([freshness], runs))
    sent = Chapter("sends", "How the sends did", _sections([sends], results))
    return [chapter for chapter in (*_changes(runs), fresh, *_runs(runs), sent, audience, closing) if chapter.sections]


def _changes(runs: list[StoredRun]) -> Iterator[Chapter]:
    for first, second in pairwise(runs):
        if first.subject == second.subject:
            title = f"Run {second.run_id} against run {first.run_id}"
            yield Chapter(f"runs-{first.run_id}-{second.run_id}", title, _sections([run_changes], first, second))


def _runs(runs: list[StoredRun]) -> Iterator[Chapter]:
    subjects = [run.subject for run in runs]
    for run in runs:
        anchor, suffix = f"run-{run.run_id}", f" (run {run.run_id})" if subjects.count(run.subject) > 1 else ""
        if run.kind == "experiment read":
            said = experiment_verdict(experiment_lifts.reading(run))
            yield Chapter(anchor, said.question + suffix, _sections([experiment_lifts, experiment_design], run), said)
        elif run.task in STUDIES:
            title, modules = STUDIES[run.task]
            yield Chapter(anchor, title + suffix, _sections(modules, run))
        else:
            contest = Contest(run)
            yield Chapter(anchor, contest.wording.question + suffix, _sections(COMPARISON, contest), verdict(contest))


def _sections(modules: Iterable[ModuleType], *subject: object) -> list[Section]:
    return [
        Section(module.__name__.rpartition(".")[2], module.TITLE, variables)
        for module in modules
        if (variables := module.build(*subject))
    ]
