"""The demo's rows, which make way for real ones."""

from newsrec.warehouse.connection import Connection
from newsrec.warehouse.install import shipped_tables

# Besides the tables that have a source_id or a run_id.
_DERIVED = (
    *("recommendations", "related_stories", "sends", "experiments", "experiment_arms", "assignments"),
    *("stored_models", "feature_audits", "article_languages", "word_stems", "pages"),
)


def mark_as_demo(db: Connection) -> None:
    db.execute("update sources set layout = 'demo' where is_simulated")


def holds_only_demo(db: Connection) -> bool:
    return bool(db.value("select bool_and(layout = 'demo') from sources"))


def remove_demo(db: Connection) -> None:
    """Delete the demo's rows and all that was learnt from them. The analyst's views, tables and edits stay."""
    keyed = db.rows("select distinct table_name from duckdb_columns() where column_name in ('source_id', 'run_id')")
    for table in (*(name for (name,) in keyed if name in shipped_tables()), *_DERIVED):
        db.execute(f"delete from {table}")
    db.execute("update settings set language = null")  # so that it is detected anew
