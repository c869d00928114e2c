"""A view's SQL file, parsed.

A file is a comment header and one SELECT:

    -- What one row is. This text becomes the view's comment.
    -- some_column: its comment. Columns that mean the same everywhere are in glossary.toml.
    -- @cache
    select ...

Tags:

    @cache      `Scope.materialise` keeps its rows for the run, until one of its inputs is replaced
    @fitted     a statistic of the training period, which the audit holds still; implies @cache
    @stored     its rows are kept in the file, as the table stored_NAME; implies @cache. They are in order of their
                `counted_at`, `known_at` or `due_at`. A load makes only the rows that it touches, if the tag goes on:
      by reader   a reader's rows come from their own logs, and no fact changes a row whose time is before its own
      by story    a story's rows come from its own versions and logs, and from @fitted views
      by time     a row comes from facts before its `counted_at`, and from the same UTC day
    @parts KEY  on large logs the rows are made a share of this column's values at a time; the view groups by it
    @tasks A B  the view is only for these tasks. A shipped view's folder says that in place of this tag
    @optional A an override may leave these columns out, and they are then null
    @vouch A B  an analyst's family says that these tables of theirs, or `extra`, hold nothing learnt later
    @on_request a shipped family that is computed only for a model that reads it, or when `--features` names it
    @set NAME   the first rating feature set that a `features_*` view belongs to

The file sql/tasks/TASK/FILE.sql makes the view task_TASK_FILE. A shared view names it in one of two ways:

    task_current_FILE   that of the task in `settings`
    task_each_FILE      that of every task that has one: the SELECT is repeated, with 'each' for the task's name

An override has the shipped view's tags and comments, except where its own header gives others.
"""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from newsrec.paths import shipped
from newsrec.tasks import TASKS

FEATURE_PREFIX = "features_"
STORED_PREFIX = "stored_"

_STATEMENT_FOLDERS = {"schema", "migrations", "load", "audit", "upkeep"}  # these hold no views
_TAG = re.compile(r"@(\w+)\s*(.*)")
_COLUMN = re.compile(r"([a-z_][a-z0-9_]*): (.+)")


@dataclass(frozen=True)
class Definition:
    name: str
    sql: str
    origin: str = "shipped"  # or 'override' (the analyst's text for a shipped view), or 'feature' (their own)

    @cached_property
    def header(self) -> str:
        lines = self.sql.lstrip().splitlines(keepends=True)
        return "".join(takewhile(lambda line: line.lstrip().startswith("--") or line.isspace(), lines))

    @cached_property
    def _lines(self) -> list[str]:
        return [line.strip().lstrip("- ") for line in self.header.splitlines()]

    @cached_property
    def _overridden(self) -> "Definition | None":
        return shipped_definitions().get(self.name) if self.origin == "override" else None

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        tags = {tag[1]: re.findall(r"\w+", tag[2].lower()) for line in self._lines if (tag := _TAG.fullmatch(line))}
        return self._overridden.tags | tags if self._overridden else tags

    @cached_property
    def column_comments(self) -> dict[str, str]:
        comments = {column[1]: column[2] for line in self._lines if (column := _COLUMN.fullmatch(line))}
        return self._overridden.column_comments | comments if self._overridden else comments

    @property
    def comment(self) -> str:
        text = " ".join(line for line in self._lines if line and not (_TAG.match(line) or _COLUMN.match(line)))
        return text or (self._overridden.comment if self._overridden else "One row is an example. An analyst's own.")

    @property
    def is_cached(self) -> bool:
        return bool(self.tags.keys() & {"cache", "fitted", "stored"})

    @property
    def is_stored(self) -> bool:
        return "stored" in self.tags and self.origin != "feature"

    @property
    def extended_by(self) -> str | None:
        """`reader`, `story` or `time`, if a load need not make all of a stored view's rows."""
        return next(reversed(self.tags.get("stored", [])), None)

    @property
    def follows_task(self) -> bool:
        return "task_current_" in self.sql

    def for_task(self, task: str) -> "Definition":
        """With plain names in place of task_current_* and task_each_*."""
        sql = re.sub(r"task_current_(\w+)", lambda found: TASKS[task].view(found[1]), self.sql)
        if each := re.search(r"task_each_(\w+)", sql):
            select = sql.lstrip().removeprefix(self.header)
            having = [name for name in TASKS if TASKS[name].view(each[1]) in view_files()]
            branches = (select.replace("task_each_", f"task_{n}_").replace("'each'", f"'{n}'") for n in having)
            sql = self.header + "\nunion all by name\n".join(f"({branch}\n)" for branch in branches)
        return replace(self, sql=sql)

    @property
    def feature_set(self) -> str:
        return (self.tags.get("set") or ["history"])[0]

    @cached_property
    def tasks(self) -> list[str]:
        """The tasks that it is for: those in its tag, else those of its folder."""
        file = view_files().get(self.name)
        match file.parts[-3:-1] if file else None:
            case ("tasks", name):
                in_folder = [name]
            case ("features", kind):
                in_folder = [task.name for task in TASKS.values() if task.is_ranking == (kind == "ranking")]
            case (_, "shortlists"):
                in_folder = [task.name for task in TASKS.values() if task.ranks_catalogue]
            case _:
                in_folder = list(TASKS)
        return self.tags.get("tasks") or in_folder

    def serves(self, task: str) -> bool:
        return task in self.tasks


@cache
def view_files() -> dict[str, Path]:
    """The file of each shipped view, by the view's name."""
    root, files = shipped("sql"), {}
    for file in sorted(root.rglob("*.sql")):
        folder, *inner, _ = file.relative_to(root).parts
        if folder == "tasks" and inner and not file.stem.startswith(FEATURE_PREFIX):
            files[TASKS[inner[0]].view(file.stem)] = file
        elif folder not in _STATEMENT_FOLDERS:
            files[file.stem] = file
    return files


@cache
def shipped_definitions() -> dict[str, Definition]:
    return {name: Definition(name, file.read_text(encoding="utf-8")) for name, file in view_files().items()}


@cache
def statement(name: str) -> str:
    """SQL that is run, not installed as a view. `name` is its path under sql/, such as `load/pages`."""
    return (shipped("sql") / f"{name}.sql").read_text(encoding="utf-8")
