"""The gain over the baseline, by how much the reader had read and by the story's age."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import ROLES, Contest, Gain, role
from newsrec.reporting.results import Row

TITLE = "For whom the gain holds"


def build(contest: Contest) -> Row | None:
    if contest.baseline is None:
        return None
    query = contest.query("slices", model=contest.pick[0], baseline=contest.baseline[0])
    rows = [row | {"label": _label(row["slice"]), "role": role(contest.pick[0])} for row in query.rows]
    if len(rows) < 2:
        return None
    wins = sum(Gain.of(row).is_win for row in rows)
    share = "all" if wins == len(rows) else f"{wins} of"
    pick, baseline = words.model(contest.pick[0]), words.model(contest.baseline[0])
    title = f"{pick} clearly beats {baseline.phrase} in {share} {len(rows)} groups"
    if not wins:
        title = f"{pick} has no clear gain over {baseline.phrase} in any group"
    if losses := [row["label"].lower() for row in rows if Gain.of(row).is_loss]:
        title += f", and loses for {words.listed(losses)}"
    return {
        "figure": Figure(title, query, charts.gains(rows, contest.gain_axis), ROLES),
        "has_stories": any(row["slice"].startswith("story") for row in rows),
    }


def _label(name: str) -> str:
    kind, _, group = name.partition(": ")
    if kind == "story":
        return f"Stories {group.removesuffix(' old')}"
    return "New readers" if group == "new" else f"Readers with {group}"
