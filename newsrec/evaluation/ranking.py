"""The protocol of the ranking tasks: fit rankers on one batch of training lists, then score every test list."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.batches import training_batch
from newsrec.evaluation.request import Request
from newsrec.evaluation.scorecard import Entry, Scorecard, unlisted_reads
from newsrec.evaluation.scoring import RULES, Scoring
from newsrec.evaluation.training import check_baseline, learnt_by_default, read_training
from newsrec.families import Family, feature_columns
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Ranker, Training
from newsrec.models.rankers.per_reader import PerReader
from newsrec.models.rankers.plugged import Plugged
from newsrec.models.rankers.registry import RANKERS, models_of
from newsrec.models.rankers.rules import SiteOrder
from newsrec.models.slots import SlotEffects
from newsrec.progress import step
from newsrec.rules.editor import TOP, Editor
from newsrec.tasks.base import Split
from newsrec.text import fit_vectors
from newsrec.warehouse.runs import RunWriter

MOST_READER_STORY_PAIRS = 200_000_000  # past this, the models fitted for each reader run only when named
_ON_OFFER = """
    select count(*) from story_basics, settings where available_at < $1 and coalesce(withdrawn_at > test_from, true)
"""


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
    unlisted = unlisted_reads(scope) if scope.task.ranks_catalogue else pl.DataFrame()
    on_offer = counts.get("stories") or scope.value(_ON_OFFER, test["occurred_at"].max())
    rankers = _chosen(request, test["user_id"].n_unique() * scope.value("select count(*) from story_basics"))

    learning = scope.task.learning_at(request.schedule)
    named = [family for family in request.families if family.name in (request.feature_sets or [])]
    learnt = named if request.feature_sets else learnt_by_default(request.families, learning)
    learnt = learnt if any(ranker.is_learner for ranker in rankers.values()) else []
    read = [family for family in request.families if family in learnt or _is_read(family, rankers.values())]
    read += _tried(request) if "auto" in rankers else []
    check_baseline(request.families)
    sample = training_batch(train, learning)
    if len(sample) < len(train):
        run.note(f"Models learn from a sample of {len(sample):,} of the {len(train):,} training lists.")
    with step("Computing features", f"{len(sample):,} training lists"):
        fit_vectors(scope)
        training = read_training(scope, sample, read, learnt, learning)
        if any(isinstance(ranker, PerReader) for ranker in rankers.values()):
            training.reads()
    if slots := training.slots:
        rankers["site_order"] = SiteOrder()
        _note_slots(run, slots)
    with request.runner.head_start(scope, [family.view for family in read], test):
        fitted = _fit(request, rankers, training, learnt)
    del training

    card = Scorecard(run, scope)
    editor = None
    if request.rules.summary:
        editor, test = _editor(request, test)
        priced = next((entry for entry in fitted if entry.model == "auto"), next(iter(fitted)))
        fitted[priced._replace(left_out=RULES)] = fitted[priced]
    scored = [family for family in read if _is_read(family, fitted.values())]
    scoring = Scoring(fitted, scored, scope.task.measures, slots, editor)
    for assessment in request.runner.run(scope, scoring, test):
        card.store(assessment)
    if len(unlisted):
        card.add_unlisted(fitted, unlisted)
    field = [(entry.model, entry.feature_set) for entry in fitted if not entry.left_out]
    pairs = [(one, other) for one in field for other in field if other[0] in scope.task.baselines or one[0] == "auto"]
    metrics = card.finish(pairs, on_offer, counts.get("all_lists", counts.get("lists")))
    for row in run.result(metrics).ablations.filter(left_out=RULES).iter_rows(named=True):
        span = "" if row["low"] is None else f" (95% interval {row['low']:+.3f} to {row['high']:+.3f})"
        run.note(
            f"Every model keeps your rules. They change the {row['metric']} of `{row['model']}` by "
            f"{row['difference']:+.3f}{span}, from {row['value_without']:.3f} without them."
        )
    return metrics


def _editor(request: Request, test: pl.DataFrame) -> tuple[Editor, pl.DataFrame]:
    """The rules for the test's lists, and those lists with their share of any cap."""
    scope, rules = request.scope, request.rules
    scope.replace("withheld_stories", rules.withheld)
    editor = Editor.of(scope, rules, scope.task.depth or TOP, pipeline.shortlist_length(scope))
    readers = scope.value("select count(*) from readers") if rules.cap and test["user_id"].count() else None
    return editor, editor.with_allowances(test, readers)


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
    rankers = {name: RANKERS[name]() for name in models_of(request.scope.task)}
    rivals = request.scope.task.rivals or [name for name, ranker in rankers.items() if ranker.is_default]
    # An estimator may take the name of a model that would not have run.
    request.check_models(
        "ranking model", [name for name in rankers if name in rivals or name not in request.estimators]
    )
    rankers = {name: ranker for name, ranker in rankers.items() if request.wants(name, is_default=name in rivals)}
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
