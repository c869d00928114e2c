"""`related`: what to read next, under each story."""

from typing import Unpack

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.names import Ids, as_ids
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log
from newsrec.rules.options import RuleOptions, Rules
from newsrec.serving.model import Choice
from newsrec.serving.occasion import When
from newsrec.serving.server import Server, serving
from newsrec.tasks import LISTS_FOR_STORIES
from newsrec.tasks.schedule import Length
from newsrec.warehouse.definitions import statement
from newsrec.warehouse.settings import Moment, utc_now

ANY_STORY = "*"  # stands for the page in the list for no particular story
MOST_PAGES = 3000  # that `all` covers

_COLUMNS = ("page_article_id", "rank", "article_id", "title", "url", "score", "reason", "is_fallback")
_LISTS = """
    select w.asked_as, null::varchar as user_id, b.article_id as page_article_id, null::bigint as history_id,
        b.article_id is null as is_fallback
    from wanted as w left join stored_story_basics as b on w.asked_as = b.article_id and b.available_at < $1
    order by w.place
"""


def related(
    stories: Ids = (),
    *,
    db: PathLike = DEFAULT_DB,
    all: bool = False,
    k: int = 10,
    at: Moment | None = None,
    timezone: str | None = None,
    every: Length | None = None,
    max_data_age: Length | None = None,
    model: Choice = None,
    cluster: str | None = None,
    **rules: Unpack[RuleOptions],
) -> pl.DataFrame:
    """The `k` stories to offer any visitor under each of these `stories`, as of `at`: by default, the end of the data.

    `all` covers the stories that are still being read, and adds the list for no particular story, as the page `*`.
    An unknown story gets that list, with `is_fallback` set. The other keywords are those of `recommend`.
    The lists replace these stories' earlier ones in the table `related_stories`.
    """
    pages, editors_rules = as_ids(stories), Rules.of(rules)
    if bool(pages) == all:
        raise NewsrecError("Name the stories (or a file of them, with --stories), or else give --all.")
    if len(editors_rules.withheld):
        raise NewsrecError("These exclusions name readers, and a read-next list is the same for every visitor.")
    with serving(db, When(at, timezone, every, max_data_age), cluster) as server:
        if not server.occasion.last_at:
            raise NewsrecError(f"Read-next lists need {LISTS_FOR_STORIES.needs}, and this data has no times.")
        [fitted] = server.models(LISTS_FOR_STORIES, [model])
        lists = _lists(server, pages or _still_read(server))
        made = pl.concat(server.made(LISTS_FOR_STORIES, fitted, editors_rules, k, lists))
        made = made.rename({"asked_as": "page_article_id"}).select(_COLUMNS)
        made = made.filter(pl.col("article_id") != pl.col("page_article_id"))
        if made.is_empty():
            raise NewsrecError(
                "Every list is empty: all other stories are withdrawn or ruled out. Nothing was written or stored. "
                "Loosen the rules, or load newer stories."
            )
        _store(server, made, None if all else pages)
        server.say_when()
    if unknown := [*lists.filter("is_fallback", pl.col("asked_as") != ANY_STORY)["asked_as"]]:
        log.info("Note: %s story id(s) are unknown, such as %s, and get the fallback.", f"{len(unknown):,}", unknown[0])
    return made


def _still_read(server: Server) -> list[str]:
    server.scope.materialise("story_counts", "story_basics")
    occasion = server.occasion
    pages = server.scope.frame(statement("upkeep/pages_being_read"), occasion.known_until, occasion.as_of).to_series()
    if len(pages) > MOST_PAGES:
        log.info(
            "Note: of the %s stories being read, --all covers the busiest %s.", f"{len(pages):,}", f"{MOST_PAGES:,}"
        )
    return [*pages.head(MOST_PAGES), ANY_STORY]


def _lists(server: Server, pages: list[str]) -> pl.DataFrame:
    wanted = pl.DataFrame({"asked_as": pages}).unique(maintain_order=True).with_row_index("place")
    server.scope.materialise("story_basics")
    with server.scope.lend(wanted, "wanted"):
        return server.scope.frame(_LISTS, server.occasion.as_of)


def _store(server: Server, made: pl.DataFrame, pages: list[str] | None) -> None:
    db = server.warehouse
    with db.transaction():
        db.execute(
            "delete from related_stories where coalesce(list_contains($1::varchar[], page_article_id), true)", pages
        )
        db.append("related_stories", made.drop("title", "url").with_columns(**server.stamps(utc_now())))
