"""NeMig: MIND's layout with no times, subcategories or URLs."""

from newsrec.sources.formats.table import Table
from newsrec.sources.layouts.mind import plan_like_mind
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan

_NEWS = ["article_id", "section", "title", "abstract", "title entities", "abstract entities"]
_BEHAVIORS = ["impression_id", "user_id", "history", "candidates"]


def plan(table: Table, options: Options) -> Plan | None:
    return plan_like_mind(table, "nemig", _NEWS, _BEHAVIORS, "SurfaceForms")
