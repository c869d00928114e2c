"""The ratings paper's cleaned rows, and five-fold cross-validation on them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.preprocessing import StandardScaler

from newsrec.models.correction import Floats
from newsrec.models.plain_raters import PAPER_MODELS, fit_predict, most_frequent
from newsrec.warehouse.runs import SEED
from newsrec.warehouse.scope import Scope

FOLDS, FEWEST_ROWS = 5, 20
PLAIN, PUBLISHED, LEAK_FREE = "plain", "as published", "leak-free"
FEEDBACK = {
    "RL": "relevant",
    "N": "novelty",
    "RD": "readability",
    "A": "authority",
    "TM": "mouse_seconds",
    "TP": "page_seconds",
}
EXTRACTED = ("JCP", "MCP")

# On so few columns, Newton's method is the quickest to converge.
_MODELS = PAPER_MODELS | {"logistic": clone(PAPER_MODELS["logistic"]).set_params(solver="newton-cholesky")}

Trial = tuple[str, str, str]  # features, form, model


@dataclass(frozen=True)
class Sample:
    rows: pl.DataFrame
    levels: Floats
    honest: dict[str, Floats]  # JCP and MCP by test fold, row and level

    @classmethod
    def read(cls, scope: Scope) -> Self:
        # Products taken in another order differ in their last digits.
        scope.materialise("paper_rows", "paper_leaking_features", "paper_honest_features")
        rows = scope.frame("""
            select *, dense_rank() over (order by class_list_id, fold) - 1 as honest_row
            from paper_rows inner join paper_leaking_features using (rating_id) order by rating_id
        """).with_columns(pl.col("jcp", "mcp").round_sig_figs(9))
        levels = np.unique(rows["level"].to_numpy())
        honest = scope.frame("from paper_honest_features").sort("test_fold", "class_list_id", "fold", "level")
        shape, picks = (FOLDS, rows["honest_row"].n_unique(), len(levels)), rows["honest_row"].to_numpy()
        shares = {name: honest[name.lower()].round(9).to_numpy().reshape(shape)[:, picks] for name in EXTRACTED}
        return cls(rows, levels, shares)

    def of_reader(self, user_id: str) -> Self:
        mask = (self.rows["user_id"] == user_id).to_numpy()
        return type(self)(self.rows.filter(mask), self.levels, {name: x[:, mask] for name, x in self.honest.items()})

    @property
    def is_testable(self) -> bool:
        return len(self.rows) >= FEWEST_ROWS and self.rows["fold"].n_unique() > 1

    def has(self, alias: str) -> bool:
        return alias in EXTRACTED or self.rows[FEEDBACK[alias]].n_unique() > 1

    def inputs(self, features: str, form: str) -> Floats:
        """The columns of features such as `N+JCP`, by test fold and row."""
        parts = [
            self.honest[alias]
            if form == LEAK_FREE and alias in EXTRACTED
            else np.tile(self.rows[FEEDBACK.get(alias, alias.lower())].to_numpy()[:, None], (FOLDS, 1, 1))
            for alias in features.split("+")
        ]
        return np.concatenate(parts, axis=2)

    def splits(self) -> Iterator[tuple[int, NDArray[np.bool_]]]:
        """Each fold that has rows, and which rows those are."""
        folds = self.rows["fold"].to_numpy()
        return ((fold, folds == fold) for fold in np.unique(folds))


def forms(features: str) -> tuple[str, ...]:
    return (PUBLISHED, LEAK_FREE) if set(features.split("+")) & set(EXTRACTED) else (PLAIN,)


def cross_validate(sample: Sample, feature_lists: Iterable[str]) -> dict[Trial, Floats]:
    """Each row's squared error under the baselines, and under the paper's models on each form of each list."""
    ratings, levels = sample.rows["rating"].to_numpy(), sample.rows["level"].to_numpy()
    errors: dict[Trial, Floats] = {}

    def keep(trial: Trial, tested: NDArray[np.bool_], predicted: Floats | float) -> None:
        errors.setdefault(trial, np.empty(len(ratings)))[tested] = (predicted - ratings[tested]) ** 2

    for _, tested in sample.splits():
        keep(("none", PLAIN, "most_frequent"), tested, most_frequent(levels[~tested]))
        keep(("none", PLAIN, "mean"), tested, ratings[~tested].mean())
    for features in feature_lists:
        for form in forms(features):
            x = sample.inputs(features, form)
            for fold, tested in sample.splits():
                scores = _predictions(x[fold], ratings, levels, tested)
                for model, predicted in scores.items():
                    keep((features, form, model), tested, predicted)
    return errors


def _predictions(x: Floats, ratings: Floats, levels: Floats, tested: NDArray[np.bool_]) -> dict[str, Floats]:
    """What each of the paper's models predicts for the `tested` rows, having learnt from the others."""
    with config_context(assume_finite=True, skip_parameter_validation=True):  # there are thousands of fits
        z = StandardScaler().fit(x[~tested]).transform(x)
        return {
            name: fit_predict(model, z[~tested], (ratings if name == "linear" else levels)[~tested], z[tested])
            for name, model in _MODELS.items()
        }


def leak_probe(sample: Sample) -> dict[Trial, Floats]:
    """Squared errors of extra trees on JCP alone. Trees can read the rating back from the published form."""
    ratings, errors = sample.rows["rating"].to_numpy(), {}
    for form in forms("JCP"):
        x, predicted = np.log(sample.inputs("JCP", form) + 1e-300), np.empty(len(ratings))
        for fold, tested in sample.splits():
            trees = ExtraTreesRegressor(5, random_state=SEED).fit(x[fold, ~tested], ratings[~tested])
            predicted[tested] = trees.predict(x[fold, tested])
        errors["JCP", form, "extra_trees"] = (predicted - ratings) ** 2
    return errors
