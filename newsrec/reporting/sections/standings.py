"""Each model's score, and its paired gain over the baseline."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import ROLES, Contest, by_model
from newsrec.reporting.results import Row

TITLE = "How the models compare"


def build(contest: Contest) -> Row:
    return {"contest": contest, "scores": _scores(contest), "gains": _gains(contest)}


def _scores(contest: Contest) -> Figure:
    rows = by_model(contest.standings.rows)
    best = rows[0]
    title = f"{best['label']} {'scores' if len(rows) == 1 else 'has the best score,'} {words.number(best['value'])}"
    if len(rows) > 1 and (lead := contest.lead(*contest.field[:2])):
        title += f", {'in a tie with' if lead.is_tie else 'clearly ahead of'} {words.model(rows[1]['model']).phrase}"
    return Figure(title, contest.standings, charts.dots(rows, contest.score_axis), ROLES)


def _gains(contest: Contest) -> Figure | None:
    if contest.baseline is None:
        return None
    query = contest.query("gains", baseline=contest.baseline[0])
    if not (rows := by_model(query.rows)):
        return None
    baseline = words.model(contest.baseline[0]).phrase
    leads = {row["label"]: contest.lead((row["model"], contest.feature_set), contest.baseline) for row in rows}
    wins = [label for label, lead in leads.items() if lead and lead.is_win]
    ties = sum(lead.is_tie for lead in leads.values() if lead)
    who = "No model" if not wins else wins[0] if len(wins) == 1 else f"{len(wins)} of {len(rows)} models"
    title = f"{'Only ' if len(wins) == 1 < len(rows) else ''}{who} clearly beat {baseline}"
    title += f"; {ties} tied with it" if ties else ""
    return Figure(title, query, charts.gains(rows, contest.gain_axis), ROLES)
