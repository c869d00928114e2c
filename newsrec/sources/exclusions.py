"""A file of stories to leave out of lists: for everyone, or each for the reader on its row."""

from pathlib import Path

import polars as pl

from newsrec.sources.fields import USUAL_NAMES, find
from newsrec.sources.files import found_files
from newsrec.sources.formats import read_table
from newsrec.sources.formats.table import EmptyFileError
from newsrec.sources.id_lists import read_ids


def read_exclusions(path: Path) -> pl.DataFrame:
    """Rows of `article_id` and `user_id`, which is null where the file has no reader column or leaves it blank."""
    with found_files(path) as files:
        pairs = []
        for file in files:
            try:
                table = read_table(file)
            except EmptyFileError:
                continue
            story, reader = (find(table.columns, USUAL_NAMES[field]) for field in ("article_id", "user_id"))
            if reader and (story := story or find(table.columns, ["id"])):
                pairs += [
                    pl.DataFrame({"user_id": _ids(b[reader]), "article_id": _ids(b[story])}) for b in table.batches()
                ]
    if pairs:
        return pl.concat(pairs).drop_nulls("article_id")
    return pl.Series("article_id", read_ids(path, "article_id"), pl.String).to_frame()


def _ids(cells: pl.Series) -> pl.Series:
    whole = cells.cast(pl.Int64) if cells.dtype.is_float() else cells
    return whole.cast(pl.String).str.strip_chars().replace("", None)
