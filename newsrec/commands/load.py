from typing import Annotated

import typer

import newsrec
from newsrec.commands._load_options import (
    Dates,
    Drop,
    Encoding,
    Explicit,
    Implicit,
    Language,
    Map,
    Paths,
    Query,
    Reads,
    Replace,
    Strong,
    Timezone,
)
from newsrec.commands._options import TAKES_READERS, Db, Format, Memory, Threads, reader_ids
from newsrec.commands._output import show, suggest
from newsrec.paths import DEFAULT_DB
from newsrec.progress import log

app = typer.Typer()


@app.command(epilog="Example: newsrec load exports/ stories.xlsx --map user_id=visitor --timezone Europe/Berlin")
def load(
    paths: Paths,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show how each column is read, and keep nothing.")] = False,
    query: Query = None,
    map: Map = None,
    timezone: Timezone = None,
    dates: Dates = None,
    implicit: Implicit = None,
    explicit: Explicit = None,
    strong: Strong = None,
    reads: Reads = None,
    drop: Drop = None,
    encoding: Encoding = None,
    replace: Replace = False,
    language: Language = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Add ratings, events, impressions, stories or readers to the database."""
    loaded = newsrec.load(
        paths,
        db=db,
        query=query,
        map=map,
        timezone=timezone,
        dates=dates,
        implicit=implicit,
        explicit=explicit,
        strong=strong,
        reads=reads,
        drop=drop,
        encoding=encoding,
        replace=replace,
        language=language,
        dry_run=dry_run,
    )
    show(loaded.mapping if dry_run else loaded.files, format)
    if dry_run:
        log.info("%s\nThis was a dry run: nothing was stored.", loaded)
    else:
        suggest("compare", db)


@app.command(epilog="Example: newsrec unload exports/2024-05-31.csv")
def unload(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE", help="A source_id, or the path that was loaded.")],
    db: Db = DEFAULT_DB,
    format: Format = "table",
) -> None:
    """Take loaded files out again. Rows that they replaced come back."""
    show(newsrec.unload(sources, db=db), format)
    suggest("compare", db)


@app.command(epilog="Example: newsrec forget 1042 1187", context_settings=TAKES_READERS)
def forget(
    users: Annotated[list[str], typer.Argument(metavar="USER", help="The readers' ids.", callback=reader_ids)],
    db: Db = DEFAULT_DB,
    format: Format = "table",
) -> None:
    """Erase readers and their cookies, and keep them out of later loads."""
    removed = newsrec.forget(users, db=db)
    show(removed, format)
    if not removed["table"].str.starts_with("raw_").any():
        log.info("Note: no loaded row had such a reader. Later loads will leave them out.")
    log.info("Published copies, reports and the files that you loaded are not changed.")
    suggest("publish dashboards.duckdb", db)
