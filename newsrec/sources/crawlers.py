"""Which rows are a crawler's."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import polars as pl

from newsrec.sources import values

# The list has these too, but they are how a news app, a site's own server or an in-app browser shows itself.
_CARRY_READERS = {
    *("okhttp", "HttpUrlConnection", "^Apache-HttpClient", "axios", "node-fetch", "Amazon CloudFront"),
    *("MetaIAB Facebook", "Viber"),
}


def by_user_agent(agents: pl.Series) -> pl.Series:
    agents = values.texts(agents)
    distinct = agents.drop_nulls().unique()
    is_known = pl.any_horizontal(pl.lit(distinct).str.contains(pattern) for pattern in _patterns())
    return agents.is_in(distinct.filter(pl.select(is_known).to_series()).implode()).fill_null(False)


def by_flag(flags: pl.Series) -> pl.Series:
    """A flag is yes or no, or a kind of client such as `Robot` or `Browser`."""
    is_named = values.texts(flags).str.contains(r"(?i)^(ro)?bot\b|spider|crawler")
    return values.flags(flags).fill_null(is_named).fill_null(False)


@cache
def _patterns() -> list[str]:
    """The package's list. Importing the package would read it in the locale's encoding, which can fail."""
    file = distribution("crawler-user-agents").locate_file("crawleruseragents/crawler-user-agents.json")
    known = [entry["pattern"] for entry in json.loads(Path(str(file)).read_bytes())]
    known = [pattern for pattern in known if pattern not in _CARRY_READERS]
    return ["|".join(known[start : start + 200]) for start in range(0, len(known), 200)]
