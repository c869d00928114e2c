"""What a file holds. A layout is a module with `plan(table, options)`, which returns None for a file not its own."""

from importlib import import_module

from newsrec.sources.formats.table import Table
from newsrec.sources.layouts import ordinary
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan

DATA_SETS = ("mind", "nemig", "ebnerd", "yow", "deskdrop")  # a database holds at most one of these
TOOLS = ("ga4", "snowplow", "wordpress")


def plan_for(table: Table, options: Options) -> Plan:
    """The plan of the first layout that knows the table. Any other is an ordinary table."""
    plans = (import_module(f"{__name__}.{name}").plan(table, options) for name in DATA_SETS + TOOLS)
    return next(filter(None, plans), None) or ordinary.plan(table, options)
