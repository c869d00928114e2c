"""The dashboard in superset.toml, as a zip that `superset import-dashboards` takes.

The zip's files are YAML, of which JSON is a part.
"""

import json
import tomllib
from pathlib import Path
from typing import Any, TypeAlias
from uuid import NAMESPACE_URL, uuid5
from zipfile import ZipFile

from newsrec.errors import NewsrecError
from newsrec.paths import PathLike
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import connect
from newsrec.warehouse.outputs import check_output, replacing

Config: TypeAlias = dict[str, Any]

DASHBOARD = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
# With no access to other files, a query in Superset cannot read the server's.
_CONNECT_ARGS = {"read_only": True, "config": {"enable_external_access": False}}
_COLUMNS = """
    select column_name, data_type as type, comment as description, data_type in ('DATE', 'TIMESTAMP') as is_dttm
    from duckdb_columns() where schema_name = 'main' and table_name = $1 order by column_index
"""
_COMMENT = "select comment from duckdb_tables() where schema_name = 'main' and table_name = $1"
_GRID_WIDTH = 12


def check_bundle(bundle: Path, target: Path, db: PathLike) -> None:
    """Refuse, before any long work, paths that cannot serve. The suffix keeps a slip from overwriting data."""
    if bundle.suffix.lower() != ".zip" or bundle.resolve() == target.resolve():
        raise NewsrecError(f"--superset needs a file of its own whose name ends in .zip; got '{bundle}'.")
    if "?" in str(target.absolute()):
        raise NewsrecError(f"Superset cannot open {target.absolute()}, as its path has a question mark.")
    check_output(bundle, db)


def write_bundle(bundle: Path, copy: Path, target: Path, *, is_simulated: bool) -> None:
    """`copy` is the published file, which Superset will find at `target`."""
    title = DASHBOARD["title"] + (" (simulated data)" if is_simulated else "")
    with connect(copy, read_only=True) as con:
        files = _Bundle(Connection(con), target.absolute()).files(title)
    with replacing(bundle) as stream, ZipFile(stream, "w") as archive:
        for name, config in files.items():
            archive.writestr(f"newsrec/{name}.yaml", json.dumps(config | {"version": "1.0.0"}, ensure_ascii=False))


class _Bundle:
    def __init__(self, db: Connection, target: Path) -> None:
        self._db, self._target = db, target

    def files(self, title: str) -> dict[str, Config]:
        charts = DASHBOARD["charts"]
        return {
            "metadata": {"type": "Dashboard"},
            "databases/newsrec": self._database(),
            **{f"datasets/newsrec/{chart['table']}": self._dataset(chart["table"]) for chart in charts},
            **{f"charts/{number}": self._chart(chart) for number, chart in enumerate(charts, start=1)},
            "dashboards/newsrec": self._dashboard(title),
        }

    def _uuid(self, name: str) -> str:
        """The same for the same copy, so that a second import adds no second dashboard."""
        return str(uuid5(NAMESPACE_URL, f"{self._target.as_uri()}#{name}"))

    def _database(self) -> Config:
        return {
            "uuid": self._uuid("database"),
            "database_name": f"newsrec: {self._target}",
            "sqlalchemy_uri": f"duckdb:///{self._target}",
            "expose_in_sqllab": True,
            "allow_csv_upload": False,
            "cache_timeout": -1,  # no cache, so that a new copy shows at once
            "extra": {"engine_params": {"connect_args": _CONNECT_ARGS}},
        }

    def _dataset(self, table: str) -> Config:
        metrics = DASHBOARD["metrics"].get(table, {})
        return {
            "uuid": self._uuid(table),
            "database_uuid": self._uuid("database"),
            "table_name": table,
            "description": self._db.value(_COMMENT, table),
            "columns": self._db.frame(_COLUMNS, table).to_dicts(),
            "metrics": [{"metric_name": name, "expression": sql} for name, sql in metrics.items()],
        }

    def _chart(self, chart: Config) -> Config:
        filters = [
            {"expressionType": "SQL", "clause": "WHERE", "sqlExpression": condition}
            for condition in chart.get("where", [])
        ]
        params = DASHBOARD["defaults"][chart["type"]] | chart["params"]
        return {
            "uuid": self._uuid(chart["title"]),
            "dataset_uuid": self._uuid(chart["table"]),
            "slice_name": chart["title"],
            "description": self._db.value(_COMMENT, chart["table"]),
            "viz_type": chart["type"],
            "params": params | {"viz_type": chart["type"], "adhoc_filters": filters},
        }

    def _dashboard(self, title: str) -> Config:
        rows: list[list[str]] = []
        parts: Config = {}
        used = _GRID_WIDTH
        for number, chart in enumerate(DASHBOARD["charts"], start=1):
            if used + chart["width"] > _GRID_WIDTH:
                rows.append([])
                used = 0
            used += chart["width"]
            rows[-1].append(f"CHART-{number}")
            meta = {"chartId": number, "uuid": self._uuid(chart["title"]), "width": chart["width"], "height": 46}
            parts |= _part(f"CHART-{number}", [], meta)
        for number, row in enumerate(rows):
            parts |= _part(f"ROW-{number}", row, {"background": "BACKGROUND_TRANSPARENT"})
        parts |= _part("GRID_ID", [f"ROW-{number}" for number in range(len(rows))]) | _part("ROOT_ID", ["GRID_ID"])
        return {
            "uuid": self._uuid("dashboard"),
            "dashboard_title": title,
            "published": True,
            "position": parts | {"DASHBOARD_VERSION_KEY": "v2"},
            "metadata": DASHBOARD["metadata"],
        }


def _part(name: str, children: list[str], meta: Config | None = None) -> Config:
    """A part of the dashboard's layout. Its name starts with its type."""
    kind = name.replace("_", "-").partition("-")[0]
    return {name: {"id": name, "type": kind, "children": children, "meta": meta or {}}}
