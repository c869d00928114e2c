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
from newsrec.commands._output import file_format, save, save_by_key, show
from newsrec.paths import DEFAULT_DB

app = typer.Typer()


@app.command(epilog="Example: newsrec related --all -k 5 -o related.json", context_settings=TAKES_READERS)
def related(
    context: typer.Context,
    story: Annotated[
        list[str] | None, typer.Argument(metavar="STORY", help="Stories' ids.", callback=reader_ids)
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="The stories that are still being read.")] = False,
    stories: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of stories' ids, one a line.")] = None,
    k: K = 10,
    at: AsOf = None,
    timezone: Zone = None,
    every: Lasting = None,
    max_data_age: MaxDataAge = None,
    model: Model = None,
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
    """What to read next, under each story. A JSON file is keyed by story, ready for a site to serve."""
    import newsrec
    from newsrec.sources.id_lists import read_ids

    chosen = file_format(output, db, format, [stories, exclude, rules])
    lists = newsrec.related(
        [*(story or []), *(read_ids(stories, "article_id") if stories else [])],
        db=db,
        all=all,
        k=k,
        at=at,
        timezone=timezone,
        every=every,
        max_data_age=max_data_age,
        model=model,
        cluster=cluster,
        **rule_options(context),
    )
    if output and chosen == "json":
        save_by_key(lists, "page_article_id", output)
    elif output:
        save(lists, output, chosen)
    else:
        show(lists, chosen)
