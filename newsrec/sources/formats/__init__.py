"""Reading a file of any format as a `Table`."""

import re
from collections.abc import Collection
from pathlib import Path

from newsrec.errors import NewsrecError
from newsrec.sources.files import WORKBOOKS, File
from newsrec.sources.formats.delimited import read_delimited
from newsrec.sources.formats.json_lines import read_json
from newsrec.sources.formats.parquet import read_parquet
from newsrec.sources.formats.table import Table
from newsrec.sources.formats.text import first_lines
from newsrec.sources.formats.workbook import read_workbook


def read_table(file: File, named: Collection[str] = ()) -> Table:
    """The file's table. `named` holds column names that the user gave, which help to find the header."""
    with file.content.open("rb") as stream:
        start = stream.read(4)
    if start == b"PAR1" or file.name.endswith(".parquet"):
        return read_parquet(file)
    if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") or Path(file.name).suffix in WORKBOOKS - {".xls"}:
        return read_workbook(file, named)
    lines = first_lines(file)
    if not (text := "".join(lines).lstrip()):
        raise NewsrecError(f"{file} is empty.")
    is_json = file.name.endswith((".json", ".jsonl", ".ndjson")) or re.match(r'{\s*"|\[\s*{', text)
    return read_json(file) if is_json else read_delimited(file, lines, named)
