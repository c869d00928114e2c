"""The protocol of the ranking tasks: fit rankers on one batch of training lists, then score every test list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.batches import training_batch
from newsrec.evaluation.request import Request
from newsrec.evaluation.scorecard import MEASURES, Assessment, Entry, Scorecard, assess
from newsrec.evaluation.training import check_baseline, read_training, with_slots
from newsrec.families import Family, feature_columns
from newsrec.models.rankers import RANKERS
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Ranker, Training
from newsrec.models.rankers.per_reader import PerReader
from newsrec.models.rankers.plugged import Plugged
from newsrec.models.rankers.rules import SiteOrder
from newsrec.models.slots import SlotEffects
from newsrec.progress import step
from newsrec.tasks.base import Split
from newsrec.text import fit_vectors
from newsrec.warehouse.runs import RunWriter
from newsrec.warehouse.scope import Scope

MODELS = tuple(RANKERS)
MOST_READER_STORY_PAIRS = 200_000_000  # past this, the models fitted for each reader run only when named


@dataclass(frozen=True)
class Scoring:
    """The work done on each batch of test lists."""

    rankers: Mapping[Entry, Ranker]
    families: Sequence[Family]
    slots: SlotEffects | None = None

    @property
    def views(self) -> list[str]:
        return ["examples", *MEASURES, *(family.view for family in self.families)]

    def __call__(self, scope: Scope, batch: pl.DataFrame) -> Iterator[Assessment]:
        top = scope.task.depth if scope.task.ranks_catalogue else None
        with step("Computing features", "test lists", is_minor=True):
            pipeline.candidates(scope, batch)
            examples = pipeline.features(scope, self.families)
            if self.slots:
                examples = self.slots.weighted(with_slots(scope, examples))
        for entry, ranker in self.rankers.items():
            with step(f"Model {entry.model}", "scoring", is_minor=True):
                scored = pipeline.scores(examples, ranker)
                scored = pipeline.rules(scope, scored, top) if top else scored
            yield assess(scope, entry, scored)


def compare_rankers(request: Request) -> pl.DataFrame:
    """Score the test period, store everything under the request's run, and return the headline metrics."""
    scope, run = request.scope, request.run
    check_names(
        "feature family", request.feature_sets or [], [f.name for f in (*request.families, *request.unverified)]
    )
    lists = pipeline.lists(scope)
    train, test = lists.filter(split="train"), lists.filter(split="test")
    scope.materialise(scope.task.view("counts"), "story_basics")
    counts = scope.frame(f"from {scope.task.view('counts')}").row(0, named=True)
    for note in scope.task.review(Split(request.settings.test_from, len(train), counts)):
        run.note(note)
    rankers = _chosen(request, test["user_id"].n_unique() * scope.value("select count(*) from story_basics"))

    learnt = [family for family in request.families if family.name in (request.feature_sets or [family.name])]
    learnt = learnt if any(ranker.is_learner for ranker in rankers.values()) else []
    read = [family for family in request.families if family in learnt or _is_read(family, rankers.values())]
    read += _tried(request) if "auto" in rankers else []
    check_baseline(request.families)
    sample = training_batch(train, scope.task)
    if len(sample) < len(train):
        run.note(f"Models learn from a sample of {len(sample):,} of the {len(train):,} training lists.")
    with step("Computing features", f"{len(sample):,} training lists"):
        fit_vectors(scope)
        training = read_training(scope, sample, read, learnt)
        if any(isinstance(ranker, PerReader) for ranker in rankers.values()):
            training.reads()
    if slots := training.slots:
        rankers["site_order"] = SiteOrder()
        _note_slots(run, slots)
    with request.runner.head_start(scope, [family.view for family in read], test):
        fitted = _fit(request, rankers, training, learnt)
    del training

    card = Scorecard(run, scope)
    scoring = Scoring(fitted, [family for family in read if _is_read(family, fitted.values())], slots)
    for assessment in request.runner.run(scope, scoring, test):
        card.store(assessment)
    field = [(entry.model, entry.feature_set) for entry in fitted if not entry.left_out]
    pairs = [(one, other) for one in field for other in field if other[0] in scope.task.baselines or one[0] == "auto"]
    return card.finish(pairs, counts["stories"], counts.get("all_lists", counts.get("lists")))


def _note_slots(run: RunWriter, slots: SlotEffects) -> None:
    run.settings["slot_effects"] = dict(zip(slots.slots.tolist(), slots.effects.round(3).tolist(), strict=True))
    best, worst = slots.slots[slots.effects.argmax()], slots.slots[slots.effects.argmin()]
    run.note(
        f"Clicks depend on the slot: in training, a story's odds in slot {worst} were {slots.effects.min():.0%} of its "
        f"odds in slot {best}. Models learn and are judged with that taken out, beside the site's own order."
    )


def _tried(request: Request) -> list[Family]:
    return [family for family in request.unverified if family.name in (request.feature_sets or [family.name])]


def _is_read(family: Family, rankers: Iterable[Ranker]) -> bool:
    return any(family.name in ranker.families for ranker in rankers)


def _chosen(request: Request, reader_story_pairs: int) -> dict[str, Ranker]:
    rankers = {name: make() for name, make in RANKERS.items()}
    # An estimator may take the name of a model that would not have run.
    request.check_models(
        "ranking model", [n for n, r in rankers.items() if r.is_default or n not in request.estimators]
    )
    rankers = {name: r for name, r in rankers.items() if request.wants(name, is_default=r.is_default)}
    if request.models is None and reader_story_pairs > MOST_READER_STORY_PAIRS:
        slow = [name for name, ranker in rankers.items() if isinstance(ranker, PerReader)]
        request.run.note(f"At this size the models fitted for each reader run only if named: {', '.join(slow)}.")
        rankers = {name: ranker for name, ranker in rankers.items() if name not in slow}
    return rankers | {name: Plugged(name, estimator) for name, estimator in request.estimators.items()}


def _fit(
    request: Request, rankers: Mapping[str, Ranker], training: Training, learnt: Sequence[Family]
) -> dict[Entry, Ranker]:
    run, feature_set = request.run, "+".join(request.feature_sets or ["all"])
    fitted: dict[Entry, Ranker] = {}
    for name, ranker in rankers.items():
        if reason := ranker.why_not(training):
            run.note(f"{name} is skipped: {reason.rstrip('.')}.")
            continue
        with step(f"Model {name}", "fitting", is_minor=True):
            fitted[Entry(name, feature_set)] = ranker.fit(training)
    if not fitted:
        raise NewsrecError(f"No model is left to compare. {' '.join(run.notes[-len(rankers) :])}")
    run.settings["tuned"] = {entry.model: ranker.tuned for entry, ranker in fitted.items() if ranker.tuned}
    if once := [entry.model for entry, ranker in fitted.items() if ranker.is_fitted_once]:
        run.settings["fitted_once"] = once
        names = ", ".join(f"`{name}`" for name in once)
        run.note(f"Fitted once, at the cut, and blind to later reads and to a story's age: {names}.")

    if isinstance(auto := fitted.get(Entry("auto", feature_set)), Auto):
        if auto.learnt is None:
            run.note(f"auto uses {auto.tuned['choice']}: on the latest training lists, its network was no clear gain.")
        importance = pl.DataFrame([*auto.importance.items()], {"family": str, "importance": float}, orient="row")
        labels = {"task": request.settings.task, "model": "auto", "feature_set": feature_set}
        run.add("feature_importance", importance.with_columns(**{k: pl.lit(v) for k, v in labels.items()}))
        for family in (family for family in learnt if family.is_own):
            others = [column for column in training.columns if not column.startswith(f"{family.name}.")]
            with step(f"Fitting auto without {family.name}"):
                fitted[Entry("auto", feature_set, family.name)] = Auto().fit(replace(training, columns=others))
        for family in _tried(request):
            more = [*training.columns, *feature_columns(training.examples, [family])]
            with step(f"Fitting auto with {family.name}"):
                fitted[Entry("auto", feature_set, family.name, True)] = Auto().fit(replace(training, columns=more))
    return fitted
