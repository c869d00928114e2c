"""A story list's column of vectors. They are stored apart, in `embeddings`, and each version keeps a key to its own."""

import hashlib

import polars as pl

from newsrec.embeddings.upkeep import PUBLISHER, shadow_embeddings
from newsrec.sources.values import LARGEST_NUMBER, present, texts
from newsrec.warehouse.connection import Connection

KEY = "vector_key"  # in `extra`

_NUMBERS = pl.List(pl.Float32)


def vectors(values: pl.Series) -> pl.Series:
    """Lists of numbers: as they are, or from text such as [0.1, -2e-3]. Null where any is not a finite number."""
    if values.dtype not in (pl.List, pl.Array) or not values.dtype.inner.is_numeric():  # type: ignore[attr-defined]
        values = _split(texts(values).str.strip_chars("[]{}() "))
    lists = values.cast(_NUMBERS, strict=False)
    is_sound = lists.list.eval((pl.element().abs() <= LARGEST_NUMBER).fill_null(False)).list.all()
    return pl.select(pl.when(is_sound).then(lists)).to_series()


def _split(text: pl.Series) -> pl.Series:
    """At semicolons or bars, between which a comma is a decimal point; else at commas; else at spaces."""
    lists = (
        pl.when(text.str.contains("[;|]"))
        .then(text.str.replace_all(",", ".").str.replace_all(r"\s*[;|]\s*", ";").str.split(";"))
        .when(text.str.contains(","))
        .then(text.str.replace_all(r"\s*,\s*", ",").str.split(","))
        .otherwise(text.str.extract_all(r"\S+"))
    )
    return pl.select(lists).to_series()


def holds_vectors(sample: pl.Series) -> bool:
    """Whether a column with a vector's name is one, as it may instead say that a story embeds a video."""
    given = present(sample).drop_nulls()
    return given.is_empty() or bool((vectors(given).list.len() > 1).any())


def with_vectors_stored(db: Connection, stories: pl.DataFrame, is_private: bool) -> pl.DataFrame:
    """The rows with a key in place of each `vector`. With `is_private`, only this connection sees what is stored."""
    if "vector" not in stories:
        return stories
    arrays = (vector if vector is None else vector.to_numpy() for vector in stories["vector"])
    keys = [hashlib.md5(a.tobytes()).hexdigest() if a is not None and a.any() else None for a in arrays]
    key = pl.Series(KEY, keys, pl.String)
    given = stories.select("vector", content_key=key, model=PUBLISHER + pl.col("vector").list.len().cast(pl.String))
    if is_private:
        shadow_embeddings(db)
    with db.lend(given.filter(key.is_not_null() & key.is_first_distinct())) as lent:
        db.execute(f"insert into embeddings by name from {lent} anti join embeddings using (model, content_key)")
    if "absent" in stories:
        stories = stories.with_columns(pl.col("absent").list.eval(pl.element().replace("vector", f"extra.{KEY}")))
    others = stories["extra"].struct.unnest() if "extra" in stories else key.to_frame()
    return stories.drop("vector").with_columns(extra=others.with_columns(key).to_struct())
