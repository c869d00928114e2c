"""Stored state: the tables `stored_*`, which hold the rows of the views tagged `@stored`, so that runs need not."""

from newsrec.state.upkeep import follow_load, kept_fresh, refresh, refresh_if_stale

__all__ = ["follow_load", "kept_fresh", "refresh", "refresh_if_stale"]
