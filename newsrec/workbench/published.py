"""What the two kinds of published copy share."""

import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from newsrec.errors import NewsrecError
from newsrec.warehouse.connection import literal, quoted

ALLOWED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
STAMPED = {"file_info": "select format_version, release, timezone('UTC', now()) as published_at from file_info"}
READER_PREFIX = "reader_"


def audience_by(columns: Iterable[str] = ()) -> str:
    """A query for `audience_days` with these of the readers' other columns as plain ones, summed over the rest."""
    plain = "".join(f", extra[{literal(column)}] as {quoted(READER_PREFIX + column)}" for column in columns)
    sums = "sum(readers)::bigint as readers, sum(reads)::bigint as reads"
    return f"select * exclude (extra) replace ({sums}){plain} from audience_days group by all order by day"


@contextmanager
def computing(view: str) -> Iterator[None]:
    """Turn the failure of a view into a message that names it."""
    try:
        yield
    except (duckdb.DataError, duckdb.ProgrammingError, duckdb.PermissionException) as error:
        raise NewsrecError(f"Nothing is published, as the view {view} fails. {error}") from error
