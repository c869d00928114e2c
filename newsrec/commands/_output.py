"""Results go to stdout; notes go to stderr."""

from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    import polars as pl


def show(frame: "pl.DataFrame", format: str) -> None:
    """Print a table for people, or as CSV or one JSON array."""
    if format == "csv":
        typer.echo(frame.write_csv(), nl=False)
    elif format == "json":
        typer.echo(frame.write_json())
    else:
        import polars as pl

        with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_hide_dataframe_shape=True, tbl_hide_column_data_types=True):
            typer.echo(frame)


def suggest(command: str, db: object) -> None:
    """Name the likely next command."""
    typer.echo(f"Next: newsrec {command}" + ("" if str(db) == "newsrec.duckdb" else f" --db {db}"), err=True)
