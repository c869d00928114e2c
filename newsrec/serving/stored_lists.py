"""Keeping each reader's latest list in the table `recommendations`, and every list of a send in `sends`."""

from collections.abc import Iterable

import polars as pl

from newsrec.experiments.assignment import assign
from newsrec.experiments.sends import record_sends
from newsrec.serving.server import Server
from newsrec.sources.forgotten import Forgotten
from newsrec.warehouse.settings import utc_now


def store_lists(
    server: Server, parts: Iterable[pl.DataFrame], user_ids: pl.Series, send: str | None, experiment: str | None
) -> int:
    """Replace these readers' lists, all or none, and say how many got none. No list may be split between two parts."""
    db, as_of, stamps = server.warehouse, server.occasion.as_of, server.stamps(utc_now())
    forgotten, empty = Forgotten(db), len(user_ids)
    with db.transaction():
        if experiment:
            assign(db, experiment, user_ids, as_of)
        with db.lend(user_ids.to_frame()) as readers:
            db.execute(f"delete from recommendations where user_id in (from {readers})")
        for made in parts:
            empty -= made["user_id"].n_unique()
            rows = made.filter(~forgotten.among(made["user_id"])).drop("title", "url", "model", "arm")
            db.append("recommendations", rows.with_columns(**stamps))
            if send:
                record_sends(db, made, send, as_of, experiment)
    return empty
