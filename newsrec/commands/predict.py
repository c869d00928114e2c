from pathlib import Path
from typing import Annotated

import typer

import newsrec
from newsrec.commands._list_options import Model
from newsrec.commands._load_options import Dates, Encoding, Map, Paths, Timezone
from newsrec.commands._options import Cluster, Db, Memory, Threads, one_of
from newsrec.commands._output import file_format, save
from newsrec.paths import DEFAULT_DB
from newsrec.progress import log

app = typer.Typer()


@app.command(epilog="Example: newsrec predict MINDlarge_test -o submission.zip")
def predict(
    paths: Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv, .json or .parquet; .zip for a submission.")
    ],
    replay: Annotated[
        str | None, one_of("exposure|frozen", "May features see what was shown? Default: exposure.")
    ] = None,
    model: Model = None,
    map: Map = None,
    timezone: Timezone = None,
    dates: Dates = None,
    encoding: Encoding = None,
    cluster: Cluster = None,
    db: Db = DEFAULT_DB,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Score unlabelled impressions. A .zip is a MIND or EB-NeRD submission."""
    from newsrec.warehouse.outputs import named_files

    submission = output if output.suffix.lower() == ".zip" else None
    format = file_format(output, db, "zip" if submission else None, named_files(paths))
    scores = newsrec.predict(
        paths,
        submission,
        db=db,
        replay=replay,
        model=model,
        map=map,
        timezone=timezone,
        dates=dates,
        encoding=encoding,
        cluster=cluster,
    )
    if submission:
        log.info("Wrote the submission to %s.", output)
    else:
        save(scores, output, format)
