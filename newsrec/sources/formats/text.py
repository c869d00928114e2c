"""A text file, in blocks of whole lines."""

import codecs
from collections import deque
from collections.abc import Iterator
from io import IncrementalNewlineDecoder, StringIO
from itertools import chain, islice

import polars as pl
import webencodings

from newsrec.errors import NewsrecError
from newsrec.sources.files import File
from newsrec.sources.formats.table import HEADER_LINES, LINE, TEXT

BLOCK_BYTES = 2**23
MAX_LINE_CHARACTERS = 2**24


class EncodingError(NewsrecError):
    """A file's bytes are not text in the encoding that was tried."""


def texts(file: File, encoding: str | None, size: int | None = None) -> Iterator[str]:
    """The text in pieces, with plain line ends. It is UTF-8, or `encoding`, or what a byte order mark says."""
    name = encoding or "UTF-8"
    decoder = webencodings.IncrementalDecoder(webencodings.Encoding(name, codecs.lookup(name)), "strict")
    line_ends, lines = IncrementalNewlineDecoder(None, translate=True), 0
    for chunk in chain(file.chunks(size or BLOCK_BYTES), [b""]):
        try:
            text = line_ends.decode(decoder.decode(chunk, final=not chunk), final=not chunk)
        except UnicodeDecodeError as error:
            raise _not_text(file, lines + error.object[: error.start].count(b"\n"), name) from error
        if not lines and "\0" in text.partition("\n")[0]:
            raise _not_text(file, 0, name)
        lines += text.count("\n")
        yield text


def blocks(file: File, encoding: str | None, size: int | None = None) -> Iterator[str]:
    """The text in pieces that end where lines do."""
    rest = ""
    for text in texts(file, encoding, size):
        if len(rest) + (text.index("\n") if "\n" in text else len(text)) > MAX_LINE_CHARACTERS:
            raise NewsrecError(f"{file} has a line of over {MAX_LINE_CHARACTERS:,} characters, which is the limit.")
        whole, line_end, rest = (rest + text).rpartition("\n")
        if line_end:
            yield whole + line_end
    if rest:
        yield rest + "\n"


def is_utf8(file: File) -> bool:
    try:
        deque(texts(file, None), maxlen=0)
    except EncodingError:
        return False
    return True


def _not_text(file: File, lines_before: int, encoding: str) -> EncodingError:
    return EncodingError(
        f"{file}, line {lines_before + 1}, is not {encoding} text. If it is a table, name its encoding, as in "
        "--encoding cp1252 (Excel in Western Europe and the Americas), or save it as UTF-8."
    )


def first_lines(file: File, encoding: str | None) -> list[str]:
    return list(islice(chain.from_iterable(map(StringIO, blocks(file, encoding, 2**16))), HEADER_LINES))


def lines_of(block: str, first: int) -> pl.DataFrame:
    """A block's lines, numbered from `first`."""
    return pl.read_lines(block.encode(), name=TEXT).with_row_index(LINE, first)


def line_batches(file: File, encoding: str | None) -> Iterator[pl.DataFrame]:
    """The lines that are not blank, with their numbers."""
    first = 1
    for block in blocks(file, encoding):
        lines = lines_of(block, first)
        first += lines.height
        yield lines.filter(pl.col(TEXT).str.contains(r"\S"))
