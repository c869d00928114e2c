"""Feature views, handed to Polars."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from newsrec.warehouse.connection import quoted
from newsrec.warehouse.scope import Scope

PREFIX = "features_"


@dataclass(frozen=True)
class Family:
    """A `features_*` view."""

    name: str
    feature_set: str  # the first rating feature set that includes it
    is_own: bool  # added by the analyst

    @property
    def view(self) -> str:
        return PREFIX + self.name


def families(scope: Scope) -> list[Family]:
    """Every feature family of the scope's task, leaking or not."""
    definitions = (view.definition for name, view in sorted(scope.views.items()) if name.startswith(PREFIX))
    return [
        Family(d.name.removeprefix(PREFIX), d.tags.get("set", ["history"])[0], d.origin == "feature")
        for d in definitions
        if d.serves(scope.task)
    ]


def read_features(scope: Scope, wanted: Iterable[Family]) -> pl.DataFrame:
    """The scope's examples in time order, with a Float32 column `family.column` for each feature.

    Null stands for a missing row and for any value that is not a finite number.
    """
    examples = scope.frame("from examples").sort("occurred_at", "group_id", "example_id")
    ids = examples.select("example_id")
    columns = []
    for family in wanted:
        rows = scope.frame(f"from {quoted(family.view)}")
        values = pl.exclude("example_id").cast(pl.Float32)
        finite = pl.when(values.is_finite()).then(values).name.prefix(f"{family.name}.")
        rows = rows.select(pl.col("example_id").cast(pl.Int64), finite)
        columns += ids.join(rows, "example_id", "left", maintain_order="left").drop("example_id").get_columns()
    return examples.hstack(columns)


def feature_columns(frame: pl.DataFrame, wanted: Iterable[Family]) -> list[str]:
    """The columns of `read_features`' frame that come from these families."""
    prefixes = tuple(f"{family.name}." for family in wanted)
    return [column for column in frame.columns if column.startswith(prefixes)]
