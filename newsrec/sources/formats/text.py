"""A text file, in blocks of whole lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TextIO

import polars as pl
from charset_normalizer import from_bytes

from newsrec.errors import NewsrecError
from newsrec.sources.files import File
from newsrec.sources.formats.table import HEADER_LINES, LINE, TEXT

BLOCK_CHARACTERS = 2**23
MAX_LINE_CHARACTERS = 2**24


@contextmanager
def open_text(file: File) -> Iterator[TextIO]:
    refusal = f"{file} is not a table, or its text is not all UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
    with file.content.open("rb") as raw:
        blocks = iter(lambda: raw.read(2**16), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
        sample += b"" if sample.startswith((b"\xff\xfe", b"\xfe\xff")) else raw.readline(MAX_LINE_CHARACTERS)
    guess = from_bytes(sample, threshold=10, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False)
    encodings = {name for match in guess for name in match.could_be_from_charset}
    if not (encoding := next((name for name in ("utf_8", "utf_16", "cp1252") if name in encodings), None)):
        raise NewsrecError(refusal)
    try:
        with file.content.open(encoding=encoding.replace("utf_8", "utf_8_sig")) as stream:
            yield stream
    except UnicodeError as error:
        raise NewsrecError(refusal) from error


def read_line(file: File, stream: TextIO) -> str:
    line = stream.readline(MAX_LINE_CHARACTERS + 1)
    if len(line) > MAX_LINE_CHARACTERS:
        raise NewsrecError(f"{file} has a line of over {MAX_LINE_CHARACTERS:,} characters, which is the limit.")
    return line


def read_block(file: File, stream: TextIO) -> bytes:
    """The next lines, as UTF-8."""
    return (stream.read(BLOCK_CHARACTERS) + read_line(file, stream)).encode()


def first_lines(file: File) -> list[str]:
    with open_text(file) as stream:
        return list(islice(iter(lambda: read_line(file, stream), ""), HEADER_LINES))


def line_batches(file: File) -> Iterator[pl.DataFrame]:
    """The lines that are not blank, with their numbers."""
    first = 1
    with open_text(file) as stream:
        while block := read_block(file, stream):
            lines = pl.read_lines(block, name=TEXT).with_row_index(LINE, first)
            first += lines.height
            yield lines.filter(pl.col(TEXT).str.contains(r"\S"))
