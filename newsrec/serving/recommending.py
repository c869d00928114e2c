"""`recommend`: each reader's top stories, with reasons."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.names import Ids, as_ids
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log
from newsrec.rules.options import RuleOptions, Rules
from newsrec.serving import sending
from newsrec.serving.model import Choice
from newsrec.serving.occasion import When
from newsrec.serving.readers import readers_lists
from newsrec.serving.server import Server, serving
from newsrec.serving.stored_lists import store_lists
from newsrec.tasks import LISTS_FOR_READERS, TASKS, Task
from newsrec.tasks.schedule import Length
from newsrec.warehouse.settings import Moment, supported_tasks

_COLUMNS = ("user_id", "rank", "article_id", "title", "url", "score", "reason", "is_fallback")
# A few unrated visits do not make a log of ratings into one of reads.
_SIGNS_OF_READS = (
    "select exists (from raw_events where is_current) or exists (from impressions)",
    "select (select count(*) from events) > (select count(*) from ratings)",
)


@dataclass(frozen=True)
class Order:
    """What is asked of `recommend`. With no `readers`, it is all of them."""

    readers: list[str]
    k: int
    when: When
    rules: Rules
    model: Choice = None
    send: str | None = None
    experiment: str | None = None

    @classmethod
    def readers_of(cls, users: Ids, all: bool) -> list[str]:
        if bool(readers := as_ids(users)) == all:
            raise NewsrecError("Name the readers (or a file of them, with --users), or else give --all.")
        return readers


def recommend(
    users: Ids = (),
    *,
    db: PathLike = DEFAULT_DB,
    all: bool = False,
    k: int = 10,
    at: Moment | None = None,
    timezone: str | None = None,
    every: Length | None = None,
    max_data_age: Length | None = None,
    model: Choice = None,
    send: str | None = None,
    experiment: str | None = None,
    cluster: str | None = None,
    **rules: Unpack[RuleOptions],
) -> pl.DataFrame:
    """The top `k` stories for some readers, or for `all`, as of `at`: by default, the end of the data.

    Stories that a reader has opened, and those not yet published or withdrawn, never appear. Unknown readers get
    the most-read stories. `every` says how long the lists will stand, and `model` is a compared model's name or an
    estimator. `send` records the lists under that name, and leaves out what it gave each reader before. `experiment`
    serves each reader their arm. The other keywords are an editor's rules, such as `max_age`, `where` and `pin`.
    The lists replace these readers' earlier ones in the table `recommendations`.
    """
    when = When(at, timezone, every, max_data_age)
    order = Order(Order.readers_of(users, all), k, when, Rules.of(rules), model, send, experiment)
    with recommended(order, db, cluster) as lists:
        return lists.collect()


@contextmanager
def recommended(order: Order, db: PathLike, cluster: str | None) -> Iterator[pl.LazyFrame]:
    """As `recommend`. The rows wait on disk while the block reads them, so no number of readers fills the memory."""
    send = sending.name_of(order.send, order.experiment, order.model)
    with TemporaryDirectory(prefix="newsrec-") as folder:
        with serving(db, order.when, cluster) as server:
            task = _model_task(server)
            lists = readers_lists(server, order.readers, task)
            parts: list[Path] = []
            for made in _made(server, order, send, task, lists):
                if len(made):
                    parts.append(Path(folder) / f"{len(parts)}.parquet")
                    made.rename({"asked_as": "user_id"}).write_parquet(parts[-1])
            if not parts:
                raise NewsrecError(
                    "Every list is empty: all stories were read, sent before, withdrawn or ruled out. Nothing was "
                    "written or stored. Loosen the rules, or load newer stories."
                )
            stored = (pl.read_parquet(part, glob=False) for part in parts)
            empty = store_lists(server, stored, lists["asked_as"], send, order.experiment)
            server.say_when()
            if empty:
                log.info("Note: no story is left for %s reader(s): all were read, sent or ruled out.", f"{empty:,}")
        rows = pl.scan_parquet(parts, glob=False)
        if send:  # arms, and lists that were sent already, are made apart
            rows = rows.join(lists.lazy().select(user_id="asked_as"), "user_id", maintain_order="right_left")
        yield rows.select(*_COLUMNS, *["arm"] * bool(order.experiment))


def _made(server: Server, order: Order, send: str | None, task: Task, lists: pl.DataFrame) -> Iterator[pl.DataFrame]:
    columns = ("asked_as", *_COLUMNS[1:], "model", "arm")
    asked = len(lists)
    if send:
        yield (again := sending.sent_already(server, send, lists, order.experiment).select(columns))
        lists = lists.join(again, "asked_as", "anti", maintain_order="left")
    arms = sending.arms(server, order.experiment, lists) if order.experiment else [(None, order.model, Rules(), lists)]
    models = server.models(task, [choice for _, choice, _, _ in arms], bool(order.experiment)) if len(lists) else []
    for (arm, _, own_rules, theirs), model in zip(arms, models, strict=False):
        rules = order.rules.then(own_rules)
        sending.withhold(server, rules.withheld, send)
        for made in server.made(LISTS_FOR_READERS, model, rules, order.k, theirs, asked):
            yield made.with_columns(model=pl.lit(model.name), arm=pl.lit(arm, pl.String)).select(columns)


def _model_task(server: Server) -> Task:
    """topn if there are dated reads. Ratings alone give predicted ratings; impressions with no times, click scores."""
    if server.occasion.last_at and any(map(server.warehouse.value, _SIGNS_OF_READS)):
        return LISTS_FOR_READERS
    return next((TASKS[name] for name in supported_tasks(server.scope)), LISTS_FOR_READERS)
