"""rating: how much will a reader like a story?"""

from newsrec.tasks.base import Task, Wording

TASK = Task(
    name="rating",
    needs="ratings",
    main_metric="mse",
    baselines=("most_frequent", "mean", "reader_mean"),
    wording=Wording(
        question="Predicting how a reader will rate a story",
        unit="rating",
        score="has a squared error (MSE) of",
        plain_metric="mae",
        plain_head="Off by {} points",
        in_practice="misses the real rating by {} points on average",
    ),
    measures=("rating_errors",),
    is_ranking=False,
    log="ratings",
)
