"""`embed` with a stand-in for the model, and a publisher's own vectors. test_real_models.py runs real ones."""

import shutil

import numpy as np
import polars as pl
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

import newsrec
from newsrec import NewsrecError
from newsrec.embeddings import pretrained, results
from newsrec.embeddings.basis import Basis
from newsrec.embeddings.upkeep import fit_embedded
from newsrec.evaluation.story_versions import hide_later_edits
from newsrec.simulation import Site
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope

SITE = Site(readers=20, stories=500, days=10)
NEW = pl.DataFrame({"article_id": ["new"], "title": ["Lorry tolls rise"]})


class WordCounts:
    """Notes the texts that it reads, and stops as a killed run would after `patience` of them."""

    def __init__(self):
        self.texts, self.size, self.patience = [], 200, 10**6

    def __call__(self, texts):
        if len(self.texts) > self.patience:
            raise KeyboardInterrupt
        self.texts += [text for text in texts if "Lovelace" not in text]
        return pl.Series(HashingVectorizer(n_features=self.size).transform(texts).toarray()).arr.to_list()


@pytest.fixture
def model(monkeypatch):
    counts = WordCounts()
    monkeypatch.setattr(pretrained.Purpose, "load", lambda purpose, name: counts)
    return counts


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    db = tmp_path_factory.mktemp("vectors") / "site.duckdb"
    newsrec.load([SITE.stories(), SITE.events(1500)], db=db)
    return db


@pytest.fixture
def site(loaded, tmp_path):
    return shutil.copy(loaded, tmp_path)


def vectors(db):
    query = "select article_id, vector from story_vectors"
    return dict(db.rows(query) if isinstance(db, Scope) else newsrec.sql(query, db=db).rows())


def test_the_basis_is_a_pca_of_the_unit_vectors():
    given = np.random.default_rng(0).normal(3, np.linspace(1, 5, 150), (400, 150)).astype(np.float32)
    rows = pl.DataFrame({"vector": pl.Series(given).arr.to_list()})
    ours = np.array(Basis.fit(rows["vector"][:300]).project(rows)["vector"].to_list())
    theirs = normalize(PCA(128, svd_solver="full").fit(normalize(given[:300])).transform(normalize(given)))
    assert ours @ ours.T == pytest.approx(theirs @ theirs.T, abs=1e-3)


def test_a_killed_run_resumes_and_loads_read_only_what_is_new(site, model):
    before, model.patience = vectors(site), 100
    with pytest.raises(KeyboardInterrupt):
        newsrec.embed("some/model", db=site)
    assert (len(model.texts), vectors(site)) == (results.TEXTS_AT_ONCE, before)
    model.patience = 10**6
    assert newsrec.embed(db=site).rows() == [("vectors", "some/model", 500)]
    assert len(model.texts) == len(set(model.texts)) == 500
    embedded = vectors(site)
    assert np.linalg.norm(list(embedded.values()), axis=1) == pytest.approx(np.ones(500), abs=1e-5)

    newsrec.load([SITE.stories(), NEW], db=site)
    now = vectors(site)
    assert (model.texts[500:], len(now.pop("new")), now) == (["Lorry tolls rise"], 128, embedded)
    assert newsrec.embed(db=site, remove=True)["model"].item() == "words"
    assert {len(vector) for vector in vectors(site).values()} == {32}


def test_a_test_sees_neither_later_stories_nor_later_edits(site, model):
    stories = SITE.stories().sort("published_at")
    cut, edited = stories["published_at"][300], stories["article_id"][0]

    def seen():
        with open_warehouse(site) as warehouse, Scope(warehouse) as scope:
            scope.configure(test_from=cut)
            hide_later_edits(scope)
            fit_embedded(scope)
            found = vectors(scope)
        return np.array([found[story] for story in stories["article_id"][:300]])

    newsrec.embed(db=site)
    first, in_file = seen(), vectors(site)[edited]
    changes = stories.filter((pl.col("published_at") >= cut) | (pl.col("article_id") == edited))
    newsrec.load(changes.with_columns(title=pl.lit("Other words"), updated_at=cut.replace(year=2026)), db=site)
    assert vectors(site)[edited] != in_file
    assert seen() == pytest.approx(first, abs=1e-5)


def test_another_model_under_the_same_name_is_never_mixed_in(site, model, caplog):
    newsrec.embed(db=site)
    model.size = 20
    newsrec.load(NEW, db=site)
    assert "is not the one that read the other stories" in caplog.text
    assert "new" not in vectors(site)
    newsrec.embed(db=site)
    assert [len(vector) for vector in vectors(site).values()] == [20] * 501


def test_a_missing_extra_is_one_message_and_stops_no_load(site, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(pretrained.Purpose, "load", lambda purpose, name: WordCounts())
        newsrec.embed(db=site)
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    newsrec.load(SITE.events(1600), db=site)
    assert "extra" not in caplog.text  # no text is new, so no model is opened
    assert newsrec.load(NEW, db=site).files["new"].item() == 1
    assert caplog.text.count("`embeddings` extra") == 1
    with pytest.raises(NewsrecError, match="`embeddings` extra"):
        newsrec.embed(db=site)


@pytest.mark.parametrize(
    ("ending", "column", "written"),
    [
        ("parquet", "document_vector", lambda numbers: numbers),
        ("jsonl", "embedding", lambda numbers: numbers),
        ("csv", "Embedding", lambda numbers: "[" + ", ".join(map(str, numbers)) + "]"),
        ("csv", "vector", lambda numbers: "; ".join(map(str, numbers)).replace(".", ",")),
        ("csv", "mine", lambda numbers: "{" + " ".join(f"{n:e}" for n in numbers) + "}"),
    ],
)
def test_a_publishers_column(db, tmp_path, ending, column, written):
    given = {"a": [3.0, 0.0, -4.0], "b": [0.0, 2.0, 0.0], "zero": [0.0] * 3, "shorter": [1.0, 1.0]}
    frame = pl.DataFrame({"article_id": [*given, "none"], column: [*map(written, given.values()), None]})
    path = tmp_path / f"vectors.{ending}"
    getattr(frame, f"write_{ending}".replace("jsonl", "ndjson"))(path)
    newsrec.load(path, db=db, map="vector=mine" if column == "mine" else None)
    assert vectors(db) == {"a": pytest.approx([0.6, 0, -0.8]), "b": [0, 1, 0]}


def test_a_publishers_vectors_come_first_follow_versions_and_go_with_their_file(db, model, tmp_path):
    newsrec.load(pl.DataFrame({"article_id": list("abc"), "title": ["one", "two", "three"]}), db=db)
    newsrec.embed(db=db)
    pretrained_vectors, path = vectors(db), tmp_path / "vectors.csv"
    path.write_text("article_id,vector\na,1 0\nb,0 1\nc,1 oops\n")
    assert "line 4: vector is not a list of numbers" in newsrec.load(path, db=db).notes[-1]
    newsrec.load(pl.DataFrame({"article_id": ["a"], "title": ["edited"]}), db=db)
    assert (vectors(db), len(model.texts)) == ({"a": [1, 0], "b": [0, 1]}, 3)
    newsrec.unload(path, db=db)
    newsrec.embed(db=db)
    assert vectors(db)["c"] == pretrained_vectors["c"]


def test_a_column_that_only_has_a_vectors_name_stays_text(db):
    newsrec.load(NEW.with_columns(embedding=pl.lit("youtube")), db=db)
    assert newsrec.sql("select extra['embedding'] from articles", db=db).item() == "youtube"


@pytest.mark.parametrize("written", ['["Nato", "Cox\'s Bazar, Teknaf"]', "NATO | Cox's Bazar, Teknaf|nato"])
def test_a_publishers_entities(db, written):
    newsrec.load(NEW.with_columns(entities=pl.lit(written)), db=db)
    assert sorted(newsrec.sql("from story_entities", db=db)["entity"]) == ["cox's bazar, teknaf", "nato"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "mind",
            'N1\tnews\tus\tT\tA\thttps://example.com/1\t[{"Label": "Cox\'s Bazar"}]\t[{"Label": "S\\u00e1nchez"}]',
        ),
        ("nemig", "N1\tnews\tT\tA\t[{'SurfaceForms': \"Cox's Bazar\"}, {'SurfaceForms': 'Sánchez'}]\t"),
        ("ebnerd", None),
    ],
)
def test_the_public_data_sets_entities(db, tmp_path, name, text):
    if text:
        (tmp_path / "news.tsv").write_text(text + "\n", encoding="utf-8")
    else:
        story = {"article_id": 1, "title": "T", "subtitle": "A", "category": 2, "subcategory": [3]}
        pl.DataFrame([story | {"ner_clusters": ["Cox's Bazar", "Sánchez"]}]).write_parquet(
            tmp_path / "articles.parquet"
        )
    assert newsrec.load(tmp_path / ("news.tsv" if text else "articles.parquet"), db=db).files["layout"].item() == name
    assert sorted(newsrec.sql("from story_entities", db=db)["entity"]) == ["cox's bazar", "sánchez"]
