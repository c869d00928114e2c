"""Which events are reads, and which of those are stronger. Any other is stored, and is no read."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from newsrec.sources.fields import plain

BLANK = "(blank)"  # stands for no type, on screen and in --reads

_READS = """
    read reads view views viewed page page_view page_views page_viewed page_visit pv visit screen screen_view
    article_view article_viewed article_read article_open article_opened story_view story_viewed story_read story_open
    story_opened content_view content_viewed post_view view_article view_story view_content view_item read_article
    read_story open_article open_story
"""
_STRONG = """
    like liked favorite favourite bookmark bookmarked save saved share shared comment commented comment_created follow
    click clicked click_through long_read
"""


@dataclass(frozen=True)
class EventTypes:
    reads: tuple[str, ...] = tuple(_READS.split())
    strong: tuple[str, ...] = tuple(_STRONG.split())

    def and_also(self, reads: Iterable[str], strong: Iterable[str]) -> "EventTypes":
        """With the user's own. One that they call a read is no longer strong."""
        reads = tuple(reads)
        kept = (name for name in self.strong if plain(name) not in map(plain, reads))
        return EventTypes((*self.reads, *reads), (*kept, *strong))

    def classify(self, types: pl.Series) -> pl.DataFrame:
        """The columns `is_read` and `is_strong`."""
        types = types.fill_null(BLANK)

        def is_among(known: Iterable[str]) -> pl.Series:
            keys = set(map(plain, known))
            return types.is_in([name for name in types.unique() if plain(name) in keys])

        return pl.DataFrame({"is_read": is_among(self.reads + self.strong), "is_strong": is_among(self.strong)})


USUAL = EventTypes()
# These tools' other events mean something else: GA4's `click`, for one, is a click that leaves the site.
OF_LAYOUT = {
    "ga4": EventTypes(("page_view", "screen_view"), ("share",)),
    "snowplow": EventTypes(("page_view", "screen_view"), ()),
}
