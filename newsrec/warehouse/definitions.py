"""A view's SQL file, parsed.

A file is a comment header and one SELECT:

    -- What one row is. This text becomes the view's comment.
    -- some_column: its comment. Columns that mean the same everywhere are in glossary.toml.
    -- @tasks click topn
    select ...

Tags:

    @cache      a run computes the view once, and again only when one of its inputs is replaced
    @fitted     a statistic of the training period, which the audit holds still; implies @cache
    @tasks A B  the view has rows only for these tasks, so other runs skip it
    @set NAME   the first rating feature set that a `features_*` view belongs to
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile

from newsrec.paths import shipped

_TAG = re.compile(r"@(\w+)\s*(.*)")
_COLUMN = re.compile(r"([a-z_][a-z0-9_]*): (.+)")


@dataclass(frozen=True)
class Definition:
    name: str
    sql: str
    origin: str = "shipped"  # or 'override' (the analyst's text for a shipped view), or 'feature' (their own)

    @cached_property
    def header(self) -> str:
        return "".join(takewhile(lambda line: line.startswith("--"), self.sql.lstrip().splitlines(keepends=True)))

    @cached_property
    def _lines(self) -> list[str]:
        return [line[2:].strip() for line in self.header.splitlines()]

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        return {tag[1]: tag[2].split() for line in self._lines if (tag := _TAG.fullmatch(line))}

    @cached_property
    def column_comments(self) -> dict[str, str]:
        return {column[1]: column[2] for line in self._lines if (column := _COLUMN.fullmatch(line))}

    @property
    def comment(self) -> str:
        return " ".join(line for line in self._lines if line and not (_TAG.match(line) or _COLUMN.match(line)))

    @property
    def is_cached(self) -> bool:
        return "cache" in self.tags or "fitted" in self.tags

    def serves(self, task: str) -> bool:
        return task in self.tags.get("tasks", [task])


@cache
def shipped_definitions() -> dict[str, Definition]:
    files = sorted(shipped("sql").rglob("*.sql"))
    return {file.stem: Definition(file.stem, file.read_text(encoding="utf-8")) for file in files}
