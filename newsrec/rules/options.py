"""The rules as users give them: as options, in a TOML file, or both."""

import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.names import Ids, as_ids
from newsrec.paths import PathLike
from newsrec.tasks.schedule import MINUTE, Length, to_length

LONGEST_LIST = 1000
_PAIRS = pl.Schema({"user_id": pl.String, "article_id": pl.String})
_EXAMPLES = {"at_least": "2: section = 'city'", "at_most": "3: is_paid", "boost": "1.5: section = 'city'"}


class RuleOptions(TypedDict, total=False):
    """The keywords that `recommend`, `related` and `compare` share. docs/rules.md explains each."""

    rules: PathLike | None
    where: str | None
    max_age: Length | None
    exclude: Ids | pl.DataFrame
    pin: Ids
    max_per_section: int | None
    at_least: str | Iterable[str]
    at_most: str | Iterable[str]
    boost: str | Iterable[str]
    cap: int | str | None


class Clause(NamedTuple):
    """A number, and the SQL condition on the stories that it is for."""

    number: float
    condition: str

    def __str__(self) -> str:
        return f"{self.number:g}: {self.condition}"


class Cap(NamedTuple):
    """The most lists that may hold one story: so many, or with `is_share` that share of them."""

    most: float
    is_share: bool

    def __str__(self) -> str:
        return f"{100 * self.most:g}%" if self.is_share else f"{self.most:.0f}"


@dataclass(frozen=True)
class Rules:
    where: tuple[str, ...] = ()
    max_age: timedelta | None = None
    exclude: tuple[str, ...] = ()
    pin: tuple[str, ...] = ()
    max_per_section: int | None = None
    at_least: tuple[Clause, ...] = ()
    at_most: tuple[Clause, ...] = ()
    boost: tuple[Clause, ...] = ()
    cap: Cap | None = None
    withheld: pl.DataFrame = field(default_factory=_PAIRS.to_frame)  # stories to leave out for one reader each

    @classmethod
    def of(cls, options: RuleOptions) -> Self:
        """The file's rules, if there is one, and then the other options."""
        given: dict[str, Any] = dict(options)
        if (file := given.pop("rules", None)) is None:
            return cls._checked(given)
        try:
            text = Path(file).read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise NewsrecError(f"The rules in {file} cannot be read as UTF-8 text. {error}") from error
        return cls.parse(text, str(file)).then(cls._checked(given))

    @classmethod
    def parse(cls, text: str, source: str) -> Self:
        """From the text of a TOML file, whose keys are the options' names."""
        try:
            given = {key.lower().replace("-", "_"): value for key, value in tomllib.loads(text).items()}
            return cls._checked(given)
        except (tomllib.TOMLDecodeError, NewsrecError) as error:
            raise NewsrecError(f"The rules in {source} cannot be used. {error}") from error

    @classmethod
    def _checked(cls, given: Mapping[str, Any]) -> Self:
        check_names("rule", given, [name for name in RuleOptions.__annotations__ if name != "rules"])
        given = {name: value for name, value in given.items() if value is not None}
        exclude, withheld = _exclusions(given.get("exclude", ()))
        age, per_section = given.get("max_age"), given.get("max_per_section")
        if per_section is not None and not (type(per_section) is int and 1 <= per_section <= LONGEST_LIST):
            raise NewsrecError(f"--max-per-section must be from 1 to {LONGEST_LIST:,}; got {per_section!r}.")
        return cls(
            where=tuple(_texts(given.get("where", ()), "where")),
            max_age=None if age is None else to_length(age if isinstance(age, timedelta) else str(age), "--max-age"),
            exclude=exclude,
            pin=tuple(dict.fromkeys(_ids(given.get("pin", ()), "pin"))),
            max_per_section=per_section,
            cap=_cap(given["cap"]) if "cap" in given else None,
            withheld=withheld,
            **{name: tuple(_clause(text, name) for text in _texts(given.get(name, ()), name)) for name in _EXAMPLES},
        )

    def then(self, later: Self) -> Self:
        """Both sets of rules. Where only one value can hold, it is the later."""
        merged: dict[str, Any] = {"withheld": pl.concat([self.withheld, later.withheld])}
        for name, value in later._given().items():
            merged[name] = tuple(dict.fromkeys(getattr(self, name) + value)) if type(value) is tuple else value
        return replace(self, **merged)

    @property
    def summary(self) -> dict[str, object]:
        """What a run records of them. It is empty if there are none, and names no reader."""
        summary: dict[str, object] = {
            name: [*map(str, value)] if type(value) is tuple else str(value) for name, value in self._given().items()
        }
        if self.max_age is not None:
            summary["max_age"] = f"{self.max_age / MINUTE:g}m"
        if excluded := len(self.exclude) + len(self.withheld):
            summary["exclude"] = f"{excluded:,} row(s)"
        return summary

    def _given(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "withheld"}
        return {name: value for name, value in values.items() if value is not None and value != ()}


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _texts(given: object, name: str) -> list[str]:
    texts = [*given] if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise NewsrecError(f"{_option(name)} must be text in quotes, or a list of such; got {given!r}.")
    return [*map(str, texts)]


def _ids(given: Any, name: str) -> list[str]:
    if isinstance(given, bool | Mapping) or not isinstance(given, int | Iterable):
        raise NewsrecError(f"{_option(name)} must be a story's id, or a list of them; got {given!r}.")
    return as_ids(given)


def _exclusions(given: Any) -> tuple[tuple[str, ...], pl.DataFrame]:
    """Those for everyone, and those that name a reader."""
    if not isinstance(given, pl.DataFrame):
        return tuple(_ids(given, "exclude")), _PAIRS.to_frame()
    if "article_id" not in given.columns:
        raise NewsrecError("A frame of exclusions needs the column article_id, and may have user_id.")
    rows = pl.concat([_PAIRS.to_frame(), given.select(pl.col("^(user_id|article_id)$").cast(str))], how="diagonal")
    rows = rows.drop_nulls("article_id")
    return tuple(rows.filter(pl.col("user_id").is_null())["article_id"]), rows.drop_nulls("user_id")


def _clause(text: str, name: str) -> Clause:
    if not (found := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*:\s*(\S.*)", text, re.DOTALL)):
        raise NewsrecError(
            f'{_option(name)} must be a number, a colon and a condition, such as "{_EXAMPLES[name]}"; got "{text}".'
        )
    number = float(found[1])
    if name == "boost" and not 0 < number <= 1e6:
        raise NewsrecError(f"--boost multiplies scores, so it must be above 0 and at most a million; got {found[1]}.")
    if name != "boost" and (number > LONGEST_LIST or number != math.floor(number)):
        raise NewsrecError(f"{_option(name)} counts stories: a whole number up to {LONGEST_LIST:,}; got {found[1]}.")
    return Clause(number, found[2].strip())


def _cap(given: object) -> Cap:
    if (found := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*%\s*", str(given))) and 0 < float(found[1]) <= 100:
        return Cap(float(found[1]) / 100, is_share=True)
    if re.fullmatch(r"\s*[1-9]\d{0,11}\s*", str(given)):
        return Cap(int(str(given)), is_share=False)
    raise NewsrecError(f"--cap must be a number of lists, such as 5000, or a share of them, such as 20%; got {given}.")
