"""Dense story vectors: a truncated SVD of the unit TF-IDF weights."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.limits import one_blas_thread
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.runs import SEED

if TYPE_CHECKING:
    from scipy import sparse

DIMENSIONS = 32
_SPARE_DIMENSIONS = 16
_POWER_STEPS = 4
_NEGLIGIBLE = 1e-5

_WEIGHTS = """
    select article_id, term_id, unit_weight, article_id in (select article_id from training_articles) as is_training
    from article_tfidf
"""


def article_vectors(db: Connection) -> pl.DataFrame:
    """Rows for `article_vectors`: every story projected on the main directions of the training stories."""
    weights = db.frame(_WEIGHTS).with_columns(row=pl.col("article_id").rank("dense") - 1)
    stories = weights.unique("row").sort("row")
    vectors = np.zeros((len(stories), DIMENSIONS), np.float32)
    if len(stories):
        from scipy import sparse

        values, rows, terms = (weights[name].to_numpy() for name in ("unit_weight", "row", "term_id"))
        matrix = sparse.csr_array((values, (rows, terms)))
        with one_blas_thread():
            directions = _main_directions(matrix[stories["is_training"].to_numpy()])
        vectors[:, : directions.shape[1]] = matrix @ directions
    lengths = np.linalg.norm(vectors, axis=1)
    placed = lengths > _NEGLIGIBLE
    unit = pl.Series(vectors[placed] / lengths[placed, None], dtype=pl.Array(pl.Float32, DIMENSIONS))
    return stories.filter(placed).select("article_id", vector=unit)


def _main_directions(matrix: "sparse.csr_array") -> NDArray[np.float64]:
    """The leading right singular vectors, less those that no story lies along."""
    from sklearn.utils.extmath import randomized_svd

    if not matrix.nnz:
        return np.zeros((matrix.shape[1], 0))
    _, lengths, directions = randomized_svd(
        matrix, DIMENSIONS, n_oversamples=_SPARE_DIMENSIONS, n_iter=_POWER_STEPS, random_state=SEED
    )
    return directions[lengths > _NEGLIGIBLE * lengths[0]].T
