"""Dense story vectors: a truncated SVD of the unit TF-IDF weights."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.limits import one_blas_thread
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.runs import SEED

DIMENSIONS = 32
_FEW = 100  # stories or terms; with no more than this a dense SVD is quick, and a sparse one may not converge
_NEGLIGIBLE = 1e-5
_VECTOR = pl.Array(pl.Float32, DIMENSIONS)

_WEIGHTS = "select article_id, term_id, unit_weight from article_tfidf"


def term_directions(db: Connection) -> pl.DataFrame:
    """Rows for `term_directions`: the leading right singular vectors of the training stories' weights."""
    weights = _numbered(db.frame(f"{_WEIGHTS} semi join training_articles using (article_id)"))
    directions = np.zeros((db.value("select count(*) from vocabulary"), DIMENSIONS), np.float32)
    if (weights["unit_weight"] > 0).any():
        found = _main_directions(weights, len(directions))
        directions[:, : found.shape[1]] = found
    return pl.DataFrame(pl.Series("direction", directions, _VECTOR)).with_row_index("term_id")


def article_vectors(db: Connection) -> pl.DataFrame:
    """Rows for `article_vectors`: each story of `article_tfidf`, projected on `term_directions`."""
    weights = _numbered(db.frame(_WEIGHTS))
    directions = db.frame("select direction from term_directions order by term_id")["direction"].to_numpy()
    values, rows, terms = (weights[name].to_numpy() for name in ("unit_weight", "row", "term_id"))
    vectors = np.column_stack([np.bincount(rows, values * direction[terms]) for direction in directions.T.copy()])
    lengths = np.linalg.norm(vectors, axis=1)
    placed = lengths > _NEGLIGIBLE
    stories = weights["article_id"].unique(maintain_order=True).filter(placed)
    return stories.to_frame().with_columns(vector=pl.Series(vectors[placed] / lengths[placed, None], dtype=_VECTOR))


def _numbered(weights: pl.DataFrame) -> pl.DataFrame:
    """In a fixed order, so that every sum has the same last digit on every run."""
    return weights.sort("article_id", "term_id").with_columns(row=pl.col("article_id").rle_id().cast(pl.Int64))


def _main_directions(weights: pl.DataFrame, terms: int) -> NDArray[np.float64]:
    """A column for each, less those that no story lies along."""
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import svds

    values, rows, columns = (weights[name].to_numpy() for name in ("unit_weight", "row", "term_id"))
    matrix = csr_array((values, (rows, columns)), (rows[-1] + 1, terms))
    with one_blas_thread():
        if min(matrix.shape) <= _FEW:
            _, lengths, directions = np.linalg.svd(matrix.toarray(), full_matrices=False)
        else:
            start = np.random.default_rng(SEED).normal(size=min(matrix.shape))
            _, lengths, directions = svds(matrix, DIMENSIONS, tol=1e-2, v0=start, return_singular_vectors="vh")
    longest = np.argsort(-lengths, kind="stable")[:DIMENSIONS]
    return directions[longest[lengths[longest] > _NEGLIGIBLE * lengths.max()]].T
