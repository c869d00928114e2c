"""The first screen: what should we use, how much better is it, and how sure are we?"""

from collections.abc import Iterator
from dataclasses import dataclass

from newsrec.evaluation.intervals import Contender
from newsrec.reporting import words
from newsrec.reporting.contest import BASELINES, Contest, Gain
from newsrec.reporting.words import count, listed, number, percent
from newsrec.tasks import TASKS

FEW_READERS = 10  # resampling fewer gives an interval that is too narrow


@dataclass(frozen=True)
class Answer:
    head: str
    detail: str


@dataclass(frozen=True)
class Verdict:
    """The outcome of one `compare` run, in plain words."""

    run_id: int
    task: str
    use: Answer
    gain: Answer
    certainty: Answer

    def __str__(self) -> str:
        answers = (f"  {answer.head}. {answer.detail}" for answer in (self.use, self.gain, self.certainty))
        return "\n".join([f"{TASKS[self.task].wording.question} (run {self.run_id})", *answers])


def verdict(contest: Contest) -> Verdict:
    gain = contest.gain(contest.pick, contest.baseline)
    answers = _use(contest, gain), _gain(contest, gain), _certainty(contest, gain)
    return Verdict(contest.run.run_id, contest.run.task, *answers)


def _name(contender: Contender) -> str:
    return words.model(contender[0]).phrase


def _use(contest: Contest, gain: Gain | None) -> Answer:
    if contest.baseline is None or contest.pick[0] in BASELINES:
        return Answer("No verdict", "That needs a model and a baseline in one run: compare again without --models.")
    if gain is None:
        return Answer("No verdict", "Telling a gain from luck takes at least two readers in the test period.")
    if gain.is_win:
        return Answer(f"Use {_name(contest.pick)}", " ".join(filter(None, _why_change(contest))))
    return Answer(f"Use {_name(contest.baseline)}", " ".join(_why_stay(contest, contest.baseline, gain)))


def _why_change(contest: Contest) -> Iterator[str]:
    pick = contest.pick
    yield (
        "This is newsrec's own model, which learns from your logs."
        if pick == contest.auto
        else words.model(pick[0]).sentence
    )
    leads = {rival: lead for rival in contest.field if (lead := contest.gain(pick, rival))}
    if contest.auto not in (None, pick):
        yield "Here it clearly beat Auto, newsrec's own model."
    elif ties := [_name(rival) for rival, lead in leads.items() if lead.is_tie]:
        yield f"It tied with {listed(ties, most=3)}."
    elif len(leads) == len(contest.field) - 1 > 1 and all(lead.is_win for lead in leads.values()):
        yield f"It clearly beat all {len(leads)} other approaches."
    if not contest.task.is_ranking:
        is_late = contest.is_after_reading(pick[1])
        yield f"It uses {'what is known only after' if is_late else 'only what is known before'} reading."


def _why_stay(contest: Contest, baseline: Contender, gain: Gain) -> Iterator[str]:
    pick = contest.pick
    yield words.model(baseline[0]).sentence
    if pick == contest.auto and contest.run.settings.get("tuned", {}).get("auto", {}).get("choice") == baseline[0]:
        yield "Auto found nothing clearly better in training, so it uses this rule too."
    else:
        outcome = "did clearly worse" if gain.is_loss else "was not shown to be better"
        yield f"{words.model(pick[0])} {outcome} than this simple rule."
    if contest.auto not in (None, pick):
        yield f"Auto did worse than {_name(pick)}."
    if winners := [_name(rival) for rival in contest.field if (lead := contest.gain(rival, baseline)) and lead.is_win]:
        yield f"The baseline did lose to {listed(winners, most=3)}, but among many models that can be luck."


def _gain(contest: Contest, gain: Gain | None) -> Answer:
    pick, baseline = contest.pick, contest.baseline
    if gain is None or baseline is None:
        return Answer(f"{words.metric(contest.metric)} {number(contest.score(pick))}", _in_practice(contest, None))
    size, task = _size(contest, abs(gain.value)), contest.task
    better, worse = ("less error", "more error") if task.sign < 0 else ("better", "worse")
    head = "A tie" if gain.is_tie else f"{size} {better}" if gain.is_win else f"{_name(pick)}: {size} {worse}"
    scores = f"{number(contest.score(pick))} against {number(contest.score(baseline))}"
    return Answer(head, f"{_in_practice(contest, baseline)} {task.wording.score} {scores}.")


def _size(contest: Contest, gain: float) -> str:
    """AUC is compared in points, as it starts from a half. The rest are shares of the baseline's score."""
    base = contest.score(contest.baseline) if contest.baseline else None
    if contest.metric == "auc":
        return f"{100 * gain:.1f} points".replace("-", "−")
    return percent(gain / base) if base else number(gain)


def _in_practice(contest: Contest, versus: Contender | None) -> str:
    """What the pick's score means for a reader, and the baseline's beside it."""
    metric, sentence = contest.task.wording.plain_metric, contest.task.wording.in_practice

    def figure(contender: Contender) -> str:
        value = contest.score(contender, metric) or 0
        return f"{value:.2f}" if metric == "mae" else f"{100 * value:.{0 if value >= 0.1 else 1}f}"

    beside = f", against {figure(versus)} for {_name(versus)}" if versus else ""
    return f"{words.model(contest.pick[0])} {sentence.format(figure(contest.pick))}{beside}."


def _certainty(contest: Contest, gain: Gain | None) -> Answer:
    [size] = contest.query("test_size", model=contest.pick[0], feature_set=contest.pick[1]).rows
    is_temporal = contest.run.settings["is_temporal"]
    lists = count(size["lists"], f"{'later' if is_temporal else 'held-out'} {contest.task.wording.unit}")
    tested = f"Tested on {lists} from {count(size['readers'], 'reader')}."
    if not is_temporal:
        tested += " The data has no times, so the test is not temporal."
    if gain is None:
        return Answer("Cannot tell", tested)
    if gain.low == gain.high == 0:
        return Answer("No difference", f"The two scored the same for every reader. {tested}")
    span = f"between {_size(contest, gain.low).removesuffix(' points')} and {_size(contest, gain.high)}"
    said = f"The gain is {span}, with 95% confidence. {tested}"
    if gain.is_tie:
        return Answer("Within the noise", said)
    if size["readers"] < FEW_READERS:
        return Answer("Likely, but few readers", said)
    is_far = min(abs(gain.low), abs(gain.high)) > abs(gain.value) / 2
    return Answer("Well beyond the noise" if is_far else "Beyond the noise", said)
