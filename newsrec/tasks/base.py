"""What a task says about itself. Its lists, candidates and truth are SQL, in sql/tasks/<name>."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from newsrec.errors import NewsrecError
from newsrec.tasks.schedule import DAY, Length, Schedule


@dataclass(frozen=True)
class Wording:
    """How the report speaks of a task."""

    question: str
    unit: str  # one of its lists
    score: str  # stands between a model's name and its main metric
    plain_metric: str  # the metric that is easiest to put in words
    in_practice: str  # those words, with {} for the figure
    plain_head: str = "{}"  # a headline for them
    in_words: str = ""  # the main metric in words, if it has any, with {} for the figure
    unjudged: str = ""  # why some lists have no main metric


@dataclass(frozen=True)
class Split:
    """How much there is on each side of the cut."""

    test_from: datetime
    training_lists: int
    counts: Mapping[str, int]  # the row of the task's counts.sql


@dataclass(frozen=True)
class Learning:
    """How much models learn from, and how hard `auto` is fitted. The values were chosen inside training periods."""

    most_lists: int | None = None
    most_days: int | None = None  # the latest with any list
    families: tuple[str, ...] = ()  # if not all the shipped ones. The analyst's own are always learnt
    penalty: int = 150  # the network's weight decay, given ample lists
    passes: int = 4
    weighs_labels: bool = False  # whether a list counts for as many as chose from it


@dataclass(frozen=True)
class Task:
    name: str
    needs: str  # the data that it needs, in words
    main_metric: str
    baselines: tuple[str, ...]
    wording: Wording
    # The wording for lists that are remade on some schedule.
    wording_for: Callable[[Schedule], Wording] | None = None
    # The views in sql/results that judge its predictions. The first gives the main metric.
    measures: tuple[str, ...] = ("ranking_metrics", "list_qualities")
    # Its default models, if not the usual ones. Of the others it then has only those that learn from features.
    rivals: tuple[str, ...] = ()
    # True: it orders a list's stories, with the rankers and sql/features/ranking. False: it predicts each label.
    is_ranking: bool = True
    # How many stories count as the top of a list.
    depth: int | None = None
    # The clean view whose rows are its examples. None: a list may hold any story, so models rank the view
    # `shortlists`, and only each list's top is kept.
    log: str | None = None
    # Whether its stories were shown in slots, which its slots.sql then gives.
    has_slots: bool = False
    # How often its lists are remade by default, if they are not those of a log.
    every: timedelta | None = None
    # Whether a dated entry of a supplied history is a read like any other, or only an input of its own impressions.
    pools_histories: bool = True
    # The default cut is rounded down to this, if given, and so is the length of a training block.
    cut_step: timedelta | None = None
    learning: Learning = Learning()
    # For lists that are remade more than daily, if that differs. They have more moments to learn from.
    fresh_learning: Learning | None = None
    # Raises NewsrecError if the split leaves too little data. Returns notes on what the test cannot measure.
    review: Callable[[Split], list[str]] = lambda split: []

    @property
    def ranks_catalogue(self) -> bool:
        return self.log is None

    @property
    def sign(self) -> int:
        """1 if more of the main metric is better, and -1 if it is an error."""
        return 1 if self.is_ranking else -1

    def view(self, file: str) -> str:
        """The view that is made from a file in the task's folder of SQL, or that stands for one."""
        return "shortlists" if file == "candidates" and self.ranks_catalogue else f"task_{self.name}_{file}"

    def schedule(
        self, every: Length | None = None, at: str | time | None = None, timezone: str | None = None
    ) -> Schedule | None:
        """When its lists are remade, given these options. None if they come from a log."""
        if self.every:
            return Schedule.of(self.every if every is None else every, at, timezone)
        if any(option is not None for option in (every, at, timezone)):
            raise NewsrecError(f"--every, --at and --timezone say when lists are made, and {self.name} makes none.")
        return None

    def learning_at(self, schedule: Schedule | None) -> Learning:
        return self.fresh_learning if self.fresh_learning and schedule and schedule.every < DAY else self.learning

    def rounded(self, cut: datetime) -> datetime:
        return cut - (cut - datetime(1970, 1, 1)) % self.cut_step if self.cut_step else cut
