"""Where things are: the default database, and the SQL and templates that ship with the package."""

import os
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

DEFAULT_DB = Path("newsrec.duckdb")
DEFAULT_REPORT = Path("report.html")


def shipped(folder: str) -> Path:
    """The folder `sql` or `reports`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return inside if (inside := package / f"_{folder}").is_dir() else package.parent / folder


def is_same_file(one: PathLike, other: PathLike) -> bool:
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return False
