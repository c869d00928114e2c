"""Whose lists `recommend` makes."""

import polars as pl

from newsrec.serving.server import Server
from newsrec.tasks import Task

# A cookie stands for the reader who last logged in on it.
_OWNERS = """
    select cookie_id, arg_max(user_id, (logged_in_at, user_id)) as reader from logins
    where logged_in_at < $1::timestamp or $1 is null
    group by cookie_id
"""
_LISTS = """
    with named as (
        select w.place, w.user_id as asked_as, coalesce(l.reader, w.user_id) as user_id
        from wanted as w left join cookie_owners as l on w.user_id = l.cookie_id
    ),
    known as (
        select user_id from stored_first_reads where read_at < $1 and user_id in (select user_id from named)
        union select user_id from click_lists where occurred_at < $1 and user_id in (select user_id from named)
            and history_id in (select history_id from histories)
    ),
    latest as (
        select user_id, arg_max(history_id, (occurred_at, group_id)) as history_id from click_lists where not $2
        group by user_id
    )
    select named.asked_as, named.user_id, null::varchar as page_article_id, latest.history_id,
        known.user_id is null as is_fallback
    from named left join known using (user_id) left join latest using (user_id) order by named.place
"""


def readers_lists(server: Server, readers: list[str], task: Task) -> pl.DataFrame:
    """For `Server.made`: a list for each of these readers, or with none for all who were known by then.

    It leaves the table `cookie_owners` in the scope.
    """
    scope, occasion = server.scope, server.occasion
    scope.materialise("first_reads")
    if readers:
        wanted = pl.DataFrame({"user_id": readers}).unique(maintain_order=True)
    else:
        wanted = scope.frame("select user_id from readers where first_seen_at < $1 order by user_id", occasion.as_of)
    scope.replace("cookie_owners", _OWNERS, occasion.as_of if occasion.is_replay else None)
    with scope.lend(wanted.with_row_index("place"), "wanted"):
        return scope.frame(_LISTS, occasion.as_of, task.pools_histories)
