"""Writes data-dictionary.md from the comments in a new file. Run `python -m docs.make_data_dictionary`."""

import re
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from newsrec.paths import shipped
from newsrec.tasks import TASKS
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import view_files
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import TABLE_FILES, installed_views

PAGE = Path(__file__).with_name("data-dictionary.md")

_OPENING = """# Data dictionary

The tables and views that you can rely on from one release to the next. The same comments are in the file, where SQL
clients and BI tools show them. The file's other views are working parts: see them with `newsrec views list` and
`newsrec views show NAME`.

This page is generated: change the comment in the SQL, then run `python -m docs.make_data_dictionary`.
"""
# The public names, by section: views and tables by the folder or file in sql/ that makes them, or else by name.
_SECTIONS = {
    "Dashboards": ["dashboards/", "utc_offsets"],
    "Clean views": ["clean/", "class_aliases"],
    "Loads": ["sources", "rejected_rows", "pages"],
    "Examples and facts": ["settings", "examples", "facts"],
    "Features": ["features_"],
    "Text": ["text/", "schema/text.sql", "story_vectors", "story_entities"],
    "Sends and live tests": ["schema/sends.sql", "schema/experiments.sql", "send_window", "credited_reads"],
    "Results": [
        *("schema/results.sql", "schema/audits.sql", "recommendations", "related_stories"),
        *("schema/findings.sql", "schema/rating_study.sql", "schema/reads_study.sql", "topics"),
    ],
}
_COLUMNS = """
    select c.table_name, coalesce(t.comment, v.comment), c.column_name, lower(c.data_type), c.comment
    from duckdb_columns() as c
    left join duckdb_tables() as t on c.table_oid = t.table_oid
    left join duckdb_views() as v on c.table_oid = v.view_oid
    where not c.internal
    order by c.table_name, c.column_index
"""


def public_names() -> dict[str, str]:
    """The section of each public table and view."""
    made_in = view_files() | {
        name: file
        for file in TABLE_FILES
        for name in re.findall(r"create table if not exists (\w+)", file.read_text(encoding="utf-8"))
    }
    return {
        name: section
        for name, file in made_in.items()
        for section, keys in _SECTIONS.items()
        for key in keys
        if name == key
        or (key.endswith("_") and name.startswith(key))
        or ("/" in key and file.relative_to(shipped("sql")).as_posix().startswith(key))
    }


def dictionary(db: Connection) -> str:
    views, public = installed_views(db), public_names()
    sections = dict.fromkeys(_SECTIONS, "")
    for (name, comment), columns in groupby(db.rows(_COLUMNS), lambda row: row[:2]):
        if name not in public:
            continue
        tasks = views[name].definition.tasks if name in views else list(TASKS)
        text = f"\n### {name}\n\n{comment}" + (f" Tasks: {', '.join(tasks)}." if tasks != list(TASKS) else "")
        text += "\n\n| column | type | meaning |\n|---|---|---|\n"
        for *_, column, kind, meaning in columns:
            text += f"| `{column}` | {kind} | " + (meaning or "").replace("|", r"\|") + " |\n"
        sections[public[name]] += text
    return _OPENING + "".join(f"\n## {title}\n{text}" for title, text in sections.items())


if __name__ == "__main__":
    with TemporaryDirectory() as folder, open_warehouse(Path(folder) / "new.duckdb", "create") as warehouse:
        PAGE.write_text(dictionary(warehouse), encoding="utf-8")
