import shutil
from datetime import datetime

import polars as pl
import pytest
from exports import changes, rows, write

import newsrec
from newsrec import NewsrecError
from newsrec.sources.options import Options
from newsrec.sources.staging import stage
from newsrec.warehouse.scope import Scope

NEWS = [
    'N1\tnews\tus\t"An unclosed quote\tAbstract\thttps://example.com/1\t[]\t[]',
    "N2\tsports\tgolf\tPlain\t\thttps://example.com/2\t[]\t[]",
]
SHOWN = "select part, is_held_out, impression_id, article_id, is_clicked from impressions order by shown_id"


def test_yow_in_every_format(db, real_data, tmp_path):
    workbook = real_data / "yow" / "yow_userstudy_raw.xls"
    assert "181 row(s) have no rating" in newsrec.load(workbook, db=db).notes[0]
    summary = "select count(*), round(avg(coalesce(page_ms, 0)), 1), min(line), max(cardinality(implicit_feedback))"
    assert rows(db, f"{summary}, min(least(rating, novelty)) from raw_ratings") == [(10_010, 71_430.3, 2, 12, 1)]
    assert rows(db, "select count(*) from ratings where is_first") == [(9_016,)]
    assert rows(db, "select task, test_from from settings") == [("rating", datetime(2004, 5, 10, 23, 24, 12))]

    frame = pl.read_excel(workbook).tail(500).drop("TimeVisit")  # as text, each format spells it in its own way
    frame.write_csv(tmp_path / "yow.csv")
    frame.write_parquet(tmp_path / "yow.parquet")
    frame.write_excel(tmp_path / "yow.xlsx")
    assert changes(newsrec.load(tmp_path / "yow.*", db=db)) == [(0, 0, 500, 0)] * 3
    with pytest.raises(NewsrecError, match=r"lacks the column\(s\) user_like"):
        newsrec.load(frame.drop("user_like"), db=db)


def test_deskdrop(db, real_data):
    newsrec.load(real_data / "deskdrop", db=db)
    counts = "select count(*), count(distinct user_id), count(distinct article_id), count(*) filter (not is_strong)"
    assert rows(db, f"{counts} from events") == [(70_028, 1_895, 2_987, 58_802)]  # 2,284 rows repeat another
    with pytest.raises(NewsrecError, match="holds one data set"):
        newsrec.load(real_data / "yow", db=db)


def test_nemig(db, real_data):
    newsrec.load(real_data / "nemig", db=db)
    assert rows(db, "select count(*), count(*) filter (is_labelled and not has_time) from click_lists") == [
        (17_160,) * 2
    ]
    assert rows(db, "select count(*) from raw_articles") == [(4_934,)]


def test_deskdrops_own_story_file(db, tmp_path):
    header = "timestamp,eventType,contentId,authorPersonId,contentType,url,title,text,lang"
    story = '-6451309518266745024,4,HTML,http://www.example.com/a,Title,"Two\nlines",en'
    path = write(
        tmp_path / "shared_articles.csv",
        header,
        f"1459296000,CONTENT REMOVED,{story}",
        f"1459209600,CONTENT SHARED,{story}",
    )
    newsrec.load(path, db=db)
    assert rows(db, "select article_id, source, body, published_at, withdrawn_at from articles") == [
        ("-6451309518266745024", "example.com", "Two\nlines", datetime(2016, 3, 29), datetime(2016, 3, 30))
    ]


def mind_folder(folder, *behaviors):
    write(folder / "news.tsv", *NEWS)
    write(folder / "behaviors.tsv", *behaviors)
    write(folder / "entity_embedding.vec", "Q1\t0.1")
    return folder


def test_mind_as_folders_and_zips(db, tmp_path):
    train = ["1\tU1\t11/9/2019 2:14:46 PM\tN2 N2\tN1-0 N2-1", "2\tU1\t11/10/2019 12:00:00 AM\tN2 N2\tN2-0", "3\tU2"]
    train = mind_folder(tmp_path / "MINDsmall_train", *train)
    dev = mind_folder(tmp_path / "MINDsmall_dev", "1\tU2\t11/11/2019 9:00:00 AM\t\tN1-1")
    loaded = newsrec.load([shutil.make_archive(dev, "zip", dev), train], db=db)
    assert "behaviors.tsv, line 3: 2 column(s) where 5 are expected" in loaded.notes[0]
    shown = [
        ("MINDsmall_train", False, "1", "N1", False),
        ("MINDsmall_train", False, "1", "N2", True),
        ("MINDsmall_train", False, "2", "N2", False),
        ("MINDsmall_dev", True, "1", "N1", True),
    ]
    assert rows(db, SHOWN) == shown
    assert rows(db, "select min(shown_at) from impressions") == [(datetime(2019, 11, 9, 14, 14, 46),)]
    assert rows(db, "select title, classes from raw_articles where is_current order by article_id") == [
        ('"An unclosed quote', ["news", "us"]),
        ("Plain", ["sports", "golf"]),
    ]
    newsrec.load(shutil.make_archive(train, "zip", train), db=db)
    assert sorted(rows(db, SHOWN)) == sorted(shown)
    linked = "select position, article_id from histories semi join click_lists using (history_id) order by 1"
    assert rows(db, linked) == [(1, "N2"), (2, "N2")]


def test_staging_stores_nothing_and_refuses_a_bad_row(warehouse, tmp_path):
    line = "0\tU1\t11/16/2019 9:00:00 AM\tN1\tN2 N1"
    with Scope(warehouse) as scope:
        assert stage(scope, mind_folder(tmp_path / "test", line, line), Options()) == {"mind"}
        assert scope.rows("select group_id, is_clicked from incoming_impressions") == [(1, None)] * 2 + [(3, None)] * 2
        with pytest.raises(NewsrecError, match="line 2"):
            stage(scope, mind_folder(tmp_path / "test", line, "0\tU1"), Options())
    assert warehouse.rows("from raw_impressions") == []


def test_ebnerd_zip_with_an_unlabelled_part(db, tmp_path):
    folder, time = tmp_path / "ebnerd", datetime(2023, 5, 20)
    shown = {"impression_id": 0, "user_id": 5, "impression_time": time, "article_id": 9, "article_ids_inview": [1, 2]}
    history = {
        "user_id": 5,
        "article_id_fixed": [3, 1],
        "impression_time_fixed": [time] * 2,
        "read_time_fixed": [59, 60],
    }
    for part, lists in {
        "train": [shown | {"article_ids_clicked": [2, 2]}],
        "test": [shown | {"is_beyond_accuracy": True}] * 2,
    }.items():
        frame = pl.DataFrame(lists).with_columns(pl.col("impression_time") + pl.duration(days=len(lists)))
        frame.write_parquet(folder / part / "behaviors.parquet", mkdir=True)
        pl.DataFrame([history]).write_parquet(folder / part / "history.parquet")
    story = {"article_id": 1, "title": "T", "subtitle": "", "category": 4, "category_str": "sport", "subcategory": [7]}
    story |= {"topics": ["Golf"], "published_time": time, "total_pageviews": 99, "last_modified_time": time}
    pl.DataFrame([story]).write_parquet(folder / "articles.parquet")

    newsrec.load(shutil.make_archive(folder, "zip", folder), db=db)
    unlabelled = [("test", True, "0", "1", None), ("test", True, "0", "2", None)]
    assert rows(db, SHOWN) == [("train", False, "0", "1", False), ("train", False, "0", "2", True), *unlabelled]
    assert rows(db, "select distinct part, is_shown from impressions order by 1") == [("test", False), ("train", True)]
    assert rows(db, "select distinct page_article_id from impressions") == [("9",)]
    linked = (
        "from histories semi join click_lists using (history_id, part) select part, article_id, is_strong order by all"
    )
    assert rows(db, linked) == [(part, *entry) for part in ("test", "train") for entry in [("1", True), ("3", False)]]
    stored = rows(db, "select section, classes, published_at, updated_at, extra::varchar from raw_articles")
    assert stored == [("sport", ["sport", "7", "Golf"], time, None, None)]
