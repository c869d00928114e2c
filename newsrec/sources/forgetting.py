"""Erasing readers."""

import re
from itertools import groupby
from urllib.parse import quote

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.names import Ids, as_ids
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import step
from newsrec.sources.forgotten import Forgotten, holds_readers, is_telling
from newsrec.sources.settling import settle_everything
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import shipped_tables
from newsrec.warehouse.rewrite import rewrite

Name = tuple[str, str]  # of a schema and a table

_TEXTS = {"VARCHAR", "JSON", "VARCHAR[]", "MAP(VARCHAR, VARCHAR)"}
_SQL_TABLES = {"view_catalog", "view_versions", "broken_views", "file_info", "forgotten_readers"}
_LOGS = {"raw_events", "raw_ratings", "raw_impressions"}
_COLUMNS = """
    select c.schema_name, c.table_name, c.column_name, c.data_type
    from duckdb_columns() as c semi join duckdb_tables() using (table_oid)
    where c.database_name = current_database() order by c.schema_name, c.table_name, c.column_index
"""


def forget(users: Ids, *, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Erase readers and their cookies from every table, and keep them out of later loads.

    Their rows go, and so do their ids in other rows' URLs and text. The file is written anew, so that its bytes do not
    hold them. The stored model is dropped, and is fitted again when next needed. Published copies, reports and the
    loaded files are not touched. Returns the number of rows removed from each table.
    """
    ids = as_ids(users)
    if not ids or not all(ids):
        raise NewsrecError("Name at least one reader to forget. An id cannot be blank.")
    with open_warehouse(db) as warehouse:
        kept = _Erasure(warehouse, ids).rows_to_keep()
        removed = {
            name: warehouse.value(f"select (select count(*) from {_path(name)}) - (select count(*) from ({rows}))")
            for name, rows in sorted(kept.items())
        }
        emptied = {("main", table): f"from {table} limit 0" for table in _derived_tables(warehouse)}
        emptied["main", "state_versions"] = "select * replace ('' as version) from state_versions"
        with step("Writing the file anew"):
            rewrite(warehouse, warehouse.path, kept | emptied)
    with open_warehouse(db) as warehouse, warehouse.transaction():
        settle_everything(warehouse)
    counts = [(".".join(name).removeprefix("main."), count) for name, count in removed.items() if count > 0]
    return pl.DataFrame(counts, {"table": pl.String, "rows_removed": pl.Int64}, orient="row")


def _derived_tables(db: Connection) -> list[str]:
    """Those that are made anew from the rows that stay."""
    state = [STORED_PREFIX + name for (name,) in db.rows("select view_name from state_versions")]
    return ["stored_models", "pages", "state_inputs", *state]


def _path(name: Name) -> str:
    return ".".join(map(quoted, name))


class _Erasure:
    """Works out a query for each table that changes. The file itself is not changed."""

    def __init__(self, db: Connection, readers: list[str]) -> None:
        cookies = db.rows("select distinct cookie_id from logins where list_contains($1, user_id)", readers)
        self._db, self._ids = db, sorted({*readers, *(cookie for (cookie,) in cookies)})
        self._ids += [id_.lower() for id_ in self._ids if "@" in id_]
        self._forgotten = Forgotten(db)
        self._forgotten.add(self._ids)
        self._changes = 0
        self._remember("erased", self._ids)
        self._remember("erased_cookies", readers)
        self._remember("erased_anywhere", [id_.lower() for id_ in self._ids if is_telling(id_)])

    def rows_to_keep(self) -> dict[Name, str]:
        db, kept, derived = self._db, {}, _derived_tables(self._db)
        for (schema, table), rows in groupby(db.rows(_COLUMNS), lambda row: row[:2]):
            if schema != "main" or table not in {*_SQL_TABLES, *derived}:
                kept[schema, table] = self._without((schema, table), {column: kind for *_, column, kind in rows})
        rejected = db.frame("select rowid::varchar as id, text from rejected_rows")
        self._remember("erased_lines", rejected["id"].filter(self._forgotten.named_in(rejected["text"])).to_list())
        self._remember("erased_hashes", sorted(self._forgotten.hashes))
        return {name: rows for name, rows in kept.items() if rows} | {
            (
                "main",
                "forgotten_readers",
            ): f"select {literal(self._forgotten.salt)} as salt, id as id_hash from erased_hashes",
            ("main", "rejected_rows"): "from rejected_rows where rowid::varchar not in (from erased_lines)",
        }

    def _without(self, name: Name, columns: dict[str, str]) -> str:
        """A query for the table's rows that are not theirs, with their ids erased. Empty if nothing can change."""
        is_shipped = name[0] == "main" and name[1] in shipped_tables()
        owners = [column for column in columns if holds_readers(column)]
        replaced = {}
        if is_shipped and "user_id" in owners and "cookie_id" in owners:  # others' rows on a shared device stay
            owners.remove("cookie_id")
            replaced["cookie_id"] = "case when cookie_id not in (from erased) then cookie_id end"
            if name[1] in _LOGS:
                replaced["is_anonymous"] = "is_anonymous and cookie_id not in (from erased)"
                replaced["linked_at"] = "case when cookie_id not in (from erased) then linked_at end"
        theirs = [f"{quoted(column)}::varchar in (from erased)" for column in owners]
        if is_shipped and name[1] in _LOGS:  # a named cookie's anonymous rows go, whoever has logged in on it
            theirs.append("is_anonymous and cookie_id in (from erased_cookies)")
        if not is_shipped:
            texts = (column for column, kind in columns.items() if kind == "VARCHAR")
            theirs += [f"lower({quoted(column)}) in (from erased_anywhere)" for column in texts]
        staying = f"from {_path(name)} where ({' or '.join(theirs) or 'false'}) is not true"
        for column, kind in columns.items():
            if (
                kind in _TEXTS
                and column not in (*owners, *replaced)
                and (erased := self._erased(staying, column, kind))
            ):
                replaced[column] = erased
        changes = ", ".join(f"{value} as {quoted(column)}" for column, value in replaced.items())
        return f"select * replace ({changes}) {staying}" if replaced else staying if theirs else ""

    def _erased(self, rows: str, column: str, kind: str) -> str:
        """SQL for a column without the ids that are inside its texts. Empty if none is."""
        name = quoted(column)
        labelled = {
            "VARCHAR[]": f"{literal(column)} as label, unnest({name}) as text",
            "MAP(VARCHAR, VARCHAR)": f"unnest(map_keys({name})) as label, unnest(map_values({name})) as text",
        }.get(kind, f"{literal(column)} as label, {name}::varchar as text")
        spellings = {form.lower() for id_ in self._ids for form in (id_, quote(id_), quote(quote(id_)))}
        texts = f"select distinct label, text from (select {labelled} {rows})"
        found = self._db.frame(f"{texts} where regexp_matches(text, $1, 'i')", "|".join(map(re.escape, spellings)))
        changes = {
            f"{label}\t{text}": erased
            for label, text in found.iter_rows()
            if (erased := self._forgotten.erased_from(text, label)) != text
        }
        if not changes:
            return ""
        self._changes += 1
        variable = f"erased_{self._changes}"
        self._db.execute(
            f"set variable {variable} = map($1::varchar[], $2::varchar[])", [*changes], [*changes.values()]
        )

        def without(label: str, text: str) -> str:
            return f"coalesce(getvariable('{variable}')[{label} || chr(9) || {text}], {text})"

        values = f"list_transform(map_entries({name}), lambda e: {without('e.key', 'e.value')})"
        return {
            "VARCHAR[]": f"list_transform({name}, lambda text: {without(literal(column), 'text')})",
            "MAP(VARCHAR, VARCHAR)": f"map(map_keys({name}), {values})",
        }.get(kind, without(literal(column), f"{name}::varchar"))

    def _remember(self, table: str, ids: list[str]) -> None:
        self._db.execute(f"create temp table {table} as select unnest($1::varchar[]) as id", ids)
