"""The first screen for a live test: which arm should we use, what does it bring, and how sure are we?"""

from math import ceil

from newsrec.experiments.outcomes import CLICK_METRICS
from newsrec.experiments.reading import Reading
from newsrec.reporting.results import Row
from newsrec.reporting.verdicts import Answer, Verdict
from newsrec.reporting.words import count, number, percent

_NOUNS = {"clicks": "clicks", "click_rate": "click rate", "reads": "reads", "return_days": "return days"}


def noun(metric: str) -> str:
    return _NOUNS.get(metric, f"{metric} events")


def signed(share: float) -> str:
    return f"{'+' if share > 0 else ''}{percent(share)}"


def about(number: float) -> str:
    """Two significant digits."""
    return f"{float(f'{number:.2g}'):,.{0 if abs(number) >= 9.95 else 1}f}".replace("-", "−")


def experiment_verdict(reading: Reading) -> Verdict:
    test, settings = _Test(reading), reading.settings
    title = f"Live test: {settings['name']}" if settings["name"] else f"Live test, by {settings['column']}"
    if settings["fault"]:
        use = Answer("No verdict", settings["fault"])
        gain = Answer("Not shown", "The arms may hold different kinds of reader, so a lift would mislead.")
        certainty = Answer("Cannot tell", test.progress())
    else:
        use, gain, certainty = test.use(), test.gain(), test.certainty()
    return Verdict(reading.run_id, "experiment", use, gain, certainty, test.all_reads(), question=title)


class _Test:
    """A reading, as seen from the arm that its decision is about."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.settings = reading, reading.settings
        control, *self.rivals = self.settings["shares"]
        arm, self.metric = reading.decision.arm, self.settings["metric"]
        self.arm, self.control = f"“{arm}”", f"“{control}”"
        self.main, self.reads = self._row(self.metric, arm), self._row("reads", arm)
        self.base = self._row(self.metric, control)["value"]
        self.total = self._row("clicks", arm) if self.metric in CLICK_METRICS else self.main  # never a rate
        self.is_early = ceil(self.settings["days"]) < 7
        self.when = "so far" if self.is_early else "a week"

    def _row(self, metric: str, arm: str) -> Row:
        return self.reading.metrics.filter(metric=metric, arm=arm).row(0, named=True)

    def use(self) -> Answer:
        action, what = self.reading.decision.action, noun(self.metric)
        if action == "switch":
            others = " It leads the other arms, but was not tested against them." if len(self.rivals) > 1 else ""
            return Answer(f"Use {self.arm}", f"It clearly beat the control, {self.control}, on {what}.{others}")
        if action == "wait":
            return Answer(
                "No winner yet", f"No arm is clearly ahead of {self.control} on {what}. Keep the test running."
            )
        if self.main["finding"] == "fewer":
            why = f"The arm {self.arm} did clearly worse on {what}."
        elif self.reads["finding"] == "fewer":
            won = f"won on {what}, but " if self.main["finding"] == "more" else ""
            why = f"The arm {self.arm} {won}did clearly worse on all reads."
        else:
            why = f"No arm was shown to be better on {what}."
        return Answer(f"Keep {self.control}", why)

    def gain(self) -> Answer:
        row, counted, base = self.main, noun(self.total["metric"]), self.base
        if row["finding"] == "too few":
            return Answer("Too few to tell", f"Too few readers have any {counted} to compare the arms.")
        if self.metric == "click_rate":
            plain = f"The click rate was {row['value']:.2%} in {self.arm}, against {base:.2%} in {self.control}."
        else:
            each = f"{number(row['value'])} {counted} each"
            plain = f"Readers in {self.arm} had {each}, against {number(base)} in {self.control}."
        if row["lift"] is not None:
            plain += f" Allowing for their earlier behaviour, the lift is {signed(row['lift'])}."
        if row["finding"] == "unclear":
            return Answer("No clear difference", plain)
        if self.total["finding"] != row["finding"]:
            return Answer(f"A {'higher' if row['finding'] == 'more' else 'lower'} click rate", plain)
        head = f"About {about(abs(self.total['weekly']))} {row['finding']} {counted} {self.when}"
        return Answer(head, f"That is if all the test's readers had {self.arm}. {plain}")

    def certainty(self) -> Answer:
        row = self.main
        if row["finding"] == "too few":
            return Answer("Cannot tell", self.progress())
        if row["low"] is not None:
            span = f"The lift is between {signed(row['low'])} and {signed(row['high'])}"
        else:
            span = f"The change in {noun(self.total['metric'])} is {self._span(self.total)}"
        said = f"{span}, with 95% confidence, allowing for a look every day. {self.progress()}"
        if row["finding"] == "unclear":
            return Answer("Within the noise", said)
        return Answer("Beyond the noise, but early" if self.is_early else "Beyond the noise", said)

    def progress(self) -> str:
        days, planned = ceil(self.settings["days"]), self.settings["planned_days"]
        readers = count(sum(self.reading.metrics.filter(metric="reads")["readers"]), "reader")
        caution = " Less than a week may not speak for the other days." if self.is_early else ""
        if self.settings["is_final"]:
            return f"This is the final result, from {readers} over {count(days, 'day')}.{caution}"
        return f"The logs reach day {days}{f' of {planned}' if planned else ''}, with {readers}.{caution}"

    def all_reads(self) -> Answer | None:
        """Whether the site gained what the list did."""
        reads, total = self.reads, self.total
        if self.metric == "reads" or reads["weekly"] is None:
            return None
        span = f"The change in all reads on the site is {self._span(reads)}."
        if total["metric"] == "clicks" and total["finding"] == "more" and reads["weekly_high"] < total["weekly_low"]:
            return Answer("Clicks were taken from elsewhere on the site", span)
        if reads["finding"] == "unclear":
            return Answer("No clear change in all reads", span)
        return Answer(f"About {about(abs(reads['weekly']))} {reads['finding']} reads {self.when} in all", span)

    def _span(self, row: Row) -> str:
        low, high = (f"{'+' if row[end] > 0 else ''}{about(row[end])}" for end in ("weekly_low", "weekly_high"))
        return f"between {low} and {high} {self.when}"
