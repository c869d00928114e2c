"""URLs: which page each is, and the parts by which sql/load/pages.sql matches pages to stories."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import polars as pl

_URL = r"(?i)^(https?://|/|www\.|[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}/|(home|homepage|frontpage)$)"
# Parameters that never name a story. Many are new on every click, so they go before URLs are told apart.
_TRACKING = r"(?i)([?&])(utm_\w*|\w*clid|[gw]braid|mc_[ce]id|_g[al]|_hs\w+|igshid|srsltid|gad_\w+|usqp)=[^&#]*"
# Parameters that name no story, unless their value is a number or a story list tells stories apart by them.
_USUALLY_TRACKING = re.compile(
    r"(?i)_\w+|(at|ns|pk|mtm|ref)_\w+|wt[._]\w+|amp\w*|output(type)?|ref|referr?er|s?rc|source|from|via|share\w*|"
    r"cmp\w*|campaign\w*|[ios]cid|smid|xtor|ito|fbid|print|replytocom"
)
_NEVER_A_NUMBER = re.compile(r"(?i)amp|print|share\w*|replytocom|_\w*")
_WORDS = re.compile(r"[^\d/!=]*")
_ANCHOR = re.compile(r"(?i):~:.*|(comment|reply|fn|footnote|_?ftn).*")
_SECRET = re.compile(r"(?i).*(tok|secret|passw|session|sessid|sign|auth(?!or)|nonce|jwt|otp|hash|key).*|sig|code|pwd")
_PERSONAL = re.compile(
    r"(?i).*(mail|user|reader|subscriber|customer|member|visitor|account|recipient|contact|phone|ip$).*|"
    r"(first|last|full|sur)[_-]?name|"
    r"uu?id|[seuq]|query|search\w*|term|redirect\w*|return\w*|next|continue|state"
)
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~]{16,}|[0-9a-fA-F-]{32,}|[\w+/=.~-]*[A-Z][\w+/=.~-]{19,}|\d{16,}")
# Letters and digits in one run, or as many digits as a clock has.
_SHORT_TOKEN = re.compile(r".*(?=[^\W_]{6})[^\W_]*(\d[^\W\d_]|[^\W\d_]\d).*|\d{9,}")
_NAMES_A_STORY = re.compile(
    r"(?i)p|[an]?id|(article|story|item|news|post|content|page|doc|node)[_-]?id|article|story|doc|slug|guid"
)
_AMP_CACHE = re.compile(r"(?i)^https?://([^/]+\.ampproject\.org/[a-z]|(www\.)?google\.[a-z.]+/amp)/(s/)?")
_AMP = re.compile(r"(?i)/amp(?=/|$)|\.amp(?=\.html?$|/?$)|/amp\.html?$")
_INDEX = re.compile(r"(?i)/(index|default)\.\w+$")
_SLUG = re.compile(r"(?i)[-\d][^/]*$(?<!\.php)(?<!\.asp)(?<!\.jsp)(?<!\.aspx)")

Parameter = tuple[str, str]  # a fragment counts as one, named #


class Parts(NamedTuple):
    """The columns of `pages` that come from the URL alone. sql/schema/sources.sql describes them."""

    host: str
    path: str
    parameters: list[str]
    telling_names: list[str]
    listed_url: str
    safe_url: str
    bare_url: str
    is_slug: bool
    has_secret: bool


def pages(ids: pl.Series) -> pl.Series:
    """Each id that is a URL or a path, without its tracking parameters; null for any other."""
    is_url = ids.str.contains(_URL).fill_null(False)
    urls = pl.select(pl.when(is_url).then(ids)).to_series()
    if (tracked := (is_url & ids.str.contains(_TRACKING)).arg_true()).is_empty():
        return urls
    bare = urls.gather(tracked).str.replace_all(_TRACKING, "$1").str.replace_all(r"([?&])&+", "$1")
    return urls.scatter(tracked, bare.str.replace(r"[?&](#|$)", "$1"))


def safe_urls(urls: pl.Series) -> pl.Series:
    distinct = urls.drop_nulls().unique()
    return urls.replace(distinct, [parts(url).safe_url for url in distinct]) if len(distinct) else urls


@lru_cache(maxsize=100_000)
def parts(page: str) -> Parts:
    host, path, given = _split(_AMP_CACHE.sub("https://", page))
    is_slug = _SLUG.search(path) is not None
    is_named = is_slug or any(_NAMES_A_STORY.fullmatch(name) for name, _ in given)
    telling = [parameter for parameter in given if not _is_tracking(*parameter, is_named)]
    safe = [parameter for parameter in telling if not _is_private(*parameter, is_named)]
    bare = [(name, value) for name, value in safe if _NAMES_A_STORY.fullmatch(name) or _is_route(name, value)]
    address = f"https://{host}{path}" if host else path
    return Parts(
        host,
        path,
        parameters=[f"{name}={value}" for name, value in given],
        telling_names=[name for name, _ in telling],
        listed_url=_joined(address, telling),
        safe_url=_joined(address, safe),
        bare_url=_joined(address, bare),
        is_slug=is_slug,
        has_secret=any(_is_secret(*parameter) for parameter in given),
    )


def _split(url: str) -> tuple[str, str, list[Parameter]]:
    """The host and the path, each in one spelling, and the parameters in order."""
    try:
        split = urlsplit(url if re.match(r"(?i)https?:|/", url) else f"//{url}" if "." in url else f"/{url}")
        host = re.sub(r"^((www|amp|m)\.)+|:(80|443)$", "", split.netloc.rpartition("@")[2].lower())
    except ValueError:
        return "", "/", []
    path = re.sub(r"(?i);\w*sessionid=[^/]*", "", unquote(split.path))
    route, _, route_query = split.fragment.partition("?")
    if "=" in route and not route.startswith(("/", "!", ":")):
        route, route_query = "", route
    given = [*parse_qsl(split.query, keep_blank_values=True), *parse_qsl(route_query)]
    given += [("#", route)] if (route := unquote(route).rstrip("/")).strip("!") else []
    return host, _INDEX.sub("", _AMP.sub("", path)).rstrip("/") or "/", sorted(set(given))


def _is_tracking(name: str, value: str, is_named: bool) -> bool:
    """`is_named` says that the path or another parameter could name the story by itself."""
    if name == "#":
        return bool(_ANCHOR.fullmatch(value) or (_WORDS.fullmatch(value) and (is_named or "-" not in value)))
    if re.fullmatch(_TRACKING, f"?{name}="):
        return True
    if not value:
        return not any(map(str.isdigit, name))  # ?123 is a story, and ?amp is not
    return bool(_NEVER_A_NUMBER.fullmatch(name) or (_USUALLY_TRACKING.fullmatch(name) and not value.isdigit()))


def _is_route(name: str, value: str) -> bool:
    """Whether it is a fragment that stands for a page, as #/story/1 does, and not for a place on one."""
    return name == "#" and value.startswith(("/", "!"))


def _is_secret(name: str, value: str) -> bool:
    return _SECRET.fullmatch(name) is not None and not (name == "key" and value.isdigit() and len(value) < 6)


def _is_private(name: str, value: str, is_named: bool) -> bool:
    """Whether it may be a token, an address, or something else about the reader."""
    if re.search(r"@|%40|://|\d+\.\d+\.\d+\.\d+", name + value) or _TOKEN.fullmatch(name):
        return True
    if _NAMES_A_STORY.fullmatch(name) or _is_route(name, value):
        return False
    is_code = _TOKEN.fullmatch(value) or (
        is_named and not name.lower().endswith("id") and _SHORT_TOKEN.fullmatch(value[:200])
    )
    return bool(is_code or _is_secret(name, value) or _PERSONAL.fullmatch(name))


def _joined(address: str, parameters: list[Parameter]) -> str:
    query = urlencode([(name, value) for name, value in parameters if name != "#"])
    return address + (f"?{query}" if query else "") + "".join(f"#{value}" for name, value in parameters if name == "#")
