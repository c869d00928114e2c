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
        con.execute("insert into group_metrics values (1, 'topn', 'auto', 'all', 1, $1, 'mrr', 1)", [GONE])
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
