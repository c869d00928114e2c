"""The click and topn protocols: fit rankers on one batch of training lists, then score every test list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.batches import sized_lists, training_batch
from newsrec.evaluation.features import Family, read_features
from newsrec.evaluation.intervals import Contender
from newsrec.evaluation.request import Request
from newsrec.evaluation.scorecard import Assessment, Scorecard, assess
from newsrec.evaluation.top_lists import Catalogue, best_first, first_of_each
from newsrec.evaluation.training import check_baseline, read_training
from newsrec.models.rankers import BASELINE, RANKERS
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Ranker, Training
from newsrec.models.rankers.per_reader import PerReader
from newsrec.models.rankers.plugged import Plugged
from newsrec.models.rankers.rules import Random
from newsrec.progress import step
from newsrec.text import fit_vectors
from newsrec.warehouse.scope import Scope

MODELS = tuple(RANKERS)
TOP = 10
MOST_READER_STORY_PAIRS = 200_000_000  # past this, the models fitted for each reader run only when named


@dataclass(frozen=True)
class Scoring:
    """The work done on each batch of test lists."""

    rankers: Mapping[Contender, Ranker]
    families: Sequence[Family]

    @property
    def views(self) -> list[str]:
        return ["list_slices", "list_qualities", *(family.view for family in self.families)]

    def __call__(self, scope: Scope) -> Iterator[Assessment]:
        with step("Computing features", "test lists", is_minor=True):
            examples = read_features(scope, self.families)
        catalogue = None
        for (name, feature_set), ranker in self.rankers.items():
            with step(f"Model {name}", "scoring", is_minor=True):
                if scope.task == "topn" and isinstance(ranker, PerReader | Random):
                    catalogue = catalogue or Catalogue(scope)
                    scored = catalogue.drawn(TOP) if isinstance(ranker, Random) else catalogue.top(ranker, TOP)
                else:
                    scored = examples.select(pl.exclude(r"^.*\..*$"), score=ranker.score(examples))
                    scored = first_of_each(best_first(scored), TOP) if scope.task == "topn" else scored
            yield assess(scope, name, feature_set, scored)


def compare_rankers(request: Request) -> pl.DataFrame:
    """Score the test period, store everything under the request's run, and return the headline metrics."""
    scope, run = request.scope, request.run
    check_names("feature family", request.feature_sets or [], [family.name for family in request.families])
    lists = sized_lists(scope)
    train, test = lists.filter(split="train"), lists.filter(split="test")
    counts = scope.frame("from test_counts").row(0, named=True)
    _check_and_note(request, len(train), counts)
    rankers = _chosen(request, test["user_id"].n_unique() * scope.value("select count(*) from articles"))

    learnt = [family for family in request.families if family.name in (request.feature_sets or [family.name])]
    learnt = learnt if any(ranker.is_learner for ranker in rankers.values()) else []
    read = [family for family in request.families if family in learnt or _is_read(family, rankers.values())]
    check_baseline(request.families)
    sample = training_batch(train, scope.task)
    if len(sample) < len(train):
        run.note(f"Models learn from a sample of {len(sample):,} of the {len(train):,} training lists.")
    with step("Computing features", f"{len(sample):,} training lists"):
        fit_vectors(scope)
        training = read_training(scope, sample, read, learnt)
        if any(isinstance(ranker, PerReader) for ranker in rankers.values()):
            training.reads()
    with request.runner.head_start(scope, [family.view for family in read], test):
        fitted = _fit(request, rankers, training, learnt)
    del training

    card = Scorecard(run, scope)
    scoring = Scoring(fitted, [family for family in read if _is_read(family, fitted.values())])
    for assessment in request.runner.run(scope, scoring, test):
        card.store(assessment)
    pairs = [(one, other) for one in fitted for other in fitted if other[0] == BASELINE or one[0] == "auto"]
    return card.finish(pairs, counts["stories"])


def _is_read(family: Family, rankers: Iterable[Ranker]) -> bool:
    return any(family.name in ranker.families for ranker in rankers)


def _check_and_note(request: Request, training_lists: int, counts: Mapping[str, int]) -> None:
    note, lists = request.run.note, counts["lists"]
    if request.settings.task == "topn":
        if not (training_lists and lists):
            raise NewsrecError(
                f"Too little data for topn: it needs days both before and from {request.settings.test_from:%Y-%m-%d} "
                "on which a reader opened a story that was known by midnight. Load more days, or move --test-from."
            )
        note(
            f"{lists:,} reader-days are tested, on {counts['reachable_reads']:,} of {counts['reads']:,} first reads. "
            "The rest are of stories not on offer at 00:00, which no daily list could hold."
        )
        return
    if not training_lists or lists == counts["one_class_lists"]:
        raise NewsrecError(
            "Too little data for click: it needs impressions before the cut and, after it, some that hold both a "
            "clicked and an unclicked story. Load more, or move --test-from."
        )
    if counts["one_class_lists"]:
        note(
            f"{counts['one_class_lists']:,} of {lists:,} test lists have no click or only clicks: AUC leaves them out."
        )


def _chosen(request: Request, reader_story_pairs: int) -> dict[str, Ranker]:
    request.check_models("ranking model", MODELS)
    rankers = {name: make() for name, make in RANKERS.items() if name in (request.models or RANKERS)}
    if request.models is None and reader_story_pairs > MOST_READER_STORY_PAIRS:
        slow = [name for name, ranker in rankers.items() if isinstance(ranker, PerReader)]
        request.run.note(f"At this size the models fitted for each reader run only if named: {', '.join(slow)}.")
        rankers = {name: ranker for name, ranker in rankers.items() if name not in slow}
    return rankers | {name: Plugged(name, estimator) for name, estimator in request.estimators.items()}


def _fit(
    request: Request, rankers: Mapping[str, Ranker], training: Training, learnt: Sequence[Family]
) -> dict[Contender, Ranker]:
    run, feature_set = request.run, "+".join(request.feature_sets or ["all"])
    fitted: dict[Contender, Ranker] = {}
    for name, ranker in rankers.items():
        if reason := ranker.why_not(training):
            run.note(f"{name} is skipped: {reason.rstrip('.')}.")
            continue
        with step(f"Model {name}", "fitting", is_minor=True):
            fitted[name, feature_set] = ranker.fit(training)
    if not fitted:
        raise NewsrecError(f"No model is left to compare. {' '.join(run.notes[-len(rankers) :])}")
    run.settings["tuned"] = {name: ranker.tuned for (name, _), ranker in fitted.items() if ranker.tuned}

    if isinstance(auto := fitted.get(("auto", feature_set)), Auto):
        if auto.learnt is None:
            run.note(f"auto uses {auto.tuned['choice']}: on the latest training lists, its network was no clear gain.")
        importance = pl.DataFrame([*auto.importance.items()], {"family": str, "importance": float}, orient="row")
        labels = {"task": request.settings.task, "model": "auto", "feature_set": feature_set}
        run.add("feature_importance", importance.with_columns(**{k: pl.lit(v) for k, v in labels.items()}))
        for family in (family for family in learnt if family.is_own):
            others = [column for column in training.columns if not column.startswith(f"{family.name}.")]
            with step(f"Fitting auto without {family.name}"):
                fitted["auto", f"{feature_set} without {family.name}"] = Auto().fit(replace(training, columns=others))
    return fitted
