"""next: which ten stories should stand under the story that a visitor is reading?"""

from dataclasses import replace

from newsrec.errors import NewsrecError
from newsrec.tasks.base import Learning, Split, Task, Wording
from newsrec.tasks.schedule import DAY, MINUTE

_WORDING = Wording(
    question="Choosing what to read next, under each story",
    unit="move",
    score="has a ranking score (nDCG@10) of",
    plain_metric="caught@10",
    plain_head="{} of 100 next reads were in the box",
    in_practice="had listed the story that the reader opened next, within 30 minutes, {} times in 100",
)


def _review(split: Split) -> list[str]:
    moves, reachable = split.counts["all_lists"], split.counts["reachable_reads"]
    if not (split.training_lists and reachable):
        raise NewsrecError(
            f"Too little data for next: both before and from {split.test_from:%Y-%m-%d %H:%M}, some reader must open "
            "a second story within 30 minutes of another. Load more days, or move --test-from."
        )
    note = f"{moves - reachable:,} of {moves:,} test moves are to stories not yet on offer. Every model scores 0 there."
    return [note] if moves > reachable else []


TASK = Task(
    name="next",
    needs="reads, clicks or ratings with times, over several days",
    main_metric="ndcg@10",
    baselines=("most_read",),
    wording=_WORDING,
    wording_for=lambda schedule: replace(_WORDING, question=f"{_WORDING.question}, remade {schedule}"),
    measures=("read_metrics", "list_qualities"),
    rivals=("random", "newest", "most_read", "transitions", "covisitation", "similar_text", "auto"),
    depth=10,
    every=15 * MINUTE,
    cut_step=DAY,
    learning=Learning(
        16_000,
        180,
        ("popularity", "age", "moves", "affinity", "text", "topic"),
        penalty=50,
        passes=12,
        weighs_labels=True,
    ),
    review=_review,
)
