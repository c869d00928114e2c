"""Reads and TF-IDF, handed from SQL to the reads paper's models as sparse matrices."""

from datetime import datetime

import numpy as np
import polars as pl
from scipy import sparse

from newsrec.models.reads.base import ReadsData, places
from newsrec.warehouse.scope import Scope

_READS = """
    select user_id, article_id, bool_or(is_strong) as is_strong
    from (
        select user_id, article_id, coalesce(strong_at < $1, false) as is_strong
        from first_reads where due_at < $1 and due_at >= $2
        union all
        select user_id, article_id, is_strong
        from histories
        where read_at is null and history_id in (select history_id from click_lists where occurred_at < $1)
            and (select task = 'click' from settings)
    )
    group by all
"""
_STORIES = """
    select article_id, coalesce(available_at < $1 and available_at >= $2, false)
        or (available_at is null and article_id in (select article_id from training_articles)) as was_available
    from articles order by article_id
"""


def reads_data(scope: Scope, before: datetime, since: datetime = datetime.min) -> ReadsData:
    """Every story, and the reads known from `since` until just before `before`.

    For the click task, the undated histories that came with earlier lists count as reads too.
    """
    stories, reads = scope.frame(_STORIES, before, since), scope.frame(_READS, before, since)
    user_ids, article_ids = reads["user_id"].unique().sort(), stories["article_id"]
    read = read_matrix(reads, user_ids, article_ids)
    return ReadsData(
        user_ids,
        article_ids,
        terms=term_matrix(scope, article_ids, "unit_weight"),
        is_training=stories["was_available"].to_numpy() | (read.sum(axis=0) > 0),
        reads=read,
        strong=read_matrix(reads.filter("is_strong"), user_ids, article_ids),
    )


def read_matrix(pairs: pl.DataFrame, user_ids: pl.Series, article_ids: pl.Series) -> sparse.csr_array:
    """Readers x stories, with a 1 for each pair, and an empty last row."""
    cells = places(pairs["user_id"], user_ids), places(pairs["article_id"], article_ids)
    return sparse.csr_array((np.ones(len(pairs), np.float32), cells), (len(user_ids) + 1, len(article_ids)))


def term_matrix(scope: Scope, article_ids: pl.Series, column: str) -> sparse.csr_array:
    """Stories x terms, holding a column of `article_tfidf`."""
    rows = scope.frame(f"select article_id, term_id, {column}::float as value from article_tfidf")
    cells = places(rows["article_id"], article_ids), rows["term_id"].to_numpy()
    shape = len(article_ids), scope.value("select count(*) from vocabulary")
    return sparse.csr_array((rows["value"].to_numpy(), cells), shape)
