"""The paper's figures and conclusions, and whether a run bears the conclusions out."""

from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import polars as pl

from newsrec.evaluation.intervals import Contender, estimates

TABLE_1 = pl.DataFrame(
    [
        ("naive_bayes", 0.78, 0.4312, 0.3974, 0.4136),
        ("logistic", 0.85, 0.3892, 0.3418, 0.3640),
        ("l1_logistic", 0.80, 0.4189, 0.4375, 0.4280),
        ("l2_joint", 0.72, 0.5725, 0.5196, 0.5448),
        ("kmeans", 0.94, 0.2569, 0.3041, 0.2785),
        ("collaborative", 0.96, 0.1201, 0.4880, 0.1928),
    ],
    ["model", "rmse", "precision", "recall", "f1"],
    orient="row",
)
PAPER_ORDER = TABLE_1.sort("f1", descending=True)["model"].to_list()
TITLE, FEED, FULL = "title", "title+feed", "full text"
_BASELINES = ["most_read", "new_first"]

Finding = tuple[str, str, str]  # claim, verdict, evidence


@dataclass(frozen=True)
class Claim:
    """That the first of each pair has the higher F."""

    text: str
    pairs: list[tuple[Contender, Contender]]
    needs: str = ""  # what the data must have
    is_about_best: bool = False  # then it cannot partly hold while any rival's F is higher


def claims(text: str, stand_in: object = None) -> list[Claim]:
    """The conclusions that compare models, on the text of table 1, and those that compare texts."""
    feed = f"The feed's title (here the {stand_in} stands in for it)" if stand_in else "The feed's title"

    def beat(winners: list[str], losers: list[str]) -> list[tuple[Contender, Contender]]:
        return [((winner, text), (loser, text)) for winner, loser in product(winners, losers)]

    def helps(more: str, less: str) -> list[tuple[Contender, Contender]]:
        return [((model, more), (model, less)) for model in PAPER_ORDER]

    return [
        Claim(
            "The joint model of two signals is the best.",
            beat(PAPER_ORDER[:1], PAPER_ORDER[1:]),
            "two signals",
            is_about_best=True,
        ),
        Claim("Naive Bayes beats logistic regression.", beat(["naive_bayes"], ["logistic"])),
        Claim("The lasso improves logistic regression.", beat(["l1_logistic"], ["logistic"])),
        Claim("The classifiers beat k-means and collaborative filtering.", beat(PAPER_ORDER[:4], PAPER_ORDER[4:])),
        Claim(f"{feed} improves on the story's title alone.", helps(FEED, TITLE), "titles, and feeds or sections"),
        Claim("Full text does a little better than titles.", helps(FULL, text), "both titles and longer text"),
        Claim("A topic model should improve on words (future work).", beat(["lda"], PAPER_ORDER)),
        Claim("The models beat most-read and new-first (not tried in the paper).", beat(PAPER_ORDER, _BASELINES)),
    ]


def findings(
    text: str, metrics: pl.DataFrame, differences: pl.DataFrame, curves: pl.DataFrame, stand_in: object = None
) -> pl.DataFrame:
    """Rows for `study_findings`. `stand_in` names what was taken for feeds, if the data has none."""
    judged = [_judge(claim, differences) for claim in claims(text, stand_in)]
    rows = [_ordering(metrics.filter(metric="f1", feature_set=text)), *judged, _more_days(curves)]
    return pl.DataFrame(rows, ["claim", "verdict", "evidence"], orient="row").with_row_index("position", 1)


def _verdict(holds: bool, partly: bool) -> str:
    return "holds" if holds else "partly holds" if partly else "does not hold"


def _ordering(f1: pl.DataFrame) -> Finding:
    here = dict(f1.filter(pl.col("model").is_in(PAPER_ORDER)).sort(-pl.col("value"), "model")["model", "value"].rows())
    agree = [here[a] > here[b] for a, b in combinations([model for model in PAPER_ORDER if model in here], 2)]
    listed = ", ".join(f"`{model}` {value:.4f}" for model, value in here.items())
    return (
        f"By F, the models rank in this order: {', '.join(f'`{model}`' for model in PAPER_ORDER)}.",
        _verdict(all(agree), sum(agree) >= 2 / 3 * len(agree)),
        f"Here: {listed}. {sum(agree)} of {len(agree)} pairs are in the paper's order.",
    )


def _judge(claim: Claim, differences: pl.DataFrame) -> Finding:
    """A claim holds if every difference is clearly above zero, and partly if some are and none is clearly below."""
    rows = [
        row
        for row in differences.filter(metric="f1").iter_rows(named=True)
        if ((row["model"], row["feature_set"]), (row["versus_model"], row["versus_feature_set"])) in claim.pairs
    ]
    if not rows:
        return claim.text, "untested", f"This needs data with {claim.needs}."
    if any(row["low"] is None for row in rows):
        return claim.text, "untested", "With one reader, a difference cannot be told from chance."
    above, below = sum(row["low"] > 0 for row in rows), sum(row["high"] < 0 for row in rows)
    worst, best = (extreme(rows, key=lambda row: row["value"]) for extreme in (min, max))
    is_behind = claim.is_about_best and worst["value"] < 0
    verdict = _verdict(above == len(rows), above > 0 == below and not is_behind)
    if len(rows) == 1:
        return claim.text, verdict, f"F of {_describe(best)}{'' if above or below else ': no clear difference'}."
    tally = f"clearly right in {above or 'none'} and clearly wrong in {below or 'none'}"
    counts = f"Of {len(rows)} comparisons of F, " + (f"the claim is {tally}." if above or below else "none is clear.")
    if is_behind:
        counts = f"`{worst['versus_model']}` has a higher F, so the claim is not borne out. {counts}"
    return claim.text, verdict, f"{counts} Weakest: {_describe(worst)}. Strongest: {_describe(best)}."


def _describe(row: dict[str, Any]) -> str:
    size, low, high = row["value"], row["low"], row["high"]
    first, second = f"`{row['model']}`", f"`{row['versus_model']}`"
    if first == second:
        first += f" on {row['feature_set'].replace('+', ' and ')}"
        second = f"on {row['versus_feature_set'].replace('+', ' and ')}"
    side = "lower" if size < 0 else "higher"
    return f"{first} is {abs(size):.4f} {side} than {second} (95% interval: {low:+.4f} to {high:+.4f})"


def _more_days(curves: pl.DataFrame) -> Finding:
    """The longest training against the shortest, on the readers of the curves."""
    days = pl.col("training_days")
    curves = curves.sort(days).with_columns(
        length=pl.when(days == 1).then(pl.lit("1 training day")).otherwise(pl.format("{} training days", days))
    )
    shortest, longest = curves["length"][[0, -1]]
    totals = curves.select(
        "model",
        feature_set="length",
        slice=pl.lit("all"),
        metric=pl.lit("f1"),
        reader_group="user_id",
        total="f1",
        n=1,
    )
    pairs = [((model, longest), (model, shortest)) for model in curves["model"].unique().sort()]
    return _judge(Claim("F rises with the number of training days.", pairs), estimates(totals, pairs)[1])
