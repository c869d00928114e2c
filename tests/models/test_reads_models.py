import numpy as np
import polars as pl
import pytest
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

from newsrec import limits
from newsrec.models.reads import READS_MODELS, ReadsData, base
from newsrec.models.reads.bayes import NaiveBayes
from newsrec.models.reads.logistic import L1Logistic, L2Joint, Logistic
from newsrec.models.reads.neighbours import Collaborative, KMeans

READERS = np.arange(12)


def reads_data(terms, reads, strong=None, is_training=None):
    terms, reads = np.asarray(terms, np.float32), np.asarray(reads, np.float32)

    def with_unknown(rows):
        return sparse.csr_array(np.vstack([rows, np.zeros(len(terms))]).astype(np.float32))

    return ReadsData(
        pl.Series([f"u{i}" for i in range(len(reads))], dtype=pl.String),
        pl.Series([f"a{i}" for i in range(len(terms))], dtype=pl.String),
        sparse.csr_array(terms),
        np.ones(len(terms), bool) if is_training is None else is_training,
        with_unknown(reads),
        with_unknown(reads * 0 if strong is None else strong),
    )


@pytest.fixture(scope="module")
def data():
    """Three tastes, four readers each, from light to heavy. The last 40 stories are new, and the first has no terms."""
    random = np.random.default_rng(1)
    topic = np.arange(240) % 3
    terms = random.random((240, 45)) * (
        random.random((240, 45)) < np.where(np.arange(45) % 3 == topic[:, None], 0.3, 0.02)
    )
    terms[0] = 0
    is_training = np.arange(240) < 200
    rates = np.where(READERS[:, None] % 3 == topic, 0.9, 0.03) * np.linspace(0.2, 1, 12)[:, None]
    reads = (random.random((12, 240)) < rates) & is_training
    return reads_data(normalize(terms), reads, reads & (random.random((12, 240)) < 0.4), is_training)


def training(data, signal):
    return data.terms.toarray()[data.is_training].astype(float), signal.toarray()[:-1, data.is_training]


def scikit_learn_loop(estimator, data, signal=None):
    terms, labels = training(data, data.reads if signal is None else signal)
    logs = [estimator.fit(terms, read).predict_log_proba(data.terms.toarray()) for read in labels]
    return np.diff(logs)[..., 0]


@pytest.mark.parametrize(
    ("model", "estimator", "tolerance"),
    [
        (NaiveBayes(alpha=1), MultinomialNB(alpha=1), 1e-4),
        (NaiveBayes(), MultinomialNB(alpha=NaiveBayes.alpha), 1e-3),
        (Logistic(), LogisticRegression(tol=1e-10), 0.02),
        (L1Logistic(0.5), LogisticRegression(C=2, l1_ratio=1, solver="saga", tol=1e-6, max_iter=10**4), 0.05),
        (L2Joint(0), LogisticRegression(tol=1e-10), 0.02),
    ],
)
def test_log_odds_are_scikit_learns(data, model, estimator, tolerance):
    assert model.fit(data).scores(READERS) == pytest.approx(scikit_learn_loop(estimator, data), abs=tolerance)


@pytest.mark.parametrize("beta", [0.3, 1.5])
def test_the_joint_model_minimises_the_papers_objective(data, beta):
    terms, reads = training(data, data.reads)
    labels = np.stack([reads[11], training(data, data.strong)[1][11]], axis=1)

    def objective(flat):
        weights = flat.reshape(-1, 2)
        theta, logits = weights[:-1], terms @ weights[:-1] + weights[-1]
        loss = (np.logaddexp(0, logits) - labels * logits).sum()
        return loss + (theta**2).sum() / 2 + beta * np.linalg.norm(theta[:, 0] - theta[:, 1])

    best = minimize(objective, np.random.default_rng(0).normal(size=92), method="BFGS").x
    assert L2Joint(beta).fit(data).weights(np.array([11])).ravel() == pytest.approx(best, abs=0.02)


def test_a_large_beta_makes_the_two_signals_weights_equal_but_not_zero(data):
    weights = L2Joint(100).fit(data).weights(READERS)[:-1]
    assert weights[:, 0] == pytest.approx(weights[:, 1], abs=1e-5)
    assert np.abs(weights).max() > 0.5


def test_the_lassos_cp_is_deviance_plus_twice_the_weights_in_use(data):
    terms, labels = training(data, data.reads)
    lasso = LogisticRegression(l1_ratio=1, solver="saga", tol=1e-6, max_iter=10**4, random_state=0).fit(
        terms, labels[9]
    )
    deviance = 2 * log_loss(labels[9], lasso.predict_proba(terms), normalize=False)
    expected = deviance + 2 * (np.count_nonzero(lasso.coef_) + 1)
    assert L1Logistic(1).fit(data).cp(np.array([9])) == pytest.approx(expected, abs=0.3)


@pytest.mark.parametrize("beta", [0.1, 1.5, 100])
def test_the_joint_models_cp_is_near_that_of_the_full_hat_matrix(data, beta):
    model = L2Joint(beta).fit(data)
    weights = model.weights(np.array([11]))[..., 0].astype(float)
    terms, reads = training(data, data.reads)
    labels = reads[11], training(data, data.strong)[1][11]
    chances = 1 / (1 + np.exp(-terms @ weights[:-1] - weights[-1])).T
    deviance = 2 * sum(log_loss(y, p, normalize=False) for y, p in zip(labels, chances, strict=True))
    hessian = sparse.block_diag([terms.T * (p * (1 - p)) @ terms for p in chances]).toarray()
    stiffness = beta / max(np.linalg.norm(weights[:-1, 0] - weights[:-1, 1]), 1e-6)
    penalty = np.eye(90) + stiffness * np.kron([[1, -1], [-1, 1]], np.eye(45))
    freedom = np.trace(np.linalg.solve(hessian + penalty, hessian)) + 2
    assert (model.cp(np.array([11])) - deviance) / 2 == pytest.approx(freedom, rel=0.15)


def test_k_means_finds_the_tastes_and_scores_by_cosine_with_the_centre(data):
    model = KMeans(k=3).fit(data)
    assert len(set(zip(model.clusters[:-1], READERS % 3, strict=True))) == len(set(model.clusters[:-1])) == 3
    profiles = normalize((data.reads @ data.terms).toarray()[:-1])
    centres = normalize([profiles[reader % 3 :: 3].sum(axis=0) for reader in READERS])
    assert model.scores(READERS) == pytest.approx(centres @ data.terms.T, abs=1e-5)


def test_readers_past_the_sample_join_the_nearest_centre(data, monkeypatch):
    monkeypatch.setattr("newsrec.models.reads.neighbours._READERS_CLUSTERED", 9)
    clusters = KMeans(k=3).fit(data).clusters[:-1]
    assert len(set(zip(clusters, READERS % 3, strict=True))) == len(set(clusters)) == 3


def test_collaborative_filtering_weighs_the_nearest_other_readers(data):
    reads = data.reads.toarray()[:-1]
    both = np.hstack([normalize(reads), normalize(reads @ data.terms)])
    similarity = both @ both.T * (1 - np.eye(12))
    similarity[similarity < np.sort(similarity)[:, [-3]]] = 0
    expected = normalize(similarity, "l1") @ reads
    assert Collaborative(neighbours=3).fit(data).scores(READERS) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", READS_MODELS)
def test_scores_do_not_depend_on_threads_or_on_who_else_is_scored(data, name, monkeypatch):
    model, rows = READS_MODELS[name]().fit(data), np.tile(READERS, 4)
    alone = np.vstack([model.scores(READERS[[reader]]) for reader in READERS])
    monkeypatch.setattr(base, "_CELLS_IN_A_BATCH", 1)
    monkeypatch.setattr(limits.limits, "threads", 1)
    together = model.scores(rows)
    monkeypatch.setattr(limits.limits, "threads", 3)
    assert np.array_equal(READS_MODELS[name]().fit(data).scores(rows), together)
    assert together == pytest.approx(alone[rows], abs=0.02)


ODD = {
    "no text": reads_data(np.zeros((3, 0)), [[1, 0, 0], [1, 1, 0]]),
    "no readers": reads_data(np.eye(3), np.zeros((0, 3))),
    "no training stories": reads_data(np.eye(3), np.zeros((0, 3)), is_training=np.zeros(3, bool)),
    "read nothing, read everything": reads_data(np.eye(3), [[0, 0, 0], [1, 1, 1]], [[0, 0, 0], [1, 0, 0]]),
    "one story, with no terms": reads_data([[0, 0]], [[1]]),
    "no stories": reads_data(np.zeros((0, 0)), np.zeros((0, 0))),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", READS_MODELS)
@pytest.mark.parametrize("case", ODD)
def test_odd_data_and_unknown_readers_get_finite_scores(name, case):
    data = ODD[case]
    model = READS_MODELS[name]().fit(data)
    rows = data.reader_rows(pl.Series(["u1", "stranger", "u0"]))
    scores = model.scores(rows)
    assert rows[1] == -1
    assert (scores.shape, scores.dtype) == ((3, len(data.article_ids)), np.float32)
    assert np.isfinite(scores).all()
    assert model.scores(rows[:0]).shape == (0, len(data.article_ids))


def test_only_the_joint_model_needs_two_signals(data):
    reasons = {name: make().why_not(ODD["no text"]) for name, make in READS_MODELS.items()}
    assert "two signals" in reasons.pop("l2_joint")
    assert not any(reasons.values())
    assert L2Joint().why_not(data) is None
