import re

import duckdb
from exports import EVENTS, events, rows, write

import newsrec

GONE = "-88452987812994"


def test_a_forgotten_reader_is_in_no_table_no_byte_and_no_later_load(db, tmp_path, cli):
    def export(number):
        sound = [f"{user},a,2024-01-0{number}" for user in (GONE, "kept", f"kept{number}")]
        write(tmp_path / "in/events.csv", EVENTS, *sound, f"{GONE},a,noon", "kept,a,noon")
        write(tmp_path / "in/stories.csv", "id,title,author_id", f"a,Title {number},{GONE}")
        write(tmp_path / "in/shown.csv", f"{EVENTS},clicked", f"{GONE},a,2024-01-0{number},1")
        return newsrec.load(tmp_path / "in", db=db)

    export(1)
    with duckdb.connect(db) as con:
        con.execute("insert into group_metrics values (1, 'topn', 'auto', 'all', 1, $1, 'mrr', 1, 1)", [GONE])
        con.execute("create table my_pairs as select 'kept' as user_id, $1 as other_user_id", [GONE])
    assert GONE.encode() in db.read_bytes()

    result = cli("forget", GONE, "--format", "csv")
    assert [line for line in result.stdout.split()[1:] if not line.startswith("stored_")] == [
        f"{table},1" for table in ("group_metrics", "my_pairs", "raw_events", "raw_impressions", "rejected_rows")
    ]
    assert GONE.encode() not in db.read_bytes()

    assert any("2 row(s) left out: a forgotten reader" in note for note in export(2).notes)
    assert GONE.encode() not in db.read_bytes()
    assert [event.split()[0] for event in events(db)] == ["kept", "kept", "kept1", "kept2"]
    assert rows(db, "select text from rejected_rows") == [("kept,a,noon",)] * 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", db.name]


def test_each_forgotten_reader_stays_forgotten(db, tmp_path):
    newsrec.forget(1, db=db)
    newsrec.forget(["it's"], db=db)
    newsrec.load(write(tmp_path / "a.csv", EVENTS, *(f"{user},a,2024-01-01" for user in (1, "it's", "01"))), db=db)
    assert events(db) == ["01 a 2024-01-01 00:00:00"]


def test_forget_follows_cookies_and_reaches_urls_and_other_schemas(db, tmp_path):
    ann, site = "ann.berg@example.com", "https://example.com/news"
    visits = [
        ("", "phone-7f3", "a-1"),
        (ann, "phone-7f3", "a-2"),
        (ann, "tablet-9c1", "a-3"),
        ("bo", "tablet-9c1", "a-4"),
    ]
    visits += [("", "tablet-9c1", "a-5"), ("bo", "desk", "a-6?from=Ann.Berg%40example.com&n=17")]

    def load(name, visits):
        lines = [f"{u},{cookie},{site}/{page},2024-01-01 0{page[2]}:00,/share/{ann}" for u, cookie, page in visits]
        newsrec.load(write(tmp_path / name, "user_id,client_id,url,timestamp,referrer", *lines), db=db)

    def left():
        assert not re.search(rb"(?i)ann\.berg|phone-7f3|tablet-9c1", db.read_bytes())
        return rows(db, "select user_id, hour(occurred_at) from events order by 2")

    load("1.csv", visits)
    newsrec.load(write(tmp_path / "readers.csv", "user_id,invited_by", f"{ann},", f"bo,{ann}"), db=db)
    with duckdb.connect(db) as con:
        con.execute('create schema crm; create table crm.plans as select $1 as "User ID" union select $2', [ann, "bo"])
        con.execute("create table crm.devices as select 'phone-7f3' as anonymousId")
        con.execute("create table mails as select upper($1) as address, 1 as opens", [ann])
    removed = dict(newsrec.forget(ann, db=db).rows())
    assert {name: removed[name] for name in ("crm.plans", "crm.devices", "mails", "raw_events")} == {
        "crm.plans": 1,
        "crm.devices": 1,
        "mails": 1,
        "raw_events": 3,
    }
    assert left() == [("bo", 4), ("bo", 5), ("bo", 6)]
    load("2.csv", visits[::-1])
    assert left() == [("bo", 4), ("bo", 5), ("bo", 6)]
    load("3.csv", [("", "laptop", "a-7")])
    load("4.csv", [(ann, "laptop", "a-8")])
    assert len(left()) == 3


def test_a_short_id_is_erased_only_where_it_is_labelled_as_a_person(db, tmp_path):
    lines = ["17,/news/9,2024-01-01,", "18,/news/17?uid=17,2024-01-01,17"]
    newsrec.load(write(tmp_path / "a.csv", "user_id,url,timestamp,scroll", *lines), db=db)
    newsrec.forget(17, db=db)
    assert rows(db, "select article_id, page, extra['scroll'] from raw_events") == [
        ("/news/17", "/news/17?uid=forgotten", "17")
    ]
