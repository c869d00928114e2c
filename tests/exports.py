"""Small exports for the tests of loading."""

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
