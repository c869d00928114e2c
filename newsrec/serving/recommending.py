"""`recommend`: each reader's top stories, with reasons."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError
from newsrec.evaluation.cluster import runner_at
from newsrec.limits import limits
from newsrec.names import Ids, as_ids
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.serving.filters import LONGEST_LIST, Filters
from newsrec.serving.picking import Picking
from newsrec.serving.stored_lists import store_lists
from newsrec.serving.stored_model import current_model, end_of_data, next_minute, train_until
from newsrec.tasks import LISTS_FOR_READERS, TASKS, Task
from newsrec.text import fit_vectors
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Moment, supported_tasks, to_utc, utc_now

DEFAULT_MEMORY = 4 * 10**9

# The ids are negative, so that no feature takes a list for the impression with its number.
_LISTS = """
    select place::bigint - count(*) over () as group_id, w.user_id as asked_as,
        coalesce(l.reader, w.user_id) as user_id, $1::timestamp as occurred_at,
        null::timestamp as due_at, case when not $2 then r.history_id end as history_id, $3::integer as size,
        coalesce(r.first_read_at >= $1, true) as is_fallback
    from wanted as w left join cookie_owners as l on w.user_id = l.cookie_id
    left join readers as r on coalesce(l.reader, w.user_id) = r.user_id order by group_id
"""
# A cookie stands for the reader who last logged in on it.
_OWNERS = """
    select cookie_id, arg_max(user_id, (logged_in_at, user_id)) as reader from logins
    where cookie_id in (select unnest($2::varchar[])) and (logged_in_at < $1::timestamp or $1 is null)
    group by cookie_id
"""
# A few unrated visits do not make a log of ratings into one of reads.
_HAS_READS = """
    select exists(from events where event_id > 0) or exists(from impressions)
        or (select count(*) from events) > (select count(*) from ratings)
"""


def recommend(
    users: Ids = (),
    *,
    db: PathLike = DEFAULT_DB,
    all: bool = False,
    k: int = 10,
    at: Moment | None = None,
    max_age: str | timedelta | None = None,
    max_per_section: int | None = None,
    exclude: Ids = (),
    where: str | None = None,
    cluster: str | None = None,
) -> pl.DataFrame:
    """The top `k` stories for some readers, or for `all`, as of `at`: by default, the end of the data.

    Stories that a reader has opened, and those not yet published or withdrawn, never appear. Unknown readers get
    the most-read stories. `exclude` holds story ids, and `where` is an SQL condition on `articles`, its extra
    columns and `classes`. The lists replace these readers' earlier ones in the table `recommendations`.
    """
    filters = Filters(max_age, max_per_section, as_ids(exclude), where)
    with recommended(users, all, k, at, filters, db, cluster) as lists:
        return lists.collect()


@contextmanager
def recommended(
    users: Ids, all: bool, k: int, at: Moment | None, filters: Filters, db: PathLike, cluster: str | None
) -> Iterator[pl.LazyFrame]:
    """As `recommend`. The rows wait on disk while the block reads them, so no number of readers fills the memory."""
    wanted = as_ids(users)
    if bool(wanted) == all:
        raise NewsrecError("Name the readers (or a file of them, with --users), or else give --all.")
    if not 1 <= k <= LONGEST_LIST:
        raise NewsrecError(f"-k must be from 1 to {LONGEST_LIST:,}; got {k}.")
    with TemporaryDirectory(prefix="newsrec-") as folder:
        with limits.by_default(DEFAULT_MEMORY), runner_at(cluster) as runner, pipeline.opened(db) as (warehouse, scope):
            work, lists, as_of = _planned(warehouse, scope, wanted, k, at, filters)
            parts = []
            for number, made in enumerate(runner.run(scope, work, lists)):
                parts.append(Path(folder) / f"{number}.parquet")
                made.write_parquet(parts[-1])
            data_until = scope.value("select last_at from data_period")
            stored = (pl.read_parquet(part, glob=False) for part in parts)
            store_lists(warehouse, stored, lists["asked_as"], as_of, data_until)
        yield pl.scan_parquet(parts, glob=False)


def _planned(
    warehouse: Connection, scope: Scope, wanted: list[str], k: int, at: Moment | None, filters: Filters
) -> tuple[Picking, pl.DataFrame, datetime]:
    """Do what all batches share. Returns their work, their sized lists, and the moment that the lists are for."""
    task, (cut, as_of) = _model_task(scope), _moments(scope, at)
    if cut == end_of_data(scope):  # a bot of the last day is known by now, though that day has not ended
        scope.configure(bots_known_by=cut + timedelta(days=1))
    train_until(scope, task, cut)
    model = current_model(warehouse, scope)
    fit_vectors(scope)
    scope.configure(task=LISTS_FOR_READERS.name)
    offer = filters.offer(scope, k, as_of, max(as_of, utc_now()) if at is None else as_of)

    scope.materialise("readers")
    if wanted:
        readers = pl.DataFrame({"user_id": wanted}).unique(maintain_order=True)
    else:
        readers = scope.frame("select user_id from readers where first_seen_at < $1 order by user_id", as_of)
    scope.replace("cookie_owners", _OWNERS, at and as_of, wanted)
    with scope.lend(readers.with_row_index("place"), "wanted"):
        lists = scope.frame(_LISTS, as_of, task.pools_histories, max(pipeline.shortlist_length(scope), offer.fewest))
    pipeline.choose_lists(scope, lists.head(1))
    for view in ("story_counters", "story_readership"):  # every list has the same time, so no batch changes these
        scope.pin(view)
    return Picking(model, task.name, k, offer), lists, as_of


def _model_task(scope: Scope) -> Task:
    """topn if there are dated reads. Ratings alone give predicted ratings; impressions with no times, click scores."""
    tasks = supported_tasks(scope)
    has_reads = scope.value(_HAS_READS)
    return LISTS_FOR_READERS if not tasks or (LISTS_FOR_READERS.name in tasks and has_reads) else TASKS[tasks[0]]


def _moments(scope: Scope, at: Moment | None) -> tuple[datetime, datetime]:
    """The end of the model's training period, and the moment that the lists are for."""
    if (end := end_of_data(scope)) is None:
        raise NewsrecError("The file has no reads, clicks or ratings to recommend from. Load some first.")
    if at is None:  # unlabelled impressions may run on past the last outcome
        return end, max(end, next_minute(scope.value("select max(occurred_at) from click_lists") or datetime.min))
    as_of = to_utc(at, "--at")
    if scope.value("select last_at is null from data_period"):
        raise NewsrecError("--at needs data with times, and this data has none.")
    if (first := scope.value("select min(due_at) from first_reads")) is None or as_of <= first:
        raise NewsrecError(f"--at {as_of} is before anything was read. The first read: {first or 'none'}.")
    return min(as_of, end), as_of
