"""Noticing which tables have changed since the stored state was made. See `input_checksums`."""

from collections.abc import Collection

from newsrec.warehouse.connection import Connection, literal

LOGS = ("raw_ratings", "raw_events", "raw_impressions", "raw_histories")
RAW = (*LOGS, "raw_articles", "raw_readers")

Sums = dict[str, tuple[int, int]]  # each table's rows, and the sum of their hashes


def recorded(db: Connection) -> Sums:
    return {name: (n, checksum) for name, n, checksum in db.rows("from state_inputs")}


def record(db: Connection, sums: Sums) -> None:
    db.execute("delete from state_inputs")
    rows = ", ".join(f"({literal(name)}, {n}, {checksum})" for name, (n, checksum) in sums.items())
    db.execute(f"insert into state_inputs values {rows}")


def of_raw(db: Connection) -> Sums:
    return _measured(db, "in")


def of_others(db: Connection) -> Sums:
    return _measured(db, "not in")


def differing(before: Sums, after: Sums) -> set[str]:
    return {name for name in {*before, *after} if before.get(name) != after.get(name)}


def among(sums: Sums, names: Collection[str]) -> Sums:
    return {name: sums[name] for name in names if name in sums}


def _measured(db: Connection, test: str) -> Sums:
    return {name: (n, total) for name, n, total in db.rows(f"from input_checksums where name {test} {RAW}")}
