"""One file, from its bytes to the raw tables, with an account of what became of each row."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.limits import one_ahead
from newsrec.sources.files import File
from newsrec.sources.forgotten import PERSON_COLUMN, Forgotten
from newsrec.sources.formats import read_table
from newsrec.sources.layouts import plan_for
from newsrec.sources.options import Options, recall
from newsrec.sources.parsing import Parsed, Parser
from newsrec.sources.plan import Plan
from newsrec.sources.writer import Writer
from newsrec.warehouse.connection import Connection

MAX_BAD_SHARE = 0.1
FEW_BAD_ROWS = 5  # in a small file, this many are let through if most rows are sound
SHOWN_BAD_ROWS = 3


@dataclass
class Account:
    """What became of a file's rows."""

    plan: Plan
    options: Options
    loaded: int = 0
    unrated: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    rejected: int = 0
    first_rejected: list[str] = field(default_factory=list)
    sample: pl.DataFrame = field(default_factory=pl.DataFrame)

    @property
    def notes(self) -> list[str]:
        notes = [f"{count:,} row(s) left out: {reason}." for reason, count in self.left_out.most_common()]
        if self.unrated:
            notes.append(f"{self.unrated:,} row(s) have no rating. They are in raw_ratings, but not in ratings.")
        if self.rejected:
            notes.append(f"{self.rejected:,} bad row(s) set aside in rejected_rows. {self.bad_rows}")
        return notes

    @property
    def bad_rows(self) -> str:
        return " ".join(self.first_rejected[:SHOWN_BAD_ROWS])

    def add(self, parsed: Parsed) -> None:
        self.loaded += parsed.rows.height
        self.unrated += parsed.rows["rating"].null_count() if "rating" in parsed.rows else 0
        self.left_out.update(dict(parsed.left_out.value_counts().iter_rows()))
        self.rejected += parsed.rejected.height
        for line, reason, _ in parsed.rejected.head(SHOWN_BAD_ROWS).iter_rows():
            self.first_rejected.append(f"{self.plan.table.file.path.name}, line {line}: {reason}.")
        if self.sample.is_empty():
            self.sample = parsed.rows.head(1000)

    def check(self) -> None:
        file, total = self.plan.table.file, self.rejected + self.loaded
        if self.rejected > self.loaded or self.rejected > max(MAX_BAD_SHARE * total, FEW_BAD_ROWS):
            raise NewsrecError(
                f"{self.rejected:,} of {total:,} rows in {file} are bad, so nothing was loaded. {self.bad_rows} "
                "Mend the file, or name other columns with --map."
            )
        if self.left_out["no reader id"] and not self.loaded:
            raise NewsrecError(
                f"No row of {file} that could be used has a reader id. "
                "If another column names the reader, add --map user_id=COLUMN."
            )


def store(
    db: Connection, file: File, given: Options, source_id: int, prefix: str = "raw", others: Iterable[File] = ()
) -> Account:
    """Append a file's rows to the tables `raw_*`, and its bad rows to `rejected_rows`.

    With another prefix, only those tables are written. `others` are the files that come with it.
    """
    table = read_table(file, given.columns)
    options = given.within(table.columns).over(recall(db, str(file.path), table.columns).within(table.columns))
    plan = plan_for(table, options)
    parser = Parser(plan, options, (read_table(other, given.columns) for other in others))
    writer, forgotten = Writer(db, plan, source_id, prefix), Forgotten(db)
    account = Account(plan, options)
    for parsed in one_ahead(parser):
        if forgotten.hashes and prefix == "raw":
            parsed = _without(forgotten, parsed)
        account.add(parsed)
        writer.add(parsed.rows)
        if parsed.rejected.height and prefix == "raw":
            db.append("rejected_rows", parsed.rejected.with_columns(source_id=source_id, file=pl.lit(str(file.path))))
    account.check()
    writer.close()
    account.options = parser.options
    return account


def _without(forgotten: Forgotten, parsed: Parsed) -> Parsed:
    rows, rejected = parsed.rows, parsed.rejected.filter(~forgotten.named_in(parsed.rejected["text"]))
    if "user_id" in rows:
        rows = rows.filter(~forgotten.among(rows["user_id"]))
    if "extra" in rows:
        people = [column for column in rows["extra"].struct.unnest() if re.search(PERSON_COLUMN, column.name)]
        others = (pl.when(~forgotten.among(column)).then(column).alias(column.name) for column in people)
        rows = rows.with_columns(pl.col("extra").struct.with_fields(others))
    count = parsed.rows.height - rows.height + parsed.rejected.height - rejected.height
    reasons = pl.Series(parsed.left_out.name, ["a forgotten reader"] * count, pl.String)
    return Parsed(rows, rejected, pl.concat([parsed.left_out, reasons]))
