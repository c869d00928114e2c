"""click: in which order should the stories of a shown list stand?"""

from newsrec.errors import NewsrecError
from newsrec.tasks.base import Split, Task, Wording


def _review(split: Split) -> list[str]:
    lists, one_class = split.counts["lists"], split.counts["one_class_lists"]
    if not split.training_lists or lists == one_class:
        raise NewsrecError(
            "Too little data for click: it needs impressions before the cut and, after it, some that hold both a "
            "clicked and an unclicked story. Load more, or move --test-from."
        )
    note = f"{one_class:,} of {lists:,} test lists have no click or only clicks: AUC leaves them out."
    return [note] if one_class else []


TASK = Task(
    name="click",
    needs="impressions that say which stories were clicked (unlabelled ones can only go to `newsrec predict`)",
    main_metric="auc",
    baselines=("most_read",),
    wording=Wording(
        question="Ordering the stories on a page",
        unit="list",
        score="That is an AUC of",
        plain_metric="auc",
        in_practice="puts a clicked story above a skipped one {} times in 100",
    ),
    depth=5,
    log="impressions",
    pools_histories=False,
    review=_review,
)
