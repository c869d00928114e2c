"""Writing a file for the user: never over an input, and whole or not at all."""

import glob
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import duckdb

from newsrec.errors import NewsrecError, writing
from newsrec.paths import PathLike, is_same_file
from newsrec.warehouse.file import connect

_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")
_NEVER_TABLES = {".htm", ".html", ".txt"}  # which `load` passes over in a folder


def check_output(output: PathLike, db: PathLike, inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse an output that is the database, a file loaded into it, or one of `inputs`. Call it before long work."""
    path = Path(output)
    with writing(path):
        if path.is_dir():
            raise NewsrecError(f"{path} cannot be written: it is a folder.")
        if not path.parent.is_dir():
            raise NewsrecError(f"{path} cannot be written: there is no folder {path.parent}.")
        if _is_among(path, [db, f"{Path(db).resolve()}.wal"]):
            raise NewsrecError(f"{path} is the database itself. Name another file.")
        if not path.is_file():
            return
        if _is_among(path, filter(None, inputs)):
            raise NewsrecError(f"{path} is an input of this command, so it is left alone. Name another file.")
        if _is_among(path, _loaded_files(Path(db))):
            raise NewsrecError(f"{path} has been loaded into {db}, so it is left alone. Name another file.")


def named_files(inputs: Any) -> Iterator[Path]:
    """The files that `load` could read, given these paths, folders and patterns. Frames name none."""
    is_one = isinstance(inputs, str | os.PathLike) or not isinstance(inputs, Iterable) or hasattr(inputs, "columns")
    for item in [inputs] if is_one else inputs:
        if isinstance(item, str | os.PathLike):
            named = Path(item).expanduser()
            for match in [named] if named.exists() else map(Path, glob.glob(str(named), recursive=True)):  # noqa: PTH207
                yield match
                yield from (file for file in match.rglob("*") if file.suffix.lower() not in _NEVER_TABLES)


def _is_among(path: Path, others: Iterable[PathLike]) -> bool:
    real = os.path.realpath(path)
    return any(is_same_file(path, other) or os.path.realpath(other) == real for other in others)


def _loaded_files(db: Path) -> set[Path]:
    """With their parents, since a zip counts as a folder in a loaded file's path."""
    if not db.is_file():
        return set()
    with connect(db, read_only=True) as con, suppress(duckdb.CatalogException):  # some published copies have no sources
        paths = [Path(path) for (path,) in con.sql("select distinct path from sources").fetchall()]
        return {found for path in paths if path.is_absolute() for found in (path, *path.parents)}
    return set()


@contextmanager
def replacing(output: PathLike) -> Iterator[BinaryIO]:
    """A stream whose bytes take the file's place if the block ends well. A pipe or a device is simply written to."""
    path = Path(output)
    if _DESCRIPTOR.fullmatch(str(path.absolute())) or (path.exists() and not path.is_file()):
        with writing(path), path.open("ab") as stream:
            yield stream
    elif path.exists() and not os.access(path, os.W_OK):
        raise NewsrecError(f"{path} cannot be written: it is read-only.")
    else:
        with swapping(path) as draft, draft.open("wb") as stream:
            yield stream


@contextmanager
def swapping(output: Path) -> Iterator[Path]:
    """A private path for the block to fill. That file then takes the place, and the permissions, of `output`."""
    with writing(output):
        target = Path(os.path.realpath(output))
        prefix = f".{target.name}.newsrec-"
        for abandoned in target.parent.glob(f"{glob.escape(prefix)}*"):  # by a killed run; it may hold erased readers
            shutil.rmtree(abandoned, ignore_errors=True)
        with TemporaryDirectory(prefix=prefix, dir=target.parent) as folder:
            draft = Path(folder) / "draft"
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            if target.exists():
                _copy_permissions(target, draft)
            draft.replace(target)


def _copy_permissions(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(PermissionError):  # only root may give a file away
                os.chown(new, owner, group)
    shutil.copymode(old, new)
