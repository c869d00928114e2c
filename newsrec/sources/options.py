"""What the user says about a file, and remembering it for the next."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from zoneinfo import available_timezones

from newsrec.errors import NewsrecError, check_names
from newsrec.names import Names, split_names
from newsrec.sources.fields import FIELD_BY_NAME, FIELDS, plain
from newsrec.warehouse.connection import Connection

ColumnMap = Mapping[str, str] | Names


@dataclass(frozen=True)
class Options:
    map: dict[str, str] = field(default_factory=dict)  # an empty column name means that the field is not read
    timezone: str | None = None
    dates: str | None = None
    implicit: list[str] = field(default_factory=list)
    explicit: list[str] = field(default_factory=list)
    strong: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        map: ColumnMap = None,
        timezone: str | None = None,
        dates: str | None = None,
        implicit: Names = None,
        explicit: Names = None,
        strong: Names = None,
    ) -> Self:
        """Check options as `load` takes them."""
        if timezone:
            check_names("time zone", [timezone], available_timezones())
        check_names("date order", [dates] if dates else [], ("day-first", "month-first"))
        return cls(_column_map(map), timezone, dates, split_names(implicit), split_names(explicit), split_names(strong))

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    @property
    def columns(self) -> list[str]:
        """Every column that the options name."""
        return [column for column in (*self.map.values(), *self.implicit, *self.explicit) if column]

    def within(self, header: list[str]) -> "Options":
        """Without the names of columns that a file does not have."""
        names = {"", *map(plain, header)}

        def is_there(column: str) -> bool:
            return plain(column) in names or ("." in column and plain(column.split(".")[0]) in names)  # or is nested

        return replace(
            self,
            map={field: column for field, column in self.map.items() if is_there(column)},
            implicit=list(filter(is_there, self.implicit)),
            explicit=list(filter(is_there, self.explicit)),
        )

    def over(self, earlier: "Options") -> "Options":
        """These options, with the earlier ones wherever these are silent."""
        kept = {field: column for field, column in earlier.map.items() if not column or column not in self.columns}
        return replace(replace(earlier, **self.given), map=kept | self.map)


def _column_map(given: ColumnMap) -> dict[str, str]:
    if not isinstance(given, Mapping):
        pairs = [pair.partition("=") for pair in split_names(given, r",(?=\s*\w+\s*=)")]
        if wrong := [name for name, equals, _ in pairs if not equals]:
            raise NewsrecError(f"--map takes FIELD=COLUMN, such as user_id=visitor; got '{wrong[0]}'.")
        given = {name.strip(): column.strip() for name, _, column in pairs}
    if unknown := [name for name in given if plain(name) not in FIELD_BY_NAME]:
        raise NewsrecError(f"--map takes FIELD=COLUMN, and '{unknown[0]}' is no field. Fields: {', '.join(FIELDS)}.")
    return {FIELD_BY_NAME[plain(name)]: column for name, column in given.items()}


def recall(db: Connection, path: str, header: list[str]) -> Options:
    """The options last used for a file with these columns or fewer, or else for this path."""
    stored = db.value(
        """
        select options from remembered_options
        where list_has_all($2, header) or (path = $1 and 2 * len(list_intersect($2, header)) > len(header))
        order by list_has_all($2, header) desc, len(header) desc, rowid desc
        limit 1
        """,
        path,
        [plain(column) for column in header],
    )
    return Options(**json.loads(stored or "{}"))


def remember(db: Connection, path: str, header: list[str], options: Options) -> None:
    if options.given:
        names = sorted(map(plain, header))
        db.execute("delete from remembered_options where header = $1", names)
        db.execute("insert into remembered_options values ($1, $2, $3)", path, names, json.dumps(options.given))
