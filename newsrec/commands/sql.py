import os
import re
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


_OPTION = re.compile(r"--?[A-Za-z][\w-]*(=.*)?")


def _query(text: str) -> str:
    """SQL may start with `--`, so the command takes unknown options as its argument. This refuses the real ones."""
    if _OPTION.fullmatch(text):
        raise typer.BadParameter(f"No such option: {text}")
    return text


@app.command(
    epilog='Example: newsrec sql "from story_performance order by reads desc limit 10" -o top.csv',
    context_settings={"ignore_unknown_options": True},
)
def sql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="SQL, a .sql file, or - for stdin.", callback=_query)
    ] = "-",
    output: RowsFile = None,
    write: Annotated[bool, typer.Option("--write", help="Allow changes, and SQL that reads or writes files.")] = False,
    db: Db = DEFAULT_DB,
    format: RowsFormat = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Run SQL on the file. It is read-only unless you add --write."""
    from newsrec.workbench.sql_files import files_named, read_sql

    file = Path(query) if _is_file_name(query) else None
    text = read_sql(file) if file else _stdin() if query == "-" else query
    inputs = [file, "/dev/stdin" if query == "-" else None, *(files_named(text) if write and output else [])]
    chosen = file_format(output, db, format, inputs)
    rows = newsrec.sql(text, db=db, write=write, tag_json=chosen == "json")
    if output:
        save(rows, output, chosen)
    else:
        show(rows, chosen, exact=True)


def _stdin() -> str:
    try:
        return "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode()
    except UnicodeDecodeError as error:
        raise NewsrecError("The SQL on stdin is not UTF-8 text.") from error


def _is_file_name(query: str) -> bool:
    """A query can end like a file's name: `select ... order by v.sql`."""
    is_query = "\n" in query or query.lower().lstrip().startswith(("select ", "from ", "with ", "--", "/*"))
    return query.lower().endswith(".sql") and (not is_query or os.path.isfile(query))  # noqa: PTH113
