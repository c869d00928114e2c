"""Which rows are a crawler's."""

import re
from functools import lru_cache

import polars as pl
from crawleruseragents import is_crawler

from newsrec.sources import values

# The library lists these too, but they are how a news app, a site's own server or an in-app browser shows itself.
_CARRIES_READERS = re.compile(
    r"okhttp|HttpUrlConnection|Apache-HttpClient|axios|node-fetch|Amazon CloudFront|MetaIAB Facebook|Viber(?=/.*Mobile)"
)


def by_user_agent(agents: pl.Series) -> pl.Series:
    agents = values.texts(agents)
    return agents.is_in([agent for agent in agents.drop_nulls().unique() if _is_crawler(agent)]).fill_null(False)


def by_flag(flags: pl.Series) -> pl.Series:
    """A flag is yes or no, or a kind of client such as `Robot` or `Browser`."""
    is_named = values.texts(flags).str.contains(r"(?i)^(ro)?bot\b|spider|crawler")
    return values.flags(flags).fill_null(is_named).fill_null(False)


@lru_cache(maxsize=100_000)
def _is_crawler(agent: str) -> bool:
    return is_crawler(_CARRIES_READERS.sub("", agent[:500]))
