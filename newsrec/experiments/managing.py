"""`experiment start`, `stop` and `list`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.experiments.design import Arm
from newsrec.models.rankers import RANKERS
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.settings import utc_now

_ARM = re.compile(r"([^=]*)=([^:]+)(?::(.+))?")


def experiment_start(
    name: str,
    arms: Iterable[str] | Mapping[str, str],
    *,
    db: PathLike = DEFAULT_DB,
    shares: Iterable[float] | None = None,
    metric: str = "clicks",
    days: int | None = None,
) -> pl.DataFrame:
    """Set up a live test, and return its arms. It begins with the first lists of `recommend(experiment=name)`."""
    texts = [f"{arm}={served}" for arm, served in arms.items()] if isinstance(arms, Mapping) else list(arms)
    given = list(shares) if shares else [1.0] * len(texts)
    parsed = [_parsed(text, share / sum(given)) for text, share in zip(texts, given, strict=True)]
    with open_warehouse(db) as warehouse, warehouse.transaction():
        if warehouse.rows("from experiments where experiment = $1", name):
            raise NewsrecError(f"There is already an experiment named '{name}'. Give the new one another name.")
        row = {"experiment": name, "salt": name, "metric": metric, "days": days, "created_at": utc_now()}
        warehouse.append("experiments", pl.DataFrame([row]))
        rows = pl.DataFrame(map(asdict, parsed)).with_row_index("position", 1)
        warehouse.append("experiment_arms", rows.with_columns(experiment=pl.lit(name)))
    return rows


def _parsed(text: str, share: float) -> Arm:
    if not (found := _ARM.fullmatch(text.strip())):
        raise NewsrecError(f"Write an arm as NAME=MODEL or NAME=MODEL:RULES.toml; got '{text}'.")
    name, model, file = found[1].strip(), found[2].strip().lower(), found[3]
    check_names("model", [model], RANKERS)
    return Arm(name, model, _rules(Path(file)) if file else None, share)


def _rules(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig")
        tomllib.loads(text)
    except OSError as error:
        raise NewsrecError(f"The rules file {file} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise NewsrecError(f"The rules file {file} is not TOML in UTF-8: {error}.") from error
    return text
