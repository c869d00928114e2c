"""A query's rows from PostgreSQL. No message holds the address as it was typed, or comes from an error that does."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.databases.cursors import fetched

if TYPE_CHECKING:
    from psycopg import Connection

CONNECT_SECONDS = 15
_SCHEME = re.compile(r"(?i)^(jdbc:)?postgres(ql)?(\+\w+)?://?")  # as other tools write it, and as a Path shortens it
_FORM = "postgresql://USER@HOST:PORT/DATABASE"


@dataclass(frozen=True)
class Address:
    parameters: dict[str, Any] = field(repr=False)

    @classmethod
    def of(cls, text: str) -> Self:
        if not _SCHEME.match(text):
            raise NewsrecError(f"The only addresses that newsrec reads are PostgreSQL's, written as {_FORM}.")
        if not find_spec("psycopg"):
            raise NewsrecError("PostgreSQL needs its driver: pip install 'newsrec[postgres]'")
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict

        with suppress(ProgrammingError, UnicodeError):  # which may quote the password
            parameters = conninfo_to_dict(_SCHEME.sub("postgresql://", text))
            # A password with a bare @ or / in it runs on into these.
            if not any("@" in str(parameters.get(name)) for name in ("host", "port", "dbname")):
                return cls(parameters)
        raise NewsrecError(
            f"The PostgreSQL address cannot be read. Write it as {_FORM}, with the password in PGPASSWORD or ~/.pgpass."
        )

    @property
    def path(self) -> Path:
        """What stands for the address on screen and in `sources`. It has neither the user nor the password."""
        server = ":".join(str(self.parameters[name]) for name in ("service", "host", "port") if name in self.parameters)
        return Path(f"postgresql/{server}/{self.parameters.get('dbname', '')}")


@contextmanager
def rows(address: Address, query: str) -> Iterator[pl.LazyFrame]:
    """The server makes a cursor of one SELECT only. Its transaction is read-only, and is never committed."""
    import psycopg

    failure = f"Cannot connect to {address.path}"
    timeout = os.environ.get("PGCONNECT_TIMEOUT", CONNECT_SECONDS)
    parameters: dict[str, Any] = {"connect_timeout": timeout, **address.parameters, "client_encoding": "utf8"}
    try:
        with closing(psycopg.connect(**parameters)) as con:
            failure = f"The query failed in {address.path}"
            con.read_only = True
            con.execute("set datestyle = iso; set timezone = 'UTC'; set cursor_tuple_fraction = 1")
            types = _read_as_text(con)
            with con.cursor("newsrec") as cursor:
                columns = cursor.execute(query.encode()).description or []
                names = [column.name for column in columns]
                yield fetched(cursor.fetchmany, names, [types.get(c.type_code, pl.String()) for c in columns])
        return
    except psycopg.Error as error:
        cause = error.diag.message_primary or str(error).splitlines()[0]
        cause += ". It must be one SELECT." if isinstance(error, psycopg.errors.SyntaxError) else ""
    except TypeError:
        cause = "an array has more than one dimension. Cast it to text."
    raise NewsrecError(f"{failure}: {' '.join(cause.split())}")  # out here, so that the driver's error is not attached


def _read_as_text(con: "Connection[Any]") -> dict[int, pl.DataType]:
    """Values are parsed later, as a file's are, so that an odd one makes only a bad row. Returns the other types."""
    from psycopg.types.string import TextLoader

    types: dict[int, pl.DataType] = {}
    for kind in con.adapters.types:
        if kind.name == "bool":
            types |= {kind.oid: pl.Boolean(), kind.array_oid: pl.List(pl.Boolean)}
        else:
            types[kind.array_oid] = pl.List(pl.String)
            con.adapters.register_loader(kind.oid, TextLoader)
    return types
