"""What is never stored: IP addresses, and the columns named by `--drop`."""

import re
from collections.abc import Iterable

import polars as pl

from newsrec.sources.fields import plain

_IP_COLUMN = re.compile(
    r"(user|client|remote|source|src|visitor|request|real|xreal|cfconnecting|trueclient|last|lastlogin|signup|c)?"
    r"ip(v[46])?(addr|address|adresse|override)?|remote(addr|address|host)|(http)?x?forwardedfor"
)
_BYTE = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_V4 = rf"{_BYTE}(?:\.{_BYTE}){{3}}"
_V6 = r"(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|(?:[0-9a-f]{1,4}:){1,6}:(?:[0-9a-f]{1,4}(?::[0-9a-f]{1,4})*)?"
# Not after a slash or a colon, where a browser's version stands.
_IP = rf"""(?i)(^|[\s"'=,;|\[]|//|::ffff:)(?:{_V4}|{_V6})($|[^\w.])"""


def holds_ips(column: str) -> bool:
    return _IP_COLUMN.fullmatch(plain(column.rpartition(".")[2])) is not None


def is_dropped(column: str, drop: Iterable[str]) -> bool:
    """Whether `drop` names the column, a field that it is nested in, or one that is nested in it."""
    return any(plain(name) in _fields(column) or plain(column) in _fields(name) for name in drop)


def _fields(name: str) -> set[str]:
    steps = name.split(".")
    return {plain(".".join(steps[: depth + 1])) for depth in range(len(steps))}


def urls_without_ips(urls: pl.Series) -> pl.Series:
    """Only a parameter is a reader's address. A host is the site's."""
    return urls.str.replace_all(rf"(?i)=(?:{_V4}|{_V6})($|[&#])", "=ip$1")


def without_ips(texts: pl.Series) -> pl.Series:
    """With `[ip]` for each address. A column of versions, such as 1.2.0.4, has none."""
    if "version" in texts.name.lower():
        return texts
    while texts.str.contains(_IP).any():  # neighbours share the comma between them, so one pass misses every other
        texts = texts.str.replace_all(_IP, "${1}[ip]${2}")
    return texts
