"""The first screen: what should we use, how much better is it, and how sure are we?"""

from collections.abc import Iterator
from dataclasses import dataclass

from newsrec.evaluation.intervals import FEW_DAYS, Contender
from newsrec.evaluation.scorecard import CAUGHT
from newsrec.reporting import words
from newsrec.reporting.contest import BASELINES, IMPERSONAL, Contest, Gain
from newsrec.reporting.words import count, number, percent

FEW_READERS = 10  # fewer say too little of how readers differ
UNSEEN_SLOT = 0.01  # of the best slot's odds: a test holds too few clicks there to make up for it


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
    practice: Answer | None = None  # another measure, which is easier to picture
    question: str = ""

    def __str__(self) -> str:
        given = filter(None, (self.use, self.gain, self.certainty, self.practice))
        answers = (f"  {answer.head}. {answer.detail}" for answer in given)
        return "\n".join([f"{self.question} (run {self.run_id})", *answers])


def verdict(contest: Contest) -> Verdict:
    gain = contest.lead(contest.pick, contest.baseline)
    answers = _use(contest, gain), _gain(contest, gain), _certainty(contest, gain), _practice(contest)
    return Verdict(contest.run.run_id, contest.run.task, *answers, contest.wording.question)


def _name(contender: Contender) -> str:
    return words.model(contender[0]).phrase


def _use(contest: Contest, gain: Gain | None) -> Answer:
    if contest.baseline is None or contest.pick[0] in BASELINES:
        return Answer("No verdict", "That needs a model and a baseline in one run: compare again without --models.")
    if gain is None:
        return Answer("No verdict", "Telling a gain from luck takes at least two readers in the test period.")
    if contest.advised == contest.pick:
        return Answer(f"Use {_name(contest.pick)}", " ".join(filter(None, _why_change(contest))))
    if contest.advised == contest.site_order:
        both = f" than both it and {_name(contest.baseline)}" if contest.baseline != contest.site_order else ""
        return Answer(
            "Keep the site's own order",
            f"Clicks depend on where a story stands. With that taken out, no model was shown to be better{both}.",
        )
    return Answer(f"Use {_name(contest.baseline)}", " ".join(_why_stay(contest, contest.baseline, gain)))


def _why_change(contest: Contest) -> Iterator[str]:
    pick = contest.pick
    yield (
        "This is newsrec's own model, which learns from your logs."
        if pick == contest.auto
        else words.model(pick[0]).sentence
    )
    if contest.auto not in (None, pick):
        yield "Here it clearly beat Auto, newsrec's own model."
    yield _runner_up(contest)
    if contest.run.settings.get("rules"):
        yield "Every model kept your rules."
    if not contest.task.is_ranking:
        is_late = contest.is_after_reading(pick[1])
        yield f"It uses {'what is known only after' if is_late else 'only what is known before'} reading."


def _runner_up(contest: Contest) -> str:
    other = next(contender for contender in contest.field if contender != contest.pick)
    name = _name(other) + (" (fitted once)" if other[0] in contest.run.settings.get("fitted_once", []) else "")
    scores = f"{number(contest.score(other))} against {number(contest.score(contest.pick))}"
    if other == contest.field[0]:
        return f"It tied with {name}, which scored {scores}: among several models, a lead that small can be luck."
    lead = contest.lead(contest.pick, other)
    standing = "" if lead is None else ", clearly behind" if lead.is_win else ", in a tie"
    return f"The runner-up is {name}{standing}: {scores}."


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
    if contest.field[0] not in (pick, baseline):
        yield f"The top score went to {_name(contest.field[0])}, but among several models that can be luck."


def _gain(contest: Contest, gain: Gain | None) -> Answer:
    """All of it is in the main metric."""
    pick, wording = contest.pick, contest.wording
    baseline = contest.baseline if gain else None
    beside = f", against {number(contest.score(baseline))} for {_name(baseline)}" if baseline else ""
    said = [f"{words.model(pick[0])} {wording.score} {number(contest.score(pick))}{beside}."]
    if wording.in_words:
        mine, *theirs = (_figure(contest, contest.score(one) or 0) for one in (pick, baseline) if one)
        said.append(", against ".join([f"It {wording.in_words.format(mine)}", *theirs]) + ".")
    if contest.site_order:
        beside = f", and the site's own order scores {number(contest.score(contest.site_order))}"
        said.append(f"The slot's effect is taken out{beside if contest.site_order != baseline else ''}.")
        if _has_unseen_slots(contest):
            said.append("Some slots are almost never clicked, so part of it may remain in these scores.")
    if gain is None:
        return Answer(f"{words.metric(contest.metric)} {number(contest.score(pick))}", " ".join(said))
    size = _size(contest, abs(gain.value))
    better, worse = ("less error", "more error") if contest.sign < 0 else ("better", "worse")
    head = "A tie" if gain.is_tie else f"{size} {better}" if gain.is_win else f"{_name(pick)}: {size} {worse}"
    return Answer(head, " ".join([*said, *_personal_part(contest, gain)]))


def _has_unseen_slots(contest: Contest) -> bool:
    return min(contest.run.settings.get("slot_effects", {}).values(), default=1) < UNSEEN_SLOT


def _personal_part(contest: Contest, gain: Gain) -> Iterator[str]:
    if not gain.is_win or all(contender[0] != IMPERSONAL[0] for contender in contest.field):
        return
    if contest.pick[0] in IMPERSONAL:
        yield "None of the gain is personal."
        return
    best = next(contender for contender in contest.field if contender[0] in IMPERSONAL)
    if lead := contest.lead(contest.pick, best):
        share = f"About {min(lead.value / gain.value, 1):.0%} of the gain is"
        yield (
            f"{share if lead.is_win else 'None of the gain is shown to be'} personal: the best model that knows "
            f"nothing of the reader scores {number(contest.score(best))}."
        )


def _size(contest: Contest, gain: float) -> str:
    """AUC is compared in points, as it starts from a half. The rest are shares of the baseline's score."""
    base = contest.score(contest.baseline) if contest.baseline else None
    if contest.metric == "auc":
        return f"{100 * gain:.1f} points".replace("-", "−")
    return percent(gain / base) if base else number(gain)


def _practice(contest: Contest) -> Answer | None:
    """The task's plain metric over all of the test's lists. One that could not be judged counts as a miss."""
    wording, all_lists = contest.wording, contest.size["all_lists"]
    row = contest.scores.get((*contest.pick, wording.plain_metric))
    if row is None or (wording.unjudged and not all_lists) or _has_unseen_slots(contest):
        return None
    share = row["n"] / all_lists if wording.unjudged and wording.plain_metric != CAUGHT else 1

    def figure(contender: Contender) -> str:
        return _figure(contest, share * (contest.score(contender, wording.plain_metric) or 0))

    pick, baseline = contest.pick, contest.baseline
    beside = f", against {figure(baseline)} for {_name(baseline)}" if baseline and baseline != pick else ""
    detail = f"{words.model(pick[0])} {wording.in_practice.format(figure(pick))}{beside}."
    if contest.site_order:
        detail += " That is an estimate for a page on which the slot made no difference."
    return Answer(wording.plain_head.format(figure(pick)), detail)


def _figure(contest: Contest, value: float) -> str:
    """A ranking's share as so many in 100, or a rating's error as it is."""
    return in_100(value) if contest.task.is_ranking else f"{value:.2f}"


def in_100(share: float) -> str:
    return f"{100 * share:.{0 if share >= 0.1 else 1}f}"


def _certainty(contest: Contest, gain: Gain | None) -> Answer:
    tested = " ".join(_tested(contest))
    if gain is None:
        return Answer("Cannot tell", tested)
    if gain.low == gain.high == 0:
        return Answer("No difference", f"The two scored the same for every reader. {tested}")
    span = f"between {_size(contest, gain.low).removesuffix(' points')} and {_size(contest, gain.high)}"
    is_widened = gain != contest.gain(contest.pick, contest.baseline)
    allowance = f", allowing for the {len(contest.rivals)} models that it was picked from" if is_widened else ""
    said = f"The gain is {span}, with 95% confidence{allowance}. {tested}"
    if gain.is_tie:
        return Answer("Within the noise", said)
    if contest.size["readers"] < FEW_READERS:
        return Answer("Likely, but few readers", said)
    if _has_few_days(contest):
        return Answer("Likely, but few days", said)
    is_far = min(abs(gain.low), abs(gain.high)) > abs(gain.value) / 2
    return Answer("Well beyond the noise" if is_far else "Beyond the noise", said)


def _has_few_days(contest: Contest) -> bool:
    return 0 < (contest.size["days"] or 0) < FEW_DAYS


def _tested(contest: Contest) -> Iterator[str]:
    size, wording, is_temporal = contest.size, contest.wording, contest.run.settings["is_temporal"]
    all_lists = max(size["all_lists"] or 0, size["lists"])
    is_part = all_lists > size["lists"]
    lists = count(all_lists, f"{'later' if is_temporal else 'held-out'} {wording.unit}")
    part = f"{size['lists']:,} of " if is_part else ""
    days = f" over {count(size['days'], 'day')}" if size["days"] else ""
    yield f"Tested on {part}{lists}, from {count(size['readers'], 'reader')}{days}."
    if is_part and wording.unjudged:
        yield wording.unjudged
    if not is_temporal:
        yield "The data has no times, so the test is not temporal."
    elif size["days"] is None:
        yield "This older run did not allow for how days differ, so it may be too sure: compare again."
    elif _has_few_days(contest):
        yield "That is too few days to show how days differ, so the range may be too narrow."
        yield f"Test on {FEW_DAYS} or more."
