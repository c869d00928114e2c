"""Arms' shares, as a user writes them."""

from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import TypeAlias

from newsrec.errors import NewsrecError, check_names
from newsrec.names import split_names

Shares: TypeAlias = str | Iterable[float] | Mapping[str, float] | None

MOST_ARMS = 10


def arm_shares(shares: Shares, arms: Sequence[str]) -> list[float]:
    """Each arm's share of 1, from `90,10` in the arms' order or from `old=90,new=10`. They are equal by default."""
    if shares is None:
        return [1 / len(arms)] * len(arms)
    given: list[str] | list[float]
    if isinstance(shares, str) and "=" not in shares:
        given = split_names(shares)
    elif isinstance(shares, str | Mapping):
        pairs = (
            (text.rpartition("=")[::2] for text in split_names(shares)) if isinstance(shares, str) else shares.items()
        )
        named = {name.strip(): str(share) for name, share in pairs}
        check_names("arm", named, arms)
        given = [named[arm] for arm in arms if arm in named]
    else:
        given = list(shares)
    if len(given) != len(arms):
        raise NewsrecError(f"--shares needs a share for each arm: {', '.join(arms)}.")
    try:
        numbers = [float(str(share).removesuffix("%")) for share in given]
    except ValueError:
        numbers = [0]
    if not (min(numbers) > 0 and isfinite(sum(numbers))):
        raise NewsrecError(f"--shares must be numbers above 0, such as 90,10; got {','.join(map(str, given))}.")
    return [number / sum(numbers) for number in numbers]
