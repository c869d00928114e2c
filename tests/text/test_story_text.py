import re

import numpy as np
import polars as pl
import pytest
import Stemmer
from rows import at, insert
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from newsrec import NewsrecError
from newsrec.simulation import Site
from newsrec.text import fit_vectors, fit_words
from newsrec.warehouse.install import install, installed_views
from newsrec.warehouse.scope import FileScope, Scope

ENGLISH = "The dogs are running in the parks"
PORTUGUESE = "Os meninos não gostam das novas escolas"
DANISH = "Hundene løber efter nogle biler og ud af byen"
GERMAN = "Die Hunde laufen mit den Katzen durch Häuser"


def refresh(warehouse, language=None):
    with warehouse.transaction(), FileScope(warehouse) as scope:
        fit_words(scope, language)
        fit_vectors(scope)


def publish(warehouse, *titles, day=0, language=None, **fields):
    """Add stories s0, s1 and so on. The cut is on day 10."""
    first = warehouse.value("select count(*) from raw_articles")
    rows = [{"article_id": f"s{i}", "title": title} for i, title in enumerate(titles, first)]
    insert(warehouse, "raw_articles", [row | {"published_at": at(days=day)} | fields for row in rows])
    warehouse.execute("update settings set test_from = $1", at(days=10))
    refresh(warehouse, language)


def terms(db, story="s0"):
    return {term for (term,) in db.rows("select term from article_terms where article_id = $1", story)}


def language(db):
    return db.value("select language from settings")


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("COVID-19: Ærø's «Straße», São_Paulo 🎉", "covid 19 ærø s straße são paulo"),
        ("Cafe\u0301 CAFÉ fodbold\u00adkamp", "café café fodboldkamp"),
        ("हिन्दी समाचार।", "हिन्दी समाचार"),
        ("Новости Ελλάδα أخبار 한국 뉴스", "новости ελλάδα أخبار 한국 뉴스"),
        ("iPhone発売、東京都", "iphone 発売 東京都 東京 京都"),
        ("ข่าว", "ข่าว ข่ ่า าว"),
        ("?! \x01", ""),
    ],
)
def test_any_script_keeps_its_words(warehouse, title, words):
    publish(warehouse, title)
    assert sorted(warehouse.frame("from article_tokens")["word"]) == sorted(words.split())


@pytest.mark.parametrize(
    ("title", "name", "stems"),
    [
        (ENGLISH, "english", "dog run park"),
        (PORTUGUESE, "portuguese", "menin gost nov escol"),
        (DANISH, "danish", "hund løb bil byen"),
        (GERMAN, "german", "hund lauf katz haus"),
    ],
)
def test_the_language_is_detected_and_gives_stop_words_and_stems(warehouse, title, name, stems):
    publish(warehouse, title)
    assert (language(warehouse), terms(warehouse)) == (name, set(stems.split()))


def test_in_a_mixed_collection_each_story_has_its_own_language(warehouse):
    publish(warehouse, "They die in the war", ENGLISH, "Die Stadt war nicht leer", "Kubernetes clusters")
    assert language(warehouse) == "english,german"
    assert [terms(warehouse, story) for story in ("s0", "s2", "s3")] == [
        {"die", "war"},
        {"stadt", "leer"},
        {"kubernet", "cluster"},
    ]


def test_the_language_is_detected_once_and_can_be_overridden(warehouse):
    publish(warehouse, "東京")
    assert language(warehouse) is None
    publish(warehouse, ENGLISH)
    publish(warehouse, GERMAN, GERMAN)
    assert language(warehouse) == "english"
    refresh(warehouse, "auto")
    assert language(warehouse) == "german,english"
    refresh(warehouse, "none")
    assert terms(warehouse, "s1") == set(ENGLISH.lower().split())
    refresh(warehouse, " EN ")
    assert (language(warehouse), terms(warehouse, "s1")) == ("english", {"dog", "run", "park"})
    with pytest.raises(NewsrecError, match="Did you mean 'danish'"):
        refresh(warehouse, "dansih")


def test_a_runs_language_stays_private(warehouse):
    publish(warehouse, ENGLISH)
    with Scope(warehouse) as scope:
        assert "the" not in terms(scope)
        fit_words(scope, "german")
        assert "the" in terms(scope)
    assert (language(warehouse), terms(warehouse)) == ("english", {"dog", "run", "park"})


def test_new_and_changed_stories_are_stemmed_in_every_field(warehouse):
    publish(warehouse, ENGLISH)
    warehouse.execute("update raw_articles set title = 'Cats'")
    publish(warehouse, "Birds", source="Daily Papers", body="Flying")
    assert (terms(warehouse), terms(warehouse, "s1")) == ({"cat"}, {"bird", "daili", "paper"})
    warehouse.execute("update settings set text_fields = ['body']")
    assert terms(warehouse, "s1") == {"fli"}


def test_an_added_stop_word_takes_effect_and_changes_the_version(warehouse):
    publish(warehouse, ENGLISH)
    before = installed_views(warehouse)["article_tfidf"].version
    warehouse.execute("insert into stop_words values ('English', ' Dogs')")
    install(warehouse)
    assert terms(warehouse) == {"run", "park"}
    assert installed_views(warehouse)["article_tfidf"].version != before


def test_the_vocabulary_has_no_singletons_and_nothing_from_after_the_cut(warehouse):
    publish(warehouse, "news red red", "news red once", "news")
    publish(warehouse, "red once late", "late", day=10)
    assert warehouse.rows("from vocabulary order by term") == [("news", 0, 3, 0), ("red", 1, 2, np.log(3 / 2))]
    weights = "select article_id, weight, unit_weight from article_tfidf where term = 'red' or article_id = 's2'"
    assert sorted(warehouse.rows(weights)) == [
        ("s0", pytest.approx((1 + np.log(2)) * np.log(1.5)), 1),
        ("s1", np.log(1.5), 1),
        ("s2", 0, 0),
        ("s3", np.log(1.5), 1),
    ]


def test_tf_idf_of_real_titles_matches_scikit_learns(warehouse, real_data):
    titles = pl.read_csv(real_data / "deskdrop" / "article_titles.csv")["title"].to_list()
    titles = [title for title in titles if title.isascii()][:600]
    publish(warehouse, *titles[:400], language="english")
    publish(warehouse, *titles[400:], day=11)

    stop = {word for (word,) in warehouse.rows("select word from stop_words where language = 'english'")}
    stem = Stemmer.Stemmer("english").stemWords
    oracle = TfidfVectorizer(
        analyzer=lambda text: stem([word for word in re.findall("[a-z0-9]+", text.lower()) if word not in stop]),
        min_df=2,
        sublinear_tf=True,
        smooth_idf=False,
        norm=None,
    ).fit(titles[:400])
    oracle.idf_ = oracle.idf_ - 1  # scikit-learn adds 1 to ln(N / df)
    expected = oracle.transform(titles).toarray()

    found = warehouse.frame("select article_id[2:]::int as story, term_id, weight, unit_weight from article_tfidf")
    for column, matrix in (("weight", expected), ("unit_weight", normalize(expected))):
        ours = np.zeros_like(matrix)
        ours[found["story"], found["term_id"]] = found[column]
        np.testing.assert_allclose(ours, matrix, atol=1e-12)


def vectors(db):
    return db.frame("from article_vectors order by article_id")


def test_vectors_span_the_training_stories_main_directions(warehouse):
    publish(warehouse, *Site(readers=5, stories=300, days=5).stories()["title"])
    weights = warehouse.frame("from article_tfidf").pivot("term", index="article_id", values="unit_weight")
    matrix = weights.sort("article_id").drop("article_id").fill_null(0).to_numpy()
    exact = normalize(matrix @ np.linalg.svd(matrix)[2][:32].T)
    ours = vectors(warehouse)["vector"].to_numpy()
    assert np.linalg.norm(ours, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.corrcoef((ours @ ours.T).ravel(), (exact @ exact.T).ravel())[0, 1] > 0.99


def test_a_tiny_vocabulary_is_padded_and_a_story_with_no_terms_has_no_vector(warehouse):
    refresh(warehouse)
    assert vectors(warehouse).is_empty()
    publish(warehouse, "red", "red", "blue", "blue", "once", None)
    found = vectors(warehouse)["vector"].to_numpy()
    assert found @ found.T == pytest.approx(np.kron(np.eye(2), np.ones((2, 2))), abs=1e-6)
    assert not found[:, 2:].any()


def test_a_scope_refits_vectors_for_its_own_cut_only(warehouse):
    publish(warehouse, "red", "red", "green")
    publish(warehouse, "blue", "blue", day=11)
    stored = vectors(warehouse)
    with Scope(warehouse) as scope:
        fit_vectors(scope)
        assert not scope.rows("from duckdb_tables() where temporary and table_name = 'article_vectors'")
        scope.configure(test_from=at(days=12))
        fit_vectors(scope)
        assert vectors(scope)["article_id"].to_list() == ["s0", "s1", "s3", "s4"]
        scope.configure(test_from=at(days=10))
        fit_vectors(scope)
        assert vectors(scope).equals(stored)
    assert vectors(warehouse).equals(stored)
