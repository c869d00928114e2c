"""Reads and TF-IDF, handed from SQL to the reads paper's models as sparse matrices."""

from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from newsrec.models.reads.base import ReadsData, places
from newsrec.warehouse.scope import Scope

_READS = """
    select user_id, article_id, coalesce(strong_at < $1, false) as is_strong
    from first_reads anti join bots using (user_id) where due_at < $1 and due_at >= $2
"""
_STORIES = """
    select article_id, coalesce(
        case when $3 and (select is_temporal from settings) then available_at < $1 and available_at >= $2 end,
        article_id in (select article_id from training_articles)) as was_available
    from articles order by article_id
"""


def reads_data(scope: Scope, before: datetime, since: datetime = datetime.min) -> ReadsData:
    """Every story, and the first reads known from `since` until just before `before`."""
    scope.materialise("first_reads", "bots")
    return _with_stories(scope, scope.frame(_READS, before, since), before, since)


def training_reads(scope: Scope) -> ReadsData:
    """What rankers know at the cut. In a task that does not pool histories, one that came with the test
    serves its reader alone."""
    cut = scope.value("select test_from from settings")
    if scope.task.pools_histories:
        return reads_data(scope, cut)
    scope.materialise("training_reads")
    reads = scope.frame("from training_reads")
    pooled = _with_stories(scope, reads.filter("is_pooled"), cut, datetime.min)
    if reads["is_pooled"].all():
        return pooled
    learnable = reads.filter(pl.col("article_id").is_in(pooled.article_ids.filter(pooled.is_training).implode()))
    return replace(pooled, **_readers(learnable, pooled.article_ids), pooled=pooled)


def _with_stories(scope: Scope, reads: pl.DataFrame, before: datetime, since: datetime) -> ReadsData:
    scope.materialise("articles", "training_articles")
    article_ids, was_available = scope.frame(_STORIES, before, since, scope.task.pools_histories)
    return ReadsData(
        article_ids=article_ids,
        terms=term_matrix(scope, article_ids, "unit_weight"),
        is_training=(was_available | article_ids.is_in(reads["article_id"].implode())).to_numpy(),
        **_readers(reads, article_ids),
    )


def _readers(reads: pl.DataFrame, article_ids: pl.Series) -> dict[str, Any]:
    user_ids = reads["user_id"].unique().sort()
    return {
        "user_ids": user_ids,
        "reads": read_matrix(reads, user_ids, article_ids),
        "strong": read_matrix(reads.filter("is_strong"), user_ids, article_ids),
    }


def read_matrix(pairs: pl.DataFrame, user_ids: pl.Series, article_ids: pl.Series) -> sparse.csr_array:
    """Readers x stories, with a 1 for each pair, however often it stands, and an empty last row."""
    cells = places(pairs["user_id"], user_ids), places(pairs["article_id"], article_ids)
    return sparse.csr_array((np.ones(len(pairs), np.float32), cells), (len(user_ids) + 1, len(article_ids))).sign()


def term_matrix(scope: Scope, article_ids: pl.Series, column: str) -> sparse.csr_array:
    """Stories x terms, holding a column of `article_tfidf`."""
    scope.materialise("article_tfidf")
    rows = scope.frame(f"select article_id, term_id, {column}::float as value from article_tfidf")
    cells = places(rows["article_id"], article_ids), rows["term_id"].to_numpy()
    shape = len(article_ids), scope.value("select count(*) from vocabulary")
    return sparse.csr_array((rows["value"].to_numpy(), cells), shape)
