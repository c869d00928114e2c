"""Feature families: the `features_*` views, handed to Polars."""

from collections.abc import Iterable
from dataclasses import dataclass

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import FEATURE_PREFIX
from newsrec.warehouse.install import installed_views
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.undated import unvouched_inputs


class BrokenFamily(NewsrecError):
    """A feature view fails, or does not give one row of numbers for an example."""

    def __init__(self, family: str, problem: str) -> None:
        super().__init__(f"The feature family {family} cannot be used. {problem}")
        self.family, self.problem = family, problem


@dataclass(frozen=True)
class Family:
    """A `features_*` view."""

    name: str
    feature_set: str  # the first rating feature set that includes it
    is_own: bool  # added by the analyst
    unvouched: tuple[str, ...] = ()  # what it reads that the audit cannot date. With any, it is unverified
    is_default: bool = True  # False if it is tagged `@on_request`: then only a run that names it learns from it

    @property
    def view(self) -> str:
        return FEATURE_PREFIX + self.name

    @property
    def unverified_note(self) -> str:
        inputs = " and ".join(
            "the `extra` columns" if name == "extra" else f"the table {name}" for name in self.unvouched
        )
        return (
            f"The feature family {self.name} is unverified: it reads {inputs}, which the audit cannot date. It is in "
            "no verdict and no served list. If those values were known before the examples' times, as a total of page "
            f"views is not, add the line `-- @vouch {' '.join(self.unvouched)}` to the top of its SQL and add it again."
        )


def families(scope: Scope, *, on_request: bool = False) -> list[Family]:
    """The feature families of the scope's task, leaking or not. `on_request` adds those that are tagged so."""
    found = [family for family in every_family(scope) if scope.views[family.view].definition.serves(scope.task.name)]
    return [family for family in found if family.is_default or on_request]


def every_family(db: Connection) -> list[Family]:
    """Those of all tasks."""
    views, found = installed_views(db), []
    for name in sorted(name for name in views if name.startswith(FEATURE_PREFIX)):
        definition = views[name].definition
        unvouched = unvouched_inputs(db, views, name, definition.tasks[0])
        is_own = definition.origin == "feature"
        is_default = is_own or "on_request" not in definition.tags
        found.append(Family(name.removeprefix(FEATURE_PREFIX), definition.feature_set, is_own, unvouched, is_default))
    return found


def family_columns(scope: Scope, family: Family, ids: pl.Series) -> list[pl.Series]:
    """A family's columns, in the order of these examples' ids."""
    rows = _rows(scope, family)
    given = rows.select(pl.col("example_id").cast(pl.Int64)).with_row_index()
    places = ids.to_frame().join(given, "example_id", "left", maintain_order="left")
    if places.height > len(ids):
        repeats = places["example_id"].value_counts(sort=True).row(0)
        raise BrokenFamily(
            family.name,
            "It must give one row for an example, but example_id {} has {}. A join that matches several rows "
            "needs GROUP BY example_id.".format(*repeats),
        )
    values = pl.exclude("example_id").cast(pl.Float32)
    finite = rows.select(pl.when(values.is_finite()).then(values).name.prefix(f"{family.name}."))
    return finite.select(pl.all().gather(places["index"])).get_columns()


def _rows(scope: Scope, family: Family) -> pl.DataFrame:
    try:
        scope.materialise(family.view)
        return scope.frame(f"from {quoted(family.view)}")
    except duckdb.OutOfMemoryException:
        raise
    except (duckdb.Error, pl.exceptions.ComputeError) as error:
        raise BrokenFamily(family.name, str(error)) from error


def feature_columns(frame: pl.DataFrame, wanted: Iterable[Family]) -> list[str]:
    """The columns of the features stage's frame that come from these families."""
    prefixes = tuple(f"{family.name}." for family in wanted)
    return [column for column in frame.columns if column.startswith(prefixes)]
