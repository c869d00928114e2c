"""The reads paper's table 1 on this data, and how much the choice of text matters."""

from newsrec.reporting import charts, words
from newsrec.reporting.charts import Figure
from newsrec.reporting.contest import ROLES, Contest, by_model
from newsrec.reporting.results import Row, StoredRun

TITLE = "The six models"


def build(run: StoredRun) -> Row | None:
    contest = Contest(run)
    if not contest.field:
        return None
    title, texts = _finding(contest), run.query("reads_texts")
    chart = charts.dots(by_model(contest.standings.rows), contest.score_axis)
    return {
        "headline": title,
        "figure": Figure(title, contest.standings, chart, ROLES),
        "contest": contest,
        "table": contest.query("reads_table"),
        "texts": texts if texts.rows else None,
    }


def _finding(contest: Contest) -> str:
    pick, baseline = contest.pick, contest.baseline
    title = f"The best model, {words.model(pick[0])}, reaches an F of {words.number(contest.score(pick))}"
    if baseline is None:
        return title
    gain = contest.gain(pick, baseline)
    how = "against" if gain is None else "in a tie with" if gain.is_tie else "ahead of" if gain.is_win else "behind"
    return f"{title}, {how} {words.model(baseline[0]).phrase} ({words.number(contest.score(baseline))})"
