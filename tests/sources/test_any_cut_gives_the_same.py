"""However one site's logs are cut, shuffled, overlapped and renamed, the clean views are those of one load."""

import random
import shutil
from datetime import datetime, timedelta

import polars as pl
import pytest
from exports import clean_views

import newsrec


def site(draw):
    """Views by URL, lists and ratings, by readers who share devices and are often logged out. Some rows come twice."""

    def visit():
        user = draw.choice(["ann", "bo", "cy", None, None, "0"])
        time = datetime(2024, 1, 1) + timedelta(seconds=draw.randrange(3 * 86400))
        return {"user_id": user, "client_id": f"c{draw.randrange(8)}", "timestamp": time}

    def view():
        path = draw.choice([f"/news/story-{draw.randrange(9)}", f"/read?nid={draw.randrange(3)}", "/news", "/login"])
        url = f"https://example.com{path}" + draw.choice(["", "", "#top", "&x=1" if "?" in path else "?x=1"])
        kind = draw.choice(["page_view", "page_view", "like", "scroll"])
        return visit() | {
            "url": url,
            "title": path + draw.choice(["", "!"]),
            "event": kind,
            "referrer": draw.choice(["a", None]),
        }

    def shown(number):
        head = visit() | {"impression_id": number % 5, "widget": draw.choice(["top", "side"])}
        return [
            head
            | {
                "timestamp": head["timestamp"] + timedelta(seconds=slot),
                "article_id": f"s{story}",
                "position": 2 * slot,
            }
            | {"clicked": draw.choice([1, None, None, None])}
            for slot, story in enumerate(draw.sample(range(9), 4))
        ]

    logs = {
        "views": [view() for _ in range(120)],
        "shown": [row for number in range(25) for row in shown(number)],
        "rated": [
            visit() | {"item_id": f"s{draw.randrange(9)}", "rating": draw.choice([1, 5, None])} for _ in range(30)
        ],
    }
    logs["views"].append(view() | {"timestamp": datetime(2042, 1, 1)})
    return {name: rows + draw.sample(rows, 5) for name, rows in logs.items()}


def save(rows, path):
    frame = pl.DataFrame(rows, infer_schema_length=None)
    {".csv": frame.write_csv, ".parquet": frame.write_parquet, ".jsonl": frame.write_ndjson}[path.suffix](path)
    return path


@pytest.mark.parametrize("seed", range(4))
def test_any_cut_gives_the_same_clean_views(db, tmp_path, seed):
    draw, whole = random.Random(seed), shutil.copy(db, tmp_path / "whole.duckdb")
    logs = site(draw)
    if seed % 2:
        logs["stories"] = [{"id": f"s{n}", "url": f"/news/story-{n}", "section": "city"} for n in range(7)]
    newsrec.load([save(rows, tmp_path / f"{name}.csv") for name, rows in logs.items()], db=whole)

    pieces = []
    for rows in logs.values():
        rows = sorted(rows, key=lambda row: row.get("timestamp", 0)) if seed < 2 else draw.sample(rows, len(rows))
        first, second = sorted(draw.sample(range(1, len(rows)), 2))
        pieces += [rows[:first], rows[max(first - draw.randrange(20), 0) : second], rows[second:]]
    draw.shuffle(pieces)
    while pieces:
        names = draw.sample(["export.csv", "export.parquet", "part-1.jsonl", "part-2.csv"], draw.randint(1, 3))
        newsrec.load([save(pieces.pop(), tmp_path / name) for name in names if pieces], db=db)
        assert newsrec.sql("from stale_inputs", db=db).is_empty()
    found, expected = clean_views(db), clean_views(whole)
    assert {view: set(found[view]) ^ set(expected[view]) for view in found if found[view] != expected[view]} == {}
    assert all(len(expected[view]) > 10 for view in ("events", "impressions", "ratings"))
