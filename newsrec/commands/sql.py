import sys
from pathlib import Path
from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db, Memory, RowsFile, RowsFormat, Threads
from newsrec.commands._output import file_format, save, show
from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB

app = typer.Typer()


@app.command(epilog='Example: newsrec sql "from story_performance order by reads desc limit 10" -o top.csv')
def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="SQL, a .sql file, or - for stdin.")] = "-",
    output: RowsFile = None,
    write: Annotated[bool, typer.Option("--write", help="Allow changes, and SQL that reads or writes files.")] = False,
    db: Db = DEFAULT_DB,
    format: RowsFormat = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Run SQL on the file. It is read-only unless you add --write."""
    chosen = file_format(output, db, format)
    rows = newsrec.sql(_source(query), db=db, write=write, tag_json=chosen == "json")
    if output:
        save(rows, output, chosen)
    else:
        show(rows, chosen, exact=True)


def _source(query: str) -> str | Path:
    if query != "-":
        return Path(query) if query.lower().endswith(".sql") and not _is_select(query) else query
    try:
        return "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode()
    except UnicodeDecodeError as error:
        raise NewsrecError("The SQL on stdin is not UTF-8 text.") from error


def _is_select(query: str) -> bool:
    """A query can end like a file's name: `select ... order by v.sql`."""
    return query.lower().lstrip().startswith(("select ", "from ", "with ")) and not Path(query[:255]).is_file()
