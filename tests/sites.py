"""Small simulated files for the ranking tests."""

import polars as pl
from rows import at, insert, insert_lists

import newsrec
from newsrec.simulation import Site


def load_site(db, *, readers=60, stories=150, days=10, reads=1500, lists=700, seed=0):
    """Stories, events and impressions."""
    site = Site(readers, stories, days, seed)
    newsrec.load([site.stories(), site.events(reads), site.impressions(lists, 6)], db=db, simulated=True)
    return db


def insert_reads(warehouse, *reads):
    """Events from (reader, story, hours after the start) triples."""
    rows = [(user, story, at(hours=hours)) for user, story, hours in reads]
    insert(warehouse, "raw_events", pl.DataFrame(rows, ["user_id", "article_id", "occurred_at"], orient="row"))


def insert_shown(warehouse, *lists):
    """Impressions from (reader, "a+ b", minutes after the start) triples."""
    insert_lists(warehouse, [{"user_id": u, "shown": shown, "shown_at": at(minutes=m)} for u, shown, m in lists])
