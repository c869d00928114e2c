"""The record of what each table of stored state was made from. newsrec/state makes them, and a `Scope` reads them."""

from collections.abc import Mapping
from graphlib import TopologicalSorter

from newsrec.warehouse.connection import Connection
from newsrec.warehouse.install import digest, shipped_tables
from newsrec.warehouse.lineage import View, direct_inputs, upstream
from newsrec.warehouse.seal import is_sealed

# All of the settings that say when a fact is known. Under `live` the cut does not, so a load can move it for free.
_CLOCK = """
    select
        s.is_temporal, s.replay, case when s.replay != 'live' then (s.test_from, s.block_seconds) end,
        case when not s.is_temporal then s.test_from end,
        r.pools_histories or not exists (from raw_histories where is_current and read_at is not null)
    from settings as s inner join task_rules as r using (task)
"""
_TEXT = "select language, text_fields from settings"
_RECORDED = "select view_name, version, settings from state_versions"


def stored_views(views: Mapping[str, View], task: str) -> list[str]:
    """The views whose rows are stored, each after those that it reads."""
    order = TopologicalSorter({name: direct_inputs(views, name, task) for name in views}).static_order()
    return [name for name in order if name in views and views[name].definition.is_stored]


def is_touched(views: Mapping[str, View], name: str, task: str) -> bool:
    """Whether the analyst wrote the view, or any view that it reads."""
    return any(views[view].definition.origin != "shipped" for view in {name, *upstream(views, name, task)} & {*views})


def reads_own_relations(views: Mapping[str, View], name: str, task: str) -> bool:
    """Whether it reads a table or helper view of the analyst's, which `input_checksums` does not watch."""
    return bool(upstream(views, name, task) - views.keys() - shipped_tables())


def made_with(db: Connection, views: Mapping[str, View], name: str, task: str) -> tuple[str, str]:
    """A stored view's row of `state_versions`, were it made now: its version, and the settings that its rows need."""
    view, inputs = views[name], upstream(views, name, task)
    follows_task = any(views[source].definition.follows_task for source in {name, *inputs} & {*views})
    settings = ""
    if "settings" in inputs:
        by = view.definition.extended_by
        needs_all = not by or "training_articles" in inputs or is_touched(views, name, task)
        settings = str(db.rows("from settings" if needs_all else _TEXT if by == "story" else _CLOCK))
    return view.version, digest(task if follows_task else "", settings)


def data_version(db: Connection) -> str:
    """A hash that changes whenever the raw rows do, by a load or by SQL."""
    checksums = "state_inputs" if db.keeps_state_fresh or is_sealed(db) else "input_checksums"
    raw = sorted(name for name in shipped_tables() if name.startswith("raw_"))
    sizes = ", ".join(f"(select count(*) from {name})" for name in raw)  # with the rows that do not count
    counting = f"from {checksums} where name in {tuple(raw)} order by name"
    return digest(str(db.rows(counting)), str(db.rows(f"select {sizes}")))


def recorded(db: Connection) -> dict[str, tuple[str, str]]:
    return {name: (version, settings) for name, version, settings in db.rows(_RECORDED)}
