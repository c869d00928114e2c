"""topn: which ten stories should a reader be offered, until their list is next remade?"""

from dataclasses import replace

from newsrec.errors import NewsrecError
from newsrec.tasks.base import Learning, Split, Task, Wording
from newsrec.tasks.schedule import DAY, Schedule

_DAILY = Wording(
    question="Choosing each reader's daily top ten",
    unit="reading day",
    score="has a ranking score (nDCG@10) of",
    plain_metric="hit_rate@10",
    plain_head="A hit on {} of 100 days",
    in_practice="lists a story that the reader then opens on {} of 100 reading days",
    unjudged="On the rest, the reader opened only stories that were not yet on offer.",
)


def _wording(schedule: Schedule) -> Wording:
    if schedule.every == DAY:
        is_usual = schedule == Schedule(DAY)
        return _DAILY if is_usual else replace(_DAILY, question=f"{_DAILY.question}, made {schedule}")
    return replace(
        _DAILY,
        question=f"Choosing each reader's top ten, remade {schedule}",
        unit="list",
        plain_metric="caught@10",
        plain_head="{} of 100 reads were on the list",
        in_practice="had listed the story for {} of every 100 reads",
    )


def _review(split: Split) -> list[str]:
    counts = split.counts
    if not (split.training_lists and counts["lists"]):
        raise NewsrecError(
            f"Too little data for topn: both before and from {split.test_from:%Y-%m-%d %H:%M}, some reader must open a "
            "story that was known when their list was made. Load more days, or move --test-from."
        )
    return [
        f"{counts['lists']:,} lists are tested, on {counts['reachable_reads']:,} of {counts['reads']:,} first "
        "reads. The rest are of stories not yet on offer when the list was made, which no model could have listed."
    ]


TASK = Task(
    name="topn",
    needs="reads, clicks or ratings with times, over several days",
    main_metric="ndcg@10",
    baselines=("most_read",),
    wording=_DAILY,
    wording_for=_wording,
    measures=("ranking_metrics", "read_metrics", "list_qualities"),
    depth=10,
    every=DAY,
    cut_step=DAY,
    learning=Learning(most_lists=5000, most_days=180),  # the whole catalogue is ranked for each day
    fresh_learning=Learning(most_lists=12_000, most_days=180, penalty=50, passes=8),
    review=_review,
)
