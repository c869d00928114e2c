"""How a file is to be read: with the options given now, and those remembered from files like it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from newsrec.errors import NewsrecError
from newsrec.sources.fields import find
from newsrec.sources.files import File
from newsrec.sources.formats import read_table
from newsrec.sources.formats.text import is_utf8
from newsrec.sources.layouts import plan_for
from newsrec.sources.options import Options, recall, remembered
from newsrec.sources.personal import holds_ips, is_dropped
from newsrec.sources.plan import Plan
from newsrec.warehouse.connection import Connection

_NEEDED = ("user_id", "cookie_id", "article_id", "timestamp")


@dataclass(frozen=True)
class Reading:
    plan: Plan
    options: Options

    @classmethod
    def of(cls, db: Connection, file: File, given: Options) -> Self:
        encoding = _encoding(db, file, given)
        table = read_table(file, given.columns, encoding)
        earlier = recall(db, str(file.path), table.header)
        if any(
            "." in name and not find(table.columns, [name]) for name in earlier.columns
        ):  # they may name fields inside a column
            table = read_table(file, [*given.columns, *earlier.columns], encoding)
        options = given.within(table.columns).over(earlier.within(table.columns))
        return cls(_without_dropped(plan_for(table, options), options), options)


def _encoding(db: Connection, file: File, given: Options) -> str | None:
    """An encoding is named for a whole load and for later ones, so it is not forced on a file that is sound UTF-8."""
    named = [given.encoding] if given.encoding else [options.encoding for options in remembered(db)]
    if not any(named) or is_utf8(file):
        return None
    return given.encoding or next((name for name in filter(None, named) if _is_remembered(db, file, name)), None)


def _is_remembered(db: Connection, file: File, encoding: str) -> bool:
    with suppress(NewsrecError):
        table = read_table(file, (), encoding)
        return recall(db, str(file.path), table.header).encoding == encoding
    return False


def _without_dropped(plan: Plan, options: Options) -> Plan:
    kept = {}
    for field, column in plan.columns.items():
        if holds_ips(column):
            raise NewsrecError(
                f"{plan.table.file}: {column} holds IP addresses, which are never stored. "
                "To tell readers apart by them, export a salted hash of each instead."
            )
        if not is_dropped(column, options.drop):
            kept[field] = column
        elif field in _NEEDED and not (field == "cookie_id" and "user_id" in plan.columns):
            raise NewsrecError(f"{plan.table.file} needs {column} for its {field}, so --drop cannot take it.")
    bundles = {name: [c for c in columns if not is_dropped(c, options.drop)] for name, columns in plan.bundles.items()}
    return replace(plan, columns=kept, bundles=bundles)
