"""Computing once the views that many others read. It changes how long a query takes, and never its rows."""

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter

from newsrec.warehouse.lineage import View


def with_shared_inputs(views: Mapping[str, View], names: Iterable[str], task: str) -> list[str]:
    """These views and the cached views that they read at any depth, each after its inputs."""
    wanted, waiting = views.keys() & names, sorted(views.keys() & names)
    inputs: dict[str, list[str]] = {}
    for name in waiting:
        if name not in inputs:
            inputs[name] = sorted(s for s in views.keys() & views[name].inputs if _is_read(views, name, s, task))
            waiting += inputs[name]
    order = TopologicalSorter(inputs).static_order()
    return [name for name in order if name in wanted or views[name].definition.is_cached]


def _is_read(views: Mapping[str, View], name: str, source: str, task: str) -> bool:
    return not views[name].definition.follows_task or views[source].definition.serves(task)
