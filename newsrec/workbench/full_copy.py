"""The copy that `publish` makes by default: every view, over the rows and columns that published.toml allows."""

from pathlib import Path

from newsrec.errors import check_names
from newsrec.limits import limits
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.definitions import FEATURE_PREFIX
from newsrec.warehouse.file import connect
from newsrec.warehouse.install import installed_views, shipped_tables
from newsrec.warehouse.rewrite import write_copy
from newsrec.warehouse.runs import data_version
from newsrec.workbench.published import ALLOWED, STAMPED, compute

_WITH_EXTRA = [table for table, allowed in ALLOWED["loaded"].items() if "extra" in allowed["columns"].split()]
_EXAMPLES = "select coalesce(sum(coalesce(size, (from shortlist_length))), 0) from stored_task_lists"
_STORIES = """
    create temp table "newsrec/stories" as
    select article_id from articles
    union select article_id from raw_articles where is_current
    union select article_id from raw_events where is_current
    union select article_id from raw_ratings where is_current
    union select article_id from raw_impressions where is_current
"""
# A result may be older than the load which showed that one of its pages is no story.
_OF_A_STORY = 'article_id is null or article_id in (from "newsrec/stories")'


def write_full_copy(source: Path, copy: Path, keep: list[str]) -> None:
    """`copy` must be in a folder of its own. `keep` names the other columns of logs and reader lists to carry."""
    with connect(source, read_only=True, spill=copy.parent) as con:
        db = Connection(con)
        _check_keep(db, keep)
        version = data_version(db) if db.value("select exists (from runs)") else None
        write_copy(db, copy, _tables(db, keep))
    if version:  # the runs that were made on the data as it stands still are, though the copy holds less of it
        with connect(copy) as con:
            db = Connection(con)
            db.execute("update runs set data_version = $1 where data_version = $2", data_version(db), version)
            db.execute("checkpoint")


def _check_keep(db: Connection, keep: list[str]) -> None:
    if keep:
        keys = " union ".join(f"select unnest(map_keys(extra)) from {table}" for table in _WITH_EXTRA)
        check_names("other column of a log or reader list", keep, sorted(key for (key,) in db.rows(keys)))


def _tables(db: Connection, keep: list[str]) -> dict[str, str]:
    """A query for each shipped table, and for each view that becomes one. The analyst's own are copied as they are."""
    overridden = {name for name, view in installed_views(db).items() if view.definition.origin == "override"}
    views = {*ALLOWED["computed"].split(), *overridden.intersection(ALLOWED["computed_if_overridden"].split())}
    views |= _feature_inputs(db)
    compute(db, views)
    db.execute(_STORIES)

    kept = f"map_from_entries([e for e in map_entries(extra) if e.key in [{', '.join(map(literal, keep))}]])"
    extra = f"{kept if keep else 'null::map(varchar, varchar)'} as extra"
    tables = {name: f"from {name} limit 0" for name in shipped_tables()}
    for name in sorted({*ALLOWED["whole"].split(), *views}):
        columns = db.con.sql(f"from {quoted(name)}").columns
        replaced = f"replace ({extra})" if "extra" in columns and name != "articles" else ""
        rows = _OF_A_STORY if "article_id" in columns else "true"
        tables[name] = f"select * {replaced} from {quoted(name)} where {rows}"
    for name, allowed in ALLOWED["loaded"].items():
        columns = [extra if column == "extra" else column for column in allowed["columns"].split()]
        columns += [f"case when is_listed then {c} end as {c}" for c in allowed.get("listed_only", "").split()]
        tables[name] = f"select {', '.join(columns)} from {name} where {allowed['rows']}"
    return tables | STAMPED


def _feature_inputs(db: Connection) -> set[str]:
    """The cached views that shipped features read, if the examples fit in one batch. More would swamp the copy."""
    if (
        db.value(_EXAMPLES) > limits.batch_rows
        or db.value("select count(*) from stored_known_reads") > limits.part_rows
    ):
        return set()
    task = db.value("select task from settings")
    views = {name: view for name, view in installed_views(db).items() if view.definition.origin == "shipped"}
    features = [name for name in views if name.startswith(FEATURE_PREFIX) and views[name].definition.serves(task)]
    inputs = {source for name in features for source in views.keys() & views[name].inputs} - set(features)
    return {name for name in inputs if views[name].definition.is_cached}
