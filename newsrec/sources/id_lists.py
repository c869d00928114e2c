"""A short file of readers' or stories' ids."""

from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import USUAL_NAMES, find, plain
from newsrec.sources.files import File, found_files
from newsrec.sources.formats import read_table
from newsrec.sources.formats.table import TEXT, EmptyFileError
from newsrec.sources.formats.text import line_batches


def read_ids(path: Path, field: str) -> list[str]:
    """The ids in a table's column for `field` (user_id or article_id), or in a list of one id a line."""
    ids: list[str] = []
    names = [*USUAL_NAMES[field], "id"]
    with found_files(path) as files:
        for file in files:
            try:
                table = read_table(file)
            except EmptyFileError:
                continue
            if table.separator and (lines := _one_a_line(file, table.separator, names)) is not None:
                cells = [lines]
            elif column := find(table.columns, names):
                cells = [batch[column] for batch in table.batches()]
            else:
                raise NewsrecError(f"{file} needs one id a line, or a header with a column named {field}.")
            if any(part.dtype.is_float() for part in cells):
                cells = [part.cast(pl.Int64) for part in cells]
            ids += [id_ for part in cells for id_ in part.cast(pl.String).str.strip_chars() if id_]
    return ids


def _one_a_line(file: File, separator: str, names: list[str]) -> pl.Series | None:
    """The lines below any header, less comments. None if a line has a second column."""
    lines = pl.concat(batch[TEXT] for batch in line_batches(file, None)).str.strip_chars().str.strip_chars_end(",;")
    lines = lines.filter(~lines.str.contains("^(# |```|sep=)"))
    if lines.str.contains(separator, literal=True).any():
        return None
    start = max((i + 1 for i, line in enumerate(lines.head(20)) if plain(line) in names), default=0)
    return lines[start:].str.strip_chars('"')
