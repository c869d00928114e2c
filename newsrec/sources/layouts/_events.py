"""Which events are reads, which are stronger, and which are neither."""

from collections.abc import Collection

import polars as pl

from newsrec.sources.fields import plain
from newsrec.sources.plan import leave_out
from newsrec.sources.values import texts

STRONG = (
    "like",
    "favorite",
    "favourite",
    "bookmark",
    "save",
    "share",
    "comment",
    "comment_created",
    "follow",
    "click",
    "click_through",
    "long_read",
)
_NOT_READS = "impression shown scroll session_start first_visit user_engagement page_ping heartbeat dislike unlike "
_NOT_READS += "hide skip dismiss login logout signup search ad_impression ad_click"


def classify_events(
    batch: pl.DataFrame, column: str, strong: Collection[str], reads: Collection[str] | None = None
) -> pl.DataFrame:
    """Add `is_strong`, and leave out what is not reading. Without `reads`, an unknown type is a read."""
    types = texts(batch[column])
    names = {name: plain(name) for name in types.drop_nulls().unique()}
    strong_types = [name for name, key in names.items() if key in map(plain, strong)]
    if reads is None:
        others = [name for name, key in names.items() if key in map(plain, _NOT_READS.split())]
    else:
        others = [name for name, key in names.items() if key not in map(plain, reads)]
    is_strong = types.is_in(strong_types).fill_null(False)
    is_other = types.is_in(others).fill_null(reads is not None) & ~is_strong
    return batch.with_columns(leave_out(is_other, "an event that is not a read"), is_strong=is_strong)
