"""The rating protocol: baselines, the paper's models and `auto`, on feature sets that add up."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.intervals import Contender
from newsrec.evaluation.rating_sets import SETS, read_sets
from newsrec.evaluation.request import Estimator, Request
from newsrec.evaluation.scorecard import Entry, Scorecard
from newsrec.families import feature_columns
from newsrec.limits import one_blas_thread
from newsrec.models.class_topics import topic_shares
from newsrec.models.correction import Floats, standardiser
from newsrec.models.ordinal import Ordinal
from newsrec.models.plain_raters import PAPER_MODELS, fit_predict, most_frequent
from newsrec.models.raters import MOST_ROWS, Blend, fit_auto
from newsrec.progress import step
from newsrec.tasks import RATINGS
from newsrec.warehouse.runs import SEED

BASELINES = RATINGS.baselines
MODELS = (*BASELINES, *PAPER_MODELS, "auto")
ON_REQUEST = ("ordinal", "lda")
ASKING: Contender = ("linear", "novelty")  # what the paper's topic features could not beat
LIVE_STRETCHES = 3
SHUFFLED_ROWS, SHUFFLED_FEATURES = 1000, 10


def compare_raters(request: Request) -> pl.DataFrame:
    """Score the test period, store everything under the request's run, and return the headline metrics."""
    # An estimator may take the name of a model that would not have run.
    request.check_models("rating model", [*MODELS, *(name for name in ON_REQUEST if name not in request.estimators)])
    check_names("feature set", request.feature_sets or [], SETS)
    frame, sets = read_sets(request)
    train, test = frame.filter(split="train"), frame.filter(split="test")
    if len(train) > MOST_ROWS:
        request.run.note(f"Models learn from the latest {MOST_ROWS:,} of {len(train):,} training ratings.")
        train = train.tail(MOST_ROWS)

    card, contenders, ratings = Scorecard(request.run, request.scope), [], train["label"].to_numpy()
    for entry, scores in _scores(request, train, test, sets):
        card.add(entry, test.with_columns(score=scores.clip(ratings.min(), ratings.max())))
        if not entry.left_out:
            contenders.append((entry.model, entry.feature_set))
    if not contenders:
        raise NewsrecError("Nothing is left to compare. Try other --models or --features.")
    return card.finish(_pairs(contenders, list(sets)))


def _scores(
    request: Request, train: pl.DataFrame, test: pl.DataFrame, sets: Mapping[str, list[str]]
) -> Iterator[tuple[Entry, Floats]]:
    chosen, ratings = [name for name in MODELS if request.wants(name)], train["label"].to_numpy()
    chosen += [name for name in ON_REQUEST if request.wants(name, is_default=False) and name not in request.estimators]
    baselines = {
        "most_frequent": np.full(len(test), most_frequent(ratings)),
        "mean": np.full(len(test), ratings.mean()),
        "reader_mean": test["reader_mean"].fill_null(ratings.mean()).to_numpy(),
    }
    yield from ((Entry(name, "none"), scores) for name, scores in baselines.items() if name in chosen)

    if "linear" in chosen and train["novelty"].drop_nulls().n_unique() > 1:
        asked = pl.col("novelty").fill_null(train["novelty"].min())  # as the paper imputes it
        x, x_test = train.select(asked).to_numpy(), test.select(asked).to_numpy()
        yield Entry(*ASKING), fit_predict(PAPER_MODELS["linear"], x, ratings, x_test)

    built_in = PAPER_MODELS | {"ordinal": Ordinal()}
    estimators = {name: model for name, model in built_in.items() if name in chosen} | {**request.estimators}
    for name, columns in sets.items():
        with step("Fitting rating models", name), one_blas_thread():
            yield from _plain_scores(estimators, name, train.select(columns), ratings, test.select(columns))
            if "auto" in chosen:
                yield from _auto_scores(request, name, columns, train, test)
    if "lda" in chosen:
        with step("Fitting rating models", "lda"), one_blas_thread():
            yield from _lda_scores(request, sets, train, test)


def _plain_scores(
    estimators: Mapping[str, Estimator], feature_set: str, train: pl.DataFrame, ratings: Floats, test: pl.DataFrame
) -> Iterator[tuple[Entry, Floats]]:
    if not estimators:
        return
    scaler = standardiser()
    x = scaler.fit_transform(train.cast(pl.Float64).to_numpy())
    x_test = scaler.transform(test.cast(pl.Float64).to_numpy())
    for name, estimator in estimators.items():
        scores = fit_predict(estimator, x, ratings, x_test)
        if len(scores) != len(test) or not np.isfinite(scores).all():
            raise NewsrecError(f"The estimator '{name}' must predict one finite number for each example.")
        yield Entry(name, feature_set), scores


def _auto_scores(
    request: Request, feature_set: str, columns: list[str], train: pl.DataFrame, test: pl.DataFrame
) -> Iterator[tuple[Entry, Floats]]:
    """`auto` on the whole set, and again without each of the analyst's families."""
    model = fit_auto(train, columns)
    importance = _importance(model, columns, test)
    request.run.add(
        "feature_importance",
        importance.with_columns(
            task=pl.lit(request.settings.task), model=pl.lit("auto"), feature_set=pl.lit(feature_set)
        ),
    )
    yield Entry("auto", feature_set), _replay(request, model, columns, train, test)
    for family in request.families:
        others = [column for column in columns if not column.startswith(f"{family.name}.")]
        if family.is_own and 0 < len(others) < len(columns):
            scores = _replay(request, fit_auto(train, others), others, train, test)
            yield Entry("auto", feature_set, family.name), scores
    for family in request.unverified:
        if SETS.index(family.feature_set) <= SETS.index(feature_set):
            more = columns + feature_columns(train, [family])
            yield (
                Entry("auto", feature_set, family.name, True),
                _replay(request, fit_auto(train, more), more, train, test),
            )


def _lda_scores(
    request: Request, sets: Mapping[str, list[str]], train: pl.DataFrame, test: pl.DataFrame
) -> Iterator[tuple[Entry, Floats]]:
    """`auto` with the topics of each example's classes as further features, on the sets that may know of classes."""
    timeline = request.scope.frame("select example_id, classes from rating_timeline")
    frame = pl.concat([train, test]).join(timeline, "example_id", "left", maintain_order="left")
    known, sets = frame["classes"].head(len(train)), {name: sets[name] for name in sets if name != "history"}
    if not (sets and known.list.len().sum()):
        request.run.note("lda is skipped: it needs classes, and a feature set after history.")
        return
    shares = topic_shares(known, frame["classes"])
    train, test = train.hstack(shares.head(len(train))), test.hstack(shares.tail(len(test)))
    for name, columns in sets.items():
        more = columns + shares.columns
        yield Entry("lda", name), _replay(request, fit_auto(train, more), more, train, test)


def _replay(request: Request, model: Blend, columns: list[str], train: pl.DataFrame, test: pl.DataFrame) -> Floats:
    """Score the test period in stretches. As on a running site, `auto` is refitted on the ratings before each."""
    times = test["occurred_at"]
    stretches = LIVE_STRETCHES if request.settings.replay == "live" else 1
    edges = {times.search_sorted(times[len(test) * i // stretches], "left") for i in range(stretches)}
    scores = []
    for start, end in pairwise([*sorted(edges), len(test)]):
        if start:
            model = fit_auto(pl.concat([train, test[:start]]), columns, model.weight_)
        scores.append(model.predict(test[start:end].select(columns).to_numpy()))
    return np.concatenate(scores)


def _importance(model: Blend, columns: list[str], test: pl.DataFrame) -> pl.DataFrame:
    """The rise in MSE on a sample of the test period when a family, or one of the most used features, is shuffled."""
    rng = np.random.default_rng(SEED)
    sample = test[rng.permutation(len(test))[:SHUFFLED_ROWS]]
    x, ratings = sample.select(columns).to_numpy(), sample["label"].to_numpy()
    families, _, features = np.array([column.partition(".") for column in columns]).T
    masks = {(str(family), None): families == family for family in np.unique(families)} | {
        (str(families[i]), str(features[i])): np.arange(len(columns)) == i
        for i in np.argsort(-model.reliance(), kind="stable")[:SHUFFLED_FEATURES]
    }
    variants = np.vstack([x, *(np.where(mask, np.roll(x, 1, axis=0), x) for mask in masks.values())])
    errors = ((model.predict(variants).reshape(-1, len(x)) - ratings) ** 2).mean(axis=1)
    rows = [(*key, error - errors[0]) for key, error in zip(masks, errors[1:], strict=True)]
    return pl.DataFrame(rows, {"family": pl.String, "feature": pl.String, "importance": pl.Float64}, orient="row")


def _pairs(contenders: Sequence[Contender], sets: Sequence[str]) -> Iterator[tuple[Contender, Contender]]:
    """The differences worth an interval. The scorecard skips those with a side that was not scored."""
    yield from ((contender, (baseline, "none")) for contender in contenders for baseline in BASELINES)
    yield from ((("auto", rival[1]), rival) for rival in contenders)
    yield from ((("auto", later), ("auto", earlier)) for earlier, later in pairwise(sets))
    yield from ((("auto", name), ASKING) for name in sets)
