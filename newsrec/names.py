"""Names and ids as the API takes them: one, or several."""

import re
from collections.abc import Iterable
from typing import TypeAlias

Names: TypeAlias = str | Iterable[str] | None
Ids: TypeAlias = str | int | Iterable[str | int]


def split_names(names: Names, separator: str = ",") -> list[str]:
    """The names in a text or texts, between matches of the pattern `separator`."""
    texts = [names] if isinstance(names, str) else names or []
    return [name.strip() for text in texts for name in re.split(separator, text) if name.strip()]


def choices(names: Names) -> list[str]:
    """As `split_names`, in lower case and without repeats."""
    return list(dict.fromkeys(name.lower() for name in split_names(names)))


def as_ids(ids: Ids) -> list[str]:
    """Readers' or stories' ids as the file stores them."""
    return [str(id_).strip() for id_ in ([ids] if isinstance(ids, str | int) else ids)]
