"""One spelling for all the URLs of a page."""

import re
from urllib.parse import parse_qsl, unquote, urlencode

import polars as pl

_URL = r"(?i)^(https?://|/|www\.|[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}/)"
_TRACKING = (
    r"(?i)([?&])(utm_\w*|\w*clid|[gw]braid|mc_\w+|_\w+|at_\w+|ns_\w+|pk_\w+|mtm_\w+|wt[._]\w+|amp\w*|usqp|outputtype|"
    r"output|ref|referr?er|ref_\w+|s?rc|source|from|via|share\w*|cmp\w*|campaign\w*|[ios]cid|smid|igshid|xtor|ito|gad_\w+|srsltid)"
    r"(=[^&]*|\b)"
)
_AMP_CACHE = re.compile(r"(?i)^https?://([^/]+\.ampproject\.org/[a-z]|(www\.)?google\.[a-z.]+/amp)/(s/)?")
_PARTS = re.compile(r"(?is)(?:(?:https?:)?//)?(?:(?:www|amp|m)\.)*([^/?]*?)(?::(?:80|443))?(/[^?]*)?(?:\?(.*))?")
_AMP = re.compile(r"(?i)/amp(?=/|$)|\.amp(?=\.html?$|/?$)|/amp\.html?$")
_INDEX = re.compile(r"(?i)/(index|default)\.\w+$")
_ID_PARAMETER = re.compile(r"(?i)p|id|(article|story|item|news|post|content|page)_?id|article|story")
_SLUG = re.compile(r"(?i)[-\d][^/]*$(?<!\.php)(?<!\.asp)(?<!\.jsp)(?<!\.aspx)")
HOME_PAGE = r"(?i)^(https://[^/]+)?/(home|homepage|index|(en|de|fr|es|pt|it|nl|da|sv|no|fi|pl|uk|us)(-[a-z]{2})?)?$"
HOME_PAGE += "|^(home|homepage|frontpage)$"


def pages(ids: pl.Series) -> pl.Series:
    """The canonical form of each id that is a URL or a path, and null for any other."""
    if not ids.str.contains("/", literal=True).any():
        return pl.repeat(None, len(ids), dtype=pl.String, eager=True)
    bare = pl.lit(ids).str.replace(r"(?s)#.*", "").str.replace_all(_TRACKING, "$1")
    urls = pl.select(pl.when(ids.str.contains(_URL)).then(bare)).to_series()
    distinct = urls.drop_nulls().unique()
    return urls.replace(distinct, [_canonical(url) for url in distinct]) if len(distinct) else urls


def _canonical(url: str) -> str:
    parts = _PARTS.fullmatch(_AMP_CACHE.sub("https://", url))
    assert parts  # each part may be empty
    host, path, query = parts.groups(default="")
    path = _INDEX.sub("", _AMP.sub("", unquote(path))).rstrip("/") or "/"
    # Where the path names the story by itself, unknown parameters can only be tracking.
    is_named = path == "/" or _SLUG.search(path)
    kept = sorted(pair for pair in parse_qsl(query) if not is_named or _ID_PARAMETER.fullmatch(pair[0]))
    return (f"https://{host.lower()}" if host else "") + path + (f"?{urlencode(kept)}" if kept else "")
