from pathlib import Path
from typing import Annotated

import typer

from newsrec.commands._list_options import (
    AsOf,
    AtLeast,
    AtMost,
    Boost,
    Cap,
    Exclude,
    K,
    Lasting,
    MaxAge,
    MaxDataAge,
    MaxPerSection,
    Model,
    Pin,
    RulesFile,
    Where,
    rule_options,
)
from newsrec.commands._options import (
    TAKES_READERS,
    Cluster,
    Db,
    Memory,
    RowsFile,
    RowsFormat,
    Threads,
    Zone,
    reader_ids,
)
from newsrec.commands._output import file_format, save, show, suggest
from newsrec.paths import DEFAULT_DB

app = typer.Typer()


@app.command(
    epilog="Example: newsrec recommend --all -k 5 --every 1d --at 06:30 --send morning -o lists.csv",
    context_settings=TAKES_READERS,
)
def recommend(
    context: typer.Context,
    user: Annotated[list[str] | None, typer.Argument(metavar="USER", help="Readers' ids.", callback=reader_ids)] = None,
    all: Annotated[bool, typer.Option("--all", help="Every reader in the logs.")] = False,
    users: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of readers' ids, one a line.")] = None,
    k: K = 10,
    at: AsOf = None,
    timezone: Zone = None,
    every: Lasting = None,
    max_data_age: MaxDataAge = None,
    model: Model = None,
    send: Annotated[
        str | None, typer.Option(metavar="NAME", help="Record the lists, and never repeat a story to a reader.")
    ] = None,
    experiment: Annotated[str | None, typer.Option(metavar="NAME", help="Serve each reader their arm.")] = None,
    rules: RulesFile = None,
    where: Where = None,
    max_age: MaxAge = None,
    exclude: Exclude = None,
    pin: Pin = None,
    max_per_section: MaxPerSection = None,
    at_least: AtLeast = None,
    at_most: AtMost = None,
    boost: Boost = None,
    cap: Cap = None,
    output: RowsFile = None,
    cluster: Cluster = None,
    db: Db = DEFAULT_DB,
    format: RowsFormat = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Each reader's top stories, with reasons. The lists are also stored, for dashboards."""
    from newsrec.rules.options import Rules
    from newsrec.serving.occasion import When
    from newsrec.serving.recommending import Order, recommended
    from newsrec.sources.id_lists import read_ids

    chosen = file_format(output, db, format, [users, exclude, rules])
    readers = Order.readers_of([*(user or []), *(read_ids(users, "user_id") if users else [])], all)
    when = When(at, timezone, every, max_data_age)
    order = Order(readers, k, when, Rules.of(rule_options(context)), model, send, experiment)
    with recommended(order, db, cluster) as lists:
        if output:
            save(lists, output, chosen)
        else:
            show(lists, chosen)
    suggest("publish dashboards.duckdb", db)
