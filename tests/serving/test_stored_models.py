"""Whatever is wrong with a stored model, the lists stay right."""

import pickle
import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import newsrec
from newsrec.serving import stored_model
from newsrec.simulation import Site
from newsrec.warehouse.file import open_warehouse


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    db = tmp_path_factory.mktemp("rated") / "rated.duckdb"
    newsrec.load(Site(30, 80).ratings(600).select("user_id", "article_id", "rating", "timestamp"), db=db)
    return db, newsrec.recommend(db=db, all=True, k=3)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("damage", ["a digit", "a pickle", "an unknown column"])
def test_a_damaged_or_planted_model_is_fitted_anew(fitted, tmp_path, monkeypatch, damage):
    db = shutil.copy(fitted[0], tmp_path / "copy.duckdb")
    with open_warehouse(db) as warehouse:
        sound = warehouse.value("select model from stored_models")
        bad = {
            "a digit": sound.replace(b'"start":[', b'"start":[1'),
            "a pickle": pickle.dumps(Trap(tmp_path / "sprung")),
            "an unknown column": sound.replace(b'"past.reader_mean"', b'"past.nothing"'),
        }[damage]
        assert bad != sound
        warehouse.execute("update stored_models set model = $1", bad)
        if damage != "a digit":  # as someone would who knows how the fingerprint is made
            fingerprint = warehouse.value("select fingerprint from stored_models")
            monkeypatch.setattr(stored_model, "_fingerprint", lambda *_: fingerprint)
    assert_frame_equal(newsrec.recommend(db=db, all=True, k=3), fitted[1])
    assert newsrec.sql("select model from stored_models", db=db).item() == sound
    assert not (tmp_path / "sprung").exists()
