"""What the user says about a file, and remembering it for the next."""

import codecs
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
    reads: list[str] = field(default_factory=list)
    drop: list[str] = field(default_factory=list)
    encoding: str | None = None

    @classmethod
    def of(
        cls,
        map: ColumnMap = None,
        timezone: str | None = None,
        dates: str | None = None,
        implicit: Names = None,
        explicit: Names = None,
        strong: Names = None,
        reads: Names = None,
        drop: Names = None,
        encoding: str | None = None,
    ) -> Self:
        """Check options as `load` takes them."""
        if timezone:
            check_names("time zone", [timezone], available_timezones())
        check_names("date order", [dates] if dates else [], ("day-first", "month-first"))
        return cls(
            _column_map(map),
            timezone,
            dates,
            split_names(implicit),
            split_names(explicit),
            split_names(strong),
            split_names(reads),
            split_names(drop),
            encoding and _encoding(encoding),
        )

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    @property
    def columns(self) -> list[str]:
        """Every column that the options give a meaning."""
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
        named = set(map(plain, self.columns))
        drop = list(dict.fromkeys([*(column for column in earlier.drop if plain(column) not in named), *self.drop]))
        return replace(replace(earlier, **self.given), map=kept | self.map, drop=drop)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise NewsrecError(
            f"There is no text encoding named '{name}'. Try cp1252, cp1250, cp1251 or utf-16."
        ) from error
    return codecs.lookup(name).name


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
    """The options last used for a file with these columns or fewer, else with a few more, else for this path.

    A column that was ever dropped stays dropped in every file, unless it is named for a field.
    """
    stored = db.value(
        """
        select options from remembered_options
        where list_has_all($2, header)
            or (list_has_all(header, $2) and 4 * len($2) > 3 * len(header))
            or (path = $1 and 2 * len(list_intersect($2, header)) > len(header))
        order by list_has_all($2, header) desc, len(header) desc, rowid desc
        limit 1
        """,
        path,
        [plain(column) for column in header],
    )
    dropped = dict.fromkeys(column for options in remembered(db) for column in options.drop)
    return replace(Options(**json.loads(stored or "{}")), drop=list(dropped))


def remembered(db: Connection) -> list[Options]:
    return [Options(**json.loads(row)) for (row,) in db.rows("select options from remembered_options order by rowid")]


def remember(db: Connection, path: str, header: list[str], options: Options) -> None:
    if options.given:
        names = sorted(map(plain, header))
        db.execute("delete from remembered_options where header = $1", names)
        db.execute("insert into remembered_options values ($1, $2, $3)", path, names, json.dumps(options.given))
