"""Writes data-dictionary.md from the comments in a new file. Run `python -m docs.make_data_dictionary`."""

from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import view_files
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import installed_views

PAGE = Path(__file__).with_name("data-dictionary.md")

_OPENING = """# Data dictionary

Every table and view of a newsrec file. The same comments are in the file, where SQL clients and BI tools show them.
This page is generated: change the comment in the SQL, then run `python -m docs.make_data_dictionary`.
"""
_FIRST_FOLDERS = ["dashboards", "clean", "examples", "features"]
_COLUMNS = """
    select c.table_name, coalesce(t.comment, v.comment), c.column_name, lower(c.data_type), c.comment
    from duckdb_columns() as c
    left join duckdb_tables() as t on c.table_oid = t.table_oid
    left join duckdb_views() as v on c.table_oid = v.view_oid
    where not c.internal
    order by c.table_name, c.column_index
"""


def dictionary(db: Connection) -> str:
    folders = {file.stem: file.parent.name for file in view_files()}
    views = installed_views(db)
    sections: dict[str, str] = {f"Views: {folder}": "" for folder in [*_FIRST_FOLDERS, *sorted(set(folders.values()))]}
    for (name, comment), columns in groupby(db.rows(_COLUMNS), lambda row: row[:2]):
        tasks = views[name].definition.tags.get("tasks") if name in views else None
        text = f"\n### {name}\n\n{comment}" + (f" Tasks: {', '.join(tasks)}." if tasks else "")
        text += "\n\n| column | type | meaning |\n|---|---|---|\n"
        for *_, column, kind, meaning in columns:
            text += f"| `{column}` | {kind} | " + (meaning or "").replace("|", r"\|") + " |\n"
        section = f"Views: {folders[name]}" if name in folders else "Tables"
        sections[section] = sections.get(section, "") + text
    return _OPENING + "".join(f"\n## {title}\n{text}" for title, text in sections.items())


if __name__ == "__main__":
    with TemporaryDirectory() as folder, open_warehouse(Path(folder) / "new.duckdb", "create") as warehouse:
        PAGE.write_text(dictionary(warehouse), encoding="utf-8")
