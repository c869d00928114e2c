from pathlib import Path
from typing import Annotated

import typer

from newsrec.commands._options import TAKES_READERS, Cluster, Db, Memory, RowsFile, RowsFormat, Threads, reader_ids
from newsrec.commands._output import file_format, save, show, suggest
from newsrec.paths import DEFAULT_DB

app = typer.Typer()


@app.command(
    epilog="Example: newsrec recommend --all -k 5 --max-age 48h --max-per-section 2 -o lists.csv",
    context_settings=TAKES_READERS,
)
def recommend(
    user: Annotated[list[str] | None, typer.Argument(metavar="USER", help="Readers' ids.", callback=reader_ids)] = None,
    all: Annotated[bool, typer.Option("--all", help="Every reader in the logs.")] = False,
    users: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of readers' ids, one a line.")] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", help="Stories in each list.")] = 10,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="As of (UTC). Default: the end of the data.")] = None,
    max_age: Annotated[str | None, typer.Option(metavar="AGE", help="No older stories: 90m, 48h, 7d.")] = None,
    max_per_section: Annotated[int | None, typer.Option(metavar="N", help="The most from one section.")] = None,
    exclude: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of story ids to leave out.")] = None,
    where: Annotated[str | None, typer.Option(metavar="SQL", help="A condition that stories must meet.")] = None,
    output: RowsFile = None,
    cluster: Cluster = None,
    db: Db = DEFAULT_DB,
    format: RowsFormat = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Each reader's top stories, with reasons. The lists are also stored, for dashboards."""
    from newsrec.serving.filters import Filters
    from newsrec.serving.recommending import recommended
    from newsrec.sources.id_lists import read_ids

    chosen = file_format(output, db, format, [users, exclude])
    readers = [*(user or []), *(read_ids(users, "user_id") if users else [])]
    filters = Filters(max_age, max_per_section, read_ids(exclude, "article_id") if exclude else [], where)
    with recommended(readers, all, k, at, filters, db, cluster) as lists:
        if output:
            save(lists, output, chosen)
        else:
            show(lists, chosen)
    suggest("publish dashboards.duckdb", db)
