"""From what the user names (files, folders, zips, globs, frames) to files that can be read."""

import glob
import hashlib
import os
import re
import weakref
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from io import FileIO
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Protocol, TypeAlias
from urllib.parse import unquote

import duckdb
import polars as pl
from xopen import xopen

from newsrec.errors import NewsrecError
from newsrec.paths import PathLike
from newsrec.progress import log
from newsrec.sources.frames import is_frame, save

MAX_EXPANSION = 250  # times an archive's size; logs in JSON reach about 50
ALWAYS_ALLOWED_BYTES = 64 * 2**20
WORKBOOKS = {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
_TABLES = {".csv", ".tsv", ".tab", ".parquet", ".pq", ".jsonl", ".ndjson", ".json", ".zip", *WORKBOOKS}
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}
_COMPRESSED_STARTS = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_ADDRESS = re.compile(r"(?i)^\s*[a-z][\w+:]+:/|\bpassword\s*=")
_NO_SHARD = re.compile(r"read_?me|licen[cs]e|copying|notice|changelog|makefile|dockerfile|.*manifest|\w*sums")


class Frame(Protocol):
    """A Polars or pandas data frame, a DuckDB relation or an Arrow table."""

    @property
    def columns(self) -> Any: ...


Inputs: TypeAlias = PathLike | Frame | Iterable[PathLike | Frame]


@dataclass(frozen=True)
class File:
    """A file's bytes are opened when first needed. Packed ones are unpacked into a temporary file that has no name,
    so that the system removes it however the process ends."""

    path: Path  # as the user knows it; a zip counts as a folder
    opener: Callable[[], IO[bytes]]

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

    @property
    def partitions(self) -> dict[str, str | None]:
        """The columns that the folders above it give, such as `day=2024-05-31`."""
        folders = takewhile(lambda folder: re.match(r"\w+=", folder), reversed(self.path.parent.parts))
        pairs = (unquote(folder).split("=", 1) for folder in reversed(list(folders)))
        return {name: None if value == "__HIVE_DEFAULT_PARTITION__" else value for name, value in pairs}

    @cached_property
    def content(self) -> IO[bytes]:
        with _reading(self.path):
            return self.opener()

    @cached_property
    def digest(self) -> str:
        self.content.seek(0)
        return hashlib.file_digest(self.content, "sha256").hexdigest()  # type: ignore[call-overload]

    def chunks(self, size: int) -> Iterator[bytes]:
        """Its bytes from the start. Several of these may be under way at once, on one thread."""
        place = 0
        while self.content.seek(place) >= 0 and (chunk := self.content.read(size)):
            place += len(chunk)
            yield chunk

    def close(self) -> None:
        """Let go of the bytes until they are needed again."""
        if content := self.__dict__.pop("content", None):
            content.close()


@contextmanager
def found_files(inputs: Inputs | list[File]) -> Iterator[list[File]]:
    """The files as given, those of a folder by name, and held-out ones last."""
    files = [file for item in each_input(inputs) for file in expand(item)]
    if not files:
        raise NewsrecError("Name at least one file, folder or frame to load.")
    try:
        yield sorted({file.path: file for file in files}.values(), key=lambda file: file.is_held_out)
    finally:
        for file in files:
            file.close()


def each_input(inputs: Any) -> list[Any]:
    is_one = isinstance(inputs, str | os.PathLike) or is_frame(inputs) or not isinstance(inputs, Iterable)
    return [inputs] if is_one else list(inputs)


def is_address(item: object) -> bool:
    """Whether it names a server. It may then hold a password, and must not be quoted."""
    return isinstance(item, str | os.PathLike) and bool(_ADDRESS.search(str(item))) and not os.path.lexists(item)


def expand(item: Any) -> Iterator[File]:
    if not isinstance(item, str | os.PathLike):
        yield item if isinstance(item, File) else _frame_file(item)
        return
    if is_address(item):
        raise NewsrecError(
            "An address is not a file. To read from PostgreSQL, use `load` with --query; download anything else first."
        )
    named = Path(item).expanduser()
    matches = [named] if named.exists() else sorted(map(Path, glob.glob(str(named), recursive=True)))  # noqa: PTH207
    if not matches or item == "":
        raise NewsrecError(f"There is no file or folder at '{item}'.")
    for match in matches:
        path = match.parent.resolve() / match.name if match.is_file() else match.resolve()
        if path.is_dir():
            for name in _tables(path, (str(file.relative_to(path)) for file in path.rglob("*") if file.is_file())):
                yield from _files_at(path / name)
        elif path.is_file():
            yield from _files_at(path)
        else:
            raise NewsrecError(f"{item} is not an ordinary file. Save its rows to one, and load that.")


def _frame_file(frame: Any) -> File:
    try:
        return saved_file(frame)
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        raise NewsrecError(f"The rows of the {type(frame).__name__} cannot be read: {error}") from error


def saved_file(frame: Any, path: Path | None = None) -> File:
    """A frame's rows in a temporary file with no name, which lasts as long as the `File` does."""
    content = TemporaryFile()  # noqa: SIM115

    def opener() -> IO[bytes]:
        return FileIO(os.dup(content.fileno()))

    weakref.finalize(opener, content.close)
    save(frame, content)
    content.seek(0)
    return File(path or Path(f"frame-{hashlib.file_digest(content, 'sha256').hexdigest()[:8]}"), opener)


def _unpacked_name(path: Path) -> str:
    return (path.stem if path.suffix.lower() in _COMPRESSED else path.name).lower()


def _is_named_as_table(name: str) -> bool:
    """By its ending. A shard may have none, or end in a number or a date."""
    unpacked = Path(_unpacked_name(Path(name)))
    is_shard = re.fullmatch(r"(\.\d[\w-]*)?", unpacked.suffix) and not _NO_SHARD.fullmatch(unpacked.name)
    return unpacked.suffix in _TABLES or bool(is_shard)


def _tables(folder: Path, names: Iterable[str]) -> list[str]:
    """Of the files in a folder, those named as tables are, with day-9 before day-10."""
    visible = [name for name in names if not any(part.startswith((".", "~$", "_")) for part in Path(name).parts)]
    visible.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    tables = list(filter(_is_named_as_table, visible))
    others = sorted(set(visible) - set(tables))
    if not tables:
        endings = ", ".join(sorted({Path(_unpacked_name(Path(name))).suffix[1:].upper() for name in others} - {""}))
        only = f", only {endings}" if endings else ""
        raise NewsrecError(f"{folder} holds no file named as CSV, TSV, Excel, Parquet or JSON Lines{only}.")
    if others:
        log.info("Passing over %d file(s) not named as tables in %s: %s", len(others), folder, ", ".join(others[:5]))
    return tables


def _files_at(path: Path) -> list[File]:
    suffix = path.suffix.lower()
    with _reading(path):
        allowance = max(MAX_EXPANSION * path.stat().st_size, ALWAYS_ALLOWED_BYTES)
        if suffix == ".zip" or (suffix in WORKBOOKS and zipfile.is_zipfile(path)):
            with zipfile.ZipFile(path) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
            _check_size(path, sum(member.file_size for member in members), allowance)
        if suffix != ".zip":
            with path.open("rb") as stream:
                is_packed = stream.read(8).startswith(_COMPRESSED_STARTS)
            opener: Callable[[], IO[bytes]] = partial(FileIO, path)
            return [File(path, partial(_unpacked, opener, path, allowance) if is_packed else opener)]
    names = _tables(path, (member.filename for member in members))
    if inner := [name for name in names if name.lower().endswith(".zip")]:
        raise NewsrecError(f"{path} holds another zip, {inner[0]}. Unpack it first.")
    return [File(path / n.lstrip("/"), partial(_unpacked, partial(_member, path, n), path, allowance)) for n in names]


@contextmanager
def _member(path: Path, name: str) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive, archive.open(name) as member:
        yield member


def _unpacked(opener: Callable[[], AbstractContextManager[IO[bytes]]], path: Path, allowance: int) -> IO[bytes]:
    copy = TemporaryFile()  # noqa: SIM115
    with opener() as packed, xopen(packed, "rb", threads=0) as stream:
        while block := stream.read(2**22):
            _check_size(path, copy.tell() + len(block), allowance)
            copy.write(block)
    copy.flush()
    return copy


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except NewsrecError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise NewsrecError(f"{path} cannot be read or unpacked: {error}") from error


def _check_size(path: Path, size: int, allowance: int) -> None:
    if size > allowance:
        raise NewsrecError(
            f"{path} expands to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it yourself and load the result."
        )
