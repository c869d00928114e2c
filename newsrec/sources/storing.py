"""One file, from its bytes to the raw tables, with an account of what became of each row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.limits import one_ahead
from newsrec.sources.event_types import BLANK
from newsrec.sources.forgotten import Forgotten
from newsrec.sources.formats.table import Table
from newsrec.sources.merging import Changes
from newsrec.sources.options import Options
from newsrec.sources.parsing import Parsed, Parser
from newsrec.sources.plan import Plan
from newsrec.sources.reading import Reading
from newsrec.sources.writer import Writer
from newsrec.warehouse.connection import Connection

MAX_BAD_SHARE = 0.1
FEW_BAD_ROWS = 5  # in a small file, this many are let through if most rows are sound
SHOWN_BAD_ROWS = 3
SHOWN_EVENT_TYPES = 20


@dataclass
class Account:
    """What became of a file's rows."""

    plan: Plan
    options: Options
    stored: int = 0
    unrated: int = 0
    nobodys: int = 0  # stored, with no reader
    about_nothing: int = 0  # stored, with no story
    other_events: Counter[str] = field(default_factory=Counter)  # stored, and no reads
    not_stored: Counter[str] = field(default_factory=Counter)
    rejected: int = 0
    first_rejected: list[str] = field(default_factory=list)
    others: dict[str, None] = field(default_factory=dict)  # the columns under `extra`
    sample: pl.DataFrame = field(default_factory=pl.DataFrame)
    changes: Changes = field(default_factory=Changes)
    span: tuple[datetime | None, datetime | None] = (None, None)
    has_whole_lists: bool = False

    @property
    def loaded(self) -> int:
        return self.stored - self.nobodys - self.about_nothing - self.other_events.total()

    @property
    def left_out(self) -> int:
        return self.stored - self.loaded + self.not_stored.total()

    @property
    def notes(self) -> list[str]:
        notes = [f"{count:,} row(s) left out: {reason}." for reason, count in self.not_stored.most_common()]
        if self.nobodys:
            notes.append(f"{self.nobodys:,} row(s) left out: no reader id. The raw tables keep them.")
        if self.about_nothing:
            notes.append(f"{self.about_nothing:,} row(s) left out: no story. The raw tables keep them.")
        if self.other_events:
            common = self.other_events.most_common(SHOWN_EVENT_TYPES)
            types = ", ".join(f"{name[:40]} ({count:,})" for name, count in common)
            more = f" and {rest:,} more" if (rest := len(self.other_events) - len(common)) else ""
            notes.append(f"Not reads: {types}{more}. They are in other_events. Name any that is a read with --reads.")
        if self.unrated:
            notes.append(f"{self.unrated:,} row(s) have no rating. They count as reads, in events.")
        if self.rejected:
            notes.append(f"{self.rejected:,} bad row(s) set aside in rejected_rows. {self.bad_rows}")
        return notes

    @property
    def bad_rows(self) -> str:
        return " ".join(self.first_rejected[:SHOWN_BAD_ROWS])

    def add(self, parsed: Parsed) -> None:
        self.stored += parsed.rows.height
        self._count_unused(parsed.rows)
        self.not_stored.update(dict(parsed.left_out.value_counts().iter_rows()))
        self.rejected += parsed.rejected.height
        for line, reason, _ in parsed.rejected.head(SHOWN_BAD_ROWS).iter_rows():
            self.first_rejected.append(f"{self.plan.table.file.path.name}, line {line}: {reason}.")
        self.others |= dict.fromkeys(parsed.rows["extra"].struct.fields if "extra" in parsed.rows else [])
        if self.sample.is_empty():
            self.sample = parsed.rows.head(1000)

    def _count_unused(self, rows: pl.DataFrame) -> None:
        if "user_id" not in rows:
            return
        self.nobodys += rows["user_id"].null_count()
        rows = rows.select("user_id", "^(article_id|page|event_type|is_read|rating)$").drop_nulls("user_id")
        if "is_read" in rows:
            is_read = pl.col("is_read") | (pl.col("rating").is_not_null() if "rating" in rows else False)
            self.other_events.update(
                dict(rows.filter(~is_read)["event_type"].fill_null(BLANK).value_counts().iter_rows())
            )
            rows = rows.filter(is_read)
        if "page" in rows:
            self.about_nothing += (rows["page"].is_null() & rows["article_id"].is_null()).sum()  # type: ignore[assignment]
        self.unrated += rows["rating"].null_count() if "rating" in rows else 0

    def check(self) -> None:
        file, total = self.plan.table.file, self.rejected + self.stored
        if self.rejected > self.stored or self.rejected > max(MAX_BAD_SHARE * total, FEW_BAD_ROWS):
            raise NewsrecError(
                f"{self.rejected:,} of {total:,} rows in {file} are bad, so nothing was loaded. {self.bad_rows} "
                "Mend the file, or name other columns with --map."
            )


def store(
    db: Connection,
    reading: Reading,
    source_id: int,
    prefix: str = "raw",
    others: Iterable[Table] = (),
    replacing: Sequence[int] = (),
) -> Account:
    """Add a file's rows to the tables `raw_*`, and its bad rows to `rejected_rows`.

    With another prefix, only those tables are written. `others` are the tables that come with it, and `replacing`
    holds the sources that it will take the place of.
    """
    plan, forgotten = reading.plan, Forgotten(db)
    parser, writer = Parser(plan, reading.options, others), Writer(db, plan, source_id, prefix)
    account = Account(plan, reading.options)
    for parsed in one_ahead(parser):
        if forgotten.hashes and prefix == "raw":
            parsed = forgotten.taken_out_of(parsed)
        account.add(parsed)
        writer.add(parsed.rows)
        if parsed.rejected.height and prefix == "raw":
            file = pl.lit(str(plan.table.file.path))
            db.append("rejected_rows", parsed.rejected.with_columns(source_id=source_id, file=file))
    account.check()
    forgotten.store_new_cookies(db)
    account.changes = writer.close(list(replacing))
    account.options, account.span = parser.options, (writer.first_at, writer.last_at)
    account.has_whole_lists = writer.has_whole_lists
    return account
