"""SQL that an analyst has saved in a file."""

import os
import re
from collections.abc import Iterator
from glob import iglob
from pathlib import Path

import duckdb

from newsrec.errors import NewsrecError
from newsrec.paths import PathLike
from newsrec.warehouse.connection import Connection

LARGEST_FILE = 10_000_000
_QUOTED_OR_DOTTED = re.compile(r"""--.*|/\*(?s:.*?)\*/|'((?:[^']|'')*)'|"([^"]*)"|\b(\w+(?:\.\w+)+)""")


def read_sql(file: PathLike) -> str:
    """The file's text, without a byte order mark and with plain line ends."""
    try:
        with Path(file).open(encoding="utf-8-sig") as opened:
            text = opened.read(LARGEST_FILE + 1)
    except OSError as error:
        raise NewsrecError(f"{file} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise NewsrecError(f"{file} is not UTF-8 text. Save it as UTF-8 and try again.") from error
    if len(text) > LARGEST_FILE:
        raise NewsrecError(f"{file} is over {LARGEST_FILE // 10**6} MB, which is too long for SQL.")
    return text


def files_named(text: str) -> Iterator[Path]:
    """The files that SQL may read: whatever its strings and dotted names are the path of, or match as a pattern."""
    for found in set(_QUOTED_OR_DOTTED.findall(text)):
        if name := os.path.expanduser("".join(found).replace("''", "'").replace("\0", "")):  # noqa: PTH111
            yield Path(name)
            if re.search(r"\w", name):
                yield from map(Path, iglob(name, recursive=True))  # noqa: PTH207


def read_select(db: Connection, file: PathLike) -> str:
    """The file's text, which must be one SELECT that can become a view."""
    text = read_sql(file)
    try:
        kinds = [statement.type for statement in db.con.extract_statements(text)]
    except duckdb.Error as error:
        raise NewsrecError(f"{file} is not valid SQL. {error}") from error
    if kinds != [duckdb.StatementType.SELECT]:
        found = ", ".join(kind.name for kind in kinds) or "no statement"
        raise NewsrecError(
            f"{file} must hold one SELECT, but it has {found}. Leave out CREATE VIEW, put earlier steps in a WITH "
            "clause, and list a PIVOT's values with IN."
        )
    return text.rstrip() + "\n"
