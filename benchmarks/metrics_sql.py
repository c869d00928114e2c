"""AUC, MRR and nDCG by newsrec's metric views. usage: python -m benchmarks.metrics_sql DATABASE SCORES.parquet"""

import sys

from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import Scope

if __name__ == "__main__":
    with open_warehouse(sys.argv[1], "read", other_files=True) as warehouse, Scope(warehouse) as scope:
        scope.configure(task="click")
        labels = "0 as run_id, 'click' as task, '' as model, '' as feature_set, '' as user_id"
        scope.replace("predictions", f"select {labels}, * from read_parquet($1)", sys.argv[2])
        means = dict(scope.rows("select metric, avg(value) from ranking_metrics group by all"))
    print(*(f"{name} {means[name]:.4f}" for name in ("auc", "mrr", "ndcg@10")))
