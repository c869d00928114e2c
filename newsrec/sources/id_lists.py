"""A short file of readers' or stories' ids."""

from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import USUAL_NAMES, find
from newsrec.sources.files import found_files
from newsrec.sources.formats import read_table
from newsrec.sources.formats.table import TEXT
from newsrec.sources.formats.text import line_batches


def read_ids(path: Path, field: str) -> list[str]:
    """The ids in a table's column for `field` (user_id or article_id), or in a list of one id a line."""
    if path.is_file() and not path.read_bytes().strip():
        return []
    ids: list[str] = []
    with found_files(path) as files:
        for file in files:
            table = read_table(file)
            if column := find(table.columns, [*USUAL_NAMES[field], "id"]):
                cells = [batch[column] for batch in table.batches()]
            elif table.separator and len(table.columns) == 1:
                cells = [batch[TEXT].str.strip_chars().str.strip_chars('"') for batch in line_batches(file)]
            else:
                raise NewsrecError(f"{file} needs one id a line, or a header with a column named {field}.")
            if any(part.dtype.is_float() for part in cells):
                cells = [part.cast(pl.Int64) for part in cells]
            ids += [id_ for part in cells for id_ in part.cast(pl.String).str.strip_chars() if id_]
    return ids
