"""The reads paper's models 1 to 4 for every reader at once, beside a scikit-learn loop over the readers.

    python -m benchmarks.reads_models newsrec.duckdb [--threads 1] [--readers N]

Both sides get the same matrices and threads, fit every reader and score every story. The loop uses scikit-learn's
default tolerances. Its loose stopping rule would dominate a comparison of scores, so the largest difference (in log
odds) is taken against tightly converged fits for a few of the readers. scikit-learn has no joint model: its loop
fits the two signals apart, which is less work, and has no scores to compare. Scores are compared on the training
stories: terms that always occur together there can share a lasso weight in any way, so later stories have no one
right score.
"""

import argparse
import time

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.parallel import Parallel, delayed
from threadpoolctl import threadpool_limits

import newsrec
from newsrec.evaluation.reads_data import reads_data
from newsrec.models.reads import READS_MODELS
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope

CHECKED_READERS = 20


def peers(name, model):
    """scikit-learn's estimator as a user would run it, and as an exact reference."""
    if name == "naive_bayes":
        return MultinomialNB(alpha=model.alpha), MultinomialNB(alpha=model.alpha)
    if name == "l1_logistic":
        lasso = LogisticRegression(C=1 / model.beta, l1_ratio=1, solver="liblinear", random_state=0)
        # liblinear penalises the intercept, unless its column is scaled far up.
        return lasso, clone(lasso).set_params(intercept_scaling=1000, tol=1e-7, max_iter=1000)
    return LogisticRegression(), LogisticRegression(tol=1e-9, max_iter=1000) if name == "logistic" else None


def loop(estimator, data, signal, rows):
    """Yields each reader's log odds for every story."""
    stories = data.terms.astype(np.float64)
    stories.indices, stories.indptr = sparse.safely_cast_index_arrays(stories)
    training, labels = stories[data.is_training], signal[:, data.is_training]
    for row in rows:
        if (read := labels[[row]].toarray()[0]).any():
            fitted = clone(estimator).fit(training, read)
            if isinstance(fitted, MultinomialNB):
                yield np.diff(fitted.predict_joint_log_proba(stories))[:, 0]
            else:
                yield fitted.decision_function(stories)


def run_loop(*arguments):
    for _ in loop(*arguments):
        pass


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("db")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--readers", type=int, help="use only the first N")
    options = parser.parse_args()
    newsrec.set_limits(threads=options.threads)
    threadpool_limits(1)  # both sides share out readers, not matrix products
    with open_warehouse(options.db, "read") as warehouse, Scope(warehouse) as scope:
        data = reads_data(scope, scope.value("select test_from from settings"))
    rows = np.arange(len(data.user_ids))[: options.readers]
    checked = rows[:: max(len(rows) // CHECKED_READERS, 1)]
    print(f"{len(rows):,} readers, {data.terms.shape[0]:,} stories, {data.terms.shape[1]:,} terms")
    print(f"{'model':<12} {'newsrec':>9} {'loop':>9} {'ratio':>6} {'largest difference':>19}")

    for name in ("naive_bayes", "logistic", "l1_logistic", "l2_joint"):
        model = READS_MODELS[name]()
        if reason := model.why_not(data):
            print(f"{name:<12} skipped: {reason}")
            continue
        started = time.perf_counter()
        model.fit(data)
        for start in range(0, len(rows), data.block_size):
            model.scores(rows[start : start + data.block_size])
        ours = time.perf_counter() - started

        usual, exact = peers(name, model)
        signals = [data.reads, data.strong] if name == "l2_joint" else [data.reads]
        shares = np.array_split(rows, options.threads)
        with Parallel(options.threads) as parallel:
            parallel(delayed(clone)(usual) for _ in shares)  # the workers start off the clock
            started = time.perf_counter()
            parallel(delayed(run_loop)(usual, data, signal, share) for signal in signals for share in shares)
            theirs = time.perf_counter() - started
        gap = ""
        if exact:
            differences = model.scores(checked) - list(loop(exact, data, data.reads, checked))
            gap = f"{np.abs(differences[:, data.is_training]).max():.1e}"
        print(f"{name:<12} {ours:>8.2f}s {theirs:>8.2f}s {theirs / ours:>5.1f}x {gap:>19}")


if __name__ == "__main__":
    main()
