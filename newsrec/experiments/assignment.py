"""Putting readers in arms.

A reader's arm follows from SHA-256 of the test's salt and their id, so it is the same in every release. It is also
recorded, which lets a reader who logs in keep the arm that their cookie had.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from hashlib import sha256

import numpy as np
import polars as pl

from newsrec.experiments.design import Arm, stored_experiment
from newsrec.sources.forgotten import Forgotten
from newsrec.warehouse.connection import Connection

_KNOWN = """
    select asked.user_id, coalesce(c.user_id, asked.user_id) as reader, a.arm
    from asked
    left join (from cookie_periods where held_from <= $2 and $2 < held_until) as c on asked.user_id = c.cookie_id
    left join (from assigned_readers where experiment = $1) as a on coalesce(c.user_id, asked.user_id) = a.user_id
    order by asked.place
"""


def assign(db: Connection, name: str, user_ids: Iterable[str], at: datetime) -> pl.DataFrame:
    """Each distinct id's `arm`, with the arm's `model` and `rules`, in the order given. An id may be a cookie.

    Readers who are new to the test count in it from `at`, so call this inside the transaction that stores their
    lists, or in one that is not kept. Either gives the same arms. Forgotten readers get an arm but are not recorded.
    Once the test is stopped, every reader gets the arm that was kept, and none is recorded.
    """
    experiment = stored_experiment(db, name)
    asked = pl.Series("user_id", user_ids, pl.String).unique(maintain_order=True).to_frame()
    if experiment.kept_arm:
        found = asked.with_columns(arm=pl.lit(experiment.kept_arm))
    else:
        with db.lend(asked.with_row_index("place"), "asked"):
            found = db.frame(_KNOWN, name, at)
        readers = found.filter(pl.col("arm").is_null())["reader"].unique(maintain_order=True)
        arms = hashed_arms(experiment.salt, readers, experiment.arms)
        new = pl.DataFrame({"user_id": readers, "arm": arms}).filter(~Forgotten(db).among(readers))
        db.append("assignments", new.with_columns(experiment=pl.lit(name), assigned_at=pl.lit(at)))
        found = found.with_columns(pl.col("arm").fill_null(pl.col("reader").replace(readers, arms)))
    served = pl.DataFrame(experiment.arms, schema_overrides={"rules": pl.String})
    return found.join(served, "arm", maintain_order="left").select("user_id", "arm", "model", "rules")


def hashed_arms(salt: str, readers: Iterable[str], arms: Sequence[Arm]) -> pl.Series:
    """The first four bytes of the hash place each reader from 0 to 1, and the arms divide that range by share."""
    digests = b"".join(sha256(f"{salt}:{reader}".encode()).digest()[:4] for reader in readers)
    places = np.frombuffer(digests, ">u4") / 2**32
    bounds = np.cumsum([arm.share for arm in arms])[:-1]
    return pl.Series("arm", [arm.arm for arm in arms]).gather(np.searchsorted(bounds, places, side="right"))
