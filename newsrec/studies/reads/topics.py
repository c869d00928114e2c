"""The topic model that both papers leave to future work: latent Dirichlet allocation."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsrec.evaluation.reads_data import term_matrix
from newsrec.models.reads.base import Floats, ReadsData
from newsrec.warehouse.runs import SEED
from newsrec.warehouse.scope import Scope

MOST_STORIES = 10_000  # topics are fitted on a seeded sample past this
WORDS_SHOWN = 10
SMALLEST_SHARE = 0.1

_WORDS = """
    select coalesce(first(word order by uses desc, word), term) as word
    from (select word, count(*) as uses from article_tokens group by word)
    inner join word_stems using (word) right join vocabulary on stem = term
    group by term, term_id order by term_id
"""


@dataclass(frozen=True)
class Topics:
    shares: Floats  # stories x topics; zeros for a story with no terms
    topic_words: pl.DataFrame
    story_topics: pl.DataFrame


def fit_topics(scope: Scope, data: ReadsData, topics: int) -> Topics:
    """Fit on the term counts of the training stories, and describe every story."""
    from sklearn.decomposition import LatentDirichletAllocation

    counts = term_matrix(scope, data.article_ids, "tf")
    has_terms = counts.sum(axis=1) > 0
    fitted_on = np.random.default_rng(SEED).permutation(np.flatnonzero(has_terms & data.is_training))[:MOST_STORIES]
    lda = LatentDirichletAllocation(topics, random_state=SEED).fit(counts[fitted_on])
    shares = np.zeros((len(has_terms), topics), np.float32)
    shares[has_terms] = lda.transform(counts[has_terms])

    chances = lda.components_ / lda.components_.sum(axis=1, keepdims=True)
    likeliest = np.argsort(-chances, axis=1, kind="stable")[:, :WORDS_SHOWN]
    topic, position = np.indices(likeliest.shape).reshape(2, -1)
    words = {
        "topic": topic + 1,
        "position": position + 1,
        "word": scope.frame(_WORDS)["word"].gather(likeliest.ravel()),
        "weight": chances[topic, likeliest.ravel()],
    }
    story, topic = np.nonzero((shares > 0) & (shares >= np.minimum(shares.max(axis=1), SMALLEST_SHARE)[:, None]))
    stories = {"article_id": data.article_ids.gather(story), "topic": topic + 1, "share": shares[story, topic]}
    return Topics(shares, pl.DataFrame(words), pl.DataFrame(stories))
