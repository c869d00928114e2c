"""A view's SQL file, parsed.

A file is a comment header and one SELECT:

    -- What one row is. This text becomes the view's comment.
    -- some_column: its comment. Columns that mean the same everywhere are in glossary.toml.
    -- @tasks click topn
    select ...

Tags:

    @cache      a run computes the view once, and again only when one of its inputs is replaced
    @fitted     a statistic of the training period, which the audit holds still; implies @cache
    @parts KEY  on large logs the cache is filled a share of this column's values at a time; the view groups by it
    @tasks A B  the view has rows only for these tasks, so other runs skip it
    @optional A an override may leave these columns out, and they are then null
    @set NAME   the first rating feature set that a `features_*` view belongs to

An override has the shipped view's tags and comments, except where its own header gives others.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from newsrec.paths import shipped

FEATURE_PREFIX = "features_"

_STATEMENT_FOLDERS = {"schema", "migrations", "load", "audit"}  # these hold no views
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
        return "cache" in self.tags or "fitted" in self.tags

    @property
    def feature_set(self) -> str:
        return (self.tags.get("set") or ["history"])[0]

    def serves(self, task: str) -> bool:
        return task in (self.tags.get("tasks") or [task])


def view_files() -> list[Path]:
    """The file of each shipped view."""
    root = shipped("sql")
    return [file for file in sorted(root.rglob("*.sql")) if file.relative_to(root).parts[0] not in _STATEMENT_FOLDERS]


@cache
def shipped_definitions() -> dict[str, Definition]:
    return {file.stem: Definition(file.stem, file.read_text(encoding="utf-8")) for file in view_files()}


@cache
def statement(name: str) -> str:
    """SQL that is run, not installed as a view. `name` is its path under sql/, such as `load/pages`."""
    return (shipped("sql") / f"{name}.sql").read_text(encoding="utf-8")
