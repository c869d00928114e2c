"""Who was compared in a run, against which baseline, and whom the results favour."""

from dataclasses import dataclass
from functools import cached_property

from newsrec.evaluation.intervals import Contender, margin
from newsrec.reporting import words
from newsrec.reporting.results import Query, Row, StoredRun
from newsrec.tasks import LISTS_FOR_READERS, TASKS

BASELINES = ("new_first", *dict.fromkeys(name for task in TASKS.values() for name in task.baselines))
IMPERSONAL = ("unpersonalised", "most_read", "newest")  # the models that know nothing of the reader
ROLES = {"auto": "Auto", "baseline": "Simple rules", "other": "Other models"}


def role(model: str) -> str:
    return "auto" if model == "auto" else "baseline" if model in (*BASELINES, "newest", "random") else "other"


def by_model(rows: list[Row]) -> list[Row]:
    """Query rows with each model's label and colour, ready to chart."""
    return [row | {"label": words.model(row["model"]).label, "role": role(row["model"])} for row in rows]


@dataclass(frozen=True)
class Gain:
    """A paired difference and its 95% interval, signed so that more is better."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, row: Row, sign: int = 1) -> "Gain":
        return cls(sign * row["value"], *sorted([sign * row["low"], sign * row["high"]]))

    def widened(self, times: float) -> "Gain":
        return Gain(self.value, *(self.value + times * (end - self.value) for end in (self.low, self.high)))

    @property
    def is_win(self) -> bool:
        return self.low > 0

    @property
    def is_loss(self) -> bool:
        return self.high < 0

    @property
    def is_tie(self) -> bool:
        return not (self.is_win or self.is_loss)


class Contest:
    def __init__(self, run: StoredRun) -> None:
        self.run = run
        self.task = TASKS[LISTS_FOR_READERS.name if run.kind == "study reads" else run.task]
        reworded = self.task.wording_for
        self.wording = reworded(run.schedule) if reworded and run.schedule else self.task.wording
        self.metric = "f1" if run.kind == "study reads" else self.task.main_metric
        self.sign = self.task.sign
        self.scores = {
            (row["model"], row["feature_set"], row["metric"]): row for row in run.query("headline_metrics").rows
        }
        self._differences: dict[object, Row] = {
            ((row["model"], row["feature_set"]), (row["versus_model"], row["versus_feature_set"])): row
            for row in run.query("headline_differences", metric=self.metric).rows
        }

    @cached_property
    def feature_sets(self) -> list[str]:
        """The sets that models were compared on, the smallest first."""
        names = words.in_order("feature_sets", (name for _, name, _ in self.scores))
        return [name for name in names if name not in ("none", "novelty")] or names[:1]

    @cached_property
    def feature_set(self) -> str:
        """The set of the verdict: the largest that is known before a story is read. A study names its text."""
        usable = [name for name in self.feature_sets if not self.is_after_reading(name)]
        return self.run.settings.get("text") or (usable[-1] if usable else self.feature_sets[0])

    def is_after_reading(self, feature_set: str) -> bool:
        return feature_set == "novelty" or feature_set in self.run.settings.get("after_reading", [])

    @cached_property
    def standings(self) -> Query:
        """The models of the verdict's feature set, and the baselines, the best first."""
        return self.query("standings")

    @cached_property
    def field(self) -> list[Contender]:
        return [(row["model"], row["feature_set"]) for row in self.standings.rows]

    @cached_property
    def baseline(self) -> Contender | None:
        """The strongest of the baselines that were scored; or the site's own order, if only that is not beaten."""
        strongest = next((contender for contender in self.field if contender[0] in BASELINES), None)
        if self.site_order and (first := self.auto or next(iter(self.rivals), None)) and self.beats(first, strongest):
            return strongest if self.beats(first, self.site_order) else self.site_order
        return strongest

    @cached_property
    def auto(self) -> Contender | None:
        return next((contender for contender in self.field if contender[0] == "auto"), None)

    @cached_property
    def site_order(self) -> Contender | None:
        """The order as it was shown, which is scored only where the slot matters."""
        return next((contender for contender in self.field if contender[0] == "site_order"), None)

    @cached_property
    def rivals(self) -> list[Contender]:
        """The models that could be advised in place of `auto`, the best first."""
        return [contender for contender in self.field if contender[0] not in (*BASELINES, "auto", "random")]

    @cached_property
    def pick(self) -> Contender:
        """`auto`, unless a rival clearly beats it: the top one of many test scores is partly luck."""
        if self.auto is None:
            return (self.rivals or self.field)[0]
        better = [rival for rival in self.rivals if self.beats(rival, self.auto)]
        winners = [contender for contender in (*better, self.auto) if self.beats(contender, self.baseline)]
        return (winners or better or [self.auto])[0]

    @cached_property
    def advised(self) -> Contender | None:
        """What the verdict says to use, if there is one."""
        if self.baseline is None or self.pick[0] in BASELINES or self.lead(self.pick, self.baseline) is None:
            return None
        if self.beats(self.pick, self.baseline) and (not self.site_order or self.beats(self.pick, self.site_order)):
            return self.pick
        return self.site_order if self.site_order and not self.beats(self.baseline, self.site_order) else self.baseline

    @cached_property
    def size(self) -> Row:
        """The `lists` and `readers` that were judged and, if the run counted them, its `days` and `all_lists`."""
        [size] = self.query("test_size", model=self.field[0][0], feature_set=self.field[0][1]).rows
        tested = self.run.settings.get("tested", {})
        return size | {"days": tested.get("days"), "all_lists": tested.get("lists")}

    def lead(self, contender: Contender, versus: Contender | None) -> Gain | None:
        """As `gain`, allowing for the number of rivals. `auto` is named before the test, so it needs no allowance."""
        gain = self.gain(contender, versus)
        if gain is None or contender == self.auto or len(self.rivals) < 2:
            return gain
        units = max(self.size["readers"], 2), self.size["days"] or 0
        return gain.widened(margin(*units, comparisons=len(self.rivals)) / margin(*units))

    def beats(self, contender: Contender, versus: Contender | None) -> bool:
        return bool((lead := self.lead(contender, versus)) and lead.is_win)

    def score(self, contender: Contender, metric: str | None = None) -> float | None:
        return self.scores.get((*contender, metric or self.metric), {}).get("value")

    def gain(self, contender: Contender, versus: Contender | None) -> Gain | None:
        """How much better the first is, if the run paired the two and had the readers for an interval."""
        if row := self._differences.get((contender, versus)):
            return Gain.of(row, self.sign)
        if row := self._differences.get((versus, contender)):
            return Gain.of(row, -self.sign)
        return None

    def query(self, name: str, **values: str | int) -> Query:
        """A query of the run, about the main metric and the verdict's feature set."""
        defaults: Row = {"metric": self.metric, "feature_set": self.feature_set, "sign": self.sign}
        return self.run.query(name, **defaults | values)

    @property
    def gain_axis(self) -> str:
        return f"{'Gain' if self.sign > 0 else 'Fall'} in {words.metric(self.metric)} (right is better)"

    @property
    def score_axis(self) -> str:
        return f"{words.metric(self.metric)} ({'higher' if self.sign > 0 else 'lower'} is better)"
