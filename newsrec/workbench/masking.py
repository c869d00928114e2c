"""Hiding readers' ids where they turn up in free text, such as a title or a class that a reader typed.

Text is changed only where it can hardly be anything but an id: a reader may be called `sport`, or share a story's id.
"""

import re
from collections.abc import Iterable, Mapping

import polars as pl

from newsrec.warehouse.connection import Connection

MASK = "[reader]"

_FREE_TEXT = {
    *("title", "name", "source", "slice", "send", "experiment", "arm"),
    *("model", "entry", "feature_set", "versus_model", "versus_feature_set"),
}
_IDS_AT_ONCE = 50_000
# Shorter ids cannot be told from the ordinary numbers and words of a headline.
_IDS = r"""
    with ids as (
        select user_id as id from raw_histories
        union select unnest([user_id, cookie_id]) from (
            select user_id, cookie_id from raw_ratings union select user_id, cookie_id from raw_events
            union select user_id, cookie_id from raw_impressions union select user_id, cookie_id from raw_readers
        )
    )
    select distinct lower(id) from ids
    where length(id) >= case when regexp_full_match(id, '-?\d+') then 8 else 5 end
        and id not in (select article_id from articles)
        and lower(id) not in (select lower(section) from articles where section is not null)
"""


def mask_readers(db: Connection, tables: Mapping[str, Iterable[str]]) -> None:
    """Change the text columns of these temporary tables. Sections, and the publisher's own classes, never change."""
    ids = db.frame(_IDS).to_series()
    unlike_words = ids.filter(ids.str.contains(r"[\d@.]|[-_].*[-_]"))
    # A story's id is its address if no list names it, and only such ids as these are out of place in an address.
    unmistakable = unlike_words.filter(unlike_words.str.contains(r"@|^[\w.-]{16,}$"))
    for table, columns in tables.items():
        for column in {*columns} & {*_FREE_TEXT, "article_id", "class"}:
            others = "anti join article_classes using (class)" if column == "class" else ""
            texts = db.frame(f"select distinct {column} from {table} {others}").to_series().drop_nulls()
            if column == "class":
                changes = _typed_classes(texts, ids, unlike_words)
            else:
                changes = _masked(texts, unmistakable if column == "article_id" else unlike_words)
            frame = pl.DataFrame([*changes.items()], {"text": pl.String, "masked": pl.String}, orient="row")
            with db.lend(frame, "changes"):
                db.execute(f"update {table} set {column} = masked from changes where {column} = text")


def _masked(texts: pl.Series, ids: pl.Series) -> dict[str, str]:
    """The texts in which an id stands whole, and not as part of a longer word or number, with what they become."""
    changes = {}
    for text, found in _found_in(texts, texts.str.to_lowercase(), ids).items():
        any_id = "|".join(map(re.escape, sorted(found, key=len, reverse=True)))
        changes[text] = re.sub(rf"(?<![^\W_])({any_id})(?![^\W_])", MASK, text, flags=re.IGNORECASE)
    return changes


def _typed_classes(classes: pl.Series, ids: pl.Series, unlike_words: pl.Series) -> dict[str, str]:
    """A class has lost its punctuation, so it is compared by its letters and digits, and is hidden whole."""
    letters, telling = _letters(classes), _letters(unlike_words)
    holding = _found_in(classes, letters, telling.filter(telling.str.len_chars() >= 5))
    return dict.fromkeys([*holding, *classes.filter(letters.is_in(_letters(ids).implode()))], MASK)


def _letters(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"[\W_]", "")


def _found_in(texts: pl.Series, searched: pl.Series, ids: pl.Series) -> dict[str, set[str]]:
    """The ids that occur in each text's `searched` form, for the texts that have any."""
    found: dict[str, set[str]] = {}
    for start in range(0, len(ids), _IDS_AT_ONCE):
        hits = searched.str.extract_many(ids.slice(start, _IDS_AT_ONCE).to_list(), overlapping=True)
        has_any = hits.list.len() > 0
        for text, some in zip(texts.filter(has_any), hits.filter(has_any).to_list(), strict=True):
            found.setdefault(text, set()).update(some)
    return found
