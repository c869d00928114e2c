"""The time that readers spend, by section and by story."""

from newsrec.reporting import charts
from newsrec.reporting.audience import Audience
from newsrec.reporting.charts import Figure
from newsrec.reporting.results import Row

TITLE = "What holds attention"


def build(audience: Audience) -> Row | None:
    stories, sections = audience.query("audience_story_time"), audience.query("audience_section_time")
    if not stories.rows:
        return None
    figure = None
    if len(sections.rows) > 1:
        rows = [row | {"label": row["section"], "value": row["mean_seconds"], "role": "other"} for row in sections.rows]
        figure = Figure(_finding(rows[0], rows[-1]), sections, charts.bars(rows, "Mean seconds on a story"), {})
    return {"stories": stories, "figure": figure, "audience": audience}


def _finding(most: Row, least: Row) -> str:
    margins = most["value"] - most["low"] + least["high"] - least["value"]
    if most["value"] - least["value"] <= 1.25 * margins:  # of twelve alike, two intervals often fail to overlap
        return "No section clearly holds its readers longer than another"
    return (
        f"A story holds a reader for {most['value']:,.0f} seconds in section {most['section']}, "
        f"and for {least['value']:,.0f} in section {least['section']}"
    )
