"""The argument of the candidates stage."""

from dataclasses import dataclass
from datetime import timedelta


@dataclass(frozen=True)
class Offer:
    """What may go on a shortlist. The fields are the columns of the view `task_offer`."""

    excluded: tuple[str, ...] = ()
    pinned: tuple[str, ...] = ()
    max_age: timedelta | None = None
    skip: int = 0
    stories: int | None = None
    by_section: bool = False
