"""Every model on every metric, with what each name means."""

from newsrec.reporting import words
from newsrec.reporting.contest import Contest
from newsrec.reporting.results import Row

TITLE = "All the figures"
BEYOND_ACCURACY = ("diversity", "novelty", "age_hours", "coverage")


def build(contest: Contest) -> Row:
    sets = words.in_order("feature_sets", (name for _, name, _ in contest.scores))
    contenders = sorted(
        {key[:2] for key in contest.scores},
        key=lambda contender: (sets.index(contender[1]), -contest.sign * (contest.score(contender) or 0), contender),
    )
    metrics = words.in_order("metrics", (metric for _, _, metric in contest.scores))
    metrics.sort(key=lambda metric: metric != contest.metric)
    beyond = [metric for metric in metrics if metric.startswith(BEYOND_ACCURACY)]
    tables = {"Accuracy": [metric for metric in metrics if metric not in beyond], "Beyond accuracy": beyond}
    return {
        "contest": contest,
        "contenders": contenders,
        "metrics": metrics,
        "tables": tables,
        "has_sets": len(sets) > 1,
    }
