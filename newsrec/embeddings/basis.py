"""Centring vectors and cutting them to their main directions.

A model's vectors share a large common part, which makes all stories look alike, and features take time in proportion
to the dimension.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.limits import one_blas_thread

DIMENSIONS = 128  # at most
_NEGLIGIBLE = 1e-5


@dataclass(frozen=True)
class Basis:
    centre: list[float]
    directions: list[list[float]]

    @classmethod
    def fit(cls, vectors: pl.Series) -> Self:
        """With no vectors, a basis that changes nothing."""
        if vectors.is_empty():
            return cls([], [])
        unit = _unit(_matrix(vectors)).astype(np.float64)
        centre = unit.mean(axis=0)
        with one_blas_thread():
            _, directions = np.linalg.eigh((unit - centre).T @ (unit - centre))
        main = directions.T[::-1][:DIMENSIONS]
        return cls(centre.astype(np.float32).tolist(), main.astype(np.float32).tolist())

    def project(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows with each `vector` in this basis, at length 1. One with no direction left is dropped."""
        vectors = _unit(_matrix(rows["vector"]))
        if self.centre:
            centre, directions = np.array(self.centre, np.float32), np.array(self.directions, np.float32)
            vectors = _unit((vectors - centre) @ directions.T)
        return rows.with_columns(vector=pl.Series(vectors).arr.to_list()).filter(np.count_nonzero(vectors, axis=1) > 0)


def _matrix(vectors: pl.Series) -> NDArray[np.float32]:
    return vectors.explode().to_numpy().reshape(len(vectors), -1)


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > _NEGLIGIBLE)
