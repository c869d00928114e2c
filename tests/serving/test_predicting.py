from zipfile import ZipFile

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rows import at

import newsrec
from newsrec import NewsrecError


def mind(folder, day, lists):
    folder.mkdir()
    news = [f"N{i}\tnews\tworld\tStory {i}\t\thttps://example.org/{i}\t[]\t[]\n" for i in range(1, 6)]
    (folder / "news.tsv").write_text("".join(news))
    lines = [f"{id_}\tU{i}\t11/{day}/2019 {hour}:00:00 AM\tN5\t{shown}\n" for i, (id_, hour, shown) in enumerate(lists)]
    (folder / "behaviors.tsv").write_text("".join(lines))
    return folder


@pytest.fixture
def trained(db, tmp_path):
    """N1 is clicked most, then N2."""
    lists = [(i, 11, "N1-1 N2-0 N3-0" if i % 3 else "N1-0 N2-1 N3-0") for i in range(1, 10)]
    newsrec.load(mind(tmp_path / "MINDtiny_train", 9, lists), db=db)
    return db


def test_a_mind_submission_keeps_the_files_order(trained, tmp_path):
    folder = mind(tmp_path / "MINDtiny_test", 10, [(7, 9, "N2 N3 N1"), (2, 1, "N1 N4")])
    newsrec.predict(folder, tmp_path / "out.zip", db=trained)
    with ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == ["prediction.txt"]
        assert archive.read("prediction.txt") == b"7 [2,3,1]\n2 [1,2]\n"
    assert newsrec.sql("select count(*) from impressions", db=trained).item() == 27


def test_an_ebnerd_submission_has_a_line_for_each_repeat_of_an_id(db, tmp_path):
    def write(part, day, **columns):
        (tmp_path / part).mkdir()
        shared = {
            "impression_id": [0, 0] if part == "test" else [1, 2],
            "user_id": [1, 2],
            "impression_time": [at(days=day)] * 2,
        }
        pl.DataFrame(shared | columns).write_parquet(tmp_path / part / "behaviors.parquet")
        return tmp_path / part

    train = write("train", 0, article_ids_inview=[[10, 11]] * 2, article_ids_clicked=[[11]] * 2)
    newsrec.load(train, db=db)
    newsrec.predict(write("test", 1, article_ids_inview=[[10, 11], [11, 12]]), tmp_path / "out.zip", db=db)
    with ZipFile(tmp_path / "out.zip") as archive:
        assert archive.read("predictions.txt") == b"0 [2,1]\n0 [1,2]\n"


def test_labels_change_nothing_even_when_they_are_loaded(trained, tmp_path):
    folder = mind(tmp_path / "MINDtiny_dev", 10, [(i, i, "N1-0 N3-1") for i in range(1, 9)])
    before = newsrec.predict(folder, db=trained)
    newsrec.load(folder, db=trained)
    assert_frame_equal(newsrec.predict(folder, db=trained), before)
    assert before.filter(rank=1)["article_id"].unique().to_list() == ["N1"]


def test_the_command_writes_scores(trained, tmp_path, cli):
    mind(tmp_path / "new", 10, [(7, 9, "N2 N1")])
    assert cli("predict", "new", "-o", "scores.csv").returncode == 0
    scores = pl.read_csv(tmp_path / "scores.csv")
    assert scores.select("impression_id", "article_id", "rank").rows() == [(7, "N2", 2), (7, "N1", 1)]


def test_impressions_from_before_the_clicks_are_refused(trained, tmp_path):
    with pytest.raises(NewsrecError, match="no clicks before that"):
        newsrec.predict(mind(tmp_path / "old", 1, [(1, 9, "N2 N1")]), db=trained)


def test_lists_named_by_url_and_split_over_files_are_scored_whole(trained, tmp_path):
    for name, stories in {"a.csv": ["2?utm_source=x", "login"], "b.csv": [1, 3]}.items():
        lines = [f"7,Zoë,https://www.example.org/{story},2019-11-10 09:00" for story in stories]
        (tmp_path / name).write_text("\n".join(["impression_id,user_id,url,timestamp", *lines]), encoding="cp1252")
    scores = newsrec.predict(tmp_path / "?.csv", db=trained, encoding="cp1252")
    assert scores.select("article_id", "position", "rank").rows() == [("N2", 1, 2), ("N1", 2, 1), ("N3", 3, 3)]
