"""Small exports for the tests of loading."""

import duckdb

import newsrec

EVENTS = "user_id,article_id,timestamp"


def write(path, *lines, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding=encoding)
    return path


def rows(db, query):
    return newsrec.sql(query, db=db).rows()


def events(db):
    """The events that count, each as "reader story time"."""
    return sorted(line for (line,) in rows(db, "select concat_ws(' ', user_id, article_id, occurred_at) from events"))


def changes(loaded):
    """New, replaced, unchanged and removed, for each file."""
    return loaded.files.select("new", "replaced", "unchanged", "removed").rows()


# Ids that number rows by their order in the files are left out, and a list is told by its stories.
_CLEAN = {
    "events": "select * exclude (event_id, extra), list_sort(map_entries(extra))::varchar from events",
    "other_events": "select * exclude (event_id, extra), list_sort(map_entries(extra))::varchar from other_events",
    "ratings": "select user_id, article_id, rated_at, rating, is_first, linked_at from ratings",
    "impressions": """
        select * exclude (shown_id, group_id, extra), list_sort(list(article_id) over (partition by group_id))::varchar,
            group_id = min(shown_id) over (partition by group_id)
        from impressions
    """,
    "articles": "select * replace (extra::varchar as extra) from articles",
    "readers": "select * replace (extra::varchar as extra) from readers",
    "article_classes": "from article_classes",
    "bots": "from bots",
}


def clean_views(db):
    with duckdb.connect(db, read_only=True) as con:
        return {name: con.sql(f"from ({query}) order by all").fetchall() for name, query in _CLEAN.items()}
