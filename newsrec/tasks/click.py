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
    baselines=("most_read", "site_order"),
    wording=Wording(
        question="Ordering the stories on a page",
        unit="list",
        score="has an AUC of",
        in_words="puts a clicked story above a skipped one {} times in 100",
        plain_metric="hit_rate@1",
        plain_head="Top pick clicked {} times in 100",
        in_practice="puts a clicked story first in {} of 100 lists",
        unjudged="The rest had no click, or only clicks.",
    ),
    depth=5,
    log="impressions",
    has_slots=True,
    pools_histories=False,
    review=_review,
)
