"""Each table of stored state equals its view, whatever has happened to the file."""

import random
import subprocess
import sys
from datetime import datetime, timedelta
from functools import cache

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rows import at, insert, insert_lists, settle

import newsrec
from docs.make_data_dictionary import public_names
from newsrec.state import default_cut, follow_load, refresh_if_stale
from newsrec.state.checksums import RAW
from newsrec.text import fit_vectors, keep_fitted_text
from newsrec.warehouse.definitions import Definition, shipped_definitions
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import install, installed_views
from newsrec.warehouse.lineage import upstream
from newsrec.warehouse.scope import FileScope, Scope

STORED = [name for name, definition in shipped_definitions().items() if definition.is_stored]
READERS, STORIES = [f"u{i}" for i in range(8)], [f"s{i}" for i in range(14)]


def check(db):
    """In a scope `stored_x` reads `x`, so a view there is worked out from the raw rows alone."""
    assert db.rows("from stale_inputs") == []
    with Scope(db) as scope:
        scope.replace("state_versions", "from state_versions limit 0")  # so nothing is taken from the file
        scope.replace("text_fit", "select '' as fingerprint")
        for table in ("article_languages", "word_stems"):
            scope.empty(table)
        fit_vectors(scope)
        scope.materialise(*STORED)
        for name in STORED:
            kept, defined = (comparable(source, table) for source, table in ((db, f"stored_{name}"), (scope, name)))
            assert_frame_equal(kept, defined, rel_tol=1e-5)
        assert_frame_equal(comparable(db, "article_vectors"), comparable(scope, "article_vectors"))
        assert db.rows("from text_fit") == scope.rows("from text_fit")


def check_cut(db):
    """However the rows came, the file has the settings that one load of them all would choose."""
    settings = db.rows("from settings")
    with db.transaction(keep=False), FileScope(db) as scope:
        for name in ("first_reads", "bots"):
            scope.redefine(name, f"from stored_{name}")
        default_cut.choose_settings(scope, 1, datetime.min)
        assert db.rows("from settings") == settings


def comparable(db, table):
    columns = "* replace (list_sort([t.term_id for t in terms]) as terms)" if table.endswith("key_terms") else "*"
    return db.frame(f"select {columns} from {table} order by all")


def as_a_load(db, change):
    """Make the change as a load would: in one transaction, which ends by naming the rows that differ."""
    with db.transaction():
        rows = " union all ".join(f"select '{table}' as name, row_id, hash(t) from {table} as t" for table in RAW)
        db.execute(f"create or replace temp table earlier as {rows}")
        change()
        differing = f"(from earlier except ({rows})) union (({rows}) except from earlier)"
        db.execute(f"create or replace temp table written as {differing}")
        follow_load(db, "written")


class Life:
    """Random things that happen to a file. Time moves on with each."""

    def __init__(self, db, seed, logs):
        self.db, self.random, self.logs, self.now = db, random.Random(seed), logs, 3 * 1440

    def rows(self, start, end, readers=READERS):
        pick = self.random.choice
        for log in self.logs:
            rows = [{"user_id": pick(readers), "time": at(minutes=self.random.uniform(start, end))} for _ in range(12)]
            if log == "impressions":
                shown = [" ".join(s + pick(["", "", "+"]) for s in self.random.sample(STORIES, 3)) for _ in rows]
                lists = [
                    {"user_id": r["user_id"], "shown_at": r["time"], "shown": s}
                    for r, s in zip(rows, shown, strict=True)
                ]
                insert_lists(self.db, lists)
                continue
            frame = pl.DataFrame(rows).with_columns(article_id=pl.Series([pick(STORIES) for _ in rows]))
            if log == "events":
                strong = pl.Series([pick([True, False, False]) for _ in rows])
                insert(self.db, "raw_events", frame.rename({"time": "occurred_at"}).with_columns(is_strong=strong))
            else:
                insert(self.db, "raw_ratings", frame.rename({"time": "rated_at"}).with_columns(rating=3))

    def new_rows(self):
        self.now += 400
        as_a_load(self.db, lambda: self.rows(self.now - 400, self.now, self.random.sample(READERS, 3)))

    def new_story(self):
        """It is read first, and listed by a later load."""
        story = {"article_id": f"new{self.random.random()}"}
        read = story | {"user_id": self.random.choice(READERS), "occurred_at": at(minutes=self.now)}
        as_a_load(self.db, lambda: insert(self.db, "raw_events", [read]))
        listed = {"title": "the word1 word2 is novel", "section": "Arts!", "published_at": at(minutes=self.now - 1440)}
        as_a_load(self.db, lambda: insert(self.db, "raw_articles", [story | listed]))

    def late_like(self):
        [read] = self.db.frame("select user_id, article_id from stored_first_reads order by read_at limit 1").to_dicts()
        like = read | {"occurred_at": at(minutes=self.now), "is_strong": True}
        as_a_load(self.db, lambda: insert(self.db, "raw_events", [like]))

    def story_unloaded(self):
        story = self.random.choice(STORIES)
        statements = [f"delete from raw_{table} where article_id = $1" for table in ("articles", "events", "ratings")]
        as_a_load(self.db, lambda: [self.db.execute(statement, story) for statement in statements])

    def late_rows(self):
        as_a_load(self.db, lambda: self.rows(0, self.now, self.random.sample(READERS, 2)))

    def unload(self):
        log, user = self.random.choice(self.logs), self.random.choice(READERS)
        key = "group_id" if log == "impressions" else "row_id"
        as_a_load(self.db, lambda: self.db.execute(f"delete from raw_{log} where user_id = $1 and {key} % 2 = 0", user))

    def login(self):
        cookie, user = f"cookie{self.now}", self.random.choice(READERS)
        as_a_load(self.db, lambda: self.rows(0, self.now, [cookie]))
        check(self.db)
        linked = "set user_id = $2, cookie_id = $1, is_anonymous = true, linked_at = $3 where user_id = $1"
        statements = [f"update raw_{log} {linked}" for log in self.logs]
        as_a_load(self.db, lambda: [self.db.execute(s, cookie, user, at(minutes=self.now)) for s in statements])

    def bot(self):
        user = self.random.choice(READERS)
        rows = [
            {"user_id": user, "article_id": "s1", "occurred_at": at(minutes=self.now, seconds=i / 100)}
            for i in range(501)
        ]
        as_a_load(self.db, lambda: insert(self.db, "raw_events", rows))

    def crawler_in_a_reader_list(self):
        row = {"user_id": self.random.choice(READERS), "is_crawler": True}
        as_a_load(self.db, lambda: insert(self.db, "raw_readers", [row]))

    def story_edit(self):
        column = self.random.choice(["published_at", "withdrawn_at"])
        edit = f"update raw_articles set {column} = $2, title = title || ' word1' where article_id = $1"
        values = self.random.choice(STORIES[:10]), at(minutes=self.random.uniform(0, self.now))
        as_a_load(self.db, lambda: self.db.execute(edit, *values))

    def history(self):
        is_dated = self.random.random() < 0.5
        entry = {
            "history_id": self.now,
            "user_id": self.random.choice(READERS),
            "read_at": at(hours=5) if is_dated else None,
        }
        rows = [entry | {"position": i, "article_id": story} for i, story in enumerate(self.random.sample(STORIES, 4))]
        as_a_load(self.db, lambda: insert(self.db, "raw_histories", rows))

    def sql_then_load(self):
        """The load is not told of this edit, which leaves the number of rows as it was."""
        self.db.execute(f"update raw_{self.logs[0]} set article_id = 's2' where row_id % 7 = 0")
        self.new_rows()

    def alias(self):
        with self.db.transaction():
            self.db.execute("insert into class_aliases values ($1, 'arts')", self.random.choice(["sport", "money"]))
            install(self.db)
        assert "class_aliases" in refresh_if_stale(self.db)

    def override(self):
        """It does not go by reader: a read counts only if some other reader has opened the story."""
        is_overridden = installed_views(self.db)["events"].definition.origin == "override"
        popular = "(select article_id from raw_events group by all having count(distinct user_id) > 3)"
        sql = f"from ({shipped_definitions()['events'].sql}) where article_id in {popular}"
        with self.db.transaction():
            install(self.db, *([[], ["events"]] if is_overridden else [[Definition("events", sql, "override")]]))
        refresh_if_stale(self.db)
        check(self.db)
        self.new_rows()


def begin(db, seed, logs):
    sections = ["sport", "arts", "money"]
    stories = [
        {"article_id": s, "section": sections[i % 3], "title": f"word{i % 4} word{i % 5}"}
        for i, s in enumerate(STORIES)
    ]
    insert(
        db,
        "raw_articles",
        [story | {"published_at": at(hours=i), "version": 1} for i, story in enumerate(stories[:10])],
    )
    life = Life(db, seed, logs)
    for _ in range(3):
        life.rows(0, life.now)
    settle(db)
    return life


STEPS = [
    "new_rows", "new_rows", "late_rows", "unload", "unload", "login", "bot", "crawler_in_a_reader_list", "story_edit",
    "history", "sql_then_load", "alias", "override", "new_story", "late_like", "story_unloaded",
]  # fmt: skip


@pytest.mark.parametrize(
    ("seed", "logs"), [(0, ["events"]), (1, ["impressions", "events"]), (2, ["events", "impressions", "ratings"])]
)
def test_the_state_equals_its_views_after_any_sequence_of_changes(warehouse, monkeypatch, seed, logs):
    if seed < 2:  # cut as a large log is
        monkeypatch.setattr(default_cut, "LARGE_LOG", 0)
        monkeypatch.setattr(default_cut, "LONG_LOG", timedelta(days=1))
    life = begin(warehouse, seed, logs)
    for step in life.random.sample(STEPS, len(STEPS)):
        getattr(life, step)()
        check(warehouse)
        if step not in ("alias", "override"):
            check_cut(warehouse)


TIMES = {"first_reads": "due_at", "known_reads": "known_at", "task_lists": "due_at", "story_counts": "counted_at"}


def test_a_load_of_new_rows_and_stories_leaves_the_past_alone_and_in_order(warehouse):
    life = begin(warehouse, 0, ["events"])
    # Marks that a load would undo, were it to make these rows again.
    marks = {
        "stored_first_reads": "known_as = 'marked'",
        "stored_known_reads": "read_number = -1",
        "stored_task_lists": "size = -1",
        "stored_story_counts": "on_page = -1",
        "stored_key_terms": "usual = -1",
        "stored_vocabulary": "df = -1",
        "article_vectors": "article_id = upper(article_id)",
    }
    sizes = {table: warehouse.value(f"update {table} set {mark}") for table, mark in marks.items()}

    def load():
        cookie = {"user_id": "u1", "cookie_id": "c", "is_anonymous": True, "linked_at": at(minutes=life.now + 70)}
        insert(warehouse, "raw_events", [cookie | {"article_id": "new", "occurred_at": at(minutes=life.now + 60)}])
        insert(warehouse, "raw_articles", [{"article_id": "new", "title": "word1", "published_at": at(days=3)}])

    as_a_load(warehouse, load)
    for table, mark in marks.items():
        assert warehouse.value(f"select count(*) from {table} where {mark}") == sizes[table]
    assert warehouse.rows("select article_id from article_vectors where article_id = lower(article_id)") == [("new",)]
    for name, time in TIMES.items():
        assert warehouse.frame(f"from stored_{name}")[time].is_sorted()


def test_a_scope_with_another_cut_can_keep_the_files_text(warehouse):
    begin(warehouse, 0, ["events"])
    with Scope(warehouse) as scope:
        scope.configure(test_from=at(hours=4))
        assert not comparable(scope, "key_terms").equals(comparable(warehouse, "key_terms"))
        keep_fitted_text(scope)
        assert comparable(scope, "key_terms").equals(comparable(warehouse, "stored_key_terms"))
        assert comparable(scope, "article_tfidf").equals(comparable(warehouse, "article_tfidf"))


def test_a_load_of_a_new_story_imports_no_library_for_fitting(db):
    with open_warehouse(db) as warehouse:
        begin(warehouse, 0, ["events"])
    (db.parent / "new.csv").write_text("article_id,title,published_at\nnew,word1 word2,2024-01-04 01:00")
    program = (
        "import newsrec, sys; newsrec.load(sys.argv[1], db=sys.argv[2]); print({'scipy', 'sklearn'} & {*sys.modules})"
    )
    done = subprocess.run([sys.executable, "-c", program, db.parent / "new.csv", db], capture_output=True, check=True)
    assert done.stdout.strip() == b"set()"
    assert newsrec.sql("from article_vectors where article_id = 'new'", db=db).height == 1


def test_the_commands_leave_the_state_right(db, tmp_path):
    def export(day):
        rows = [f"u{(day + i) % 5},s{(day * i) % 7},2024-01-0{day} 0{i}:00" for i in range(9)]
        (tmp_path / f"{day}.csv").write_text("\n".join(["user_id,article_id,timestamp", *rows]))
        return tmp_path / f"{day}.csv"

    (tmp_path / "bots.sql").write_text(
        "select 'u1' as user_id, timestamp '2024-01-02' as flagged_at, 1 as busiest_day_reads"
    )
    for command in (
        lambda: newsrec.load([export(1), export(3)], db=db),
        lambda: newsrec.load(export(4), db=db),
        lambda: newsrec.load(export(2), db=db),
        lambda: newsrec.unload(tmp_path / "3.csv", db=db),
        lambda: newsrec.views_override("bots", tmp_path / "bots.sql", db=db),
        lambda: newsrec.forget("u2", db=db),
        lambda: newsrec.views_reset("bots", db=db),
        lambda: newsrec.aliases_add("footy", "football", db=db),
        lambda: newsrec.sql("delete from raw_events where article_id = 's1'", db=db, write=True),
    ):
        command()
        with open_warehouse(db, "read") as warehouse:
            check(warehouse)


@pytest.mark.parametrize(
    "edit",
    [
        "update raw_events set article_id = 's3' where row_id = 1",
        "insert into class_aliases values ('sport', 'arts')",
        "update settings set replay = 'frozen'",
        "create or replace view bots as select 'u1' as user_id, now()::timestamp as flagged_at, 1 as busiest_day_reads",
    ],
)
def test_after_an_edit_by_another_program_features_fail_there_until_refreshed(db, edit):
    with open_warehouse(db) as warehouse:
        begin(warehouse, 0, ["events"])
    query = "select count(*) from features_popularity"
    with duckdb.connect(db) as other:
        assert other.execute(query).fetchall() > [(0,)]
        other.execute(edit)
        for stale in (query, "from lists", "from examples where user_id = 'u1' limit 1", "from features_reader"):
            with pytest.raises(duckdb.Error, match="newsrec views refresh"):
                other.execute(stale).fetchall()
        assert other.execute("select count(*) from story_performance").fetchall() > [(0,)]
    assert newsrec.views_refresh(db=db) != [] == newsrec.views_refresh(db=db)
    with duckdb.connect(db) as other:
        assert other.execute(query).fetchall() > [(0,)]


def test_rows_put_into_an_empty_file_are_not_passed_over(db):
    with open_warehouse(db) as warehouse:
        settle(warehouse)
        Life(warehouse, 0, ["events"]).rows(0, 9000)
        for view in ("examples", "features_reader", "features_ranks"):
            with pytest.raises(duckdb.Error, match="out of date"):
                warehouse.rows(f"from {view}")
    assert newsrec.sql("select count(*) from features_reader", db=db).item() > 0


def test_no_public_view_reads_the_state_without_the_guard(warehouse):
    views = installed_views(warehouse)

    @cache
    def read_by(name):
        return {name}.union(*map(read_by, views[name].inputs if name in views else ()))

    state = {f"stored_{name}" for name in STORED}
    assert [name for name in public_names() if read_by(name) & state and "stale_inputs" not in read_by(name)] == []


def test_every_table_that_the_state_is_made_from_has_a_checksum(warehouse):
    views = installed_views(warehouse)
    read = {table for name in STORED for task in ("rating", "click", "topn") for table in upstream(views, name, task)}
    assert read - views.keys() - {"task_rules"} == set(views["input_checksums"].inputs)
