"""Bringing a file of an earlier format version up to this one."""

from newsrec.paths import shipped
from newsrec.progress import log, step
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.install import shipped_tables, upgrade

FORMAT_VERSION = 2

# This table exists from the change of the tables until their rows are settled, so that a killed upgrade goes on.
UNFINISHED = "unfinished_migration"

_HERE = "where database_name = current_database() and schema_name = 'main'"
_VERSION_1_TABLES = """
    article_languages article_vectors broken_views class_aliases feature_audits feature_importance file_info
    forgotten_readers group_metrics metric_differences metrics pages predictions rating_study_correlations
    rating_study_errors rating_study_funnel rating_study_statistics raw_articles raw_events raw_histories
    raw_impressions raw_ratings reads_curves reads_paper_figures reads_thresholds reads_tuning recommendations
    rejected_rows remembered_options runs settings source_revisions sources stop_words stored_models story_topics
    study_findings text_fit topic_words view_catalog view_versions word_stems
"""


def migrate(db: Connection) -> None:
    """Install this release's tables and views. Each step is kept whole or not at all."""
    tables = {name for (name,) in db.rows(f"select lower(table_name) from duckdb_tables() {_HERE}")}
    if "file_info" in tables and db.value("select format_version from file_info") < FORMAT_VERSION:
        with step("Upgrading the file", f"to format version {FORMAT_VERSION}"), db.transaction():
            _make_way(db, tables)
            for file in sorted((shipped("sql") / "migrations").glob(f"{FORMAT_VERSION}_*.sql")):
                db.execute(file.read_text(encoding="utf-8"))
            db.execute(f"update file_info set format_version = {FORMAT_VERSION}, release = ''")
            db.execute(f"create table {UNFINISHED} (unused boolean)")
            tables.add(UNFINISHED)
    upgrade(db)
    if UNFINISHED in tables:
        from newsrec.sources.settling import settle_everything  # the one import that points upwards

        with db.transaction():
            db.execute(f"drop table {UNFINISHED}")
            settle_everything(db)


def _make_way(db: Connection, tables: set[str]) -> None:
    """Rename the analyst's tables and views whose names this version's new tables need."""
    new = shipped_tables() - set(_VERSION_1_TABLES.split())
    views = {name for (name,) in db.rows(f"select lower(view_name) from duckdb_views() {_HERE}")}
    for kind, names in (("table", tables & new), ("view", views & new)):
        for name in sorted(names):
            db.execute(f"alter {kind} {quoted(name)} rename to {quoted(f'my_{name}')}")
            log.warning("newsrec now needs the name %s, so your %s is renamed my_%s.", name, kind, name)
