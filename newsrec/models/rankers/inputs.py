"""From a frame of examples to the scaled matrix that the network takes, a part at a time so that memory is spared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from newsrec.models.lists import Indices, list_sizes, parts
from newsrec.models.scales import Array, Scales
from newsrec.warehouse.runs import SEED


def varying(examples: pl.DataFrame, columns: Sequence[str]) -> list[str]:
    """Those of `columns` that have more than one value."""
    varies = examples.select((pl.col(columns).max() > pl.col(columns).min()).fill_null(False))
    return [column for column in columns if varies[column].item()]


@dataclass(frozen=True)
class Inputs:
    columns: list[str]
    scales: Scales

    @classmethod
    def fit(cls, examples: pl.DataFrame, columns: Sequence[str]) -> Self:
        from newsrec.models.scaling import SAMPLE_ROWS, Scaling

        sample = examples.select(columns).sample(min(len(examples), SAMPLE_ROWS), seed=SEED)
        return cls(list(columns), Scaling().fit(sample.to_numpy()).scales_)

    @property
    def families(self) -> tuple[str, ...]:
        return tuple(column.partition(".")[0] for column in self.columns)

    @property
    def sources(self) -> list[str]:
        """The column behind each input."""
        return [self.columns[place] for place in self.scales.sources]

    def of(self, examples: pl.DataFrame) -> Array:
        return np.concatenate([x for x, _ in self.in_parts(examples)])

    def in_parts(self, examples: pl.DataFrame) -> Iterator[tuple[Array, Indices]]:
        """The inputs of a few whole lists at a time, and each row's list."""
        features, groups = examples.select(self.columns).cast(pl.Float32), examples["group_id"].to_numpy()
        for rows, _ in parts(list_sizes(groups, len(groups))):
            yield self.scales.applied(features[rows].to_numpy(order="c")), groups[rows]
