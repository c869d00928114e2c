"""What a run of the study covers: its days, readers and texts."""

from dataclasses import dataclass
from datetime import timedelta

from newsrec.errors import NewsrecError
from newsrec.studies.reads.findings import FEED, FULL, TITLE
from newsrec.studies.reads.trial import Trial, read_trial
from newsrec.tasks import LISTS_FOR_READERS
from newsrec.warehouse.runs import RunWriter
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Moment, resolve, supported_tasks

MOST_TEST_READERS = 2000
MOST_VALIDATION_READERS = 400

_ADDED_FIELDS = {TITLE: ["title"], FEED: ["source"], FULL: ["abstract", "body"]}


@dataclass(frozen=True)
class Plan:
    validation: Trial
    test: Trial
    days: int  # in each trial
    training_days: int
    texts: dict[str, list[str]]  # the fields of each text that the data has, shortest first

    @property
    def main_text(self) -> str:
        """The text of table 1: the paper's title and feed, or the nearest that the data has."""
        return FEED if FEED in self.texts else next(iter(self.texts))

    @property
    def readers(self) -> int:
        return len(self.test.user_ids)


def stand_in_for_feeds(scope: Scope, run: RunWriter) -> None:
    """If no story names its feed or outlet, the scope takes each story's section for it."""
    if scope.value("select count(source) = 0 and count(section) > 0 from articles"):
        scope.replace("articles", "select * replace (section as source) from articles")
        run.settings["feed"] = "section"
        run.note("The stories name no feed or outlet, so each one's section stands in for the paper's feed title.")


def make_plan(scope: Scope, run: RunWriter, test_from: Moment | None, test_days: int) -> Plan:
    """Set the scope's cut, and record the plan in the run. Refuses data that the study cannot run on."""
    scope.materialise("task_periods")
    if LISTS_FOR_READERS.name not in supported_tasks(scope):
        raise NewsrecError("The reads study needs reads, clicks or ratings with times, and this file has none.")
    settings = resolve(scope, LISTS_FOR_READERS.name, test_from)
    scope.configure(**vars(settings))
    scope.materialise("articles", "article_texts")
    cut = settings.test_from
    [(first, last)] = scope.rows(
        "select first_at::date, last_at::date from task_periods where task = $1", settings.task
    )
    training_days = (cut.date() - first).days
    if training_days < 2:
        raise NewsrecError(
            f"The reads study needs two days of reads before the test. The reads run from {first} to {last}, and "
            f"the test starts on {cut:%Y-%m-%d}. Load more days, or set a later --test-from."
        )
    days = min(test_days, (last - cut.date()).days + 1, training_days // 2)
    span = "day" if days == 1 else f"{days} days"
    validation, test = read_trial(scope, cut - timedelta(days), days), read_trial(scope, cut, days)
    for trial in (validation, test):
        if trial.user_ids.is_empty():
            raise NewsrecError(
                f"No earlier reader read a current story in the {span} from {trial.start:%Y-%m-%d}. The reads "
                "study needs such reads on both sides of the cut: try another --test-from or more --test-days."
            )
    plan = Plan(
        validation.sample(MOST_VALIDATION_READERS), test.sample(MOST_TEST_READERS), days, training_days, _texts(scope)
    )

    run.settings |= {"test_from": cut, "test_days": days, "text": plan.main_text, "texts": plan.texts}
    run.settings["language"] = scope.value("select language from settings")
    run.note(
        f"The test is the {span} from {cut:%Y-%m-%d}: {len(test.user_ids):,} returning readers and "
        f"{len(test.article_ids):,} stories that were new then or read in the {span} before. That covers "
        f"{test.truth.nnz:,} of the {test.all_reads:,} first reads of those days."
    )
    run.note(
        f"Every model is frozen at the cut, and {test.truth[:, test.is_new].nnz / test.truth.nnz:.0%} of the reads to "
        "predict are of stories that came later. `most_read` and `collaborative` cannot see those; `new_first` "
        "puts them first, at random. `newsrec compare --task topn` tests models that keep learning."
    )
    if plan.readers < len(test.user_ids):
        run.note(f"The test figures are for a random sample of {plan.readers:,} of those readers.")
    run.note(
        f"Thresholds, beta and k were chosen on the {span} before the test, with "
        f"{len(plan.validation.user_ids):,} of their {len(validation.user_ids):,} returning readers. "
        f"Table 1 and the choice of beta and k use the stories' {' and '.join(plan.texts[plan.main_text])}."
    )
    return plan


def _texts(scope: Scope) -> dict[str, list[str]]:
    """Each text adds fields to the one before. It is left out if they are empty, or it has no vocabulary."""
    present = {field for (field,) in scope.rows("select distinct field from article_texts where trim(text) != ''")}
    texts: dict[str, list[str]] = {}
    fields: list[str] = []
    for name, added in _ADDED_FIELDS.items():
        if present.intersection(added):
            fields = [*fields, *(field for field in added if field in present)]
            scope.configure(text_fields=fields)
            scope.materialise("vocabulary")
            if scope.value("select count(*) from vocabulary"):
                texts[name] = fields
    if not texts:
        raise NewsrecError(
            "The reads study predicts from text, and no two stories before the cut share a word. "
            "Load a file of stories with titles."
        )
    return texts
