"""Each group's own score beside the baseline's: by reader activity and story age, by section, and by `--by`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from newsrec.evaluation.slices import BLANK, BY, FEWEST_READERS, MOST_VALUES, OTHER, SECTION
from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import Contest, Gain, role
from newsrec.reporting.results import Query, Row

TITLE = "Where it does well and badly"
FEWEST_LISTS = 30  # with fewer, a group's interval is too rough to call a gain or a loss
STANDARD = (
    *(f"reader: {reads}" for reads in ("new", "1-9 reads", "10-99 reads", "100+ reads")),
    *(f"story: {age} old" for age in ("under 6 hours", "6-24 hours", "1-7 days", "over 7 days")),
)


@dataclass(frozen=True)
class Group:
    label: str
    phrase: str  # its name in the middle of a sentence
    score: Row
    baseline: Row | None
    gain: Gain | None


@dataclass(frozen=True)
class Grouping:
    """One way to divide the test lists. `column` is as in `readers.plan`, or empty for the standard groups."""

    column: str
    groups: list[Group]
    left_out: list[str]  # the labels of those too small for an interval
    figure: Figure

    def tally(self, outcome: str) -> int:
        return sum(group.gain is not None and getattr(group.gain, outcome) for group in self.groups)


def build(contest: Contest) -> Row | None:
    versus = contest.baseline if contest.baseline != contest.pick else None
    models: Row = {"model": contest.pick[0], "baseline": versus[0] if versus else ""}
    query, paired = contest.query("slice_scores", **models), contest.query("slices", **models)
    own = {row["slice"]: row for row in query.rows if row["model"] == models["model"]}
    others = {row["slice"]: row for row in query.rows if row["model"] == models["baseline"]}
    gains = {row["slice"]: Gain.of(row) for row in paired.rows if row["n"] >= FEWEST_LISTS}
    groupings = []
    for column, named in _divisions(contest, own):
        groups = [Group(label, phrase, own[key], others.get(key), gains.get(key)) for key, label, phrase in named]
        shown = [group for group in groups if group.score["low"] is not None] or groups
        if len(shown) > 1 or (shown and column not in ("", SECTION)):
            left_out = [group.label for group in groups if group not in shown]
            groupings.append(Grouping(column, shown, left_out, _figure(contest, query, shown)))
    if not groupings:
        return None
    return {
        "contest": contest,
        "groupings": groupings,
        "figure": groupings[0].figure,
        "gains": paired,
        "has_stories": any(name.startswith("story") for name in own),
        "most_values": MOST_VALUES,
        "fewest_readers": FEWEST_READERS,
    }


def _divisions(contest: Contest, scores: dict[str, Row]) -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    """Each grouping's column, and the slice, label and phrase of its groups."""
    standard = {name: _standard_label(name) for name in STANDARD if name in scores}
    yield "", [(name, label, label.lower()) for name, label in standard.items()]
    by = contest.run.settings.get("by") or []
    for column in by if f"articles.{SECTION}" in by else [SECTION, *by]:
        prefix, noun = (SECTION, SECTION) if column == SECTION else (BY + column, column.partition(".")[2])
        values = {name: name.removeprefix(f"{prefix}: ") for name in scores if name.startswith(f"{prefix}: ")}
        named = [(name, values[name], f"{noun} “{values[name]}”") for name in _in_order(values)]
        rest = [(prefix + OTHER, "All others", f"“all others” by {noun}"), (prefix + BLANK, "Not given", f"no {noun}")]
        yield column, named + [group for group in rest if group[0] in scores]


def _in_order(values: dict[str, str]) -> list[str]:
    """The slices as they come, the largest first; or by size of value, if all are numbers or bands of numbers."""
    places = {}
    for name, value in values.items():
        if not (found := re.fullmatch(r"(under )?(-?\d+(?:\.\d+)?)( to under \S+| or more)?", value)):
            return [*values]
        places[name] = float(found[2]), not found[1]
    return sorted(places, key=places.__getitem__)


def _standard_label(name: str) -> str:
    kind, _, group = name.partition(": ")
    if kind == "story":
        return f"Stories {group}"
    return "New readers" if group == "new" else f"Readers with {group}"


def _figure(contest: Contest, query: Query, groups: list[Group]) -> Figure:
    own = "other" if groups[0].baseline and role(contest.pick[0]) == "baseline" else role(contest.pick[0])
    rows = [
        row | {"label": group.label, "role": colour}
        for group in groups
        for row, colour in ((group.score, own), (group.baseline, "baseline"))
        if row
    ]
    labels = {row["role"]: words.model(row["model"]).label for row in rows}
    return Figure(_weakest(contest, groups), query, charts.dots(rows, contest.score_axis), labels)


def _weakest(contest: Contest, groups: list[Group]) -> str:
    weakest = min(groups, key=lambda group: contest.sign * group.score["value"])
    value, size = weakest.score["value"], words.count(weakest.score["n"], contest.wording.unit)
    score = f"{words.metric(contest.metric)} {words.number(value)} on {size}"
    if len(groups) == 1:
        return f"There is only one group, {weakest.phrase}: {score}"
    warning = ""
    if contest.metric == "auc" and value <= 0.5:
        is_clear = (high := weakest.score["high"]) is not None and high < 0.5
        warning = f", {'worse' if is_clear else 'no better'} than a coin toss"
    return f"{words.model(contest.pick[0])} scores worst for {weakest.phrase}: {score}{warning}"
