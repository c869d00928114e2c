"""Bringing what is derived from the clean views up to date. Every load, unload, forget and migration ends here."""

from dataclasses import dataclass
from datetime import datetime

from newsrec import state
from newsrec.warehouse.connection import Connection


@dataclass(frozen=True)
class Change:
    """How the clean views differ from before. The temporary table `changed_readers` has the `user_id` of each reader
    or cookie that gained or lost a row, or had one changed."""

    is_everything: bool = False  # anything may differ, so the other fields and `changed_readers` say nothing
    logs_from: datetime | None = None  # the earliest time of such a row; None if there is none
    has_stories: bool = False  # whether any story was added, changed or removed


def after_change(db: Connection, change: Change, language: str | None = None) -> None:
    """Runs inside the caller's transaction."""
    state.follow_load(db, None if change.is_everything else "changed_readers", language)
