"""GA4, Snowplow, Segment and WordPress."""

import json
from datetime import datetime

import polars as pl
import pytest
from exports import events, rows, write

import newsrec
from newsrec import NewsrecError

STORY = "https://example.com/news/big-story"


def ga4(name, url, second=0, engaged=None, **more):
    values = {"page_location": ("string_value", url), "cms": ("double_value", 7.0), "email": ("string_value", "a@b.c")}
    values |= {"engagement_time_msec": ("int_value", engaged)} if engaged else {}
    blank = dict.fromkeys(["string_value", "int_value", "double_value"])
    parameters = [{"key": key, "value": blank | {kind: value}} for key, (kind, value) in values.items()]
    event = {"event_timestamp": str((1717171200 + second) * 10**6), "event_name": name, "user_pseudo_id": "12.340"}
    return event | {"user_id": None, "event_params": parameters, "device": {"category": "mobile"}} | more


def json_lines(path, *records):
    return write(path, *map(json.dumps, records))


@pytest.mark.parametrize("form", ["json", "parquet", "csv"])
def test_ga4(db, tmp_path, form):
    export = [ga4("page_view", f"{STORY}?gclid=1"), ga4("scroll", STORY, 20, 12_000), ga4("click", STORY, 30)]
    export += [ga4("user_engagement", STORY, 40, 8_500), ga4("page_view", "https://example.com/", 50)]
    export += [ga4("screen_view", STORY, 60, user_id="member")]
    path = tmp_path / f"events.{form}"
    if form == "json":
        json_lines(path, *export)
    elif form == "parquet":
        pl.read_ndjson("\n".join(map(json.dumps, export)).encode()).write_parquet(path)
    else:
        flat = [event | {"event_params": json.dumps(event["event_params"]), "device": ""} for event in export]
        pl.DataFrame(flat).write_csv(path)
    assert newsrec.load(path, db=db, timezone="Asia/Tokyo", drop="event_params.email").files["left_out"].item() == 3
    assert events(db) == [f"member {STORY} 2024-05-31 16:00:00", f"member {STORY} 2024-05-31 16:01:00"]
    device = None if form == "csv" else "mobile"
    kept = "select read_seconds, extra['device.category'], extra['event_params.email'] from events order by occurred_at"
    assert rows(db, kept) == [(20.5, device, None), (None, device, None)]
    newsrec.load(path, db=db, map={"article_id": "event_params.cms"})
    assert rows(db, "select article_id, count(*) from events group by all") == [("7", 3)]


def test_a_ga4_shard_with_no_consent_loads_and_a_later_one_adds_engaged_time(db, tmp_path):
    nameless = {key: value for key, value in ga4("page_view", STORY).items() if not key.startswith("user_")}
    assert newsrec.load(json_lines(tmp_path / "0.json", nameless), db=db).files["left_out"].item() == 1
    newsrec.load(json_lines(tmp_path / "1.json", ga4("page_view", STORY)), db=db)
    newsrec.load(json_lines(tmp_path / "2.json", ga4("user_engagement", STORY, 900, 42_000)), db=db)
    assert rows(db, "select user_id, read_seconds from events") == [("12.340", 42)]


def test_snowplow_with_a_header_without_one_and_as_page_views(db, tmp_path):
    header = "event,user_id,domain_userid,page_url,collector_tstamp,derived_tstamp,se_action"
    times = {"00:00": "page_view", "00:10": "page_ping", "00:20": "page_ping", "09:00": "page_ping", "09:05": "struct"}
    lines = [f"{name},,c1,{STORY},2024-01-01 11:00:00,2024-01-01 10:{time},subscribe" for time, name in times.items()]
    cells = dict.fromkeys(range(131), "") | {5: "page_view", 13: "203.0.113.7", 15: "c2", 29: STORY, 30: '"Big'}
    enriched = "\t".join((cells | {77: "Googlebot/2.1", 124: "2024-01-02 10:00:00.000", 126: "page_view"}).values())
    views = ["page_view_id,domain_userid,start_tstamp,page_url,engaged_time_in_s", f"p1,c3,2024-01-03 10:00,{STORY},35"]
    files = {"a.csv": [header, *lines], "part-0": [enriched], "views.csv": views}
    newsrec.load([write(tmp_path / name, *content) for name, content in files.items()], db=db)
    assert rows(db, "select user_id, read_seconds from events order by 1") == [("c1", 30), ("c2", None), ("c3", 35)]
    assert rows(db, "select user_id from bots") == [("c2",)]
    assert rows(db, "select distinct event_type from other_events order by 1") == [("page_ping",), ("subscribe",)]
    assert b"203.0.113" not in db.read_bytes()


def test_nested_fields_are_mapped_and_remembered(db, tmp_path):
    def call(kind, hour, **more):
        context = {"ip": "203.0.113.7", "locale": "da"}
        return {
            "type": kind,
            "anonymousId": "c1",
            "timestamp": f"2024-01-01T{hour:02}:00:00Z",
            "context": context,
        } | more

    page = {"properties": {"url": STORY}, "userId": None, "event": None}
    first = json_lines(
        tmp_path / "1.jsonl", call("page", 1, **page), call("track", 2, **page | {"event": "Subscribed"})
    )
    with pytest.raises(NewsrecError, match=r"properties\.url"):
        newsrec.load(first, db=db, map="url=properties.link")
    newsrec.load(first, db=db, map="url=properties.url")
    newsrec.load(json_lines(tmp_path / "2.jsonl", call("page", 3, **page), call("identify", 4, userId="ann")), db=db)
    assert (
        rows(db, "select user_id, article_id, extra['context.locale'], extra['context.ip'] from events")
        == [("ann", STORY, "da", None)] * 2
    )
    assert rows(db, "select event_type from other_events") == [("Subscribed",), ("identify",)]


def test_a_field_of_a_json_cell_can_be_mapped(db, tmp_path):
    for day in (1, 2):
        row = {"user_id": "u", "time": f"2024-01-0{day}", "properties": json.dumps({"story": {"id": day}})}
        pl.DataFrame([row]).write_csv(tmp_path / "a.csv")
        newsrec.load(tmp_path / "a.csv", db=db, map="article_id=properties.story.id" if day == 1 else None)
    assert rows(db, "select article_id from events") == [("1",), ("2",)]


def test_wordpress(db, tmp_path):
    html = "<h2>One</h2><p>It <b>op</b>ens &amp; closes.</p><script>track()</script><p>Two<br>lines</p>"
    post = {"id": 3, "date": "2024-05-13T12:00:00", "date_gmt": "2024-05-13T03:00:00", "link": STORY, "tags": [5]}
    post |= {"status": "publish", "title": {"rendered": "Mayor&#8217;s <em>bridge</em>"}, "content": {"rendered": html}}
    path = write(tmp_path / "posts.json", json.dumps([post, post | {"id": 4, "status": "draft", "link": f"{STORY}-2"}]))
    newsrec.load(path, db=db, timezone="Asia/Tokyo")
    assert rows(db, "select title, body, published_at, url from articles where withdrawn_at is null") == [
        ("Mayor’s bridge", "One\nIt opens & closes.\nTwo\nlines", datetime(2024, 5, 13, 3), STORY)
    ]
