"""Latent Dirichlet allocation over classes, which the ratings paper leaves to future work."""

import polars as pl
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from newsrec.warehouse.runs import SEED

TOPICS = 20


def topic_shares(training: pl.Series, classes: pl.Series) -> pl.DataFrame:
    """A column for each topic of the `training` lists of classes, with its share of each list in `classes`."""
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(training.fill_null([]).to_list())
    lda = LatentDirichletAllocation(TOPICS, random_state=SEED).fit(counts[counts.getnnz(axis=1) > 0])
    shares = lda.transform(counter.transform(classes.fill_null([]).to_list()))
    return pl.DataFrame(shares, [f"lda.topic_{topic + 1}" for topic in range(TOPICS)], orient="row")
