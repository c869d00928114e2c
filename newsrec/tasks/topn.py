"""topn: which ten stories should a reader be offered at the start of a day?"""

from datetime import timedelta

from newsrec.errors import NewsrecError
from newsrec.tasks.base import Split, Task, Wording


def _review(split: Split) -> list[str]:
    counts = split.counts
    if not (split.training_lists and counts["lists"]):
        raise NewsrecError(
            f"Too little data for topn: it needs days both before and from {split.test_from:%Y-%m-%d} "
            "on which a reader opened a story that was known by midnight. Load more days, or move --test-from."
        )
    return [
        f"{counts['lists']:,} reader-days are tested, on {counts['reachable_reads']:,} of {counts['reads']:,} first "
        "reads. The rest are of stories not on offer at 00:00, which no daily list could hold."
    ]


TASK = Task(
    name="topn",
    needs="reads, clicks or ratings with times, over several days",
    main_metric="ndcg@10",
    baselines=("most_read",),
    wording=Wording(
        question="Choosing each reader's daily top ten",
        unit="reading day",
        score="has a ranking score (nDCG@10) of",
        plain_metric="hit_rate@10",
        plain_head="A hit on {} of 100 days",
        in_practice="lists a story that the reader then opens on {} of 100 reading days",
        unjudged="On the rest, the reader opened only stories that were not yet on offer.",
    ),
    depth=10,
    every=timedelta(days=1),
    cut_step=timedelta(days=1),
    most_training_lists=5000,
    most_training_times=180,  # the whole catalogue is ranked for each
    review=_review,
)
