"""Each way of saving a table gives the rows of the clean file, or a message that names the cause."""

import bz2
import gzip
import json
import tempfile
import zipfile
from datetime import datetime

import polars as pl
import pytest
import xlsxwriter
from exports import EVENTS, events, rows, write

import newsrec
from newsrec import NewsrecError
from newsrec.sources import values
from newsrec.sources.files import found_files
from newsrec.sources.formats import read_table, text
from newsrec.sources.layouts import plan_for
from newsrec.sources.options import Options
from newsrec.sources.parsing import Parser
from newsrec.sources.times import times

CLEAN = """user_id,article_id,timestamp,rating,tags
007,a1,2024-01-15 08:30:00,4.5,café|sport
-8845298781299428018,a2,2024-02-01 19:05:10,3,Müller’s
"""
FRAME = pl.read_csv(CLEAN.encode(), schema_overrides={"user_id": pl.String}, try_parse_dates=True)
EXPECTED = [
    ("007", "a1", datetime(2024, 1, 15, 8, 30), 4.5, ["café", "sport"]),
    ("-8845298781299428018", "a2", datetime(2024, 2, 1, 19, 5, 10), 3.0, ["Müller’s"]),
]
HEADER, FIRST, SECOND = CLEAN.splitlines()
SAVED = {
    "clean.csv": CLEAN.encode(),
    "semicolons.csv": CLEAN.replace(",", ";").replace("4.5", "4,5").encode(),
    "tabs.tsv": CLEAN.replace(",", "\t").encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old_mac.csv": CLEAN.replace("\n", "\r").encode(),
    "quoted.csv": FRAME.write_csv(quote_style="always").encode(),
    "typed.inter": CLEAN.replace(HEADER, "user_id:token,item_id:token,timestamp:float,rating:float,tags").encode(),
    "broken_header.csv": CLEAN.replace("user_id", '"User\nID"').encode(),
    "part-00000": gzip.compress(CLEAN.encode()),
    "titled.csv": f"Ratings, January\n# made by the CMS\n\n{CLEAN}".encode(),
    "padded.csv": f"{HEADER}\n\n{FIRST}\n,,,,\n{HEADER}\n{SECOND}\nTotal,,,7.5,\n(2 rows)\n".encode(),
    "spelled.csv": CLEAN.replace(HEADER, "User ID,itemId,TIME,Rating,Keywords").encode(),
    "tags.csv": CLEAN.replace("café|sport", '"café, sport"').encode(),
    "tags2.csv": CLEAN.replace("café|sport", "café;sport;").encode(),
    "day_first.csv": CLEAN.replace("2024-01-15", "15/01/2024").replace("2024-02-01", "01/02/2024").encode(),
    "month_first.csv": CLEAN.replace("2024-01-15", "1/15/2024").replace("2024-02-01", "2/1/2024").encode(),
    "two_columns.csv": CLEAN.replace("timestamp", "date,time").replace(" ", ",").encode(),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
    "lines.jsonl": FRAME.with_columns(pl.col("tags").str.split("|")).write_ndjson().encode(),
    "array.json": json.dumps(json.loads(FRAME.write_json()), indent=1).encode(),
}


def parsed(source):
    with found_files(source) as [file]:
        return list(Parser(plan_for(read_table(file), Options()), Options()))


def sound_rows(source):
    batches = parsed(source)
    assert all(batch.rejected.is_empty() for batch in batches)
    sound = pl.concat(batch.rows for batch in batches).drop_nulls("user_id")
    return sound.select("user_id", "article_id", "timestamp", "rating", "classes").rows()


@pytest.mark.parametrize("name", SAVED)
def test_text_files(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert sound_rows(tmp_path / name) == EXPECTED


def test_workbooks_parquet_and_frames(tmp_path):
    FRAME.write_excel(tmp_path / "a.xlsx", position="B4", column_totals=["rating"])
    FRAME.write_parquet(tmp_path / "a [1].parquet")
    for source in (tmp_path / "a.xlsx", tmp_path / "a [1].parquet", FRAME, FRAME.lazy()):
        assert sound_rows(source) == EXPECTED


def test_pandas_frames():
    pandas = pytest.importorskip("pandas")
    assert sound_rows(pandas.DataFrame(FRAME.to_dict(as_series=False)).set_index("user_id")) == EXPECTED


@pytest.mark.parametrize(
    "written",
    [
        *("2024-05-31T16:00:00Z", "2024-05-31 18:00:00+02:00", "2024-05-31T11:30:00.000-0430"),
        *("2024-05-31 16:00:00.000000 UTC", "Fri, 31 May 2024 16:00:00 GMT", "May 31, 2024 6:00 PM"),
        *("1717171200", "1717171200.0", "1717171200000", "1717171200000000", "1717171200000000000"),
        *("2024-05-31 18:00:00", "2024/5/31 18:00", "31.05.24 18:00", "20240531180000", "45443.75"),
    ],
)
def test_only_times_that_name_no_zone_take_the_given_one(written):
    assert times(pl.Series([written]), "Europe/Berlin").item() == datetime(2024, 5, 31, 16)


def test_impossible_times_are_not_guessed():
    impossible = ["2024-02-30 10:00:00", "0000-00-00 00:00:00", "2024-05-31 25:00", "0", "soon", "1e99", "nan"]
    assert times(pl.Series(impossible)).null_count() == len(impossible)


@pytest.mark.parametrize(
    ("written", "numbers"),
    [(["1,234.5", "2,000"], [1234.5, 2000]), (["1.234,5", "2.000"], [1234.5, 2000]), (["4,5", "1,250"], [4.5, 1.25])],
)
def test_a_column_shows_its_own_decimal_mark(written, numbers):
    assert values.numbers(pl.Series(written)).to_list() == numbers


def test_an_ambiguous_number_is_refused(tmp_path):
    with pytest.raises(NewsrecError, match=r"line 2: '1,250' in page_ms may have decimals or a thousands"):
        parsed(write(tmp_path / "a.csv", "user_id,item_id,rating,page_ms", 'u,a,3,"1,250"'))


def test_ids_that_have_lost_digits_are_bad_rows(tmp_path):
    [batch] = parsed(write(tmp_path / "a.csv", "user_id,item_id", "8.8453E+18,a", "12.0,1.5"))
    assert batch.rows.select("user_id", "article_id").rows() == [("12", "1.5")]
    assert "rounded" in batch.rejected["reason"].item()


def test_a_workbook_keeps_long_ids_only_as_text(tmp_path):
    pl.DataFrame({"user_id": [2**62 + 1, 7], "item_id": str(2**62 + 1)}).write_excel(tmp_path / "a.xlsx")
    [batch] = parsed(tmp_path / "a.xlsx")
    assert batch.rows.select("user_id", "article_id").rows() == [("7", str(2**62 + 1))]
    assert batch.rejected["line"].to_list() == [2]


def test_an_ambiguous_date_needs_an_option_which_is_remembered(db, tmp_path):
    first = write(tmp_path / "1.csv", EVENTS, "u,a,01/02/2024 10:00")
    with pytest.raises(NewsrecError, match=r"line 2 has '01/02/2024 10:00'.*--dates day-first"):
        newsrec.load(first, db=db)
    newsrec.load(first, db=db, dates="day-first")
    newsrec.load(write(tmp_path / "2.csv", EVENTS, "u,b,02/03/2024 10:00"), db=db)
    assert events(db) == ["u a 2024-02-01 10:00:00", "u b 2024-03-02 10:00:00"]


def test_another_file_of_the_same_load_settles_an_ambiguous_date(db, tmp_path):
    days = [write(tmp_path / f"{day}.csv", EVENTS, f"u,a,{day}.03.2024 10:00") for day in ("04", "13")]
    with pytest.raises(NewsrecError, match="--dates day-first"):
        newsrec.load([*days, write(tmp_path / "us.csv", EVENTS, "u,a,03.14.2024 10:00")], db=db)
    newsrec.load(days, db=db)
    assert events(db) == ["u a 2024-03-04 10:00:00", "u a 2024-03-13 10:00:00"]


@pytest.mark.parametrize("block", [1, 40, 10**6])
def test_lines_are_counted_through_quotes_and_blocks(tmp_path, monkeypatch, block):
    monkeypatch.setattr(text, "BLOCK_BYTES", block)
    lines = ['1,"two\nlines"', '2,"unclosed', "3,plain", "", '4,"Quoted" start', "5,one,too many", '6,"a ""b"", c"']
    batches = parsed(write(tmp_path / "a.csv", "id,title", *lines))
    assert [row for batch in batches for row in batch.rows.select("line", "title").rows()] == [
        (2, "two\nlines"),
        (4, '"unclosed'),
        (5, "plain"),
        (7, '"Quoted" start'),
        (9, 'a "b", c'),
    ]
    rejected = [row for batch in batches for row in batch.rejected.rows()]
    assert rejected == [(8, "3 column(s) where 2 are expected", "5,one,too many")]


def test_a_late_row_settles_the_date_order(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 1)
    first, _ = parsed(write(tmp_path / "a.csv", EVENTS, "u,a,01/02/2024", "u,a,01/13/2024"))
    assert first.rows["timestamp"].item() == datetime(2024, 1, 2)


def test_bad_rows_are_kept_with_file_line_and_reason(db, tmp_path):
    path = write(tmp_path / "a.csv", EVENTS, *(f"u,{story},2024-01-01" for story in "abc"), "u,a,noon", "u,,2024-01-01")
    loaded = newsrec.load(path, db=db)
    assert rows(db, "select file, line, reason, text from rejected_rows order by line") == [
        (str(path), 5, "timestamp is not a time", "u,a,noon"),
        (str(path), 6, "article_id is empty", "u,,2024-01-01"),
    ]
    assert "2 bad row(s)" in loaded.notes[0]
    assert len(events(db)) == 3


def test_many_bad_rows_fail_the_whole_load(db, tmp_path):
    write(tmp_path / "in/1.csv", EVENTS, "u,a,2024-01-01")
    write(tmp_path / "in/2.csv", EVENTS, *["u,a,2024-01-02"] * 40, *["u,a,noon"] * 10)
    with pytest.raises(NewsrecError, match=r"10 of 50 rows .* line 42: timestamp is not a time"):
        newsrec.load(tmp_path / "in", db=db)
    assert rows(db, "from sources") == events(db) == []


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet", "a.csv.gz", "a.csv.zst", "a.zip", "a.jsonl"])
@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 4, gzip.compress(CLEAN.encode())[:-20]])
def test_unreadable_files_are_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(NewsrecError, match=name):
        parsed(tmp_path / name)


def test_quotes_may_be_escaped_by_backslashes(tmp_path):
    lines = ['"1","The \\"big\\", bad vote"', '"2","C:\\"', '"3","\\"Two\nlines\\""']
    [batch] = parsed(write(tmp_path / "a.csv", "id,title", *lines))
    assert batch.rows["title"].to_list() == ['The "big", bad vote', "C:\\", '"Two\nlines"']


@pytest.mark.parametrize(("title", "encoding"), [("Łódź buduje most", "cp1250"), ("新しい橋", "shift_jis")])
def test_another_encoding_is_named_once_and_never_forced_on_utf8(db, tmp_path, title, encoding):
    def stories(number, encoding):
        return write(tmp_path / f"{number}.csv", "id,title", "0,Plain", f"{number},{title}", encoding=encoding)

    with pytest.raises(NewsrecError, match=r"1.csv, line 3, is not UTF-8 .* --encoding"):
        newsrec.load(stories(1, encoding), db=db)
    newsrec.load(stories(1, encoding), db=db, encoding=encoding)
    newsrec.load([stories(2, encoding), stories(3, "utf-8")], db=db)
    assert rows(db, "select title from articles where article_id != '0'") == [(title,)] * 3


def test_one_broken_byte_is_refused_with_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 1000)
    lines = "".join(f"{number},Größe\n" for number in range(20_000)).encode()
    (tmp_path / "a.csv").write_bytes(b"id,title\n" + lines + b"x,\xc3(\n")
    with pytest.raises(NewsrecError, match="line 20002, is not UTF-8"):
        parsed(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("u.data", "196\t242\t3\t881250949\n186\t302\t3\t891717742\n", "has no header"),
        ("views.csv", "ann,a,2024-05-01 08:00\nbo,b,2024-05-01 09:00\n", "has no header"),
        ("feed.rss", '<?xml version="1.0"?>\n<rss><channel/></rss>', "is XML"),
        ("part-0", "Obj\x01\x04\x14avro.codec", "is Avro"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(NewsrecError, match=cause):
        parsed(write(tmp_path / name, content))


def test_a_far_cell_is_refused_before_the_sheet_is_laid_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "title"])
        sheet.write(1_048_575, 16_383, "x")
    with pytest.raises(NewsrecError, match="row 1,048,576 and column 16,384"):
        parsed(tmp_path / "a.xlsx")


def test_a_number_too_large_for_any_model_is_a_bad_row(tmp_path):
    [batch] = parsed(write(tmp_path / "a.csv", "user_id,item_id,rating", "u,a,1e200", "u,b,4"))
    assert (batch.rows["rating"].to_list(), batch.rejected["line"].to_list()) == ([4], [2])


def test_shards_are_found_in_a_folder_and_unpacked_into_no_named_file(db, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    for number, name in enumerate(["000000000000", "0001_part_00.gz", "events.2024-05-31.gz"]):
        content = write(tmp_path / "in" / name, EVENTS, f"u,s{number},2024-01-01").read_bytes()
        (tmp_path / "in" / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    for name, content in {"README": "Our logs.", "_SUCCESS": "", "empty.csv": "", "none.json": "[]"}.items():
        (tmp_path / "in" / name).write_text(content)
    with found_files(tmp_path / "in") as files:
        assert all(file.digest for file in files) and list(scratch.iterdir()) == []
    newsrec.load(tmp_path / "in", db=db)
    assert len(events(db)) == 3


def test_size_limits(tmp_path):
    with pytest.raises(NewsrecError, match="line 2: body has over 1,000,000 bytes"):
        parsed(write(tmp_path / "a.csv", "id,body", "1," + "x" * 1_000_001))
    with pytest.raises(NewsrecError, match="line 1: candidates has over 100,000 entries"):
        parsed(write(tmp_path / "behaviors.tsv", "1\tu\t\t" + "a-0 " * 100_001))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", b"\n" * 2**26 + b"\n")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"\n" * 2**23) * 9)
    for name in ("a.zip", "a.csv.gz"):
        with pytest.raises(NewsrecError, match="expands to over 250 times its size"):
            parsed(tmp_path / name)
