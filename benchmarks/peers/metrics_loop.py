# /// script
# dependencies = ["polars", "scikit-learn"]
# ///
"""AUC, MRR and nDCG as the MIND scorer works them out: one impression at a time.

usage: metrics_loop.py SCORES.parquet
"""

import sys

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

figures = []
for labels, scores in pl.read_parquet(sys.argv[1]).group_by("group_id").agg("label", "score").drop("group_id").rows():
    ranked, ranks = np.array(labels)[np.argsort(scores)[::-1]], np.arange(1, len(labels) + 1)
    gains, ideal = ranked / np.log2(ranks + 1), np.sort(ranked)[::-1] / np.log2(ranks + 1)
    ndcg = gains[:10].sum() / ideal[:10].sum()
    figures.append((roc_auc_score(labels, scores), (ranked / ranks).sum() / ranked.sum(), ndcg))
print("auc {:.4f} mrr {:.4f} ndcg@10 {:.4f}".format(*np.mean(figures, axis=0)))
