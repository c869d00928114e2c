"""Choosing β, k and most-read's decay on the validation days, and naming the models that are then tested."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import polars as pl

from newsrec.models.reads import READS_MODELS, ReadsData, ReadsModel
from newsrec.models.reads.logistic import L1Logistic, L2Joint, WithBeta
from newsrec.models.reads.neighbours import KMeans
from newsrec.studies.reads.baselines import DECAY_DAYS, most_read, popularity
from newsrec.studies.reads.measures import choose_rule
from newsrec.studies.reads.trial import Trial
from newsrec.warehouse.scope import Scope

LASSO_BETAS = (0.125, 0.25, 0.5, 1, 2, 4)
JOINT_BETAS = (0.125, 0.5, 2, 8, 32)
CLUSTER_COUNTS = (2, 5, 10, 16, 23, 35, 50, 100)

_WITH_BETA: dict[str, Callable[[float], WithBeta]] = {"l1_logistic": L1Logistic, "l2_joint": L2Joint}


def tune(scope: Scope, data: ReadsData, validation: Trial, clusters: int) -> pl.DataFrame:
    """Rows for `reads_tuning`. `data` ends where the validation days start."""
    sweeps: list[tuple[str, str, Iterable[float], Callable[[float], ReadsModel]]] = [
        ("l1_logistic", "beta", LASSO_BETAS, L1Logistic),
        ("l2_joint", "beta", JOINT_BETAS, L2Joint),
        ("kmeans", "k", sorted({*CLUSTER_COUNTS, clusters}), lambda k: KMeans(int(k))),
        ("most_read", "days", sorted(DECAY_DAYS), partial(most_read, popularity(scope, validation.start))),
    ]
    rows = []
    for name, parameter, values, make in sweeps:
        for value in values:
            if not (model := make(value)).why_not(data):
                f1 = choose_rule(validation.ranks(model.fit(data))).validation_f1
                cp = model.cp(data.reader_rows(validation.user_ids)) if isinstance(model, WithBeta) else None
                rows.append((name, parameter, float(value), f1, cp))
    place = pl.int_range(pl.len())
    return pl.DataFrame(rows, ["model", "parameter", "value", "validation_f1", "cp"], orient="row").with_columns(
        is_validation_choice=(place == pl.col("validation_f1").arg_max()).over("model"),
        is_cp_choice=(place == pl.col("cp").arg_min()).over("model") & pl.col("cp").is_not_null(),
    )


@dataclass(frozen=True)
class Choices:
    """What tuning chose, by model."""

    by_validation: dict[str, float]
    by_cp: dict[str, float]
    clusters: int

    @classmethod
    def of(cls, tuning: pl.DataFrame, clusters: int) -> "Choices":
        by_validation, by_cp = (
            dict(tuning.filter(flag).select("model", "value").rows())
            for flag in ("is_validation_choice", "is_cp_choice")
        )
        return cls(by_validation, by_cp, clusters)

    def paper_models(self) -> dict[str, ReadsModel]:
        """The six, less any that could not be tuned."""
        models = {name: make() for name, make in READS_MODELS.items() if name not in _WITH_BETA}
        models |= {name: _WITH_BETA[name](self.by_validation[name]) for name in self.by_cp}
        models["kmeans"] = KMeans(self.clusters)
        return {name: models[name] for name in READS_MODELS if name in models}

    def variants(self) -> dict[str, ReadsModel]:
        """The same models under the other way of choosing: β by Cp, and k by validation."""
        models: dict[str, ReadsModel] = {f"{name}_cp": _WITH_BETA[name](beta) for name, beta in self.by_cp.items()}
        return models | {"kmeans_tuned": KMeans(int(self.by_validation["kmeans"]))}
