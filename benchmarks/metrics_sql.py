"""AUC, MRR and nDCG by newsrec's metric views. usage: python -m benchmarks.metrics_sql DATABASE SCORES.parquet"""

import sys

import polars as pl

from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope

if __name__ == "__main__":
    with open_warehouse(sys.argv[1], "read") as warehouse, Scope(warehouse) as scope:
        scope.configure(task="click")
        labels = "0 as run_id, 'click' as task, '' as model, '' as feature_set, '' as user_id, 1 as weight"
        with scope.lend(pl.read_parquet(sys.argv[2])) as scores:
            scope.replace("predictions", f"select {labels}, * from {scores}")
        means = dict(scope.rows("select metric, avg(value) from ranking_metrics group by all"))
    print(*(f"{name} {means[name]:.4f}" for name in ("auc", "mrr", "ndcg@10")))
