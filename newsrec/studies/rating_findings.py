"""Which of the ratings paper's conclusions the results bear out. Verdicts rest on the leak-free figures."""

from collections.abc import Iterable

import polars as pl

from newsrec.studies.rating_experiments import Errors
from newsrec.studies.rating_folds import EXTRACTED, LEAK_FREE, PLAIN, PUBLISHED

Finding = tuple[str, str]  # verdict, evidence

MODELS = ("linear", "logistic", "naive_bayes")
MODE, MEAN, NOVELTY = ("none", PLAIN, "most_frequent"), ("none", PLAIN, "mean"), ("N", PLAIN, "linear")
TOPICS, LEAKING_TOPICS = ("JCP+MCP", LEAK_FREE, "linear"), ("JCP+MCP", PUBLISHED, "linear")
NO_NOVELTY = ("untested", "The data has no novelty answers.")
# What the paper's "strongly", "somewhat" and "not at all" correlated are taken to mean, as ranges of |r|.
STRENGTHS = {"RL": (0.6, 1), "N": (0.6, 1), "RD": (0.2, 0.6), "A": (0.2, 0.6), "TM": (0, 0.2), "TP": (0, 0.2)}
VARIABLES = {
    "RL": "relevance",
    "N": "novelty",
    "RD": "readability",
    "A": "authority",
    "TM": "mouse time",
    "TP": "page time",
}


def findings(errors: Errors, table: pl.DataFrame, correlations: pl.DataFrame) -> pl.DataFrame:
    """Rows of `study_findings`, from the errors on all readers and the rows of the study's result tables."""
    found = {
        "JCP and MCP, as published, can be used to predict a rating.": _leak(errors),
        "A story's classes predict its rating better than the most frequent rating does.": _classes_help(errors),
        "So they do for most readers, taken one at a time.": _each_reader(table.filter(experiment="reader")),
        "Classes do not predict as well as asking the reader for novelty.": _novelty_wins(errors),
        "JCP and MCP add nothing to other features.": _nothing_added(errors),
        "Linear regression is the best of the three models.": _rank(errors, "linear", best=True),
        "Naive Bayes is the weakest of the three models.": _rank(errors, "naive_bayes", best=False),
        "The fewer the classes, the better every model does.": _fewer_classes(table.filter(experiment="classes")),
        "Relevance and novelty correlate strongly with the rating, readability and authority somewhat, and the "
        "other features not at all.": _correlations(correlations),
    }
    rows = [(claim, *finding) for claim, finding in found.items()]
    return pl.DataFrame(rows, ["claim", "verdict", "evidence"], orient="row")


def _verdict(checks: Iterable[bool]) -> str:
    outcomes = set(checks)
    return "partly holds" if len(outcomes) > 1 else "holds" if True in outcomes else "does not hold"


def _leak(errors: Errors) -> Finding:
    leaking, honest = ("JCP", PUBLISHED, "extra_trees"), ("JCP", LEAK_FREE, "extra_trees")
    return "does not hold" if errors.beats(leaking, honest) else "untested", (
        f"They are computed at the row's own rating. Extra trees reach an MSE of {errors.mse(leaking):.3f} from the "
        f"published JCP alone, and {errors.mse(honest):.3f} from the leak-free one."
    )


def _classes_help(errors: Errors) -> Finding:
    return _verdict([errors.beats(TOPICS, MODE), errors.beats(TOPICS, MEAN)]), (
        f"Linear regression on JCP and MCP has an MSE of {errors.mse(TOPICS):.3f} leak-free and "
        f"{errors.mse(LEAKING_TOPICS):.3f} as published. The most frequent rating has {errors.mse(MODE):.3f}, and "
        f"the mean rating, which needs no classes, has {errors.mse(MEAN):.3f}."
    )


def _each_reader(table: pl.DataFrame) -> Finding:
    if table.is_empty():
        return "untested", "No reader has enough classed ratings."
    ours = table.filter(features="JCP", form=LEAK_FREE, model="linear")["mse"]
    over_mode, over_mean = (int((ours < table.filter(model=trial[2])["mse"]).sum()) for trial in (MODE, MEAN))
    return _verdict([over_mode > len(ours) / 2, over_mean > len(ours) / 2]), (
        f"Linear regression on leak-free JCP beats the reader's most frequent rating for {over_mode} of {len(ours)} "
        f"readers, and the reader's mean rating for {over_mean} of them."
    )


def _novelty_wins(errors: Errors) -> Finding:
    if NOVELTY not in errors.by_trial:
        return NO_NOVELTY
    return _verdict([errors.mse(NOVELTY) < errors.mse(TOPICS), errors.beats(NOVELTY, TOPICS)]), (
        f"Linear regression has an MSE of {errors.mse(NOVELTY):.3f} on novelty, and {errors.mse(TOPICS):.3f} on "
        "leak-free JCP and MCP."
    )


def _nothing_added(errors: Errors) -> Finding:
    if NOVELTY not in errors.by_trial:
        return NO_NOVELTY
    honest, leaking = ("N+JCP", LEAK_FREE, "linear"), ("N+JCP", PUBLISHED, "linear")
    is_gain = errors.beats(honest, NOVELTY)
    return _verdict([not is_gain]), (
        f"Leak-free JCP takes the MSE of linear regression on novelty from {errors.mse(NOVELTY):.3f} to "
        f"{errors.mse(honest):.3f}, which is {'a' if is_gain else 'no'} clear gain. As published it gives "
        f"{errors.mse(leaking):.3f}."
    )


def _rank(errors: Errors, model: str, *, best: bool) -> Finding:
    """Holds if the model has that place on nine in ten lists of features, and partly if on half."""
    lists = [trial[:2] for trial in errors.by_trial if trial[2] == model and trial[1] != PUBLISHED]
    mse = {name: [errors.mse((*features, name)) for features in lists] for name in MODELS}
    extremes = map(min if best else max, *mse.values())
    count = sum(own == extreme for own, extreme in zip(mse[model], extremes, strict=True))
    means = ", ".join(f"`{name}` {sum(values) / len(values):.3f}" for name, values in mse.items())
    return _verdict([count >= 0.5 * len(lists), count >= 0.9 * len(lists)]), (
        f"It has the {'lowest' if best else 'highest'} MSE on {count} of {len(lists)} lists of features. "
        f"Mean MSE: {means}."
    )


def _fewer_classes(table: pl.DataFrame) -> Finding:
    """A model passes if its MSE falls with the classes (rank correlation of 0.5 or more), also against the mean's."""
    means = table.filter(model="mean").select("classes", "n", baseline="mse")
    if len(means) < 3:
        return "untested", "There are too few classes to vary their number."
    points = table.filter(features="JCP").join(means, "classes", maintain_order="left")
    trends = points.group_by("form", "model").agg(
        bare=pl.corr("classes", "mse", method="spearman"),
        relative=pl.corr("classes", pl.col("mse") / pl.col("baseline"), method="spearman"),
    )
    trends = trends.with_columns(pl.col("bare", "relative").fill_nan(0).fill_null(0) >= 0.5)
    falls, published = trends.filter(form=LEAK_FREE), trends.filter(form=PUBLISHED)
    most, fewest = (points.filter(form=LEAK_FREE, model="linear").row(i, named=True) for i in (0, -1))
    return _verdict([*falls["bare"], *falls["relative"]]), (
        f"With fewer classes, the MSE on JCP falls for {_models(published['bare'])} as published, and for "
        f"{_models(falls['bare'])} without the leak. Measured against the mean rating's error on the same rows, the "
        f"leak-free error falls for {_models(falls['relative'])}. "
        f"From {most['classes']} classes ({most['n']:,} rows) to {fewest['classes']} ({fewest['n']:,} "
        f"rows), leak-free linear regression goes from {most['mse']:.3f} to {fewest['mse']:.3f}, and the mean from "
        f"{most['baseline']:.3f} to {fewest['baseline']:.3f}."
    )


def _models(passed: pl.Series) -> str:
    return (
        "every model" if passed.all() else f"{passed.sum()} of the {len(passed)} models" if passed.any() else "no model"
    )


def _correlations(table: pl.DataFrame) -> Finding:
    known = table.drop_nulls("value").filter(pl.col("form") != PUBLISHED).select("features", "value").rows()
    if not known:
        return "untested", "The ratings do not vary."
    strengths = STRENGTHS | dict.fromkeys(EXTRACTED, STRENGTHS["TP"])
    listed = ", ".join(
        f"{'leak-free ' * (alias in EXTRACTED)}{VARIABLES.get(alias, alias)} {r:.2f}" for alias, r in known
    )
    return _verdict(strengths[alias][0] <= abs(r) <= strengths[alias][1] for alias, r in known), (
        f"Pearson's r: {listed}. Strong is taken as 0.6 or more, and none as under 0.2."
    )
