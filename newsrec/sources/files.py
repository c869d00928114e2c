"""From what the user names (files, folders, zips, globs, frames) to plain files on disk."""

import glob
import hashlib
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO, Any, Protocol, TypeAlias

import duckdb
import polars as pl
from xopen import xopen

from newsrec.errors import NewsrecError
from newsrec.paths import PathLike
from newsrec.progress import log

MAX_EXPANSION = 250  # times an archive's size; logs in JSON reach about 50
ALWAYS_ALLOWED_BYTES = 64 * 2**20
WORKBOOKS = {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
_TABLES = {".csv", ".tsv", ".tab", ".parquet", ".pq", ".jsonl", ".ndjson", ".json", ".zip", *WORKBOOKS}
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}


class Frame(Protocol):
    """A Polars or pandas data frame."""

    @property
    def columns(self) -> Any: ...


Inputs: TypeAlias = PathLike | Frame | Iterable[PathLike | Frame]


@dataclass(frozen=True)
class File:
    path: Path  # as the user knows it; a zip counts as a folder
    content: Path  # its bytes, unpacked

    def __str__(self) -> str:
        return str(self.path.relative_to(Path.cwd()) if self.path.is_relative_to(Path.cwd()) else self.path)

    @property
    def name(self) -> str:
        """The name in lower case, without a suffix such as .gz."""
        return _unpacked_name(self.path)

    @cached_property
    def folder(self) -> str:
        return self.path.parent.name.removesuffix(".zip")

    @property
    def is_held_out(self) -> bool:
        """Whether the folder's name sets it aside for testing."""
        return re.search(r"(^|[\W_])(dev|val|valid|validation|test)$", self.folder.lower()) is not None

    @cached_property
    def digest(self) -> str:
        with self.content.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def found_files(inputs: Inputs) -> Iterator[list[File]]:
    """The files as given, those of a folder by name, and held-out ones last. Unpacked copies go with the block."""
    given: Any = [inputs] if isinstance(inputs, str | os.PathLike | pl.LazyFrame) or _is_frame(inputs) else inputs
    with TemporaryDirectory(prefix="newsrec-") as scratch:
        try:
            files = [file for item in given for file in _expand(item, Path(scratch))]
        except OSError as error:
            raise NewsrecError(f"A file cannot be read, or cannot be unpacked into {scratch}: {error}") from error
        if not files:
            raise NewsrecError("Name at least one file, folder or frame to load.")
        yield sorted({file.path: file for file in files}.values(), key=lambda file: file.is_held_out)


def _is_frame(item: object) -> bool:
    return hasattr(item, "columns")


def _expand(item: Any, scratch: Path) -> Iterator[File]:
    if not isinstance(item, str | os.PathLike):
        yield _saved(item, Path(mkdtemp(dir=scratch)) / "frame")
        return
    named = Path(item).expanduser()
    matches = [named] if named.exists() else sorted(map(Path, glob.glob(str(named), recursive=True)))  # noqa: PTH207
    if not matches or item == "":
        raise NewsrecError(f"There is no file or folder at '{item}'.")
    for match in matches:
        path = match.parent.resolve() / match.name if match.is_file() else match.resolve()
        if path.is_dir():
            for name in _tables(path, (str(file.relative_to(path)) for file in path.rglob("*") if file.is_file())):
                yield from _unpacked(File(path / name, path / name), scratch)
        elif path.is_file():
            yield from _unpacked(File(path, path), scratch)
        else:
            raise NewsrecError(f"{item} is not an ordinary file. Save its rows to one, and load that.")


def _saved(frame: Any, content: Path) -> File:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        frame.lazy().sink_parquet(content)
    elif hasattr(frame, "reset_index"):
        with duckdb.connect() as con:  # Polars would ask for pyarrow
            con.from_df(frame.reset_index(drop=not any(frame.index.names))).write_parquet(str(content))
    else:
        raise NewsrecError(f"load takes paths and Polars or pandas frames, not {type(frame).__name__}.")
    return File(Path(f"frame-{File(content, content).digest[:8]}"), content)


def _unpacked_name(path: Path) -> str:
    return (path.stem if path.suffix.lower() in _COMPRESSED else path.name).lower()


def _tables(folder: Path, names: Iterable[str]) -> list[str]:
    """Of the files in a folder, those named as tables are, with day-9 before day-10."""
    visible = [name for name in names if not any(part.startswith((".", "~$", "_")) for part in Path(name).parts)]
    visible.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    tables = [name for name in visible if Path(_unpacked_name(Path(name))).suffix in _TABLES]
    if not tables:
        raise NewsrecError(f"{folder} holds no file named as CSV, TSV, Excel, Parquet or JSON Lines.")
    if others := sorted(set(visible) - set(tables)):
        log.info("Passing over %d file(s) not named as tables in %s: %s", len(others), folder, ", ".join(others[:5]))
    return tables


def _unpacked(file: File, scratch: Path) -> list[File]:
    suffix = file.path.suffix.lower()
    try:
        with file.content.open("rb") as packed:
            allowance = max(MAX_EXPANSION * packed.seek(0, os.SEEK_END), ALWAYS_ALLOWED_BYTES)
        if suffix in _COMPRESSED:
            with xopen(file.content, "rb", threads=0) as stream:
                return [_copied(stream, file.path, scratch, allowance)]
        if suffix == ".zip" or (suffix in WORKBOOKS and zipfile.is_zipfile(file.content)):
            with zipfile.ZipFile(file.content) as archive:
                _check_size(file.path, sum(member.file_size for member in archive.infolist()), allowance)
                if suffix == ".zip":
                    return _members(archive, file.path, scratch, allowance)
    except Exception as error:  # each decompressor has errors of its own
        if isinstance(error, NewsrecError) or getattr(error, "errno", None):
            raise  # a limit, a full disk or a lack of permission
        raise NewsrecError(f"{file} cannot be unpacked: {error}") from error
    return [file]


def _members(archive: zipfile.ZipFile, path: Path, scratch: Path, allowance: int) -> list[File]:
    files = []
    for name in _tables(path, (member.filename for member in archive.infolist() if not member.is_dir())):
        if name.lower().endswith(".zip"):
            raise NewsrecError(f"{path} holds another zip, {name}. Unpack it first.")
        with archive.open(name) as member, xopen(member, "rb", threads=0) as stream:
            files.append(_copied(stream, path / name.lstrip("/"), scratch, allowance))
        allowance -= files[-1].content.stat().st_size
    return files


def _copied(stream: IO[bytes], path: Path, scratch: Path, allowance: int) -> File:
    content = Path(mkdtemp(dir=scratch)) / "unpacked"
    with content.open("wb") as copy:
        while block := stream.read(2**22):
            _check_size(path, copy.tell() + len(block), allowance)
            copy.write(block)
    return File(path, content)


def _check_size(path: Path, size: int, allowance: int) -> None:
    if size > allowance:
        raise NewsrecError(
            f"{path} expands to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it yourself and load the result."
        )
