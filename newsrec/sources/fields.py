"""The fields that newsrec reads, and the usual names of their columns."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

Kind = Literal["stories", "ratings", "events", "impressions", "histories"]

# Besides its own name. Of two columns that fit, the one named earlier here is taken.
_USUAL_NAMES = {
    "user_id": "user reader_id reader person_id visitor_id visitor uid member_id customer_id subscriber_id",
    "cookie_id": "user_pseudo_id anonymous_id client_id domain_userid",
    "article_id": "item_id story_id news_id content_id doc_id post_id article item story",
    "url": "canonical_url article_url story_url page_url page_location permalink link page_path path page",
    "timestamp": "occurred_at rated_at shown_at read_at viewed_at event_timestamp event_time impression_time "
    "datetime date_and_time ts created_at time date event_date",
    "event_type": "event_name event action interaction_type interaction",
    "is_strong": "",
    "rating": "user_rating stars",
    "impression_id": "list_id slate_id impression",
    "clicked": "is_clicked was_clicked click label",
    "clicked_at": "click_time",
    "position": "rank slot",
    "device": "device_type device_category",
    "page_article_id": "",
    "relevant": "relevance",
    "novelty": "",
    "readability": "",
    "authority": "",
    "page_ms": "dwell_ms",
    "mouse_ms": "",
    "title": "headline page_title",
    "abstract": "summary subtitle description standfirst excerpt teaser",
    "body": "text content",
    "source": "feed feed_title feed_id publication publisher",
    "section": "category desk",
    "subsection": "subcategory",
    "classes": "tags topics keywords categories tag topic",
    "published_at": "published published_time published_date publish_date publish_time publication_date pub_date "
    "date_published first_published",
    "withdrawn_at": "unpublished_at removed_at deleted_at",
    "updated_at": "updated modified_at modified last_modified",
}
FIELDS = tuple(_USUAL_NAMES)
STORY_TEXT = ("title", "abstract", "body", "section", "subsection")
ANSWERS = ("relevant", "novelty", "readability", "authority")

_LOG = ("user_id", "cookie_id", "article_id", "timestamp", "url", *STORY_TEXT, "classes", "published_at")
FIELDS_OF: dict[Kind, tuple[str, ...]] = {
    "stories": ("article_id", "url", *STORY_TEXT, "source", "classes", "published_at", "withdrawn_at", "updated_at"),
    "ratings": (*_LOG, "rating", "source", *ANSWERS, "page_ms", "mouse_ms"),
    "events": (*_LOG, "event_type", "is_strong"),
    "impressions": (*_LOG, "impression_id", "clicked", "clicked_at", "position", "device", "page_article_id"),
}


@lru_cache(maxsize=10_000)
def plain(name: str) -> str:
    """A name without case, spaces or punctuation, so that `userId` and `User ID` are `user_id`."""
    return re.sub(r"[\W_]+", "", name).casefold()


USUAL_NAMES = {field: [plain(name) for name in (field, *names.split())] for field, names in _USUAL_NAMES.items()}
FIELD_BY_NAME = {name: field for field, names in USUAL_NAMES.items() for name in names}


def find(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column with the first of these names, however it is spelled."""
    by_name = {plain(column): column for column in reversed(list(columns))}
    return next((by_name[name] for name in map(plain, names) if name in by_name), None)


def find_all(columns: Iterable[str], wanted: Mapping[str, str]) -> dict[str, str]:
    """`wanted` with each name spelled as in `columns`, and without the names that are not there."""
    return {field: column for field, name in wanted.items() if (column := find(columns, [name]))}
