from typing import Annotated

import typer

import newsrec
from newsrec.commands._load_options import Language
from newsrec.commands._options import Db, Format, Memory, TestFrom, Threads
from newsrec.commands._output import show, suggest
from newsrec.paths import DEFAULT_DB

app = typer.Typer()
study = typer.Typer(
    help="Repeat a paper's experiments on your data, and store the run.",
    epilog="Example: newsrec study ratings",
    no_args_is_help=True,
)
app.add_typer(study, name="study")


@study.command(epilog="Example: newsrec study ratings --format csv")
def ratings(db: Db = DEFAULT_DB, format: Format = "table", threads: Threads = None, memory: Memory = None) -> None:
    """Predict ratings from classes, as the ratings paper does. It gives both published and leak-free forms."""
    show(newsrec.study_ratings(db=db).metrics, format)
    suggest("report", db)


@study.command(epilog="Example: newsrec study reads --test-from 2016-12-01 --test-days 5")
def reads(
    test_from: TestFrom = None,
    test_days: Annotated[int, typer.Option(metavar="N", help="How many days after the cut to predict.")] = 7,
    clusters: Annotated[int, typer.Option(metavar="K", help="Clusters for k-means, and topics for LDA.")] = 23,
    language: Language = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Predict reads from the stories' text, as the reads paper does."""
    run = newsrec.study_reads(db=db, test_from=test_from, test_days=test_days, clusters=clusters, language=language)
    table = run.metrics.pivot("metric", index=["feature_set", "model"], values="value")
    table = table.select("feature_set", "model", "rmse", "precision", "recall", "f1", "auc")
    show(table.sort("feature_set", "f1", descending=True, maintain_order=True), format)
    suggest("report", db)
