"""The fields that newsrec reads, and the usual names of their columns."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

Kind = Literal["stories", "ratings", "events", "impressions", "histories", "readers"]

# Besides its own name. Of two columns that fit, the one named earlier here is taken.
_USUAL_NAMES = {
    "user_id": "user reader_id reader person_id visitor_id visitor uid member_id customer_id subscriber_id",
    "cookie_id": "user_pseudo_id anonymous_id client_id domain_userid cookie browser_id",
    "article_id": "item_id story_id news_id content_id doc_id post_id article item story",
    "url": "canonical_url article_url story_url page_url page_location permalink link page_path path page",
    "timestamp": "occurred_at rated_at shown_at read_at viewed_at event_timestamp event_time impression_time "
    "datetime date_and_time ts created_at time date event_date sent_at served_at delivered_at recommended_at",
    "event_type": "event_name event action interaction_type interaction",
    "is_strong": "",
    "rating": "user_rating stars",
    "impression_id": "list_id slate_id impression",
    "clicked": "is_clicked was_clicked click label",
    "clicked_at": "click_time",
    "position": "rank slot",
    "placement": "widget widget_id widget_name placement_id module list_name",
    "read_seconds": "engaged_seconds engaged_time_in_s engaged_time_seconds engagement_seconds engaged_secs "
    "dwell_seconds active_seconds seconds_on_page time_on_page_seconds read_time_seconds reading_seconds",
    "read_ms": "engaged_ms engaged_time_ms engagement_time_msec engagement_time_ms active_ms read_time_ms",
    "user_agent": "http_user_agent ua context.user_agent",
    "is_bot": "bot is_crawler crawler is_robot robot is_spider spider_or_robot",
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
    "vector": "embedding embeddings story_vector text_embedding document_vector contrastive_vector",
    "published_at": "published published_time published_date publish_date publish_time publication_date pub_date "
    "date_published first_published",
    "withdrawn_at": "unpublished_at removed_at deleted_at",
    "updated_at": "updated modified_at modified last_modified",
}
FIELDS = tuple(_USUAL_NAMES)
STORY_TEXT = ("title", "abstract", "body", "section", "subsection")
ANSWERS = ("relevant", "novelty", "readability", "authority")

_READER = ("user_id", "cookie_id", "user_agent", "is_bot")
_LOG = (*_READER, "article_id", "timestamp", "url", *STORY_TEXT, "classes", "published_at")
_READ = ("event_type", "read_seconds", "read_ms")
_SHOWN = ("impression_id", "clicked", "clicked_at", "position", "placement", "device", "page_article_id")
_DATES = ("published_at", "withdrawn_at", "updated_at")
FIELDS_OF: dict[Kind, tuple[str, ...]] = {
    "stories": ("article_id", "url", *STORY_TEXT, "source", "classes", "vector", *_DATES),
    "ratings": (*_LOG, "rating", "source", *ANSWERS, "page_ms", "mouse_ms", *_READ),
    "events": (*_LOG, *_READ, "is_strong", "page_ms", "placement"),
    "impressions": (*_LOG, *_SHOWN),
    "readers": _READER,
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
